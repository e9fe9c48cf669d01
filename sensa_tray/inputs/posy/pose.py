"""One pose, and the poses between and beyond two of them."""

from msgspec import Struct, field

from sensa_tray.inputs.posy.hands import FINGER_BONES, finger_rotation
from sensa_tray.inputs.posy.quaternions import IDENTITY, Quaternion, X, Y, Z, about, product, turned

# The hips' height as a share of their standing height, if it was sent.
HEIGHT = "height"
# Keeps the names that a sender chose apart from Posy's own.
EXTRA = "extra:"
# A tracker's jump would otherwise be carried on into whole turns.
MAX_CARRIED_DEGREES = 45.0

_REST = {
    "leftUpperArm": about(Z, -70),
    "rightUpperArm": about(Z, 70),
    "leftLowerArm": about(Y, -10),
    "rightLowerArm": about(Y, 10),
}


class Pose(Struct, frozen=True):
    # Relative to each bone's parent, for those that were sent.
    rotations: dict[str, Quaternion] = field(default_factory=dict)
    values: dict[str, float] = field(default_factory=dict)

    def rotation(self, bone: str) -> Quaternion:
        """A bone that was not sent is at rest, or as the finger block or the gaze has it."""
        if bone in ("leftEye", "rightEye") and bone not in self.rotations and "gazeYaw" in self.values:
            return product(about(Y, self.values["gazeYaw"]), about(X, -self.values["gazePitch"]))
        if bone in self.rotations:
            return self.rotations[bone]
        return finger_rotation(bone, self.values) if bone in FINGER_BONES else _REST.get(bone, IDENTITY)


def shifted(base: Pose, start: Pose, end: Pose, share: float) -> Pose:
    """`base`, changed by a share of the way from `start` to `end`. From `start`, this interpolates."""
    values = dict(base.values)
    for name, value in base.values.items():
        old, new = start.values.get(name), end.values.get(name)
        if old is not None and new is not None and old != new:
            values[name] = min(max(value + share * (new - old), min(value, old, new)), max(value, old, new))
    return Pose(_turned(base, start, end, share, 180.0), values)


def carried_on(earlier: Pose, last: Pose, share: float) -> Pose:
    """Rotations go on as they were going. Other values stay: a guess must not raise a level."""
    return Pose(_turned(last, earlier, last, share, MAX_CARRIED_DEGREES), last.values)


def _turned(base: Pose, start: Pose, end: Pose, share: float, most_degrees: float) -> dict[str, Quaternion]:
    bones = base.rotations.keys() | {
        bone for bone in start.rotations.keys() | end.rotations.keys() if not bone.startswith(EXTRA)
    }
    return {
        bone: turned(base.rotation(bone), start.rotation(bone), end.rotation(bone), share, most_degrees)
        for bone in bones
    }
