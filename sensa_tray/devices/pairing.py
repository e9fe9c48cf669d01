"""Changes to the saved devices. Each is checked, saved, and then applied."""

import contextlib
import threading
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import msgspec

from sensa_drivers import Description, DeviceError, Feature, Kind, discovery
from sensa_drivers.features import has_no_room
from sensa_drivers.link import Found
from sensa_drivers.specs import Spec
from sensa_tray.config.document import KeyPath, Renamed
from sensa_tray.config.schema import convert, folded
from sensa_tray.devices import test_run, wiring
from sensa_tray.devices.member import Entry, Member, driver_options
from sensa_tray.devices.names import checked_name, default_name
from sensa_tray.devices.roster import Roster, read_spec
from sensa_tray.devices.settings import DeviceSettings, FeatureSettings
from sensa_tray.devices.table import DEVICES
from sensa_tray.errors import BadInputError, FieldError, suggestion
from sensa_tray.messages import say
from sensa_tray.motion.channels import LEVEL_CHANNELS, POSITION_CHANNELS
from sensa_tray.signals.ogb.reach import Reach

LOOK_UP_S = 4.0
_MAY_MOVE = say("devices.connecting_moves")


# Given the old name and the new, keeps the profiles in step with the rename that its block saves.
Renaming = Callable[[str, str], contextlib.AbstractContextManager[None]]


class Outcome(NamedTuple):
    name: str
    warning: str


def pair(
    roster: Roster,
    spec_text: str,
    name: str,
    options: Mapping[str, str],
    seen: Iterable[Found],
    renaming: Renaming,
) -> Outcome:
    """Pairing a device again keeps its settings."""
    spec = read_spec(spec_text)
    roster.check(spec, dict(options))
    found = next((found for found in seen if read_spec(found.spec) == spec), None) or _look_up(spec)
    if found and not found.can_pair:
        raise BadInputError(say("core.about", name=found.name, text=found.warning))
    options = {**found.options, **options} if found else dict(options)
    if found and found.description:
        roster.memory.remember(str(spec), found.description)
    # The name must still be free when it is saved.
    with roster.settings.exclusive():
        roster.refresh()
        name = _save_pairing(roster, spec, name, options, found, renaming)
    may_move = roster.drivers.link(spec, options).opening_may_move
    return Outcome(name, found.warning if found else _MAY_MOVE if may_move else "")


def _save_pairing(
    roster: Roster, spec: Spec, name: str, options: Mapping[str, str], found: Found | None, renaming: Renaming
) -> str:
    existing = member_at(roster, spec, options)
    taken = _names(roster) - {existing.name if existing else ""}
    name = checked_name(name, taken) if name else ""
    if existing is not None and existing.entry.saved:
        name = rename(roster, existing, name, renaming) if name else existing.name
    elif not name:
        model = found.name if found and spec.driver == "ble" else ""
        name = existing.name if existing and not model else default_name(spec, taken, model)
    changes: dict[KeyPath, object] = {("spec",): str(spec)}
    if existing is None or not existing.entry.saved:
        changes |= _inherited(roster.entry_for(spec))
    changes |= {("paired",): None, ("enabled",): None}
    if spec.driver == "ble":
        options = _pinned(options, existing)
    changes |= {("options", key): value for key, value in options.items()}
    if spec.is_serial and "usb" not in options:
        changes["options", "usb"] = None
    is_renamed = existing is not None and not existing.entry.saved and existing.name != name
    with renaming(existing.name, name) if existing and is_renamed else contextlib.nullcontext():
        _save(roster, {("devices", name, *path): value for path, value in changes.items()})
    return name


def _pinned(options: Mapping[str, str], existing: Member | None) -> dict[str, str]:
    """Its model or, if that is unknown, which models it may turn out to be: those that are driven today."""
    from sensa_drivers.ble.models import EDITION

    reported = existing.description.options if existing and existing.description else {}
    pinned = {**reported, **options} if reported.items() >= options.items() else dict(options)
    is_bound = existing is not None and "edition" in driver_options(existing.entry.settings)
    return pinned if "model" in pinned and not is_bound else {**pinned, "edition": str(EDITION)}


def member_at(roster: Roster, spec: Spec, options: Mapping[str, str]) -> Member | None:
    """A board is the same board under a new port name."""
    usb = options.get("usb", "@")
    same_board = [
        member
        for member in roster.members
        if not usb.endswith("@") and driver_options(member.entry.settings).get("usb") == usb
    ]
    return next(
        (member for member in roster.members if member.entry.spec == spec), next(iter(same_board), None)
    )


def rename(roster: Roster, member: Member, new_name: str, renaming: Renaming) -> str:
    with roster.settings.exclusive():
        roster.refresh()
        old_name = member.name
        new_name = checked_name(new_name, (name for name in _names(roster) if name != old_name))
        if new_name != old_name:
            changes: dict[KeyPath, object] = {("devices", old_name): Renamed(new_name)}
            if not roster.settings.is_as_written or old_name not in DEVICES.of(roster.settings.current):
                table = DEVICES.of(roster.settings.current).get(old_name, member.entry.settings)
                changes = {("devices", old_name): None, ("devices", new_name): _without_defaults(table)}
            with renaming(old_name, new_name):
                _save(roster, changes)
    return new_name


def forget(roster: Roster, name: str) -> str:
    """Returns a sentence if it had to be kept."""
    # An entry with a faulty spec has no member, and must be removable all the same.
    saved = [key for key in DEVICES.of(roster.settings.current) if folded(key) == folded(name)]
    if saved and all(member.name != saved[0] for member in roster.members):
        _save(roster, {("devices", saved[0]): None})
        return ""
    member = roster.find(name)
    if not member.entry.saved and (member.entry.named or member.is_connected):
        raise BadInputError(say("devices.not_paired_alone", name=member.name))
    server = roster.server_of(member)
    if member.entry.saved and (member.entry.named or (server and server.entry.settings.paired)):
        # It would be offered again at once, with no limits.
        _save_for(roster, member, {("paired",): False, ("enabled",): False, ("always_connected",): None})
        return say("devices.still_on_offer", name=member.name)
    toys = roster.toys_of(member)
    gone = [member, *(toy for toy in toys if not toy.entry.settings.paired and not toy.entry.named)]
    changes: dict[KeyPath, object] = {("devices", each.name): None for each in gone if each.entry.saved}
    for other in roster.members:
        # The toy that stays may be the one that was limited.
        if (
            other.entry.saved
            and other not in gone
            and {each.name for each in gone} & {*other.entry.limited_as}
        ):
            changes |= {("devices", other.name, *key): value for key, value in _limits(other.entry).items()}
    try:
        roster.settings.change(changes)
        for each in gone:
            roster.memory.forget(str(each.entry.spec))
            each.has_connected = False
    finally:
        roster.refresh()
    return ""


def configure(
    roster: Roster, member: Member, values: Mapping[str, object], options: Mapping[str, str]
) -> None:
    changes: dict[KeyPath, object] = {(key,): value for key, value in values.items() if value is not None}
    _check_values({"spec": "virtual", **{path[0]: value for path, value in changes.items()}}, DeviceSettings)
    if options:
        options = driver_options(DeviceSettings(spec="", options=dict(options)))
        merged = driver_options(member.entry.settings) | options
        roster.check(member.entry.spec, {key: value for key, value in merged.items() if value})
        changes |= {("options", key): value or None for key, value in options.items()}
    # A server has no features: its strength is that of the devices that it offers.
    if member.entry.spec.is_server and ("strength",) in changes:
        raise BadInputError(say("devices.is_a_server", name=member.name))
    _save_for(roster, member, changes)


def limit(roster: Roster, member: Member, feature_name: str, values: Mapping[str, object]) -> None:
    _check_values({key: value for key, value in values.items() if value is not None}, FeatureSettings)
    features = features_of(roster, member)
    positions = [feature for feature in features if feature.kind is Kind.POSITION]
    chosen = [member.feature(feature_name)] if feature_name else positions or list(features)
    beyond_range = any(value is not None for key, value in values.items() if key != "range")
    if beyond_range and any(feature.kind is Kind.LEVEL for feature in chosen):
        raise BadInputError(say("devices.position_limits_only"))
    _save_for(
        roster, member, {("features", f.name, key): value for f in chosen for key, value in values.items()}
    )


def assign(roster: Roster, member: Member, feature_name: str, channel: str) -> None:
    features_of(roster, member)
    feature, channel = member.feature(feature_name), folded(channel)
    choices = [*(LEVEL_CHANNELS if feature.kind is Kind.LEVEL else POSITION_CHANNELS), "none", "default"]
    if channel not in choices:
        hint = suggestion(channel, choices)
        raise BadInputError(
            say(
                "devices.cannot_follow",
                feature=feature.name,
                kind=feature.kind,
                channel=f"{channel[:40]!r}",
                hint=hint,
            )
        )
    _save_for(
        roster, member, {("features", feature.name, "channel"): None if channel == "default" else channel}
    )


def set_reach(roster: Roster, member: Member, feature_name: str, reach: Reach | None) -> None:
    path = ("features", feature_name) if feature_name else ()
    _save_for(roster, member, {(*path, "reacts_to"): msgspec.to_builtins(reach)})


def record_findings(roster: Roster, member: Member) -> None:
    """Keep what a connected device has said of itself."""
    if member.description is None or not member.is_connected:
        return
    roster.memory.remember(str(member.entry.spec), member.description)
    saved = driver_options(member.entry.settings)
    news: dict[KeyPath, object] = {
        ("options", key): value for key, value in member.description.options.items() if key not in saved
    }
    if news and member.entry.saved:
        _save_for(roster, member, news)


def setup_problems(member: Member) -> list[str]:
    """Settings that would be ignored in silence, and a misspelt limit is no limit."""
    if member.description is None:
        return []
    settings, by_name = member.entry.settings, {f.name.casefold(): f for f in member.features}
    problems = []
    if member.entry.limited_as and (member.wanted or not settings.enabled):
        problems.append(say("devices.lookalike", name=member.name, names=", ".join(member.entry.limited_as)))
    for name, saved in settings.features.items():
        feature = by_name.get(name.casefold())
        if feature is None and not _is_unfitted_axis(member, name):
            hint = suggestion(name, (feature.name for feature in member.features))
            problems.append(
                say("devices.saved_feature_unknown", name=member.name, feature=f"{name!r}", hint=hint)
            )
        elif feature and saved.channel not in (None, "none") and not wiring.channel_of(feature, settings):
            problems.append(
                say(
                    "devices.saved_channel_unfit",
                    name=member.name,
                    feature=name,
                    kind=feature.kind,
                    channel=saved.channel,
                )
            )
    for feature in member.features:
        if wiring.channel_of(feature, settings) and has_no_room(feature, wiring.limits_of(feature, settings)):
            low, high = feature.preferred_range
            problems.append(
                say(
                    "devices.outside_stored_range",
                    name=member.name,
                    feature=feature.name,
                    low=f"{low:.2f}",
                    high=f"{high:.2f}",
                )
            )
    return problems


def _is_unfitted_axis(member: Member, name: str) -> bool:
    from sensa_drivers.tcode.protocol import USUAL_AXES

    return member.entry.spec.driver == "tcode" and name.upper() in USUAL_AXES


def features_of(roster: Roster, member: Member) -> tuple[Feature, ...]:
    """A device that has never been connected is asked, unless asking could restart it."""
    if member.entry.spec.is_server:
        raise BadInputError(say("devices.is_a_server", name=member.name))
    if member.description is None and member.entry.spec.driver == "tcode":
        from sensa_drivers.tcode.protocol import usual_features

        member.update(description=Description("TCode", usual_features()))
    elif member.description is None:
        test_run.connect(roster, member)
        record_findings(roster, member)
    return member.features


def _look_up(spec: Spec) -> Found | None:
    """What a scan would say of a device that was typed in."""
    if spec.is_serial:
        from sensa_drivers.tcode import ports

        port = ports.port_named(spec.address, ports.listed())
        return None if port is None else ports.describe(port)
    if spec.driver != "ble":
        return None
    matches: list[Found] = []
    done = threading.Event()

    def consider(found: Found) -> None:
        if read_spec(found.spec) == spec:
            matches.append(found)
            done.set()

    # It can be paired while it is switched off, or while Bluetooth is.
    with contextlib.suppress(DeviceError):
        discovery.search_bluetooth(LOOK_UP_S, consider, done)
    return matches[-1] if matches else None


def _names(roster: Roster) -> set[str]:
    return {*DEVICES.of(roster.settings.current), *(member.name for member in roster.members)}


def _check_values(values: object, schema: type[msgspec.Struct]) -> None:
    try:
        convert(values, schema)
    except FieldError as error:
        raise BadInputError(say("devices.bad_limit", key=error.key, fault=error.fault), error.key) from error


def _without_defaults(settings: DeviceSettings | FeatureSettings) -> dict[str, object]:
    table: dict[str, object] = {}
    for field in msgspec.structs.fields(settings):
        value = getattr(settings, field.name)
        if field.name == "features":
            value = {name: _without_defaults(feature) for name, feature in value.items()}
        if isinstance(value, Reach):
            value = msgspec.to_builtins(value)
        if value not in (field.default, {}):
            table[field.name] = value
    return table


def _limits(entry: Entry) -> dict[KeyPath, object]:
    table = _without_defaults(entry.settings)
    return {(key,): table[key] for key in ("strength", "reacts_to", "features") if key in table}


def _inherited(entry: Entry) -> dict[KeyPath, object]:
    """A toy with settings of its own may no longer be bound by its lookalikes, so it starts with theirs."""
    return _limits(entry) if entry.limited_as else {}


def change_settings(roster: Roster, member: Member, changes: Mapping[KeyPath, object]) -> None:
    """Keys are within the device's table, and their values are already checked."""
    _save_for(roster, member, changes)


def _save_for(roster: Roster, member: Member, changes: Mapping[KeyPath, object]) -> None:
    if not member.entry.saved:
        # Setting a limit must not pair a device that was only named for this run.
        table: dict[KeyPath, object] = {("spec",): str(member.entry.spec), ("paired",): False}
        if member.entry.limited_as and not member.entry.settings.enabled:
            table["enabled",] = False
        changes = {**table, **_inherited(member.entry), **changes}
    try:
        roster.settings.change({("devices", member.name, *path): value for path, value in changes.items()})
        roster.reconsider(member)
    finally:
        roster.refresh()


def _save(roster: Roster, changes: Mapping[KeyPath, object]) -> None:
    try:
        roster.settings.change(changes)
    finally:
        # What a change narrows applies even if it could not be saved.
        roster.refresh()
