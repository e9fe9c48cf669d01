"""The numbers that a profile can ask of a pose, in our axes: +X right, +Y up, +Z forward, left-handed."""

import math
from collections import deque

from sensa_tray.inputs.posy.declaration import Declaration
from sensa_tray.inputs.posy.pose import EXTRA, Pose
from sensa_tray.inputs.posy.quaternions import Vector, Z, mirrored, rotated, rotation_vector
from sensa_tray.inputs.posy.skeleton import LINKS, Body, Skeleton

# Longer than a frame, so that the rounding of rotations does not show as speed.
VELOCITY_WINDOW_S = 0.05
_RIGHT: Vector = (-1.0, 0.0, 0.0)
_LENGTHS = {"distance": "position", "speed": "velocity", "angle": "angle"}


def our_axes(vector: Vector) -> Vector:
    return -vector[0], vector[1], vector[2]


class Gauge:
    """Measures the latest of a run of poses."""

    def __init__(self, declaration: Declaration) -> None:
        self._declaration = declaration
        self._recent: deque[tuple[float, Body]] = deque()

    def note(self, pose: Pose, skeleton: Skeleton, now_s: float) -> None:
        self._recent.append((now_s, Body(pose, skeleton)))
        while len(self._recent) > 2 and now_s - self._recent[1][0] >= VELOCITY_WINDOW_S:
            self._recent.popleft()

    def reset(self) -> None:
        self._recent.clear()

    def measure(self, name: str, field: str) -> float | None:
        """None for what the peer does not send. One of Posy's own names hides an extra of that name."""
        if not field:
            values = self._recent[-1][1].pose.values
            if name in self._declaration.names and name in values:
                return values[name]
            return values.get(EXTRA + name) if "extra" in self._declaration.parts else None
        quantity, _, axis = field.rpartition("_")
        vector = self._vector(name, _LENGTHS.get(field) or quantity or "position")
        if vector is None:
            return None
        return math.hypot(*vector) if field in _LENGTHS else vector["xyz".index(axis)]

    def _vector(self, name: str, quantity: str) -> Vector | None:
        now_s, body = self._recent[-1]
        if name not in self._declaration.names or not (name in LINKS or name == "hips"):
            # An extra bone's parent is not sent, so it has angles and nothing else.
            extra = body.pose.rotations.get(EXTRA + name) if "extra" in self._declaration.parts else None
            return rotation_vector(mirrored(extra)) if extra and quantity == "angle" else None
        if quantity == "angle":
            return rotation_vector(mirrored(body.pose.rotation(name)))
        if quantity in ("right", "forward"):
            return our_axes(rotated(body.orientation(name), _RIGHT if quantity == "right" else Z))
        if name in body.skeleton.absent:
            return None
        x, y, z = body.position(name)
        if quantity == "position":
            return our_axes((x, y, z))
        then_s, before = self._recent[0]
        x0, y0, z0 = before.position(name)
        elapsed_s = max(now_s - then_s, VELOCITY_WINDOW_S)
        return our_axes(((x - x0) / elapsed_s, (y - y0) / elapsed_s, (z - z0) / elapsed_s))
