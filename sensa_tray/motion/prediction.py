"""Says where a sampled value will be a little later, so that a device need not trail it.

Rules that this file keeps:
- A guess is never further from the newest sample than a small share of the recent travel, which
  bounds the overshoot at a sudden halt and leaves a trembling value alone.
- A new sample corrects the guess over a moment, not in a jump.
- When samples stop, the guess returns to the last one. Nothing is carried over a break.
"""

from collections import deque
from typing import NamedTuple

from sensa_tray.signals.node import NEVER, Reading

MAX_LEAD_SHARE = 0.095
# Samples further apart than this are separate gestures, and closer ones are parts of one moment.
_LONGEST_GAP_S = 0.25
_SAME_MOMENT_S = 0.004
# Speed is taken over at least this long, or a fast source's noise would be magnified.
_SPEED_WINDOW_S = 0.03
_TRAVEL_WINDOW_S = 1.0
# These three are in gaps between samples.
_CORRECTION = 0.5
_OVERDUE = 1.5
_RETURN = 1.0


class _Point(NamedTuple):
    value: float
    time_s: float


class Predictor:
    def __init__(self, lead_s: float, full_travel: float) -> None:
        self._lead_s = lead_s
        self._full_travel = full_travel
        self.reset()

    def reset(self) -> None:
        self.moving = False
        self._reading: Reading | None = None
        self._points: deque[_Point] = deque()
        self._gap_s = 0.0
        self._speed = self._acceleration = self._limit = self._correction = 0.0

    def value_at(self, reading: Reading, now_s: float) -> float:
        if reading != self._reading:
            self._take(reading, now_s)
        return self._guess(now_s)

    def _take(self, reading: Reading, now_s: float) -> None:
        last, points = self._reading, self._points
        continues = last is not None and (last.source, last.breaks) == (reading.source, reading.breaks)
        if not continues or now_s - points[-1].time_s > _LONGEST_GAP_S:
            self.reset()
            self._reading = reading
            self._points.append(_Point(reading.value, now_s))
            return
        shown = self._guess(now_s)
        gap_s = now_s - points[-1].time_s
        if gap_s < _SAME_MOMENT_S:
            points[-1] = _Point(reading.value, points[-1].time_s)
        else:
            self._gap_s += (gap_s - self._gap_s) / 4 if self._gap_s else gap_s
            points.append(_Point(reading.value, now_s))
        while now_s - points[0].time_s > _TRAVEL_WINDOW_S:
            points.popleft()
        self._reading = reading
        self._fit()
        self._correction = 0.0
        self._correction = shown - self._guess(now_s)

    def _fit(self) -> None:
        values = [point.value for point in self._points]
        self._limit = MAX_LEAD_SHARE * min(max(values) - min(values), self._full_travel)
        self._speed = self._acceleration = 0.0
        newest = len(values) - 1
        if (recent := self._stretch_before(newest)) is None:
            return
        start, self._speed, duration_s = recent
        if earlier := self._stretch_before(start):
            acceleration = 2 * (self._speed - earlier[1]) / (duration_s + earlier[2])
            # Only slowing down is trusted: it is what keeps a stroke from overrunning its turn.
            if acceleration * self._speed < 0:
                self._acceleration = acceleration
                self._speed += acceleration * duration_s / 2

    def _stretch_before(self, end: int) -> tuple[int, float, float] | None:
        """The first point, mean speed and duration of the shortest usable stretch up to this point."""
        points = self._points
        for start in range(end - 1, -1, -1):
            duration_s = points[end].time_s - points[start].time_s
            if duration_s >= _SPEED_WINDOW_S:
                # Part of the jitter is in delivery, not in the sampling, so lean on the usual gap.
                duration_s = (duration_s + (end - start) * self._gap_s) / 2
                return start, (points[end].value - points[start].value) / duration_s, duration_s
        return None

    def _guess(self, now_s: float) -> float:
        value, time_s = self._points[-1]
        age = (now_s - time_s) / self._gap_s if self._gap_s else NEVER
        self.moving = age < _OVERDUE + _RETURN and bool(self._speed or self._correction)
        if not self.moving:
            return value
        ahead_s = min(age, _OVERDUE) * self._gap_s + self._lead_s
        lead = self._speed * ahead_s + self._acceleration * ahead_s**2 / 2
        lead = min(max(lead, -self._limit), self._limit) * min((_OVERDUE + _RETURN - age) / _RETURN, 1.0)
        return value + lead + self._correction * max(1 - age / _CORRECTION, 0.0)
