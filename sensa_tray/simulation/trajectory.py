"""Where the explorer's target is at each moment."""

import bisect
import math
from collections.abc import Sequence
from typing import NamedTuple

from sensa_tray.signals.geometry import Triple, cross, minus, plus, scaled

# Seconds from the start, and a place.
Waypoint = tuple[float, float, float, float]

# A drawn path takes this long to get from its end back to its start.
_RETURN_S = 0.5
_TRAIL_POINTS = 48


def between(start: Triple, end: Triple, share: float) -> Triple:
    return plus(start, scaled(minus(end, start), share))


class Trajectory(NamedTuple):
    """Every kind but "drawn" starts from `place`, and all repeat."""

    kind: str
    place: Triple
    outward: Triple
    travel: float
    period_s: float
    drawn: Sequence[Waypoint] = ()

    @property
    def round_s(self) -> float:
        return self.drawn[-1][0] + _RETURN_S if self.kind == "drawn" else self.period_s

    def at(self, phase: float) -> Triple:
        """`phase` counts rounds, so that a change of period makes no jump."""
        if self.kind == "drawn":
            return self._drawn_at(phase % 1 * self.round_s)
        away, aside = (1 - math.cos(math.tau * phase)) / 2, math.sin(math.tau * phase)
        out, across = {
            "still": (0.0, 0.0),
            "stroke": (away, 0.0),
            # Away for most of the round, with one short visit.
            "tap": (1 - (1 - away) ** 8, 0.0),
            "pass": (0.0, aside),
            "circle": (away, aside / 2),
        }[self.kind]
        offset = plus(scaled(self.outward, out), scaled(cross(self.outward, (1.0, 0.0, 0.0)), across))
        return plus(self.place, scaled(offset, self.travel))

    def trail(self) -> list[Triple]:
        if self.kind == "drawn":
            return [point[1:] for point in self.drawn]
        return [] if self.kind == "still" else [self.at(i / _TRAIL_POINTS) for i in range(_TRAIL_POINTS + 1)]

    def _drawn_at(self, t_s: float) -> Triple:
        index = max(bisect.bisect_right(self.drawn, t_s, key=lambda point: point[0]), 1)
        last = self.drawn[index - 1]
        following = self.drawn[index] if index < len(self.drawn) else (self.round_s, *self.drawn[0][1:])
        share = max(t_s - last[0], 0.0) / (following[0] - last[0] or 1.0)
        return between(last[1:], following[1:], share)
