"""The first move of a position that could be anywhere. Pure.

It ends at a fixed time. Until then it may be aimed anew, at any place that can be reached by that time
at its speed from everywhere that the device may be.
"""

import math


class SoftStart:
    def __init__(self, aim: float, speed_per_s: float, now_s: float, end_s: float) -> None:
        self.speed_per_s = speed_per_s
        self.end_s = end_s
        self._aim, self._aimed_s = aim, now_s
        # Where the device may have been at `_aimed_s`.
        self._span = (0.0, 1.0)

    def reachable_steps(self, steps: int, now_s: float) -> range:
        reach = self.speed_per_s * (self.end_s - now_s)
        # Some devices work out their speed from the last target, others from where they are.
        origins = (*self._span_at(now_s), self._aim)
        lowest, highest = max(origins) - reach, min(origins) + reach
        return range(math.ceil(lowest * steps), math.floor(highest * steps) + 1)

    def aim_at(self, aim: float, now_s: float) -> None:
        self._span = self._span_at(now_s)
        self._aim, self._aimed_s = aim, now_s

    def _span_at(self, now_s: float) -> tuple[float, float]:
        share = (now_s - self._aimed_s) / (self.end_s - self._aimed_s)
        lowest, highest = self._span
        return lowest + share * (self._aim - lowest), highest + share * (self._aim - highest)
