"""Another avatar's plug, from three markers that eight receivers each measure around an opening."""

import math
from collections.abc import Mapping, Sequence

from sensa_tray.messages import say
from sensa_tray.signals.geometry import Triple, cross, dot, length, minus, scaled
from sensa_tray.signals.tags import ANGLE, SHARE
from sensa_tray.signals.tracking.family import Fields, InvalidSampleError, Metrics, require
from sensa_tray.signals.tracking.four_anchor import HALF_SPAN, RECEIVER_RADIUS
from sensa_tray.signals.tracking.point import CORNERS, AroundReference, checked

MARKER_FIELDS = {marker: tuple(f"{marker}/A{n}" for n in range(8)) for marker in ("Root", "Tip", "Side")}
MAX_MARKER_RADIUS = 0.02
OPENING_RADIUS = 0.04
_SHORTEST, _LONGEST = 0.02, 0.5
_LEAST_SIDE = 0.005
# This also keeps the axis away from the opening's plane and from straight up, where no answer exists.
_MOST_TILT_DEG = 65.0
_ROUNDS = 2


def solve_marker(proximities: Sequence[float]) -> tuple[Triple, float, float]:
    """The position, the marker's radius, and the RMS disagreement of the eight distances with them.

    The position is linear in the radius, and the errors nearly so. Two Gauss-Newton rounds therefore
    find the radius with the least error.
    """
    gaps = [RECEIVER_RADIUS * (1 - proximity) for proximity in proximities]
    x0, y0, z0 = _corner_sum([gap * gap for gap in gaps], -1 / (16 * HALF_SPAN))
    dx, dy, dz = _corner_sum(gaps, -1 / (8 * HALF_SPAN))
    radius = 0.0
    for _ in range(_ROUNDS):
        x, y, z = x0 + radius * dx, y0 + radius * dy, z0 + radius * dz
        gradient = curvature = 0.0
        for (cx, cy, cz), gap in zip(CORNERS, gaps, strict=True):
            distance = math.hypot(x - cx, y - cy, z - cz)
            slope = ((x - cx) * dx + (y - cy) * dy + (z - cz) * dz) / (distance or 1.0) - 1
            gradient += slope * (distance - gap - radius)
            curvature += slope * slope
        radius = min(max(radius - gradient / (curvature or 1.0), 0.0), MAX_MARKER_RADIUS)
    position = x0 + radius * dx, y0 + radius * dy, z0 + radius * dz
    errors = [math.dist(position, corner) - gap - radius for corner, gap in zip(CORNERS, gaps, strict=True)]
    return position, radius, math.hypot(*errors) / math.sqrt(len(errors))


def _corner_sum(weights: Sequence[float], factor: float) -> Triple:
    """Each weight times the signs of its corner."""
    a, b, c, d, e, f, g, h = weights
    return (
        factor * (b + d + f + h - a - c - e - g),
        factor * (c + d + g + h - a - b - e - f),
        factor * (e + f + g + h - a - b - c - d),
    )


def metrics_of(root: Triple, tip: Triple, side: Triple) -> Metrics:
    """+Z points into the opening. Raises InvalidSampleError unless the plug is in it."""
    span = math.dist(tip, root)
    if not _SHORTEST <= span <= _LONGEST:
        raise InvalidSampleError(say("signals.track.bad_length", low=_SHORTEST, high=_LONGEST))
    axis = scaled(minus(tip, root), 1 / span)
    aside = minus(side, root)
    aside = minus(aside, scaled(axis, dot(aside, axis)))
    if length(aside) < _LEAST_SIDE:
        raise InvalidSampleError(say("signals.track.side_on_axis"))
    if axis[2] < math.cos(math.radians(_MOST_TILT_DEG)):
        raise InvalidSampleError(say("signals.track.too_tilted", limit=f"{_MOST_TILT_DEG:g}"))
    inside = tip[2] / axis[2]
    x, y, _ = minus(tip, scaled(axis, inside))
    if inside <= 0 or math.hypot(x, y) > OPENING_RADIUS:
        raise InvalidSampleError(say("signals.track.not_inside"))
    level = axis[2], 0.0, -axis[0]
    return {
        "depth": min(inside / span, 1.0),
        "offset_x": x,
        "offset_y": y,
        "roll": math.degrees(math.atan2(dot(cross(level, aside), axis), dot(level, aside))),
        "yaw": math.degrees(math.atan2(axis[0], axis[2])),
        "pitch": math.degrees(math.asin(axis[1])),
    }


class PairedPose(AroundReference):
    segment = title = "Pose"
    parties = ("Self", "Others")
    fields = tuple(field for fields in MARKER_FIELDS.values() for field in fields)
    tags = {"depth": SHARE, "offset_x": "", "offset_y": ""} | dict.fromkeys(("roll", "yaw", "pitch"), ANGLE)
    circular = ("roll",)

    def decode(self, values: Fields, orders: Mapping[str, int]) -> Metrics:
        require(values, self.fields)
        solved = (solve_marker([values[field] for field in fields]) for fields in MARKER_FIELDS.values())
        return metrics_of(*(checked(position, residual) for position, _, residual in solved))
