"""Where a level that moves steadily will be a moment from now. Pure.

A slowly paced device keeps each write for a whole gap, so the newest value is late by half of that.
"""

import math
from collections import deque

# A longer wait between two changes is a rest or a hitch, not movement.
LONGEST_INTERVAL_S = 0.15
# How long the top of the last rise bounds a guess.
CREST_S = 3.0
_SLOPE_WINDOW_S = 0.05
_MIN_CHANGES = 3
# A change that is this much larger than the one before is a step.
_JUMP_RATIO, _JUMP_MARGIN = 2.5, 0.05


class Trend:
    def __init__(self, steady_after_s: float) -> None:
        """Whatever is over within `steady_after_s` is a tap or a step, of which no guess is made."""
        self._steady_after_s = steady_after_s
        # The newest changes in one direction: their times and values.
        self._run: deque[tuple[float, float]] = deque(maxlen=16)
        self._run_began_s = math.inf
        self._change = 0.0
        self._crest, self._crest_s = 0.0, -math.inf

    def follow(self, value: float | None, now_s: float) -> None:
        run = self._run
        if value is None:
            run.clear()
            self._crest = self._change = 0.0
            return
        if run and value == run[-1][1]:
            return
        last_s, last = run[-1] if run else (-math.inf, value)
        change = value - last
        if self._change > 0 > change:
            self._crest, self._crest_s = last, last_s
        rested = now_s - last_s > LONGEST_INTERVAL_S
        jumped = abs(change) > _JUMP_RATIO * abs(self._change) + _JUMP_MARGIN
        if jumped and change < 0:
            # It may have been turned down, and then the old crest is no longer allowed.
            self._crest = value
        if rested or jumped or change * self._change < 0:
            run.clear()
            self._run_began_s = now_s
        run.append((now_s, value))
        self._change = change

    def is_steady(self, now_s: float) -> bool:
        run = self._run
        if len(run) < _MIN_CHANGES or run[-1][0] - self._run_began_s < self._steady_after_s:
            return False
        interval_s = (run[-1][0] - run[0][0]) / (len(run) - 1)
        return now_s - run[-1][0] <= 1.5 * interval_s

    def guess(self, value: float, now_s: float, ahead_s: float) -> float:
        """Never above the last crest, never on while `value` is off, and never off while it is on."""
        if not value or not self.is_steady(now_s):
            return value
        last_s, last = self._run[-1]
        earlier = (point for point in reversed(self._run) if last_s - point[0] >= _SLOPE_WINDOW_S)
        first_s, first = next(earlier, self._run[0])
        if first_s == last_s:
            return value
        guessed = value + (last - first) / (last_s - first_s) * (now_s - last_s + ahead_s)
        crest = self._crest if now_s - self._crest_s < CREST_S else 0.0
        return max(min(guessed, max(crest, value)), math.ulp(0.0))
