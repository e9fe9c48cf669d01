"""What Posy needs of a VRM 0.x or 1.0 avatar: its skeleton, its further bones and its expressions."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import Raw, Struct, field

from sensa_tray.errors import BadInputError
from sensa_tray.inputs.posy import gltf
from sensa_tray.inputs.posy.quaternions import Vector
from sensa_tray.inputs.posy.skeleton import LINKS, Skeleton, difference, skeleton_of
from sensa_tray.messages import say
from sensa_tray.signals import posy_names as names

LOWEST_HIPS_M, FARTHEST_JOINT_M = 0.05, 20.0
MAX_LISTED_EXTRAS = 1000
_LONGEST_NAME = 255
_LIMBS = ("UpperLeg", "LowerLeg", "Foot", "UpperArm", "LowerArm", "Hand")
_REQUIRED = ("hips", "spine", "head", *(side + bone for side in names.SIDES for bone in _LIMBS))
_OLD_BONES = {
    f"{side}Thumb{old}": f"{side}Thumb{new}"
    for side in names.SIDES
    for old, new in (("Proximal", "Metacarpal"), ("Intermediate", "Proximal"))
}
_OLD_PRESETS = {
    "a": "aa", "i": "ih", "u": "ou", "e": "ee", "o": "oh", "joy": "happy", "sorrow": "sad", "fun": "relaxed",
    "blink_l": "blinkLeft", "blink_r": "blinkRight", "lookup": "lookUp", "lookdown": "lookDown",
    "lookleft": "lookLeft", "lookright": "lookRight",
}  # fmt: skip
# The face block already moves these, through its two blinks and its gaze.
_COVERED = ("blink", "lookUp", "lookDown", "lookLeft", "lookRight")


class ExtraBone(NamedTuple):
    """The humanoid bone that it hangs from, its offset from that, and the offset of its own end."""

    anchor: str
    start: Vector
    reach: Vector


@dataclass(frozen=True)
class Avatar:
    title: str
    version: str
    skeleton: Skeleton
    # The parts of a declaration that it has something to show with.
    parts: frozenset[str]
    extra_bones: Mapping[str, ExtraBone]
    extra_values: tuple[str, ...]


class _Meta(Struct):
    name: str | None = None
    title: str | None = None


class _Bone(Struct):
    node: int = -1
    bone: str = ""


class _Expression(Struct, rename="camel"):
    """Of either version."""

    name: str = ""
    preset_name: str = ""
    binds: tuple[Raw, ...] = ()
    material_values: tuple[Raw, ...] = ()
    morph_target_binds: tuple[Raw, ...] = ()
    material_color_binds: tuple[Raw, ...] = ()
    texture_transform_binds: tuple[Raw, ...] = ()

    @property
    def shows(self) -> bool:
        old = self.binds or self.material_values
        return bool(
            old or self.morph_target_binds or self.material_color_binds or self.texture_transform_binds
        )


class _Humanoid(Struct, rename="camel"):
    human_bones: list[_Bone] | dict[str, _Bone | None] = []


class _Expressions(Struct, rename="camel"):
    preset: dict[str, _Expression] = {}
    custom: dict[str, _Expression] = {}
    blend_shape_groups: list[_Expression] = []


class _Vrm(Struct, rename="camel"):
    meta: _Meta = field(default_factory=_Meta)
    humanoid: _Humanoid = field(default_factory=_Humanoid)
    expressions: _Expressions = field(default_factory=_Expressions)
    blend_shape_master: _Expressions = field(default_factory=_Expressions)


class _Extensions(Struct):
    old: Raw = field(default=Raw(), name="VRM")
    new: Raw = field(default=Raw(), name="VRMC_vrm")


class _Document(Struct):
    nodes: Raw = Raw(b"[]")
    extensions: _Extensions = field(default_factory=_Extensions)


def read_avatar(text: bytes) -> Avatar:
    """From a file's JSON part. Raises BadInputError."""
    document = gltf.decode(text, _Document)
    old, new = document.extensions.old, document.extensions.new
    if not old and not new:
        raise BadInputError(say("posy.vrm.plain_gltf"))
    vrm, nodes = gltf.section(new or old, _Vrm), gltf.section(document.nodes, list[gltf.Node])
    placed = gltf.place(nodes)
    # A 0.x avatar faces -Z. A 1.0 avatar has Posy's axes.
    sign = 1 if new else -1
    at = {index: (sign * x, y, sign * z) for index, (_, (x, y, z)) in placed.items()}
    bones = _human_bones(vrm, len(nodes))
    joints = {bone: at[index] for bone, index in bones.items()}
    _check(joints)
    for tip in names.TIPS:
        if (last := bones.get(LINKS[tip][0])) is not None and len(ends := nodes[last].children) == 1:
            length_m = math.dist(at[ends[0]], at[last])
            # Anything further away is an ornament, not the bone's end.
            if 0 < length_m < joints["hips"][1] / 5:
                joints[tip] = at[ends[0]]
    shown = _listed(_expressions(vrm))
    extra_bones = _extra_bones(nodes, placed, at, bones)
    extra_values = tuple(name for name in shown if name not in names.VALUES + _COVERED)
    able = {
        "toes": "leftToes" in bones or "rightToes" in bones,
        **dict.fromkeys(("fingers", "finger_bones"), not bones.keys().isdisjoint(names.BONES[25:])),
        "expressions": any(name in names.VRM_WEIGHTS + names.ARKIT_WEIGHTS for name in shown),
        "perfect_sync": any(name in names.ARKIT_WEIGHTS for name in shown),
        "extra": bool(extra_bones or extra_values),
    }
    return Avatar(
        title=names.printable((vrm.meta.name or vrm.meta.title or "")[:80]),
        version="1.0" if new else "0.x",
        skeleton=skeleton_of(joints),
        parts=frozenset(("bones", "legs", "root", *(part for part in able if able[part]))),
        extra_bones=extra_bones,
        extra_values=extra_values,
    )


def _human_bones(vrm: _Vrm, node_count: int) -> dict[str, int]:
    given = vrm.humanoid.human_bones
    if isinstance(given, list):
        found = {_OLD_BONES.get(each.bone, each.bone): each.node for each in given}
    else:
        found = {bone: each.node for bone, each in given.items() if each}
    # Exporters write -1 for a bone that the avatar lacks.
    bones = {bone: found[bone] for bone in names.BONES if found.get(bone, -1) >= 0}
    if any(index >= node_count for index in bones.values()):
        raise gltf.damaged()
    if missing := [bone for bone in _REQUIRED if bone not in bones]:
        raise BadInputError(say("posy.vrm.bones_missing", names=", ".join(missing)))
    return bones


def _is_near(point: Vector) -> bool:
    return math.hypot(*point) <= FARTHEST_JOINT_M


def _check(joints: Mapping[str, Vector]) -> None:
    if not all(map(_is_near, joints.values())) or joints["hips"][1] < LOWEST_HIPS_M:
        raise BadInputError(say("posy.vrm.bad_size", low=f"{LOWEST_HIPS_M:g}", far=f"{FARTHEST_JOINT_M:g}"))
    if joints["leftHand"][0] <= joints["rightHand"][0]:
        raise BadInputError(say("posy.vrm.faces_away"))


def _expressions(vrm: _Vrm) -> Iterable[str]:
    yield from (
        name for name, each in (vrm.expressions.preset | vrm.expressions.custom).items() if each.shows
    )
    for each in vrm.blend_shape_master.blend_shape_groups:
        if each.shows:
            preset = each.preset_name.lower()
            yield each.name if preset in ("", "unknown") else _OLD_PRESETS.get(preset, preset)


def _as_declared(name: str) -> str:
    """As a profile names it once a peer declares it. Empty if no peer could."""
    spelt = names.spelt(names.printable(name[: _LONGEST_NAME + 1]))
    return spelt if len(spelt) <= _LONGEST_NAME else ""


def _listed(given: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(_as_declared, given))))[:MAX_LISTED_EXTRAS]


def _extra_bones(
    nodes: list[gltf.Node],
    placed: Mapping[int, gltf.Placed],
    at: Mapping[int, Vector],
    bones: Mapping[str, int],
) -> dict[str, ExtraBone]:
    anchors: dict[int | None, str] = {index: bone for bone, index in bones.items()}
    found: dict[str, ExtraBone] = {}
    for index, (parent, _) in placed.items():
        if index in anchors or parent not in anchors or len(found) >= MAX_LISTED_EXTRAS:
            continue
        anchor = anchors[index] = anchors[parent]
        node, name = nodes[index], _as_declared(nodes[index].name)
        start, end = at[index], at[node.children[0] if node.children else index]
        if name and name not in names.JOINTS and node.mesh is None and _is_near(start) and _is_near(end):
            offsets = difference(start, at[bones[anchor]]), difference(end, start)
            found.setdefault(name, ExtraBone(anchor, *offsets))
    return found
