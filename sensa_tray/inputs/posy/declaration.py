"""What a peer has declared that it sends, and reading its frames by that."""

from collections.abc import Iterable, Sequence

from sensa_tray.inputs.posy.frames import STANDING_H, Frame, Root, ahead
from sensa_tray.inputs.posy.hands import FINGER_BONES, REST_HAND, curls_of, finger_rotation
from sensa_tray.inputs.posy.messages import ExtraLists
from sensa_tray.inputs.posy.pose import EXTRA, HEIGHT, Pose
from sensa_tray.inputs.posy.quaternions import IDENTITY, Quaternion, unpack
from sensa_tray.signals import posy_names as names

GAZE_DEGREES = 45
_KEPT_LISTS = 4

_FINGER_JOINTS = (*FINGER_BONES, *(tip for tip in names.TIPS if "Toe" not in tip))
# Each part, the part that it needs, and the names that it gives. A part comes after the one it needs.
PARTS: dict[str, tuple[str, tuple[str, ...]]] = {
    "bones": ("", names.BONES[:9] + names.BONES[17:25]),
    "legs": ("bones", tuple(bone for bone in names.BONES[9:17] if "Toes" not in bone)),
    "toes": ("legs", tuple(joint for joint in names.JOINTS if "Toe" in joint)),
    "root": ("", names.STAGE),
    "fingers": ("", (*REST_HAND, *_FINGER_JOINTS)),
    "finger_bones": ("bones", names.CURLS + _FINGER_JOINTS),
    "expressions": ("", names.VRM_WEIGHTS + names.GAZE),
    "perfect_sync": ("expressions", names.ARKIT_WEIGHTS),
    "extra": ("", ()),
}


def usable_parts(sends: Iterable[str]) -> tuple[str, ...]:
    """Without unknown parts, and without those that lack the part they need."""
    declared, usable = set(sends), []
    for part, (needed, _) in PARTS.items():
        if part in declared and (not needed or needed in usable):
            usable.append(part)
    return tuple(usable)


def parts_in(frame: Frame) -> set[str]:
    bones = {names.BONES[bit] for bit in frame.bones if bit < len(names.BONES)}
    blocks = {
        "root": frame.root,
        "fingers": frame.hands,
        "expressions": frame.face,
        "perfect_sync": len(frame.face or ()) > len(names.ARKIT_WEIGHTS),
        "extra": frame.extras,
    }
    by_bone = {part for part in PARTS.keys() - blocks.keys() if not bones.isdisjoint(PARTS[part][1])}
    return by_bone | {part for part, block in blocks.items() if block}


class Declaration:
    def __init__(self) -> None:
        self.parts: tuple[str, ...] = ()
        self.names: frozenset[str] = frozenset()
        # Oldest first.
        self._lists: tuple[ExtraLists, ...] = ()
        self._root: Root | None = None

    def declare(self, sends: Iterable[str], extra: ExtraLists | None) -> None:
        self.parts = usable_parts(sends)
        given = frozenset(name for part in self.parts for name in PARTS[part][1])
        # Without the arms, a finger has a curl but no place.
        self.names = given if "bones" in self.parts else given.difference(names.JOINTS)
        if "root" not in self.parts:
            self._root = None
        if extra is None or "extra" not in self.parts:
            self._lists = ()
        else:
            lists = ExtraLists(_named(extra.bones), _named(extra.values), int(extra.since))
            self._lists = (*(old for old in self._lists if old.since != lists.since), lists)[-_KEPT_LISTS:]

    @property
    def extras(self) -> ExtraLists:
        return self._lists[-1] if self._lists else ExtraLists()

    def extra_counts(self, timestamp_ms: int) -> tuple[int, int] | None:
        lists = self._lists_at(timestamp_ms)
        return (len(lists.bones), len(lists.values)) if lists else None

    def read(self, frame: Frame) -> Pose:
        """What was not declared is left out; what was declared but is not in the frame is at rest."""
        rotations = {
            names.BONES[bit]: unpack(packed)
            for bit, packed in frame.bones.items()
            if bit < len(names.BONES) and self._may_send(names.BONES[bit])
        }
        values = self._root_values(frame.root)
        if "fingers" in self.parts and rotations.keys().isdisjoint(FINGER_BONES):
            values |= _hand_values(frame.hands) if frame.hands else REST_HAND
        elif "finger_bones" in self.parts:
            rotations = _REST_FINGERS | rotations
            values |= curls_of(rotations)
        if "expressions" in self.parts:
            values |= self._face_values(frame.face)
            if frame.face:
                # The gaze overrides the eye bones.
                rotations.pop("leftEye", None)
                rotations.pop("rightEye", None)
        if lists := self._lists_at(frame.timestamp_ms):
            bones, levels = frame.extras or ((), ())
            for index, name in enumerate(lists.bones):
                rotations[EXTRA + name] = unpack(bones[index]) if bones else IDENTITY
            for index, name in enumerate(lists.values):
                values[EXTRA + name] = levels[index] / 255 if levels else 0.0
        return Pose(rotations, values)

    def _may_send(self, bone: str) -> bool:
        return "finger_bones" in self.parts if bone in FINGER_BONES else bone in self.names

    def _lists_at(self, timestamp_ms: int) -> ExtraLists | None:
        for lists in reversed(self._lists):
            if not lists.since or ahead(timestamp_ms, int(lists.since), 32) >= 0:
                return lists
        return None

    def _root_values(self, sent: Root | None) -> dict[str, float]:
        if sent and "root" in self.parts:
            self._root = sent
        if self._root is None:
            # With legs, the height is left to be estimated from them.
            return {} if "legs" in self.parts else {HEIGHT: 1.0}
        x, y, z, h = self._root
        return {"stageX": x / 65535, "stageY": y / 65535, "stageDepth": z / 1000, HEIGHT: h / STANDING_H}

    def _face_values(self, face: tuple[int, ...] | None) -> dict[str, float]:
        if face is None:
            resting = names.VRM_WEIGHTS + names.ARKIT_WEIGHTS + names.GAZE
            return {name: 0.0 for name in resting if name in self.names}
        *weights, yaw, pitch = face
        form = names.ARKIT_WEIGHTS if len(weights) == len(names.ARKIT_WEIGHTS) else names.VRM_WEIGHTS
        values = {name: byte / 255 for name, byte in zip(form, weights, strict=True) if name in self.names}
        return values | {"gazeYaw": _signed(yaw) * GAZE_DEGREES, "gazePitch": _signed(pitch) * GAZE_DEGREES}


_REST_FINGERS: dict[str, Quaternion] = {bone: finger_rotation(bone, {}) for bone in FINGER_BONES}


def _named(given: Sequence[str]) -> tuple[str, ...]:
    return tuple(names.spelt(names.printable(name)) for name in given)


def _signed(byte: int) -> float:
    return max(byte, -127) / 127


def _hand_values(hands: Sequence[Sequence[int]]) -> dict[str, float]:
    values = {}
    for side, hand in zip(names.SIDES, hands, strict=True):
        for index, finger in enumerate(names.FINGERS):
            values[f"{side}{finger}Curl"] = hand[2 * index] / 255
            values[f"{side}{finger}Splay"] = _signed(hand[2 * index + 1])
        values[f"{side}ThumbOpposition"] = hand[10] / 255
    return values
