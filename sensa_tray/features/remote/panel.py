"""Turns a snapshot into the panel's controls, in one language. Pure."""

from collections.abc import Iterator

from sensa_tray.control.panel import Button, Control, DeviceCard, Panel, Press, Setting
from sensa_tray.control.profile_titles import title_of
from sensa_tray.control.snapshot import Snapshot
from sensa_tray.features.devices.api import DEVICE_STATUSES, PRESETS, STRENGTHS, DeviceStatus, feel_label
from sensa_tray.features.profiles.api import PROFILE_NAMES, in_menu_order
from sensa_tray.messages import code_of, lines_of, say, worded
from sensa_tray.plain_text import printable


def is_afk(pause: str) -> bool:
    return code_of(pause) == "vrchat.pause.afk"


def panel_of(snapshot: Snapshot, language: str) -> Panel:
    return _Wording(language).panel(snapshot)


class _Wording:
    def __init__(self, language: str) -> None:
        self._language = language

    def panel(self, snapshot: Snapshot) -> Panel:
        # Resume does not end the AFK pause, so it is not offered for that.
        resumable = snapshot.stopped or not all(map(is_afk, snapshot.paused))
        percent = round(snapshot.intensity * 100)
        profiles = tuple(
            Button(self._word(title_of(name)), Press("profile", choice=name), name == snapshot.profile)
            for name in in_menu_order(PROFILE_NAMES.of(snapshot))
        )
        devices = [
            device for device in DEVICE_STATUSES.of(snapshot) if device.enabled and not device.is_server
        ]
        paused = snapshot.paused and not snapshot.stopped
        return Panel(
            language=self._language,
            state=snapshot.state,
            stop_id=snapshot.stop_id,
            headline=self._word(say("remote.paused") if paused else say(f"remote.state.{snapshot.state}")),
            reason=self._reason(snapshot),
            stop=Button(self._word(say("remote.stop")), Press("stop")),
            resume=Button(
                self._word(say("remote.resume")),
                Press("resume", seen=snapshot.stop_id) if resumable else None,
            ),
            pause=Button(self._word(say("remote.pause")), Press("pause")),
            settings=(
                self._stepped(
                    say("remote.intensity"), f"{percent}%", "intensity", "", percent > 0, percent < 100
                ),
                Setting(
                    self._word(say("remote.profile")),
                    self._word(title_of(snapshot.profile)),
                    choices=profiles,
                ),
            ),
            devices=tuple(map(self._card, devices)),
        )

    def _word(self, text: str) -> str:
        return printable(worded(text, self._language))

    def _reason(self, snapshot: Snapshot) -> str:
        if snapshot.stopped:
            # The Resume button stands for its second sentence.
            return printable(lines_of(snapshot.summary, self._language)[0])
        pauses = [say("control.paused_because", reason=reason) for reason in snapshot.paused[:2]]
        return " ".join(map(self._word, [*pauses, *snapshot.problems[:1]] or [snapshot.summary]))

    def _stepped(
        self, label: str, value: str, control: Control, device: str, less: bool, more: bool
    ) -> Setting:
        return Setting(
            self._word(label),
            self._word(value),
            Press(control, device, step=-1) if less else None,
            Press(control, device, step=1) if more else None,
        )

    def _card(self, device: DeviceStatus) -> DeviceCard:
        if not device.connected:
            detail = say("remote.not_connected")
        else:
            detail = (
                say("remote.connected")
                if device.battery is None
                else say("remote.battery", percent=device.battery)
            )
        warns = device.battery_low if device.connected else device.expected
        return DeviceCard(printable(device.name), self._word(detail), warns, tuple(self._settings(device)))

    def _settings(self, device: DeviceStatus) -> Iterator[Setting]:
        name, strength, preset = device.name, device.strength, device.preset
        less, more = strength > STRENGTHS[0], strength < STRENGTHS[-1]
        yield self._stepped(say("remote.strength"), f"{strength}%", "strength", name, less, more)
        if preset in PRESETS:
            less, more = preset != PRESETS[0], preset != PRESETS[-1]
            yield self._stepped(
                say("remote.preset"), say(f"devices.preset.{preset}"), "preset", name, less, more
            )
        elif preset:
            # The user's own limits are no step of the presets: even the first may be wider.
            presets = tuple(
                Button(self._word(say(f"devices.preset.{each}")), Press("preset", name, choice=each))
                for each in PRESETS
            )
            yield Setting(
                self._word(say("remote.preset")), self._word(say("devices.preset.custom")), choices=presets
            )
        if feels := tuple(self._feels(device)):
            chosen = (self._word(feel_label(feel.name)) for feel in (device.stroke_feel, device.feel) if feel)
            yield Setting(self._word(say("remote.feel")), " / ".join(chosen), choices=feels)

    def _feels(self, device: DeviceStatus) -> Iterator[Button]:
        stroke, level = device.stroke_feel, device.feel
        for name in stroke.fits if stroke else ():
            label = say("remote.stroke_feel", feel=feel_label(name)) if level else feel_label(name)
            press = Press("stroke_feel", device.name, choice=name)
            yield Button(self._word(label), press, stroke is not None and name == stroke.name)
        for name in level.fits if level else ():
            label = say("remote.level_feel", feel=feel_label(name)) if stroke else feel_label(name)
            press = Press("feel", device.name, choice=name)
            yield Button(self._word(label), press, level is not None and name == level.name)
