"""The rules for one level: scaling, keeping taps, aiming ahead, and the slow rise of thrust. Pure."""

import math

from sensa_drivers.bounds import Bound
from sensa_drivers.features import THRUST_RISE_S, Feature, Limits, usable_range
from sensa_drivers.trend import Trend

# Keeps a product such as 0.15 * 20 from rounding up to the next step.
ROUNDING_SLACK = 1e-9
# At a faster pace the lag is too short to be worth a guess.
AIM_AHEAD_FROM_GAP_S = 0.03


class Level:
    def __init__(self, feature: Feature, limits: Limits, gap_s: float = 0.0) -> None:
        self.feature = feature
        self._gap_s = gap_s
        self._trend = Trend(gap_s) if gap_s >= AIM_AHEAD_FROM_GAP_S else None
        self.sent_step = 0
        self.sent_s = -math.inf
        self._value: float | None = None
        self._was_driven = False
        self._peak = 0.0
        self._risen = 0.0
        self._risen_s = 0.0
        # When the last write that may be all of a tap was made.
        self._tapped_s = -math.inf
        # A higher floor is stronger too.
        self.bounds = self._floor, self._ceiling = Bound(0.0), Bound(0.0)
        self.set_limits(limits)

    def set_limits(self, limits: Limits) -> None:
        for bound, value in zip(self.bounds, usable_range(self.feature, limits), strict=True):
            bound.set(value, at_once=not self._was_driven)
        self._rise_s = max(limits.rise_s, THRUST_RISE_S if self.feature.thrusts else 0.0)

    def follow(self, value: float | None, now_s: float) -> None:
        if self._rise_s:
            self._risen, self._risen_s = min(self._risen_at(now_s), value or 0.0), now_s
        else:
            self._risen = value or 0.0
        changed, self._value = value != self._value, value
        self._was_driven = self._was_driven or value is not None
        if trend := self._trend:
            trend.follow(value, now_s)
        if value is None:
            # Losing the value is a stop, which outranks a tap that has not been written yet.
            self._peak = 0.0
        elif not (trend and self.sent_step and (not changed or trend.is_steady(now_s))):
            # Only a tap keeps its peak. In steady movement that would make every fall late.
            self._peak = max(self._peak, value)

    def halt(self, now_s: float) -> None:
        self.follow(None, now_s)
        self.sent_step = 0

    def off_due_s(self, tap_s: float) -> float:
        """Switching off ignores the pace. Only a tap is first given `tap_s` in which to be felt."""
        if self._value or not self.sent_step:
            return math.inf
        if self._value is None:
            return -math.inf
        return math.inf if self.rises_at_once else self._tapped_s + tap_s

    @property
    def rises_at_once(self) -> bool:
        return not self._rise_s and self._step_of(self._peak) > self.sent_step

    @property
    def is_settled(self) -> bool:
        return self._step_of(self._value or 0.0) == self.sent_step

    def take_step(self, now_s: float) -> int:
        """The step to write now."""
        value = self._value or 0.0
        step = self._step_of(value)
        if self._rise_s:
            risen = self._risen_at(now_s)
            if risen < value:
                # One step back, since rounding up would reach a coarse top step too early.
                step = min(step, max(self.sent_step, self._step_of(0.0, on=True), self._step_of(risen) - 1))
        else:
            if self._trend and self.sent_step:
                step = self._step_of(self._trend.guess(value, now_s, self._gap_s / 2))
            if self.rises_at_once:
                peak_step = self._step_of(self._peak)
                if not self.sent_step or peak_step > step:
                    self._tapped_s = now_s
                step = max(step, peak_step)
        self._peak = 0.0 if self._trend else value
        return step

    def _risen_at(self, now_s: float) -> float:
        value = self._value or 0.0
        return min(value, self._risen + value * (now_s - self._risen_s) / self._rise_s)

    def _step_of(self, value: float, *, on: bool = False) -> int:
        high, steps = self._ceiling.value, self.feature.steps
        if (value <= 0 and not on) or high <= 0:
            return 0
        low = min(self._floor.value, high)
        step = math.ceil((low + value * (high - low)) * steps - ROUNDING_SLACK)
        return max(1, min(step, math.floor(high * steps + ROUNDING_SLACK)))
