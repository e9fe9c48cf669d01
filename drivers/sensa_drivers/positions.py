"""The rules for one position: range, speed, acceleration, soft start, easing in and parking. Pure.

A device never reports where it is, so the last move is kept as a straight ramp, as firmware runs it.
"""

import math
from typing import NamedTuple

from sensa_drivers.features import Feature, Limits, Timing, has_no_room, usable_range
from sensa_drivers.levels import ROUNDING_SLACK
from sensa_drivers.link import Move

SOFT_START_S = 1.0
EASE_AFTER_S = 1.0
EASE_FOR_S = 1.0
EASE_SPEED_PER_S = 1.0
PARK_SPEED_PER_S = 0.25
MAX_SEGMENT_S = 0.15
# Long enough that a late wake-up (Windows timers tick every 16 ms) leaves no pause between segments.
MIN_SEGMENT_S = 0.04
# Values further apart than this are separate gestures, not samples of one movement.
MAX_SAMPLE_GAP_S = 0.12


class Ramp(NamedTuple):
    start: float
    end: float
    start_s: float
    end_s: float

    def position_at(self, now_s: float) -> float:
        if now_s >= self.end_s:
            return self.end
        return self.start + self.velocity_at(now_s) * (now_s - self.start_s)

    def velocity_at(self, now_s: float) -> float:
        return 0.0 if now_s >= self.end_s else (self.end - self.start) / (self.end_s - self.start_s)


class Position:
    def __init__(self, feature: Feature, limits: Limits, timing: Timing) -> None:
        self.feature = feature
        self.sent_step: int | None = None
        self._timing = timing
        # An untimed move is made at once, so it may cover only the time until the next.
        self._longest_s = MAX_SEGMENT_S if timing.timed_moves else min(MAX_SEGMENT_S, timing.gap_s)
        self._segment_s = min(self._longest_s, max(MIN_SEGMENT_S, 1.5 * timing.gap_s))
        self._ramp: Ramp | None = None
        self._value: float | None = None
        self._changed_s = -math.inf
        self._sample_gap_s = 0.0
        self._lost_value_s = -math.inf
        self._may_park = False
        self._soft_start_end_s = -math.inf
        self._ease_end_s = -math.inf
        self._planned_s = -math.inf
        self.set_limits(limits)

    def set_limits(self, limits: Limits) -> None:
        self._limits = limits
        self._has_no_room = has_no_room(self.feature, limits)
        low, high = usable_range(self.feature, limits)
        steps = self.feature.steps
        high_step = math.floor(high * steps + ROUNDING_SLACK)
        low_step = min(high_step, math.ceil(low * steps - ROUNDING_SLACK))
        self._low, self._high = low_step / steps, high_step / steps
        if self.sent_step is not None and not low_step <= self.sent_step <= high_step:
            # Segments would lead through forbidden ground; one slow move goes straight into the range.
            self._ramp = self.sent_step = None

    def follow(self, value: float | None, now_s: float) -> None:
        if value == self._value:
            return
        if value is None:
            self._lost_value_s = now_s
        else:
            if self._value is None and now_s - self._lost_value_s >= EASE_AFTER_S:
                self._ease_end_s = now_s + EASE_FOR_S
            gap_s = now_s - self._changed_s
            self._sample_gap_s = gap_s if gap_s <= MAX_SAMPLE_GAP_S else 0.0
            self._changed_s = now_s
            self._may_park = True
        self._value = value

    def halt(self, now_s: float) -> None:
        """The whole device has been stopped: hold, do not park, and come back gently."""
        self._value = None
        self._lost_value_s = -math.inf
        self._may_park = False
        if self._ramp is None or not self._timing.stop_freezes:
            return
        if self.is_starting(now_s):
            self.forget()
        elif now_s < self._ramp.end_s:
            here = self._ramp.position_at(now_s)
            self._ramp = Ramp(here, here, now_s, now_s)
            self.sent_step = round(here * self.feature.steps)

    def forget(self) -> None:
        """It could now be anywhere, so its next move is a soft start."""
        self._ramp = self.sent_step = None
        self._soft_start_end_s = -math.inf

    def is_starting(self, now_s: float) -> bool:
        return now_s < self._soft_start_end_s

    def due_s(self) -> float:
        goal = self._goal()
        if goal is None or (self._ramp is not None and self._ramp.end == goal):
            return math.inf
        due_s = max(self._soft_start_end_s, self._planned_s + self._timing.gap_s)
        if self._value is None:
            return max(due_s, self._lost_value_s + self._limits.park_after_s)
        return due_s

    def take_move(self, now_s: float) -> Move | None:
        """Plan the next segment. There is nothing to write if it ends on the step last sent."""
        goal = self._goal()
        if goal is None or now_s < self.due_s():
            return None
        self._planned_s = now_s
        if self._ramp is None:
            return self._soft_start(goal, now_s)
        speed = self._speed_at(now_s)
        self._ramp = self._next_ramp(self._ramp, goal, speed, now_s)
        step = round(self._ramp.end * self.feature.steps)
        if step == self.sent_step:
            return None
        # Rounding to a step can lengthen the move; its time grows to match.
        travel = abs(step - (self.sent_step or 0)) / self.feature.steps
        duration_s = min(MAX_SEGMENT_S, max(self._ramp.end_s - now_s, travel / speed))
        self.sent_step = step
        return Move(step, max(1, math.ceil(duration_s * 1000 - 1e-6)))

    def _goal(self) -> float | None:
        value = self._value
        if value is None and self._may_park:
            value = self._limits.park
        if value is None or self._has_no_room:
            return None
        steps = self.feature.steps
        return round((self._low + value * (self._high - self._low)) * steps) / steps

    def _speed_at(self, now_s: float) -> float:
        speed = self._limits.speed_per_s
        if self._value is None:
            return min(speed, PARK_SPEED_PER_S)
        return min(speed, EASE_SPEED_PER_S) if now_s < self._ease_end_s else speed

    def _soft_start(self, goal: float, now_s: float) -> Move:
        if self._timing.timed_moves:
            duration_s = max(SOFT_START_S, max(goal, 1 - goal) / self._speed_at(now_s))
        else:
            # This move cannot be slowed, so it is kept short: the middle is never far from anywhere.
            goal, duration_s = min(max(0.5, self._low), self._high), SOFT_START_S
            self._ease_end_s = now_s + SOFT_START_S + EASE_FOR_S
        self._soft_start_end_s = now_s + duration_s
        self._ramp = Ramp(goal, goal, now_s, now_s)
        self.sent_step = round(goal * self.feature.steps)
        return Move(self.sent_step, math.ceil(duration_s * 1000))

    def _next_ramp(self, ramp: Ramp, goal: float, speed: float, now_s: float) -> Ramp:
        here = ramp.position_at(now_s)
        if self._limits.acceleration_per_s2 is None:
            needed_s = max(abs(goal - here), abs(goal - ramp.end)) / speed
            # Lasting as long as the wait between samples joins them into one movement.
            duration_s = max(min(needed_s, self._segment_s), self._sample_gap_s, self._timing.gap_s)
            duration_s = min(self._longest_s, max(duration_s, 0.001))
            end = goal
        else:
            duration_s = self._segment_s
            end = self._accelerated_end(ramp, goal, self._limits.acceleration_per_s2, now_s)
        # Some devices work out their speed from the last target, others from where they are.
        reach = speed * duration_s + ROUNDING_SLACK
        for origin in (ramp.end, here):
            end = min(max(end, origin - reach), origin + reach)
        end = min(max(end, self._low), self._high)
        return Ramp(here, end, now_s, now_s + duration_s)

    def _accelerated_end(self, ramp: Ramp, goal: float, acceleration: float, now_s: float) -> float:
        here, segment_s = ramp.position_at(now_s), self._segment_s
        # The highest speed that can be held for a segment and still be braked before the goal.
        braking = acceleration * segment_s
        wanted = math.copysign(
            math.sqrt(braking**2 + 2 * acceleration * abs(goal - here)) - braking, goal - here
        )
        velocity = ramp.velocity_at(now_s)
        change = acceleration * min(now_s - ramp.start_s, segment_s)
        end = here + min(max(wanted, velocity - change), velocity + change) * segment_s
        return goal if abs(end - goal) * self.feature.steps < 0.5 else end
