"""From saved settings to the feel that a device or feature has. Pure."""

from collections.abc import Iterable
from typing import Any

from sensa_drivers import Feature, Kind
from sensa_tray.devices import wiring
from sensa_tray.devices.settings import DeviceSettings, FeelSettings
from sensa_tray.motion.feel_spec import LEVEL_FEELS, LIVELY_CHANNELS, STROKE_FEELS, Feel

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


def _adjustments(kind: Kind, *tables: FeelSettings) -> dict[str, Any]:
    """A later table outranks an earlier one."""
    values = {key: value for t in tables for key in ADJUSTMENTS if (value := getattr(t, key)) is not None}
    return values if kind is Kind.LEVEL else values | {"idle": 0.0}
