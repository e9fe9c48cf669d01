"""Forward kinematics on an avatar's skeleton or, since Posy sends no bone lengths, on a stand-in body.

The stand-in's legs and hands have the dimensions of Posy's reference skeleton; the trunk and arms are ours.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from sensa_tray.inputs.posy.pose import HEIGHT, Pose
from sensa_tray.inputs.posy.quaternions import Quaternion, Vector, Y, inverse, product, rotated, shortest_turn
from sensa_tray.signals.posy_names import JOINTS, SIDES, TIPS, finger_bones

STANDING_HIPS_M = 0.93
_SHIN_RADIUS_M, _ANKLE_HEIGHT_M, _TOES_HEIGHT_M = 0.05, 0.08, 0.01

_TRUNK: dict[str, tuple[str, Vector]] = {
    "spine": ("hips", (0, 0.12, 0)),
    "chest": ("spine", (0, 0.12, 0)),
    "upperChest": ("chest", (0, 0.12, 0)),
    "neck": ("upperChest", (0, 0.14, 0)),
    "head": ("neck", (0, 0.10, 0)),
    "jaw": ("head", (0, 0.01, 0.03)),
}
# As on the left. A parent with a capital is on the same side.
_PAIRED: dict[str, tuple[str, Vector]] = {
    "Eye": ("head", (0.03, 0.07, 0.08)),
    "UpperLeg": ("hips", (0.1, -0.05, 0)),
    "LowerLeg": ("UpperLeg", (0, -0.4, 0)),
    "Foot": ("LowerLeg", (0, -0.4, 0)),
    "Toes": ("Foot", (0, -0.07, 0.12)),
    "ToeTip": ("Toes", (0, 0, 0.06)),
    "Shoulder": ("upperChest", (0.03, 0.10, 0)),
    "UpperArm": ("Shoulder", (0.14, 0, 0)),
    "LowerArm": ("UpperArm", (0.28, 0, 0)),
    "Hand": ("LowerArm", (0.25, 0, 0)),
}
# The first joint's place on the hand, the direction at rest, and the lengths of the three bones.
_FINGERS: dict[str, tuple[Vector, Vector, Vector]] = {
    "Thumb": ((0.015, 0, 0.036), (math.sqrt(0.5), 0, math.sqrt(0.5)), (0.032, 0.030, 0.025)),
    "Index": ((0.085, 0, 0.03), (1, 0, 0), (0.040, 0.026, 0.020)),
    "Middle": ((0.085, 0, 0.01), (1, 0, 0), (0.045, 0.030, 0.022)),
    "Ring": ((0.085, 0, -0.01), (1, 0, 0), (0.040, 0.028, 0.020)),
    "Little": ((0.085, 0, -0.03), (1, 0, 0), (0.032, 0.022, 0.018)),
}


def _links() -> dict[str, tuple[str, Vector]]:
    paired = dict(_PAIRED)
    for finger, (base, (x, y, z), lengths) in _FINGERS.items():
        chain = ("Hand", *finger_bones("", finger), f"{finger}Tip")
        offsets = (base, *((x * length, y * length, z * length) for length in lengths))
        paired |= {chain[place + 1]: (chain[place], offset) for place, offset in enumerate(offsets)}
    return _TRUNK | {
        side + joint: (side + parent if parent[0].isupper() else parent, (x if side == "left" else -x, y, z))
        for side in SIDES
        for joint, (parent, (x, y, z)) in paired.items()
    }


# Each joint's parent, and its offset from it in the T-pose.
LINKS = _links()
_TIP_SHARE = 0.8
# A joint that an avatar lacks turns at its only child, or else at its parent.
_ONLY_CHILD = {"neck": "head"} | {f"{side}Shoulder": f"{side}UpperArm" for side in SIDES}


@dataclass(frozen=True)
class Skeleton:
    # Each joint's offset from its parent in the T-pose.
    offsets: Mapping[str, Vector]
    standing_hips_m: float
    # How far above the floor each knee, ankle and toe joint is when it rests there.
    contacts_m: Mapping[str, float]
    # Joints that it lacks. They pass their rotation on, and have no position.
    absent: frozenset[str] = frozenset()
    # For each thumb bone, the turn from the thumb's resting direction to the finger block's.
    thumb_turns: Mapping[str, Quaternion] = field(default_factory=dict)

    @property
    def size(self) -> float:
        """1 for the stand-in."""
        return self.standing_hips_m / STANDING_HIPS_M


STAND_IN = Skeleton(
    {joint: offset for joint, (_, offset) in LINKS.items()},
    STANDING_HIPS_M,
    {
        side + joint: height_m
        for side in SIDES
        for joint, height_m in (
            ("LowerLeg", _SHIN_RADIUS_M),
            ("Foot", _ANKLE_HEIGHT_M),
            ("Toes", _TOES_HEIGHT_M),
        )
    },
)


def difference(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def skeleton_of(joints: Mapping[str, Vector]) -> Skeleton:
    """From the joints' places in the T-pose, with the floor at y = 0. Missing tips are estimated."""
    at, absent, size = dict(joints), set(JOINTS) - joints.keys(), joints["hips"][1] / STANDING_HIPS_M
    for joint in JOINTS:
        if joint in at:
            continue
        parent, usual = LINKS[joint]
        x, y, z = at[joint] = at[_ONLY_CHILD.get(joint, parent)]
        if joint in TIPS and parent in joints:
            last_bone = difference(at[parent], at[LINKS[parent][0]])
            (dx, dy, dz), share = (usual, size) if "Toe" in joint else (last_bone, _TIP_SHARE)
            at[joint] = x + share * dx, y + share * dy, z + share * dz
            absent.remove(joint)
    contacts_m = {
        joint: height_m * size if "Leg" in joint else at[joint][1]
        for joint, height_m in STAND_IN.contacts_m.items()
        if joint in joints
    }
    thumb_turns: dict[str, Quaternion] = {}
    for side, outward in zip(SIDES, (1, -1), strict=True):
        first, _, last = thumb = finger_bones(side, "Thumb")
        if first in joints and last in joints:
            thumb_turns |= dict.fromkeys(
                thumb, shortest_turn(difference(at[last], at[first]), (outward, 0, 1))
            )
    offsets = {joint: difference(at[joint], at[parent]) for joint, (parent, _) in LINKS.items()}
    return Skeleton(offsets, at["hips"][1], contacts_m, frozenset(absent), thumb_turns)


class Body:
    """A pose placed in space. Only the joints that are asked for are worked out."""

    def __init__(self, pose: Pose, skeleton: Skeleton = STAND_IN) -> None:
        self.pose, self.skeleton = pose, skeleton
        self._placed: dict[str, tuple[Vector, Quaternion]] = {"hips": ((0, 0, 0), pose.rotation("hips"))}

    def from_hips(self, joint: str) -> Vector:
        return self._place(joint)[0]

    def position(self, joint: str) -> Vector:
        """From the point of the floor below the hips."""
        x, y, z = self.from_hips(joint)
        return x, y + self.hips_height_m, z

    def orientation(self, joint: str) -> Quaternion:
        return self._place(joint)[1]

    @cached_property
    def hips_height_m(self) -> float:
        sent = self.pose.values.get(HEIGHT)
        return self.lowest_contact_m() if sent is None else sent * self.skeleton.standing_hips_m

    def lowest_contact_m(self) -> float:
        """The hips' height if a knee, an ankle or the toes rest on the floor."""
        height_m = 0.0
        for joint, above_m in self.skeleton.contacts_m.items():
            sole_up = joint.endswith("Foot") and rotated(self.orientation(joint), Y)[1] < 0
            rest_m = _SHIN_RADIUS_M * self.skeleton.size if sole_up else above_m
            height_m = max(height_m, rest_m - self.from_hips(joint)[1])
        return height_m

    def _place(self, joint: str) -> tuple[Vector, Quaternion]:
        if joint not in self._placed:
            (x, y, z), turn = self._place(LINKS[joint][0])
            dx, dy, dz = rotated(turn, self.skeleton.offsets[joint])
            self._placed[joint] = (x + dx, y + dy, z + dz), product(turn, self._rotation(joint))
        return self._placed[joint]

    def _rotation(self, joint: str) -> Quaternion:
        rotation, turn = self.pose.rotation(joint), self.skeleton.thumb_turns.get(joint)
        # A thumb that is sent joint by joint already fits the avatar.
        if turn is None or joint in self.pose.rotations:
            return rotation
        rotation = product(rotation, turn)
        return rotation if joint.endswith("Metacarpal") else product(inverse(turn), rotation)
