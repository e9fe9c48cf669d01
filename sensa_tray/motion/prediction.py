"""Says where a sampled value will be a little later, so that a device need not trail it.

Rules that this file keeps:
- A guess runs ahead of the newest sample by at most a small share of the recent travel, which
  bounds the overshoot at a sudden halt and leaves a trembling value alone.
- A new sample corrects the guess over the time until the next, not in a jump.
- When samples stop, the guess returns to the last one. Nothing is carried over a break.
"""

from collections import deque
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from sensa_tray.signals.node import NEVER, TICK_S, Reading

MAX_LEAD_SHARE = 0.09
# Samples further apart than this are separate gestures, and closer ones are parts of one moment.
_LONGEST_GAP_S = 0.25
_SAME_MOMENT_S = 0.004
# Speed is taken over at least this long, or a fast source's noise would be magnified.
_SPEED_WINDOW_S = 0.03
_STRETCHES = 4
_TRAVEL_WINDOW_S = 1.0
# In gaps between samples: when the next one is overdue, and how long the way back then takes.
_OVERDUE = 1.5
_RETURN = 1.0


class _Point(NamedTuple):
    value: float
    time_s: float


class _Stretch(NamedTuple):
    speed: float
    duration_s: float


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
        self._knows_travel = False
        self._speed = self._acceleration = self._limit = self._correction = 0.0

    def value_at(self, reading: Reading, now_s: float) -> float:
        if reading != self._reading:
            self._take(reading, now_s)
        # A device takes a tick to get where it is told.
        return self._guess(now_s + TICK_S)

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
            self._knows_travel = True
        self._reading = reading
        self._fit()
        self._correction = 0.0
        self._correction = shown - self._guess(now_s)

    def _fit(self) -> None:
        values = [point.value for point in self._points]
        travel = max(values) - min(values) if self._knows_travel else self._full_travel
        self._limit = MAX_LEAD_SHARE * min(travel, self._full_travel)
        stretches = list(islice(self._stretches(), _STRETCHES))
        self._speed, self._acceleration = stretches[0].speed if stretches else 0.0, 0.0
        if len(stretches) == _STRETCHES:
            changes = [
                2 * (later.speed - earlier.speed) / (later.duration_s + earlier.duration_s)
                for later, earlier in pairwise(stretches)
            ]
            # Only as much as all agree on. A sudden halt would otherwise be guessed to bounce back.
            self._acceleration = max(min(changes), 0.0) + min(max(changes), 0.0)
            self._speed += self._acceleration * stretches[0].duration_s / 2

    def _stretches(self) -> Iterator[_Stretch]:
        """The newest first."""
        end, gaps = self._points[-1], 0
        for start in islice(reversed(self._points), 1, None):
            gaps += 1
            if end.time_s - start.time_s >= _SPEED_WINDOW_S:
                # Part of the jitter is in delivery, not in the sampling, so lean on the usual gap.
                duration_s = (end.time_s - start.time_s + gaps * self._gap_s) / 2
                yield _Stretch((end.value - start.value) / duration_s, duration_s)
                end, gaps = start, 0

    def _guess(self, now_s: float) -> float:
        value, time_s = self._points[-1]
        age = (now_s - time_s) / self._gap_s if self._gap_s else NEVER
        self.moving = age < _OVERDUE + _RETURN and any((self._speed, self._acceleration, self._correction))
        if not self.moving:
            return value
        ahead_s = min(age, _OVERDUE) * self._gap_s + self._lead_s
        lead = self._speed * ahead_s + self._acceleration * ahead_s**2 / 2
        lead = min(max(lead, -self._limit), self._limit) * min((_OVERDUE + _RETURN - age) / _RETURN, 1.0)
        return value + lead + self._correction * max(1 - age, 0.0)
