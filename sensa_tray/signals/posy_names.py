"""The names in a Posy pose, and how they are filed in the store.

A peer is the source `posy:PEER`. Each sample of its pose is a run of writes named `Posy/PEER/NAME`, or
`Posy/PEER/BONE/FIELD`, closed by one named `Posy/PEER`. That one's value is the length of the run, and its
age is that of the peer's newest frame.
"""

from typing import NamedTuple

SOURCE_PREFIX = "posy:"
# Leaves 50 ms of the promised 400 for the stop to reach a device.
LIFETIME_S = 0.35

SIDES = ("left", "right")
FINGERS = ("Thumb", "Index", "Middle", "Ring", "Little")


def finger_bones(side: str, finger: str) -> tuple[str, ...]:
    joints = ("Metacarpal", "Proximal") if finger == "Thumb" else ("Proximal", "Intermediate")
    return tuple(f"{side}{finger}{joint}" for joint in (*joints, "Distal"))


def _both_sides(words: str) -> tuple[str, ...]:
    ends = {True: ("Left", "Right"), False: ("",)}
    return tuple(word.rstrip("*") + end for word in words.split() for end in ends[word.endswith("*")])


# In the order of their bits in a frame's mask.
BONES = (
    *("hips", "spine", "chest", "upperChest", "neck", "head", "leftEye", "rightEye", "jaw"),
    *(side + bone for side in SIDES for bone in ("UpperLeg", "LowerLeg", "Foot", "Toes")),
    *(side + bone for side in SIDES for bone in ("Shoulder", "UpperArm", "LowerArm", "Hand")),
    *(bone for side in SIDES for finger in FINGERS for bone in finger_bones(side, finger)),
)
TIPS = tuple(f"{side}{end}Tip" for side in SIDES for end in ("Toe", *FINGERS))
JOINTS = BONES + TIPS

CURLS = tuple(f"{side}{finger}Curl" for side in SIDES for finger in FINGERS)
SPLAYS = tuple(f"{side}{finger}Splay" for side in SIDES for finger in FINGERS)
OPPOSITIONS = tuple(f"{side}ThumbOpposition" for side in SIDES)
STAGE = ("stageX", "stageY", "stageDepth")
GAZE = ("gazeYaw", "gazePitch")
# Both in the order of their bytes.
VRM_WEIGHTS = _both_sides("blink* aa ih ou ee oh happy angry sad relaxed surprised neutral")
ARKIT_WEIGHTS = _both_sides(
    "browDown* browInnerUp browOuterUp* cheekPuff cheekSquint* eyeBlink* eyeLookDown* eyeLookIn* eyeLookOut* "
    "eyeLookUp* eyeSquint* eyeWide* jawForward jawLeft jawOpen jawRight mouthClose mouthDimple* mouthFrown* "
    "mouthFunnel mouthLeft mouthLowerDown* mouthPress* mouthPucker mouthRight mouthRollLower mouthRollUpper "
    "mouthShrugLower mouthShrugUpper mouthSmile* mouthStretch* mouthUpperUp* noseSneer* tongueOut"
)
VALUES = CURLS + SPLAYS + OPPOSITIONS + STAGE + GAZE + VRM_WEIGHTS + ARKIT_WEIGHTS

_BY_FOLDED = {name.lower(): name for name in JOINTS + VALUES}


class Want(NamedTuple):
    """One number of one peer. `field` is a bone's metric, and empty for a plain value."""

    peer: str
    name: str
    field: str = ""

    @property
    def parameter(self) -> str:
        return "/".join(filter(None, (sample_mark(self.peer), self.name, self.field)))


def sample_mark(peer: str) -> str:
    return f"Posy/{peer}"


def source_of(peer: str) -> str:
    return SOURCE_PREFIX + peer


def spelt(name: str) -> str:
    """Posy's own spelling of one of its names, in whatever case it was written. Other names stay."""
    return _BY_FOLDED.get(name.replace("_", "").lower(), name)


def peer_name(uid: str) -> str:
    """A uid as a profile writes it. No two uids share a name."""
    return printable(uid, also="%/")


def printable(text: str, also: str = "") -> str:
    """Other people's text, with what could act on a terminal written as in a URL."""
    return "".join(
        letter
        if letter.isprintable() and letter not in also
        else "".join(f"%{byte:02X}" for byte in letter.encode(errors="surrogatepass"))
        for letter in text
    )
