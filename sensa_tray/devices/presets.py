"""A stroker's range and speed, by name. Pure."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from sensa_drivers import Feature, Kind
from sensa_tray.devices import wiring
from sensa_tray.devices.settings import DeviceSettings

PresetName = Literal["careful", "normal", "full"]


class Preset(NamedTuple):
    range: tuple[float, float]
    speed: float


PRESETS: dict[PresetName, Preset] = {
    "careful": Preset((0.2, 0.8), 2.0),
    "normal": Preset((0.1, 0.9), 3.5),
    "full": Preset((0.0, 1.0), 5.0),
}


def preset_of(features: Iterable[Feature], device: DeviceSettings) -> PresetName | Literal["custom", ""]:
    """Empty if it has no position."""
    saved = {
        Preset(wiring.range_of(feature, device), wiring.settings_of(feature, device).speed)
        for feature in features
        if feature.kind is Kind.POSITION
    }
    if not saved:
        return ""
    return next((name for name, preset in PRESETS.items() if saved == {preset}), "custom")
