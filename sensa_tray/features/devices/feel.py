"""Choosing a feel, and reporting it."""

from typing import Any

from msgspec import structs

from sensa_drivers import Feature, Kind
from sensa_tray.config.document import KeyPath
from sensa_tray.config.schema import convert, folded
from sensa_tray.devices import pairing, wiring
from sensa_tray.devices.feel import ADJUSTMENTS, device_feel, feel_of, feels_for
from sensa_tray.devices.member import Member
from sensa_tray.devices.roster import Roster
from sensa_tray.devices.settings import FeelSettings
from sensa_tray.errors import BadInputError, FieldError, suggestion
from sensa_tray.features.devices.api import FeelPreview, FeelStatus, PreviewFeel, SetFeel
from sensa_tray.messages import say
from sensa_tray.motion.feels import preview
from sensa_tray.motion.feels.spec import LEVEL_FEELS, SLIDER_NAMES, SLIDERS, STROKE_FEELS, Feel

_FEELS = {Kind.LEVEL: LEVEL_FEELS, Kind.POSITION: STROKE_FEELS}
_KEYS = {Kind.LEVEL: "feel", Kind.POSITION: "stroke_feel"}


def set_feel(roster: Roster, command: SetFeel) -> None:
    member = roster.find(command.name)
    if command.feature or member.entry.spec.is_server:
        pairing.features_of(roster, member)
    values = checked_adjustments(command.sliders, command.sleep, command.idle, command.ease_frozen)
    if command.reset:
        values = dict.fromkeys(ADJUSTMENTS) | values
    name = folded(command.feel) if command.feel is not None else None
    if command.feature:
        changes = _feature_changes(member, member.feature(command.feature), name, values, command.reset)
    else:
        changes = _device_changes(member, command, name, values)
    pairing.change_settings(roster, member, changes)


def preview_feel(command: PreviewFeel) -> FeelPreview:
    kind = Kind(command.kind)
    check_fit(command.kind, command.feel, _FEELS[kind])
    values = checked_adjustments(command.sliders, command.sleep, command.idle, command.ease_frozen)
    return FeelPreview(preview.STEP_S, preview.preview(Feel(name=command.feel, **values), kind is Kind.LEVEL))


def checked_adjustments(
    sliders: dict[str, float], sleep: bool | None, idle: float | None, ease_frozen: bool | None
) -> dict[str, Any]:
    given = {folded(name): value for name, value in sliders.items()}
    for name in given:
        if name not in SLIDER_NAMES:
            hint = suggestion(name, SLIDER_NAMES)
            raise BadInputError(say("devices.no_such_slider", slider=f"{name[:40]!r}", hint=hint))
    switches = {"sleep": sleep, "idle": idle, "ease_frozen": ease_frozen}
    values: dict[str, object] = {key: value for key, value in (given | switches).items() if value is not None}
    try:
        convert(values, FeelSettings)
    except FieldError as error:
        raise BadInputError(say("devices.bad_limit", key=error.key, fault=error.fault), error.key) from error
    return values


def check_fit(target: str, name: str | None, fitting: tuple[str, ...]) -> None:
    if name is not None and name not in fitting:
        names = ", ".join(fitting)
        raise BadInputError(say("devices.feel_unfit", name=target, feel=f"{name[:40]!r}", names=names))


def device_status(member: Member, kind: Kind) -> FeelStatus | None:
    settings = member.entry.settings
    features = [feature for feature in member.features if feature.kind is kind]
    if not features:
        return None
    feel = device_feel(settings, kind)
    fitting = _FEELS[kind]
    if sum("lively" in feels_for(feature, settings) for feature in features) < 2 and feel.name != "lively":
        fitting = tuple(name for name in fitting if name != "lively")
    return _status(feel, fitting, is_own=True)


def feature_status(member: Member, feature: Feature) -> FeelStatus:
    settings = member.entry.settings
    saved = wiring.settings_of(feature, settings)
    is_own = any(getattr(saved, key) is not None for key in FeelSettings.__struct_fields__)
    return _status(feel_of(feature, member.features, settings), feels_for(feature, settings), is_own=is_own)


def _status(feel: Feel, fitting: tuple[str, ...], *, is_own: bool) -> FeelStatus:
    return FeelStatus(
        name=feel.name,
        fits=list(fitting),
        sliders={name: getattr(feel, name) for name in SLIDERS[feel.name]},
        sleep=feel.sleep,
        idle=feel.idle,
        ease_frozen=feel.ease_frozen,
        is_own=is_own,
    )


def _feature_changes(
    member: Member, feature: Feature, name: str | None, values: dict[str, object], reset: bool
) -> dict[KeyPath, object]:
    check_fit(feature.name, name, feels_for(feature, member.entry.settings))
    if values.get("idle") and feature.kind is Kind.POSITION:
        raise BadInputError(say("devices.idle_needs_level", name=feature.name))
    if name is not None or reset:
        values = values | {"feel": name}
    return {("features", feature.name, key): value for key, value in values.items()}


def _device_changes(
    member: Member, command: SetFeel, name: str | None, values: dict[str, object]
) -> dict[KeyPath, object]:
    """A choice for the whole device replaces the same choice on its features."""
    settings = member.entry.settings
    # One that has never been connected may be of either kind.
    present = {feature.kind for feature in member.features} or set(Kind)
    kinds = [kind for kind in _FEELS if kind in present and command.kind in (None, kind.value)]
    check_fit(member.name, name, tuple(dict.fromkeys(each for kind in kinds for each in _FEELS[kind])))
    if values.get("idle") and Kind.LEVEL not in kinds:
        raise BadInputError(say("devices.idle_needs_level", name=member.name))
    named = [kind for kind in kinds if name in _FEELS[kind] or (name is None and command.reset)]
    changes: dict[KeyPath, object] = {(key,): value for key, value in values.items()}
    if named and settings.feel and settings.feel not in LEVEL_FEELS:
        changes |= {("feel",): None, ("stroke_feel",): settings.stroke_feel or settings.feel}
    changes |= {(_KEYS[kind],): name for kind in named}
    for feature in member.features:
        saved = structs.asdict(wiring.settings_of(feature, settings))
        replaced = [*(values if feature.kind in kinds else ()), *["feel"] * (feature.kind in named)]
        changes |= {("features", feature.name, key): None for key in replaced if saved[key] is not None}
    return changes
