"""The rules for one position: range, speed, acceleration, soft start, easing in and parking. Pure.

A device never reports where it is, so the last move is kept as a straight ramp, as firmware runs it.

Whenever a goal does not continue the one before (after a gap, a stop, a soft start, a hitch, a jog or a
narrowed range), the position eases: it moves slowly until it has met its goal, however long that takes.
"""

import math
from typing import NamedTuple

from sensa_drivers.bounds import Bound
from sensa_drivers.features import Feature, Limits, Timing, has_no_room, usable_range
from sensa_drivers.levels import ROUNDING_SLACK
from sensa_drivers.link import Move
from sensa_drivers.soft_start import SoftStart

SOFT_START_S = 1.0
REAIM_GAP_S = 0.05
# After this long without a value, easing lasts for at least `EASE_FOR_S`.
EASE_AFTER_S = 1.0
EASE_FOR_S = 1.0
EASE_SPEED_PER_S = 1.0
EASE_SHARE_OF_LIMIT = 0.5
PARK_SPEED_PER_S = 0.25
MAX_SEGMENT_S = 0.15
# Long enough that a late wake-up (Windows timers tick every 16 ms) leaves no pause between segments.
MIN_SEGMENT_S = 0.04
# Values further apart than this are separate gestures, not samples of one movement.
MAX_SAMPLE_GAP_S = 0.12
# A stream that breaks off for this long, and goes on this far away, has had a hitch.
HITCH_S = 0.18
HITCH_JUMP = 0.1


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
        self._start: SoftStart | None = None
        self._is_easing = False
        # The end of the last eased segment, which a faster one must not cut short.
        self._meets_goal_s = -math.inf
        self._ease_end_s = -math.inf
        self._planned_s = -math.inf
        self._fed_s = -math.inf
        self._fed_gap_s = math.inf
        # Since when a change of value has waited to be planned.
        self._waiting_s = math.inf
        # Where an untimed soft start goes, or as near as the range allows.
        self._untimed_start = 0.5
        self._bottom, self._top = Bound(0.0, wider_is_higher=False), Bound(1.0)
        self._speed = Bound(limits.speed_per_s)
        # One over the acceleration, so that no limit is 0.
        self._inertia = Bound(0.0, wider_is_higher=False)
        self.bounds = self._bottom, self._top, self._speed, self._inertia
        self.set_limits(limits)

    def set_limits(self, limits: Limits) -> None:
        self._limits = limits
        self._has_no_room = has_no_room(self.feature, limits)
        low, high = usable_range(self.feature, limits)
        steps = self.feature.steps
        high_step = math.floor(high * steps + ROUNDING_SLACK)
        low_step = min(high_step, math.ceil(low * steps - ROUNDING_SLACK))
        before, is_unused = self._range(), self._planned_s == -math.inf
        inertia = 1 / (limits.acceleration_per_s2 or math.inf)
        values = low_step / steps, high_step / steps, limits.speed_per_s, inertia
        for bound, value in zip(self.bounds, values, strict=True):
            bound.set(value, at_once=is_unused)
        if self._range() != before:
            self.ease()
        if self.sent_step is not None and not low_step <= self.sent_step <= high_step:
            # Segments would lead through forbidden ground; one slow move goes straight into the range.
            last = self.sent_step / steps
            self.forget()
            self._untimed_start = last
        elif self._start and self._timing.timed_moves and self._start.speed_per_s > limits.speed_per_s:
            self.forget()

    def follow(self, value: float | None, now_s: float) -> None:
        fed_gap_s, self._fed_s = now_s - self._fed_s, now_s
        feeder_paused = self._fed_gap_s <= MAX_SAMPLE_GAP_S and fed_gap_s >= HITCH_S
        self._fed_gap_s = fed_gap_s or self._fed_gap_s
        if value == self._value:
            if self._ramp and self._ramp.end == self._goal() and not self.is_starting(now_s):
                # It has met its goal, even if that needed no move.
                self._is_easing, self._start = False, None
            return
        if value is None:
            self._lost_value_s, self._waiting_s = now_s, math.inf
        else:
            gap_s = now_s - self._changed_s
            if self._value is None:
                self.ease()
                if now_s - self._lost_value_s >= EASE_AFTER_S:
                    self._ease_end_s = now_s + EASE_FOR_S
            elif abs(value - self._value) >= HITCH_JUMP and (
                feeder_paused or (self._sample_gap_s and gap_s >= max(HITCH_S, 2.5 * self._sample_gap_s))
            ):
                self.ease()
            self._sample_gap_s = gap_s if gap_s <= MAX_SAMPLE_GAP_S else 0.0
            self._changed_s = now_s
            self._may_park = True
        self._value = value
        if value is not None:
            self._waiting_s = math.inf if self.due_s() == math.inf else min(self._waiting_s, now_s)

    def ease(self) -> None:
        """The next goal does not continue the last."""
        self._is_easing = True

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
        self._start, self._untimed_start = None, 0.5

    def is_starting(self, now_s: float) -> bool:
        return self._start is not None and now_s < self._start.end_s

    def due_s(self) -> float:
        goal = self._goal()
        if goal is None or (self._ramp is not None and self._ramp.end == goal):
            return math.inf
        due_s = self._planned_s + self._timing.gap_s
        if self._start:
            due_s = max(due_s, self._planned_s + REAIM_GAP_S)
            if not self._timing.timed_moves or due_s > self._start.end_s - MAX_SEGMENT_S:
                due_s = max(due_s, self._start.end_s)
        if self._value is None:
            return max(due_s, self._lost_value_s + self._limits.park_after_s)
        return due_s

    def take_move(self, now_s: float) -> Move | None:
        """Plan the next segment. There is nothing to write if it ends on the step last sent."""
        goal = self._goal()
        if goal is None or now_s < self.due_s():
            return None
        # The link held the last write up, and the goal went on meanwhile.
        if now_s - self._waiting_s >= HITCH_S + self._timing.gap_s:
            self.ease()
        self._planned_s, self._waiting_s = now_s, math.inf
        if self._ramp is None:
            return self._soft_start(goal, now_s)
        if self._start and self.is_starting(now_s):
            return self._reaim(self._start, goal, now_s)
        self._start = None
        speed = self._speed_at(now_s)
        self._ramp = self._next_ramp(self._ramp, goal, speed, now_s)
        if self._is_easing or now_s < self._ease_end_s:
            self._is_easing, self._meets_goal_s = self._ramp.end != goal, self._ramp.end_s
        step = round(self._ramp.end * self.feature.steps)
        if step == self.sent_step:
            return None
        # Rounding to a step can lengthen the move; its time grows to match.
        travel = abs(step - (self.sent_step or 0)) / self.feature.steps
        duration_s = min(MAX_SEGMENT_S, max(self._ramp.end_s - now_s, travel / speed))
        self._ramp = self._ramp._replace(end_s=max(self._ramp.end_s, now_s + duration_s))
        self.sent_step = step
        return Move(step, max(1, math.ceil(duration_s * 1000 - 1e-6)))

    def _goal(self) -> float | None:
        value = self._value
        if value is None and self._may_park:
            value = self._limits.park
        if value is None or self._has_no_room:
            return None
        steps = self.feature.steps
        low, high = self._range()
        return round((low + value * (high - low)) * steps) / steps

    def _range(self) -> tuple[float, float]:
        # While a range is being moved, the end that widens may not have reached the other yet.
        return min(self._bottom.value, self._top.target), max(self._top.value, self._bottom.target)

    def _speed_at(self, now_s: float) -> float:
        speed = self._speed.value
        if self._value is None:
            return min(speed, PARK_SPEED_PER_S)
        if self._is_easing or now_s < max(self._ease_end_s, self._meets_goal_s):
            return min(speed * EASE_SHARE_OF_LIMIT, EASE_SPEED_PER_S)
        return speed

    def _soft_start(self, goal: float, now_s: float) -> Move:
        speed = min(self._speed.value, PARK_SPEED_PER_S if self._value is None else EASE_SPEED_PER_S)
        if self._timing.timed_moves:
            duration_s = max(SOFT_START_S, max(goal, 1 - goal) / speed)
        else:
            # This move cannot be slowed, so it is kept short: the middle is never far from anywhere.
            low, high = self._range()
            goal, duration_s = min(max(self._untimed_start, low), high), SOFT_START_S
        self._start = SoftStart(goal, speed, now_s, now_s + duration_s)
        self.ease()
        return self._aim(round(goal * self.feature.steps), duration_s, now_s)

    def _reaim(self, start: SoftStart, goal: float, now_s: float) -> Move | None:
        steps = self.feature.steps
        reachable = start.reachable_steps(steps, now_s)
        sent = self.sent_step or 0
        step = min(max(round(goal * steps), min(sent, reachable.start)), max(sent, reachable.stop - 1))
        if step == sent or step not in reachable:
            return None
        start.aim_at(step / steps, now_s)
        return self._aim(step, start.end_s - now_s, now_s)

    def _aim(self, step: int, duration_s: float, now_s: float) -> Move:
        end = step / self.feature.steps
        self._ramp, self.sent_step = Ramp(end, end, now_s, now_s), step
        return Move(step, math.ceil(duration_s * 1000 - 1e-6))

    def _next_ramp(self, ramp: Ramp, goal: float, speed: float, now_s: float) -> Ramp:
        here = ramp.position_at(now_s)
        if not self._inertia.value:
            needed_s = max(abs(goal - here), abs(goal - ramp.end)) / speed
            # Lasting as long as the wait between samples joins them into one movement.
            duration_s = max(min(needed_s, self._segment_s), self._sample_gap_s, self._timing.gap_s)
            duration_s = min(self._longest_s, max(duration_s, 0.001))
            end = goal
        else:
            duration_s = self._segment_s
            end = self._accelerated_end(ramp, goal, 1 / self._inertia.value, now_s)
        # Some devices work out their speed from the last target, others from where they are.
        reach = speed * duration_s + ROUNDING_SLACK
        for origin in (ramp.end, here):
            end = min(max(end, origin - reach), origin + reach)
        end = min(max(end, self._bottom.target), self._top.target)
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
