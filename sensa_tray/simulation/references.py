"""The parameters of Point, Handle and Pose, from places in the frame of their reference object."""

import math

from sensa_tray.signals.geometry import Triple, minus, plus, scaled
from sensa_tray.signals.tracking.four_anchor import MARKER_RADIUS, RECEIVER_RADIUS
from sensa_tray.signals.tracking.paired_pose import MARKER_FIELDS
from sensa_tray.signals.tracking.point import CORNERS, GRABBED, POINT_ANCHORS
from sensa_tray.simulation.geometry import Parameters, Pose, proximity

HANDLE_REST: Triple = (0.0, 0.0, 0.1)
_SIDE_OFFSET = 0.03


def point(prefix: str, marker: Triple) -> Parameters:
    """`prefix` is like Sensa/Point/v1/Tip/Self."""
    return {
        f"{prefix}/{field}": proximity(math.dist(marker, anchor), RECEIVER_RADIUS)
        for field, anchor in POINT_ANCHORS.items()
    }


def handle(prefix: str, grip: Triple | None) -> Parameters:
    """With None it is let go, and back at rest."""
    return {f"{prefix}/{GRABBED}": grip is not None} | point(prefix, grip or HANDLE_REST)


def plug_markers(tip: Pose, plug_length: float) -> tuple[Triple, Triple, Triple]:
    """Root, Tip and Side."""
    root = minus(tip.position, scaled(tip.forward, plug_length))
    return root, tip.position, plus(root, scaled(tip.right, _SIDE_OFFSET))


def paired_pose(prefix: str, markers: tuple[Triple, ...], radius: float = MARKER_RADIUS) -> Parameters:
    return {
        f"{prefix}/{field}": proximity(math.dist(marker, corner), RECEIVER_RADIUS, radius)
        for marker, fields in zip(markers, MARKER_FIELDS.values(), strict=True)
        for field, corner in zip(fields, CORNERS, strict=True)
    }
