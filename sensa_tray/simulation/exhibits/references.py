"""Point, Handle and Pose, around a reference object at the origin."""

from sensa_tray.signals.geometry import Triple
from sensa_tray.signals.tracking.four_anchor import RECEIVER_RADIUS
from sensa_tray.signals.tracking.paired_pose import OPENING_RADIUS
from sensa_tray.signals.tracking.point import CORNERS, GRABBED, POINT_ANCHORS
from sensa_tray.signals.tracking.signal import TrackSpec
from sensa_tray.simulation import references
from sensa_tray.simulation.exhibits.exhibit import (
    PLUG_LENGTH,
    PLUG_RADIUS_M,
    POINT_RADIUS_M,
    Dial,
    Exhibit,
    Moment,
    Sight,
)
from sensa_tray.simulation.geometry import ORIGIN, Parameters, Pose
from sensa_tray.simulation.shapes import Shape, capsule, sphere
from sensa_tray.simulation.trajectory import between

_BEADS = 7


def _leaves(prefix: str, parameters: Parameters) -> Parameters:
    return {name.removeprefix(f"{prefix}/"): value for name, value in parameters.items()}


def _anchors() -> list[Shape]:
    return [sphere("anchor", anchor, POINT_RADIUS_M, leaf) for leaf, anchor in POINT_ANCHORS.items()]


class Point(Exhibit):
    group = "tracker"
    prefix = "Sensa/Point/v1/Simulated/Self"
    # A target that the user has put down is not stuck.
    signal = TrackSpec(path=prefix, metric="position", max_hold_s=0)
    profile = "point"
    place = (-0.6, 0.5, 0.2)
    limits = (-2.5, -2.5, -2.5), (2.5, 2.5, 2.5)
    extent, floor = 2.4, -1.0
    outward, travel = (0.0, 0.0, -1.0), 0.2

    def see(self, moment: Moment) -> Sight:
        shapes = [sphere("receiver", anchor, RECEIVER_RADIUS, leaf) for leaf, anchor in POINT_ANCHORS.items()]
        shapes += [*_anchors(), sphere("body", ORIGIN, 0.1), sphere("target", moment.position, 0.06)]
        leaves = _leaves(self.prefix, references.point(self.prefix, moment.position))
        return Sight(shapes, leaves, self.prefix, moment.position)


class Handle(Exhibit):
    """The target is a hand, which the grip follows while it is held."""

    group = "tracker"
    prefix = "Sensa/Handle/v1/Simulated/Self"
    signal = TrackSpec(path=prefix, metric="position", max_hold_s=0)
    profile = "handle"
    dials = (Dial("let_go", kind="switch"),)
    place = (0.0, 0.04, 0.2)
    extent, floor = 0.45, -0.35
    outward, travel = (0.0, 0.0, -1.0), 0.18

    def see(self, moment: Moment) -> Sight:
        held: Triple | None = None if moment.settings["let_go"] else moment.position
        grip = held or references.HANDLE_REST
        bone = [sphere("body", between(ORIGIN, grip, bead / _BEADS), 0.012) for bead in range(_BEADS)]
        shapes = [
            *_anchors(),
            *bone,
            sphere("gate", grip, 0.04, GRABBED),
            sphere("target", moment.position, 0.025),
        ]
        leaves = _leaves(self.prefix, references.handle(self.prefix, held))
        return Sight(shapes, leaves, self.prefix, moment.position)


class PairedPose(Exhibit):
    """The target is the tip of a partner's plug. +Z points into the opening."""

    group = "tracker"
    prefix = "Sensa/Pose/v1/Simulated/Others"
    signal = TrackSpec(path=prefix, metric="pose", max_hold_s=0)
    profile = "paired-pose"
    figures = ("depth", "offset_x", "offset_y", "twist", "roll", "pitch")
    dials = (
        PLUG_LENGTH,
        Dial("twist", 0.0, -180.0, 180.0, 5.0),
        Dial("roll", 0.0, -80.0, 80.0, 1.0),
        Dial("pitch", 10.0, -80.0, 80.0, 1.0),
        Dial("marker_radius", 0.001, 0.0, 0.04, 0.001),
    )
    place = (0.0, 0.02, 0.14)
    extent, floor = 0.2, -0.13
    outward, travel = (0.0, 0.0, -1.0), 0.12

    def see(self, moment: Moment) -> Sight:
        dials = moment.settings
        pose = Pose(moment.position).moved(twist=dials["twist"], roll=dials["roll"], pitch=dials["pitch"])
        root, tip, side = markers = references.plug_markers(pose, dials["plug_length"])
        shapes = [
            capsule("body", (0.0, 0.0, 0.1), OPENING_RADIUS, 0.2),
            *(
                sphere("target", between(root, tip, bead / _BEADS), PLUG_RADIUS_M)
                for bead in range(_BEADS + 1)
            ),
            sphere("target", side, 0.006),
            *(sphere("anchor", corner, POINT_RADIUS_M) for corner in CORNERS),
        ]
        readings = references.paired_pose(self.prefix, markers, dials["marker_radius"])
        return Sight(shapes, _leaves(self.prefix, readings), self.prefix)
