"""Keeps an SR6 within the poses that its pitch servos can reach. Pure.

Past them, stock firmware throws a servo to its opposite end at full speed. The allowed poses form a convex
set, so the four axes concerned always move together, in one straight ramp from one allowed pose to another.
"""

import math
from collections.abc import Mapping
from itertools import product

from sensa_drivers.features import Description, Limits, default_limits, has_no_room, usable_range
from sensa_drivers.levels import ROUNDING_SLACK
from sensa_drivers.link import Move, Write

AXES = ("L1", "L2", "R1", "R2")
CENTRE = 5000
# The worst corner of the default range.
MAX_LOAD = 51000
# The least time for a move from an unknown position.
FIRST_MOVE_S = 1.0

Spans = dict[str, tuple[float, float]]


def load_of(pose: Mapping[str, int]) -> int:
    """In TCode steps. An axis that is left out counts as centred."""
    surge, sway, roll, pitch = (pose.get(axis, CENTRE) - CENTRE for axis in AXES)
    return 4 * abs(surge) + abs(4 * sway - 6 * roll) + 3 * abs(pitch)


def shrink(pose: Mapping[str, int], neutral: Mapping[str, int]) -> dict[str, int]:
    """Pull a pose toward `neutral`, which must be allowed, until it is allowed too."""
    load, base = load_of(pose), load_of(neutral)
    if load <= MAX_LOAD:
        return dict(pose)
    return {
        axis: neutral[axis] + math.trunc((step - neutral[axis]) * (MAX_LOAD - base) / (load - base))
        for axis, step in pose.items()
    }


class PoseGuard:
    """One for each connection. It changes nothing unless the ranges admit a pose that is not allowed."""

    def __init__(self, description: Description, limits: Mapping[str, Limits]) -> None:
        self._features = [feature for feature in description.features if feature.name in AXES]
        self._stop_freezes = description.timing.stop_freezes
        self._is_needed = False
        # Before shrinking.
        self._wanted: dict[str, int] = {}
        # The last ramp. A device reports no position, so its start is the span in which each axis lay.
        self._start: Spans = {feature.name: (0, feature.steps) for feature in self._features}
        self._end: dict[str, int] = {}
        self._start_s = self._end_s = self._slow_until_s = -math.inf
        self.set_limits(limits)

    def set_limits(self, limits: Mapping[str, Limits]) -> None:
        self._ranges: dict[str, tuple[int, int]] = {}
        self._steps_per_s: dict[str, float] = {}
        for feature in self._features:
            own = limits.get(feature.name) or default_limits(feature.kind)
            if not has_no_room(feature, own):
                low, high = (end * feature.steps for end in usable_range(feature, own))
                top = math.floor(high + ROUNDING_SLACK)
                self._ranges[feature.name] = (min(top, math.ceil(low - ROUNDING_SLACK)), top)
                self._steps_per_s[feature.name] = own.speed_per_s * feature.steps
        self._neutral = self._within_ranges(dict.fromkeys(self._ranges, CENTRE))
        # If even the pose nearest the centre is not allowed, these axes cannot be moved.
        self.has_no_pose = load_of(self._neutral) > MAX_LOAD
        corners = (dict(zip(self._ranges, ends, strict=True)) for ends in product(*self._ranges.values()))
        # It stays needed when the ranges narrow, since an axis may be resting outside them.
        self._is_needed |= any(load_of(corner) > MAX_LOAD for corner in corners)

    def apply(self, write: Write, now_s: float) -> Write:
        moves = {axis: move for axis, move in write.moves.items() if axis in AXES}
        self._wanted |= {axis: move.step for axis, move in moves.items()}
        if not moves or not self._is_needed:
            return write
        others = {axis: move for axis, move in write.moves.items() if axis not in AXES}
        if self.has_no_pose:
            return write._replace(moves=others)
        end = shrink(self._within_ranges(self._neutral | self._wanted), self._neutral)
        here = self._spans_at(now_s)
        duration_ms = max(self._least_ms(here, end, now_s), *(move.duration_ms for move in moves.values()))
        self._start, self._end = here, end
        self._start_s, self._end_s = now_s, now_s + duration_ms / 1000
        return write._replace(moves=others | {axis: Move(step, duration_ms) for axis, step in end.items()})

    def halt(self, now_s: float) -> None:
        if not self._stop_freezes or now_s >= self._end_s:
            return
        self._start, self._end = self._spans_at(now_s), {}
        self._wanted = {axis: round(low) for axis, (low, high) in self._start.items() if high - low < 1}

    def _least_ms(self, here: Spans, end: Mapping[str, int], now_s: float) -> int:
        """The time in which every axis keeps to its speed limit, which shrinking could break."""
        if self._slow_until_s == -math.inf:
            self._slow_until_s = now_s + FIRST_MOVE_S
        duration_s = self._slow_until_s - now_s
        for axis, step in end.items():
            travel = max(abs(step - origin) for origin in (*here[axis], self._end.get(axis, step)))
            duration_s = max(duration_s, travel / self._steps_per_s[axis])
        return math.ceil(duration_s * 1000 - 1e-6)

    def _spans_at(self, now_s: float) -> Spans:
        left = (self._end_s - now_s) / (self._end_s - self._start_s) if now_s < self._end_s else 0.0
        spans = self._start.copy()
        for axis, end in self._end.items():
            low, high = spans[axis]
            spans[axis] = (end + (low - end) * left, end + (high - end) * left)
        return spans

    def _within_ranges(self, pose: Mapping[str, int]) -> dict[str, int]:
        return {axis: min(max(pose[axis], low), high) for axis, (low, high) in self._ranges.items()}
