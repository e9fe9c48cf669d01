"""The devices' part of a snapshot."""

from typing import cast

from sensa_drivers import Feature, Kind, State
from sensa_tray.config.profile import Profile
from sensa_tray.devices import pairing, presets, reactions, test_run, wiring
from sensa_tray.devices.member import Member
from sensa_tray.devices.roster import Roster, read_spec
from sensa_tray.devices.scan import Scan
from sensa_tray.features.devices import feel
from sensa_tray.features.devices.api import (
    DeviceState,
    DeviceStatus,
    FeatureStatus,
    FoundDevice,
    PairingStatus,
    Reactions,
)
from sensa_tray.features.devices.fit import unmatched_names
from sensa_tray.features.devices.link_loss import may_have_option
from sensa_tray.messages import is_known, say
from sensa_tray.signals.ogb.reach import Reach, reads_own_touch

LOW_BATTERY_PERCENT = 15


def device_statuses(roster: Roster, profile: Profile) -> list[DeviceStatus]:
    # A server that was only named for this run is no more than a way to its devices.
    listed = [m for m in roster.members if m.entry.saved or not roster.toys_of(m)]
    return [_device_status(roster, member, profile) for member in listed]


def pairing_status(roster: Roster, profile: Profile, scan: Scan | None) -> PairingStatus:
    problems = [*roster.problems, *(text for m in roster.members for text in pairing.setup_problems(m))]
    problems += [text for member in roster.members for text in _aim_problems(member, profile)]
    status = PairingStatus(released=roster.demand.released, problems=problems)
    status.unmatched = unmatched_names(profile, roster.members)
    if scan is not None:
        status.scanning, status.progress, status.notes = scan.is_running, scan.progress, scan.notes.copy()
        for found in scan.found:
            member = pairing.member_at(roster, read_spec(found.spec), found.options)
            status.found.append(
                FoundDevice(
                    spec=found.spec,
                    name=found.name,
                    detail=found.detail,
                    warning=found.warning,
                    likely=found.likely,
                    signal_dbm=found.signal_dbm,
                    can_pair=found.can_pair,
                    paired=member is not None and _is_paired(roster, member),
                )
            )
    return status


def _device_status(roster: Roster, member: Member, profile: Profile) -> DeviceStatus:
    entry, battery = member.entry, member.status.battery_percent
    state, fault = _condition(roster, member)
    outputs = member.device.outputs() if member.device else {}
    named = entry.named and (member.has_connected or roster.server_of(member) is None)
    return DeviceStatus(
        name=entry.name,
        spec=str(entry.spec),
        connected=state == "connected",
        state=state,
        model=member.description.model if member.description else "",
        paired=_is_paired(roster, member),
        enabled=entry.settings.enabled,
        always_connected=entry.settings.always_connected,
        strength=entry.settings.strength,
        preset=presets.preset_of(member.features, entry.settings),
        feel=feel.device_status(member, Kind.LEVEL),
        stroke_feel=feel.device_status(member, Kind.POSITION),
        battery=battery,
        battery_low=battery is not None and battery <= LOW_BATTERY_PERCENT,
        problem=say("core.about", name=entry.name, text=fault) if fault else "",
        expected=named or member.has_connected or member.was_missed or bool(member.setup_problem),
        awaits_confirmation=member.awaits_confirmation,
        reaction_count=member.reaction_count,
        testing=member.testing.locked(),
        is_server=entry.spec.is_server,
        offers_stop_on_link_loss=may_have_option(member),
        features=[_feature_status(member, f, outputs.get(f.name), profile) for f in member.features],
        reacts_to=_reactions(entry.settings.reacts_to, profile, entry.name),
    )


def _condition(roster: Roster, member: Member) -> tuple[DeviceState, str]:
    if not member.entry.settings.enabled:
        return "disabled", ""
    fault = test_run.fault_of(roster, member)
    if member.setup_problem:
        return "failed", fault
    if not member.wanted:
        return "released", ""
    if member.entry.spec.is_server:
        toys = [toy for toy in roster.toys_of(member) if toy.wanted]
        if any(toy.is_connected for toy in toys):
            return "connected", ""
        if not fault and roster.drivers.server(member.entry.spec.address).view.session is not None:
            return "connecting", "" if toys else say("devices.server_empty")
        return "retrying" if fault else "connecting", "" if toys else fault
    status = member.status
    if member.is_connected and status.has_no_pose:
        return (
            "connected",
            say("devices.no_pose"),
        )
    if member.is_connected:
        return "connected", say("devices.engine_behind") if status.lease_expired else ""
    if status.state is State.CONNECTED or status.state is State.RELEASED:
        return "connecting", ""
    return cast(DeviceState, status.state.value), fault


def _is_paired(roster: Roster, member: Member) -> bool:
    server = roster.server_of(member)
    return member.entry.settings.paired or (server is not None and server.entry.settings.paired)


def _feature_status(
    member: Member, feature: Feature, output: float | None, profile: Profile
) -> FeatureStatus:
    settings = member.entry.settings
    saved = wiring.settings_of(feature, settings)
    return FeatureStatus(
        name=feature.name,
        label=_label(feature),
        kind="level" if feature.kind is Kind.LEVEL else "position",
        channel=wiring.channel_of(feature, settings),
        thrusts=feature.thrusts,
        range=wiring.range_of(feature, settings),
        speed=saved.speed,
        acceleration=saved.acceleration,
        park=saved.park,
        park_after_s=saved.park_after_s,
        output=output,
        feel=feel.feature_status(member, feature),
        reacts_to=_reactions(saved.reacts_to, profile, f"{member.name}/{feature.name}"),
    )


def _label(feature: Feature) -> str:
    """A driver's label is a keyword, perhaps with a number. One that the catalogue lacks stays as it is."""
    stem = feature.label.rstrip("0123456789")
    code = "devices.feature." + stem.strip().lower().replace(" ", "_")
    if not is_known(code):
        return feature.label
    number = feature.label.removeprefix(stem)
    return say("devices.numbered", name=say(code), number=number) if number else say(code)


def _reactions(saved: Reach | None, profile: Profile, target: str) -> Reactions | None:
    if (reach := saved or reactions.read(profile, target)) is None:
        return None
    own = reads_own_touch(profile.signals.values()) if reach.own is None else reach.own
    return Reactions(parts=list(reach.listed), own=own, others=reach.others)


def _aim_problems(member: Member, profile: Profile) -> list[str]:
    """Mappings that are aimed at one of its features, and can drive nothing."""
    if not member.is_connected:
        return []
    features = {feature.name.casefold(): feature for feature in member.features}
    problems = []
    for mapping in profile.mappings:
        name, _, feature_name = (mapping.device or "").partition("/")
        if name.casefold() != member.name.casefold() or not feature_name:
            continue
        feature = features.get(feature_name.casefold())
        if feature is None:
            fault = say("devices.aim.has_only", names=", ".join(each.name for each in member.features))
        elif wiring.kind_of(mapping.channel) is not feature.kind:
            fault = say("devices.aim.unfit", kind=feature.kind, channel=mapping.channel)
        elif feature.thrusts and wiring.channel_of(feature, member.entry.settings) is None:
            fault = say("devices.aim.unassigned")
        else:
            continue
        problems.append(say("devices.aim.fault", name=member.name, target=mapping.device, fault=fault))
    return problems
