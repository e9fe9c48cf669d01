"""Forward kinematics on a stand-in body, since Posy sends no bone lengths.

The legs and hands have the dimensions of Posy's reference skeleton; the trunk and arms are ours.
"""

import math
from functools import cached_property

from sensa_tray.inputs.posy.pose import HEIGHT, Pose
from sensa_tray.inputs.posy.quaternions import Quaternion, Vector, Y, product, rotated
from sensa_tray.signals.posy_names import SIDES, finger_bones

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


class Body:
    """A pose placed in space. Only the joints that are asked for are worked out."""

    def __init__(self, pose: Pose) -> None:
        self.pose = pose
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
        return self.lowest_contact_m() if sent is None else sent * STANDING_HIPS_M

    def lowest_contact_m(self) -> float:
        """The hips' height if a knee, an ankle or the toes rest on the floor."""
        height_m = 0.0
        for side in SIDES:
            sole_up = rotated(self.orientation(f"{side}Foot"), Y)[1] < 0
            ankle_m = _SHIN_RADIUS_M if sole_up else _ANKLE_HEIGHT_M
            for joint, above_m in (("LowerLeg", _SHIN_RADIUS_M), ("Foot", ankle_m), ("Toes", _TOES_HEIGHT_M)):
                height_m = max(height_m, above_m - self.from_hips(side + joint)[1])
        return height_m

    def _place(self, joint: str) -> tuple[Vector, Quaternion]:
        if joint not in self._placed:
            parent, offset = LINKS[joint]
            (x, y, z), turn = self._place(parent)
            dx, dy, dz = rotated(turn, offset)
            self._placed[joint] = (x + dx, y + dy, z + dz), product(turn, self.pose.rotation(joint))
        return self._placed[joint]
