"""A position from the proximities of four receivers at the corners of a tetrahedron."""

import math
from collections.abc import Mapping, Sequence

from sensa_tray.messages import say
from sensa_tray.signals.geometry import Triple, length
from sensa_tray.signals.tags import LOCAL
from sensa_tray.signals.tracking.family import (
    Family,
    Fields,
    InvalidSampleError,
    Metrics,
    require,
    sample_fault,
)

CENTRE: Triple = (0.0, 1.0, 0.0)
HALF_SPAN = 0.35
RECEIVER_RADIUS = 2.0
MARKER_RADIUS = 0.001
ANCHORS: dict[str, Triple] = {
    field: (HALF_SPAN * x, CENTRE[1] + HALF_SPAN * y, HALF_SPAN * z)
    for field, (x, y, z) in {"P0": (-1, -1, -1), "P1": (1, -1, 1), "P2": (1, 1, -1), "P3": (-1, 1, 1)}.items()
}
MAX_RESIDUAL = 0.01
# 0.001 and 0.999 as the game's 32-bit floats hold them.
_LOWEST, _HIGHEST = 0.0010000000474974513, 0.9990000128746033


def solve(proximities: Sequence[float]) -> tuple[Triple, float]:
    """The position, and the RMS disagreement of the four distances with it."""
    distances = [RECEIVER_RADIUS * (1 - proximity) + MARKER_RADIUS for proximity in proximities]
    d0, d1, d2, d3 = (distance * distance / (8 * HALF_SPAN) for distance in distances)
    position = (d0 - d1 - d2 + d3, CENTRE[1] + d0 + d1 - d2 - d3, d0 - d1 + d2 - d3)
    errors = (math.dist(position, a) - d for a, d in zip(ANCHORS.values(), distances, strict=True))
    return position, math.hypot(*errors) / 2


class FourAnchor(Family):
    segment = "SPS"
    title = "four-anchor"
    fields = (*ANCHORS, "Sample")
    forbidden = ("P4", "P5", "P6", "P7", "P8", "P9")
    longest_life_s = 1.25
    tags = dict.fromkeys(("x", "y", "z", "distance"), LOCAL)

    def fault(self, field: str, value: float) -> str:
        if field == self.clock:
            return sample_fault(value)
        if field in self.forbidden:
            return say("signals.track.too_many_anchors")
        if value <= _LOWEST:
            return say("signals.track.out_of_range")
        return say("signals.track.on_anchor") if value >= _HIGHEST else ""

    def decode(self, values: Fields, orders: Mapping[str, int]) -> Metrics:
        require(values, self.fields)
        position, residual = solve([values[field] for field in ANCHORS])
        if residual > MAX_RESIDUAL:
            raise InvalidSampleError(say("signals.track.inconsistent"))
        x, y, z = position
        return {"x": x, "y": y, "z": z, "distance": length(position)}
