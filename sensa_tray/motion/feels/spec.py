"""The named feels, and the sliders and switches that adjust them."""

import math
from typing import Literal, get_args

from msgspec import Struct

LevelFeel = Literal["direct", "natural", "motion", "pulse", "wave"]
StrokeFeel = Literal["direct", "follow", "auto", "lively"]
FeelName = Literal[LevelFeel, StrokeFeel]

LEVEL_FEELS: tuple[str, ...] = get_args(LevelFeel)
STROKE_FEELS: tuple[str, ...] = get_args(StrokeFeel)
# The channels that `lively` moves when nothing else does.
LIVELY_CHANNELS = ("twist", "roll", "pitch")

SLIDERS: dict[str, tuple[str, ...]] = {
    "direct": (),
    "natural": ("movement", "accent", "smoothing"),
    "motion": ("sensitivity", "accent", "smoothing"),
    "pulse": ("tempo", "variation"),
    "wave": ("movement", "tempo", "variation"),
    "follow": ("length", "smoothing"),
    "auto": ("length", "tempo"),
    "lively": ("length", "smoothing", "variation"),
}
SLIDER_NAMES = tuple(dict.fromkeys(name for names in SLIDERS.values() for name in names))


class Feel(Struct, frozen=True, kw_only=True):
    """Every number is from 0 to 1."""

    name: str = "direct"
    movement: float = 0.5
    accent: float = 0.5
    smoothing: float = 0.5
    sensitivity: float = 0.5
    tempo: float = 0.5
    variation: float = 0.5
    length: float = 1.0
    sleep: bool = False
    idle: float = 0.0
    ease_frozen: bool = False

    @property
    def changes_nothing(self) -> bool:
        return self.name == "direct" and not (self.sleep or self.idle or self.ease_frozen)


def pattern_hz(usual_hz: float, feel: Feel) -> float:
    """A motor that is written every 75 ms follows nothing faster than 3 Hz."""
    return min(usual_hz * math.pow(2, 2 * feel.tempo - 1), 3.0)
