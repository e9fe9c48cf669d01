"""Which part of the body a parameter's name belongs to."""

from typing import Literal, NamedTuple, get_args

Kind = Literal["socket", "plug", "zone"]
# "classic" is SPS1 and SPS2, which share their names.
Generation = Literal["sps3", "classic", "tps"]
FeatureName = Literal["touch_self", "touch_others", "pen_self", "pen_others", "frot_others"]

KINDS: tuple[str, ...] = get_args(Kind)
FEATURES: tuple[FeatureName, ...] = get_args(FeatureName)
EYE_HEIGHT = "EyeHeightAsMeters"

_ROOTS = ("OGB/", "VFH/Zone/", "TPS_Internal/")
_KINDS: dict[str, tuple[Kind, Generation]] = {
    "Socket": ("socket", "sps3"),
    "Plug": ("plug", "sps3"),
    "Touch": ("zone", "sps3"),
    "Orf": ("socket", "classic"),
    "Pen": ("plug", "classic"),
}


class PartName(NamedTuple):
    kind: Kind
    id: str
    generation: Generation
    # The name up to the id. Parts that differ only here keep separate state.
    stem: str


def parse(name: str) -> tuple[PartName, str] | None:
    """The part and the leaf, which is all that follows the id and can hold slashes."""
    root = next((root for root in _ROOTS if name.startswith(root)), None)
    if root is None:
        return None
    segments = name[len(root) :].split("/", 2)
    if len(segments) < 3 or segments[0] not in _KINDS:
        return None
    kind, generation = _KINDS[segments[0]]
    if root == "TPS_Internal/":
        generation = "tps"
    return PartName(kind, segments[1], generation, root + segments[0]), segments[2]
