"""For each device: would a touch move it now, and if not, why, and which click fixes it?"""

from sensa_drivers import Kind
from sensa_tray.config.profile import LoadedProfile
from sensa_tray.control.checks import Check, CheckState, Fix, Stage
from sensa_tray.control.commands import Activate, Resume, SetMasterIntensity
from sensa_tray.control.snapshot import Snapshot
from sensa_tray.devices import wiring
from sensa_tray.devices.member import Member
from sensa_tray.devices.roster import Roster
from sensa_tray.features.devices import api
from sensa_tray.features.devices.api import DeviceStatus, Finding
from sensa_tray.features.devices.checks import connecting, enabling, reconnecting
from sensa_tray.features.devices.fit import Fit, fit_of, unmatched_names
from sensa_tray.features.vrchat.api import MAX_AVATAR_NAMES, GameStatus
from sensa_tray.messages import say
from sensa_tray.runtime.safety import PAUSED

BRISK_STROKES_PER_S = 3
_WIDER_PRESET = {"careful": "normal", "normal": "full"}
_RESUME = Fix.sending(say("devices.fix.resume"), Resume())


class Diagnosis:
    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        # Fitting a large profile is slow, and the status is read many times a second.
        self._fitted: tuple[object, dict[str, Fit]] = (None, {})

    def fill_in(
        self, devices: list[DeviceStatus], loaded: LoadedProfile, core: Snapshot, game: GameStatus
    ) -> list[Check]:
        """Sets each device's `would_move`, `obstacle` and `shortened`, and returns what the doctor adds."""
        members = {member.name: member for member in self._roster.members}
        fits, checks = self._fits(members, loaded, game), []
        for device in devices:
            if device.is_server or (member := members.get(device.name)) is None:
                continue
            fit = fits[device.name]
            device.obstacle = (
                self._disabled(member)
                or _unconfirmed(device)
                or fit.finding
                or _obstacle(device, fit, loaded, core, game)
            )
            device.would_move = device.obstacle is None
            device.shortened = _shortened(member, device.preset)
            if device.enabled:
                checks += _checks(device, fit, core.hearing, _sputter(device, loaded))
        return checks

    def _fits(self, members: dict[str, Member], loaded: LoadedProfile, game: GameStatus) -> dict[str, Fit]:
        avatar = game.avatar
        parts = avatar.parts if avatar.listed and len(avatar.parts) < MAX_AVATAR_NAMES else ()
        key = loaded.plan, parts, [(member.entry, member.features) for member in members.values()]
        known, fits = self._fitted
        if key != known or fits.keys() != members.keys():
            unmatched = unmatched_names(loaded.profile, members.values())
            fits = {name: fit_of(member, loaded, unmatched, parts) for name, member in members.items()}
            self._fitted = key, fits
        return fits

    def _disabled(self, member: Member) -> Finding | None:
        if member.entry.settings.enabled:
            return None
        server = self._roster.server_of(member)
        name = server.name if server and not server.entry.settings.enabled else member.name
        return Finding(say("devices.why.disabled", name=name), enabling(name))


def _obstacle(
    device: DeviceStatus, fit: Fit, loaded: LoadedProfile, core: Snapshot, game: GameStatus
) -> Finding | None:
    if core.stopped:
        return Finding(say("devices.why.stopped"), _RESUME)
    if core.paused:
        fix = _RESUME if PAUSED in core.paused else None
        return Finding(say("control.paused_because", reason=core.paused[0]), fix)
    if not core.intensity:
        fix = Fix.sending(say("devices.fix.intensity"), SetMasterIntensity(api.STRENGTHS[0]))
        return Finding(say("devices.why.no_intensity"), fix)
    if not core.hearing or (game.url and game.traffic != "heard" and not any(core.channels.values())):
        text = say("devices.why.game_silent" if game.url else "devices.why.no_input")
        return Finding(text, Fix(say("devices.fix.open_overview"), view="overview"))
    if not device.connected:
        return _absence(device)
    plan = loaded.plan
    plain = {m.route for index, m in enumerate(plan.mappings) if index not in plan.spatial_mappings}
    if not core.spatial_active and plain.isdisjoint(fit.routes):
        activate = Fix.sending(say("devices.fix.activate"), Activate()) if core.spatial_used else None
        return Finding(say("devices.why.not_activated"), activate)
    if all(f.range[1] == (f.range[0] if f.kind == "position" else 0) for f in device.features if f.channel):
        return Finding(say("devices.why.no_range"), Fix(say("devices.fix.open_devices"), view="devices"))
    return None


def _unconfirmed(device: DeviceStatus) -> Finding | None:
    if not device.awaits_confirmation:
        return None
    return Finding(say("devices.why.unconfirmed"), reconnecting(device))


def _absence(device: DeviceStatus) -> Finding:
    if device.state != "released":
        return Finding(say("devices.why.absent"), connecting())
    if device.paired:
        return Finding(say("devices.why.released"), connecting())
    pair = Fix.sending(say("devices.fix.pair", name=device.name), api.PairDevice(device.spec))
    return Finding(say("devices.why.not_paired"), pair)


def _shortened(member: Member, preset: str) -> Finding | None:
    settings = member.entry.settings
    stroke = next((f for f in member.features if wiring.channel_of(f, settings) == "stroke"), None)
    if stroke is None or stroke.kind is not Kind.POSITION or (preset, settings.strength) == ("full", 100):
        return None
    limits = wiring.limits_of(stroke, settings)
    travel = limits.high - limits.low
    brisk = min(travel, limits.speed_per_s / (2 * BRISK_STROKES_PER_S))
    if brisk >= 1:
        return None
    fix = None
    if settings.strength == 100 and (wider := _WIDER_PRESET.get(preset)):
        label = say("devices.fix.preset", preset=say(f"devices.preset.{wider}"))
        fix = Fix(label, {"command": "limit_device", "name": member.name, "preset": wider})
    text = say("devices.shortened", travel=f"{travel:.0%}", brisk=f"{brisk:.0%}", rate=BRISK_STROKES_PER_S)
    return Finding(text, fix)


def _sputter(device: DeviceStatus, loaded: LoadedProfile) -> Finding | None:
    """Bridging the turns is a little stronger, so an earlier pairing gets it only by choice."""
    feels = {each.feel.name for each in device.features if (each.channel or "").startswith("vibrate")}
    responses = {each.response for each in loaded.profile.mappings if each.channel.startswith("vibrate")}
    if (feels, responses) != ({"direct"}, {"speed"}):
        return None
    label = say("devices.fix.feel", feel=api.feel_label("motion"))
    return Finding(say("devices.sputters"), Fix.sending(label, api.SetFeel(device.name, "motion")))


def _checks(device: DeviceStatus, fit: Fit, hearing: bool, sputter: Finding | None) -> list[Check]:
    def check(state: CheckState, finding: Finding) -> Check:
        text = say("core.about", name=device.name, text=finding.text)
        return Check(Stage.DEVICE, "device", state, text, fix=finding.fix)

    if not device.connected:
        return []
    if fit.finding:
        return [check("broken" if hearing and not fit.is_meant else "waiting", fit.finding)]
    checks = [check("ok", Finding(say("devices.would_move")))] if device.would_move else []
    return [*checks, *(check("ok", hint) for hint in (device.shortened, sputter) if hint)]
