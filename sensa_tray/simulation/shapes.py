"""Spheres, capsules and boxes, and what a contact receiver makes of them."""

import math
from typing import Literal

from msgspec import Struct

from sensa_tray.signals.geometry import Triple, minus, plus
from sensa_tray.simulation import geometry

# A "gate" only says whether it is overlapped. A "reach" is a sender that is larger than what is seen.
Role = Literal["receiver", "gate", "body", "anchor", "target", "reach"]


class Shape(Struct, frozen=True):
    """All within `radius` of an axis-aligned box: a point gives a sphere, and a line a capsule."""

    role: Role
    low: Triple
    high: Triple
    radius: float
    # The last parts of the names of the parameters that it sets.
    leaves: tuple[str, ...] = ()


def sphere(role: Role, centre: Triple, radius: float, *leaves: str) -> Shape:
    return Shape(role, centre, centre, radius, leaves)


def capsule(role: Role, centre: Triple, radius: float, height: float, *leaves: str, axis: int = 2) -> Shape:
    """As in Unity, the height includes both caps."""
    x, y, z = (max(height / 2 - radius, 0.0) if each == axis else 0.0 for each in range(3))
    return Shape(role, minus(centre, (x, y, z)), plus(centre, (x, y, z)), radius, leaves)


def overlaps(one: Shape, other: Shape) -> bool:
    return _core_distance(one, other) <= one.radius + other.radius


def nearness(receiver: Shape, sender: Shape) -> float:
    """What a spherical proximity receiver reports."""
    return geometry.proximity(_core_distance(receiver, sender), receiver.radius, sender.radius)


def nearness_along(box: Shape, sender: Shape) -> float:
    """What a box reports: 0 at its far face, rising evenly to 1 at its near one."""
    if not overlaps(box, sender):
        return 0.0
    return 1 - max(sender.low[2] - sender.radius - box.low[2], 0.0) / (box.high[2] - box.low[2])


def _core_distance(one: Shape, other: Shape) -> float:
    return math.hypot(*(max(one.low[i] - other.high[i], other.low[i] - one.high[i], 0.0) for i in range(3)))
