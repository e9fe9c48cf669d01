"""From saved settings to the feel that a device or feature has. Pure."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from msgspec import structs

from sensa_drivers import Feature, Kind
from sensa_drivers.features import usable_range
from sensa_tray.devices import wiring
from sensa_tray.devices.settings import DeviceSettings, FeelSettings
from sensa_tray.motion.feels.feeling import Feeling, Part
from sensa_tray.motion.feels.follow import Pace
from sensa_tray.motion.feels.spec import LEVEL_FEELS, LIVELY_CHANNELS, STROKE_FEELS, Feel

# Every setting but the feel's name.
ADJUSTMENTS = tuple(name for name in FeelSettings.__struct_fields__ if name != "feel")


def feels_for(feature: Feature, device: DeviceSettings) -> tuple[str, ...]:
    if feature.kind is Kind.LEVEL:
        return LEVEL_FEELS
    channel = wiring.channel_of(feature, device) or feature.default_channel
    if channel == "stroke":
        return STROKE_FEELS
    return ("direct", "follow", "lively") if channel in LIVELY_CHANNELS else ("direct", "follow")


def device_feel(device: DeviceSettings, kind: Kind) -> Feel:
    """What its features of that kind have unless they have their own."""
    name = device.feel if kind is Kind.LEVEL else device.stroke_feel
    if kind is Kind.POSITION and name is None and device.feel not in LEVEL_FEELS:
        name = device.feel
    fitting = LEVEL_FEELS if kind is Kind.LEVEL else STROKE_FEELS
    return Feel(name=name if name in fitting and name else "direct", **_adjustments(kind, device))


def feel_of(feature: Feature, features: Iterable[Feature], device: DeviceSettings) -> Feel:
    """The other axes do as the stroke does, as far as they can."""
    own, fitting = wiring.settings_of(feature, device), feels_for(feature, device)
    name = own.feel if own.feel in fitting else None
    if name is None and feature.kind is Kind.POSITION:
        strokes = (each for each in features if wiring.channel_of(each, device) == "stroke")
        saved = (wiring.settings_of(each, device).feel for each in strokes)
        name = next((each for each in saved if each in STROKE_FEELS), None)
    chosen = name or device_feel(device, feature.kind).name
    values = _adjustments(feature.kind, device, own)
    if own.idle is None and not (wiring.channel_of(feature, device) or "").startswith("vibrate"):
        # What thrusts, turns or pumps runs without a contact only if it was singled out.
        values["idle"] = 0.0
    return Feel(name=chosen if chosen in fitting else "follow", **values)


def has_idle(device: DeviceSettings) -> bool:
    return bool(device.idle) or any(feature.idle for feature in device.features.values())


def as_fed(
    features: tuple[Feature, ...], device: DeviceSettings
) -> tuple[tuple[Feature, ...], DeviceSettings]:
    """For finding sources: a stroker with `auto` is fed as a vibrating motor would be."""
    fed, tables = [], dict(device.features)
    for feature in features:
        if wiring.channel_of(feature, device) and feel_of(feature, features, device).name == "auto":
            key = next((key for key in tables if key.casefold() == feature.name.casefold()), feature.name)
            tables[key] = structs.replace(wiring.settings_of(feature, device), channel="vibrate")
            fed.append(replace(feature, kind=Kind.LEVEL))
        else:
            fed.append(feature)
    return tuple(fed), structs.replace(device, features=tables)


def renewed(
    old: Feeling | None, features: Sequence[Feature], device: DeviceSettings, sources: Iterable[wiring.Source]
) -> tuple[Feeling | None, list[str]]:
    """The feeling for this wiring, which is `old` if that still fits, and the features to be eased."""
    routes = {source.feature: source.routes for source in sources}
    channels = {each: channel for each in features if (channel := wiring.channel_of(each, device))}
    feels = {feature: feel_of(feature, features, device) for feature in channels}
    waving = [feature for feature in feels if feels[feature].name == "wave"]
    parts = [
        Part(
            feature.name,
            channels[feature],
            feel,
            routes.get(feature.name, ()),
            _pace(feature, device),
            waving.index(feature) / len(waving) if feature in waving else 0.0,
        )
        for feature, feel in feels.items()
        if not feel.changes_nothing
    ]
    before = old.parts if old else []
    if parts == before:
        return old, []
    stroke = next((feature.name for feature in channels if channels[feature] == "stroke"), "")
    return Feeling(parts, stroke) if parts else None, [part.name for part in (*before, *parts)]


def _pace(feature: Feature, device: DeviceSettings) -> Pace:
    limits = wiring.limits_of(feature, device)
    low, high = usable_range(feature, limits)
    span = max(high - low, 0.01)
    return Pace(limits.speed_per_s / span, (limits.acceleration_per_s2 or math.inf) / span)


def _adjustments(kind: Kind, *tables: FeelSettings) -> dict[str, Any]:
    """A later table outranks an earlier one."""
    values = {key: value for t in tables for key in ADJUSTMENTS if (value := getattr(t, key)) is not None}
    return values if kind is Kind.LEVEL else values | {"idle": 0.0}
