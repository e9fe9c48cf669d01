"""Point and Handle: a position from four receivers around a reference that the avatar's author chose."""

import math
from collections.abc import Mapping, Sequence, Set

from sensa_tray.messages import say
from sensa_tray.signals.geometry import Triple, length
from sensa_tray.signals.tracking.family import Family, Fields, InvalidSampleError, Metrics, require
from sensa_tray.signals.tracking.four_anchor import HALF_SPAN, MARKER_RADIUS, RECEIVER_RADIUS

CORNERS: tuple[Triple, ...] = tuple(
    (x, y, z)
    for z in (-HALF_SPAN, HALF_SPAN)
    for y in (-HALF_SPAN, HALF_SPAN)
    for x in (-HALF_SPAN, HALF_SPAN)
)
# A1 and A2 are the other way round from four-anchor's P1 and P2. No residual shows a wrong order.
POINT_ANCHORS = {f"Root/A{number}": CORNERS[corner] for number, corner in enumerate((0, 3, 5, 6))}
GRABBED = "Handle_IsGrabbed"
REACH = 1.3937621
MAX_RESIDUAL = 0.002
# 0.00001 and 0.99999 as the game's 32-bit floats hold them.
_LOWEST, _HIGHEST = 9.999999747378752e-06, 0.9999899864196777
_OUT_OF_RANGE = say("signals.track.out_of_range")


def checked(position: Triple, residual: float) -> Triple:
    if residual > MAX_RESIDUAL:
        raise InvalidSampleError(say("signals.track.no_one_point"))
    if length(position) > REACH:
        raise InvalidSampleError(_OUT_OF_RANGE)
    return position


def solve(proximities: Sequence[float]) -> tuple[Triple, float]:
    """The position, and the RMS disagreement of the four distances with it."""
    distances = [RECEIVER_RADIUS * (1 - proximity) + MARKER_RADIUS for proximity in proximities]
    d0, d1, d2, d3 = (distance * distance / (8 * HALF_SPAN) for distance in distances)
    position = (d0 - d1 - d2 + d3, d0 - d1 + d2 - d3, d0 + d1 - d2 - d3)
    errors = (math.dist(position, a) - d for a, d in zip(POINT_ANCHORS.values(), distances, strict=True))
    return position, math.hypot(*errors) / 2


class AroundReference(Family):
    """Its names are Sensa/KIND/v1/ID/PARTY/FIELD, and its receivers are on the corners of a cube."""

    version = "v1"
    clock = ""
    longest_life_s = math.inf

    def split(self, name: str) -> tuple[str, str]:
        *prefix, field = name.split("/", 5)
        return "/".join(prefix), field

    def fault(self, field: str, value: float) -> str:
        if value <= _LOWEST:
            return _OUT_OF_RANGE
        return say("signals.track.on_anchor") if value >= _HIGHEST else ""


class Point(AroundReference):
    segment = title = "Point"
    parties = ("Self",)
    fields = tuple(POINT_ANCHORS)
    forbidden = tuple(f"Root/A{number}" for number in range(4, 8))
    tags = dict.fromkeys(("x", "y", "z", "distance"), "")

    def fault(self, field: str, value: float) -> str:
        if field in self.forbidden:
            return say("signals.track.too_many_anchors")
        return super().fault(field, value)

    def decode(self, values: Fields, orders: Mapping[str, int]) -> Metrics:
        require(values, self.fields)
        x, y, z = position = checked(*solve([values[field] for field in POINT_ANCHORS]))
        return {"x": x, "y": y, "z": z, "distance": length(position)}


class Handle(Point):
    segment = title = "Handle"
    fields = (*POINT_ANCHORS, GRABBED)
    lasting = (GRABBED,)

    def fault(self, field: str, value: float) -> str:
        if field == GRABBED:
            return "" if value == 1 else say("signals.track.not_held")
        return super().fault(field, value)

    def is_whole(self, come: Set[str]) -> bool:
        return come >= POINT_ANCHORS.keys()
