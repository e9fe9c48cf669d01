"""Rotations as plain tuples, and Posy's 32-bit form of them.

A pose is a few dozen single rotations, for which an array library's overhead exceeds the arithmetic.
"""

import math

Vector = tuple[float, float, float]
# x, y, z, w
Quaternion = tuple[float, float, float, float]

IDENTITY: Quaternion = (0.0, 0.0, 0.0, 1.0)
X: Vector = (1.0, 0.0, 0.0)
Y: Vector = (0.0, 1.0, 0.0)
Z: Vector = (0.0, 0.0, 1.0)

# The protocol fixes these literals; exact square roots would round some rotations differently.
_LIMIT = 0.70710678
_SPAN = 1.41421356
_STEPS = 1023


def about(axis: Vector, degrees: float) -> Quaternion:
    half = math.radians(degrees) / 2
    scale = math.sin(half) / math.hypot(*axis)
    return axis[0] * scale, axis[1] * scale, axis[2] * scale, math.cos(half)


def product(a: Quaternion, b: Quaternion) -> Quaternion:
    ax, ay, az, aw = a
    bx, by, bz, bw = b
    return (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    )


def rotated(q: Quaternion, vector: Vector) -> Vector:
    x, y, z, _ = product(product(q, (*vector, 0.0)), inverse(q))
    return x, y, z


def shortest_turn(start: Vector, end: Vector) -> Quaternion:
    """From one direction to another. Identity where no single turn is the shortest."""
    (ax, ay, az), (bx, by, bz) = start, end
    x, y, z = ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx
    w = math.hypot(*start) * math.hypot(*end) + ax * bx + ay * by + az * bz
    length = math.hypot(x, y, z, w)
    return (x / length, y / length, z / length, w / length) if length > 1e-9 else IDENTITY


def mirrored(q: Quaternion) -> Quaternion:
    """The same rotation with X reversed: the other hand, or the other handedness."""
    return q[0], -q[1], -q[2], q[3]


def rotation_vector(q: Quaternion) -> Vector:
    """The axis, scaled by the angle in degrees, the short way round."""
    x, y, z, w = q
    sine = math.hypot(x, y, z)
    if not sine:
        return 0.0, 0.0, 0.0
    scale = math.copysign(math.degrees(2 * math.atan2(sine, abs(w))) / sine, w)
    return x * scale, y * scale, z * scale


def turned(
    base: Quaternion, start: Quaternion, end: Quaternion, share: float, most_degrees: float = 180.0
) -> Quaternion:
    """`base`, turned by a share of the short way from `start` to `end`. From `start`, this is slerp."""
    if start == end:
        return base
    axis = rotation_vector(product(end, inverse(start)))
    degrees = math.hypot(*axis)
    return product(about(axis, min(degrees * share, most_degrees)), base) if degrees else base


def pack(q: Quaternion) -> int:
    largest = max(range(4), key=lambda index: abs(q[index]))
    length = math.copysign(math.hypot(*q), q[largest])
    packed = largest
    for part in q[:largest] + q[largest + 1 :]:
        step = math.floor((part / length + _LIMIT) / _SPAN * _STEPS + 0.5)
        packed = packed << 10 | min(max(step, 0), _STEPS)
    return packed


def unpack(packed: int) -> Quaternion:
    parts = [(packed >> shift & _STEPS) / _STEPS * _SPAN - _LIMIT for shift in (20, 10, 0)]
    parts.insert(packed >> 30, math.sqrt(max(0.0, 1 - sum(part * part for part in parts))))
    length = math.hypot(*parts)
    return parts[0] / length, parts[1] / length, parts[2] / length, parts[3] / length


def inverse(q: Quaternion) -> Quaternion:
    return -q[0], -q[1], -q[2], q[3]
