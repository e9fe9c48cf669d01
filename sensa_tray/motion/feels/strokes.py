"""Movement that a feel makes itself: strokes from a level, and other axes from a stroke."""

import math

from sensa_tray.motion.feels.follow import Pace
from sensa_tray.motion.feels.spec import LIVELY_CHANNELS, Feel, pattern_hz

_SLOWEST_HZ, _HZ_PER_LEVEL = 0.3, 1.2
_LEVEL_LAG_S = 0.15
# A late step moves on by no more than this, so that it makes no jump.
_LONGEST_STEP_S = 0.05
_WIDEST_SWAY = 0.3
_TRAVELS_PER_TURN = 2.0
# For each axis, two rates that never line up.
_SWAY_RATES = dict(zip(LIVELY_CHANNELS, ((1.0, 0.37), (0.79, -0.53), (-0.61, -0.97)), strict=True))


class AutoStroke:
    """A sine that quickens with the level, and is shortened to fit the speed limit."""

    def __init__(self, feel: Feel, pace: Pace) -> None:
        self.is_moving = False
        self._feel, self._pace = feel, pace
        self._phase = self._level = self._stepped_s = 0.0

    def step(self, level: float, intensity: float, now_s: float) -> float | None:
        """With no level it has no value, so the device holds. It goes on from the same phase."""
        elapsed_s = min(now_s - self._stepped_s, _LONGEST_STEP_S)
        was_moving, self.is_moving, self._stepped_s = self.is_moving, level > 0, now_s
        if not self.is_moving:
            return None
        if was_moving:
            self._level += (level - self._level) * elapsed_s / _LEVEL_LAG_S
        else:
            self._level, elapsed_s = level, 0.0
        rate = math.tau * pattern_hz(_SLOWEST_HZ + _HZ_PER_LEVEL * self._level, self._feel)
        self._phase += rate * elapsed_s
        reach = min(self._feel.length * intensity / 2, self._pace.longest_reach(rate))
        return 0.5 - reach * math.sin(self._phase)


class Sway:
    """Wanders about the middle. It moves only while the stroke does, and never faster."""

    def __init__(self, feel: Feel, channel: str) -> None:
        self._reach = _WIDEST_SWAY * feel.variation
        self._rates = _SWAY_RATES[channel]
        self._travelled = 0.0
        self._stroke: float | None = None

    def step(self, stroke: float | None, intensity: float, has_jumped: bool) -> float | None:
        before, self._stroke = self._stroke, stroke
        if stroke is None:
            return None
        if before is not None and not has_jumped:
            self._travelled += abs(stroke - before)
        angle = math.tau * self._travelled / _TRAVELS_PER_TURN
        return 0.5 + self._reach * intensity * sum(math.sin(rate * angle) for rate in self._rates) / 2
