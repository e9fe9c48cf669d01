"""Points, directions and planes, in plain floats: numpy costs more than it saves on three numbers.

A function raises `DegenerateError` where its answer does not exist. Angles are in degrees.
"""

import math

from sensa_tray.messages import say

Triple = tuple[float, float, float]

# The sine of the angle below which two axes no longer span a plane.
PARALLEL_LIMIT = 1e-4


class DegenerateError(ArithmeticError):
    """Its text is a clause that says why there is no value."""


def minus(a: Triple, b: Triple) -> Triple:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def plus(a: Triple, b: Triple) -> Triple:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


def scaled(a: Triple, factor: float) -> Triple:
    return a[0] * factor, a[1] * factor, a[2] * factor


def dot(a: Triple, b: Triple) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Triple, b: Triple) -> Triple:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def length(a: Triple) -> float:
    return math.hypot(*a)


def unit(a: Triple) -> Triple:
    size = length(a)
    if not size:
        raise DegenerateError(say("signals.no_direction"))
    return a[0] / size, a[1] / size, a[2] / size


def normal_of(u: Triple, v: Triple) -> Triple:
    normal = cross(unit(u), unit(v))
    if length(normal) <= PARALLEL_LIMIT:
        raise DegenerateError(say("signals.parallel_axes"))
    return unit(normal)


def plane_depth(point: Triple, origin: Triple, normal: Triple) -> float:
    return dot(minus(point, origin), unit(normal))


def plane_offset(point: Triple, origin: Triple, normal: Triple) -> float:
    return length(cross(minus(point, origin), unit(normal)))


def vector_angle(a: Triple, b: Triple) -> float:
    a, b = unit(a), unit(b)
    return math.degrees(math.atan2(length(cross(a, b)), dot(a, b)))


def plane_angle(direction: Triple, normal: Triple) -> float:
    return 90 - vector_angle(direction, normal)


class Frame:
    """A reference's axes, squared up: forward is kept, and right gives way."""

    def __init__(self, right: Triple, forward: Triple) -> None:
        self._up = normal_of(forward, right)
        self._forward = unit(forward)
        self._right = cross(self._up, self._forward)

    def local(self, vector: Triple) -> Triple:
        return dot(vector, self._right), dot(vector, self._up), dot(vector, self._forward)

    def travel(self, offset: Triple) -> Triple:
        """Depth (along forward), sway (along right) and surge (along up)."""
        sway, surge, depth = self.local(offset)
        return depth, sway, surge

    def turn(self, right: Triple, forward: Triple) -> Triple:
        """Twist (right turns towards up), roll (forward leans to the right) and pitch (it leans up)."""
        target = Frame(self.local(right), self.local(forward))
        x, y, z = target._forward
        # Past a right angle the angles wrap round, which would throw an axis from end to end.
        if z <= 0:
            raise DegenerateError(say("signals.faces_against"))
        twist = math.atan2(target._right[1], target._up[1])
        return math.degrees(twist), math.degrees(math.atan2(x, z)), plane_angle((x, y, z), (0, 1, 0))
