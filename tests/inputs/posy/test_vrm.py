import io
import json
import math
import struct

import pytest

from sensa_tray.errors import BadInputError
from sensa_tray.inputs.posy import gltf
from sensa_tray.inputs.posy.peer import Peer
from sensa_tray.inputs.posy.pose import Pose
from sensa_tray.inputs.posy.quaternions import IDENTITY, X, Z, about
from sensa_tray.inputs.posy.skeleton import Body
from sensa_tray.inputs.posy.vrm import read_avatar
from sensa_tray.messages import code_of
from sensa_tray.signals.events import Lost
from sensa_tray.signals.posy_names import BONES, Want
from tests.rigs.posy import frame
from tests.rigs.vrm import HIPS_M, document, glb

pytestmark = pytest.mark.portable
T_POSE = dict.fromkeys(BONES, IDENTITY)


def read(file):
    return read_avatar(gltf.json_part(io.BytesIO(file)))


def changed(node, **fields):
    content = document()
    content["nodes"][node] |= fields
    return glb(content)


@pytest.mark.parametrize("version", ["0.x", "1.0"])
def test_both_versions_give_the_avatars_own_joints_parts_and_extras(version):
    avatar = read(glb(document(version)))
    body = Body(Pose(T_POSE | {"leftLowerArm": about(Z, 90)}), avatar.skeleton)
    assert body.position("leftHand") == pytest.approx((0.29, 1.06, 0))
    assert body.position("rightThumbMetacarpal") == pytest.approx((-0.46, 0.9, 0.02))
    assert body.position("head") == pytest.approx((0, 0.98, 0.01))
    seated = {f"{side}UpperLeg": about(X, -90) for side in ("left", "right")}
    seated |= {f"{side}LowerLeg": about(X, 90) for side in ("left", "right")}
    assert Body(Pose(seated), avatar.skeleton).hips_height_m == pytest.approx(HIPS_M - 0.26)
    assert (avatar.title, avatar.version) == ("Mini", version)
    assert avatar.parts == {"bones", "legs", "root", "fingers", "finger_bones", "expressions", "extra"}
    assert (list(avatar.extra_bones), avatar.extra_values) == (["Tail", "Tail end"], ("Hearts",))


@pytest.mark.parametrize(
    "transform",
    [
        {"scale": [2, 2, 2], "rotation": [0, 1, 0, 0], "translation": [5, 0, 0]},
        {"matrix": [-2, 0, 0, 0, 0, 2, 0, 0, 0, 0, -2, 0, 5, 0, 0, 1]},
    ],
)
def test_a_parents_transform_counts(transform):
    content = document()
    content["nodes"] = document("0.x")["nodes"]
    content["nodes"][0] |= transform
    body = Body(Pose(T_POSE), read(glb(content)).skeleton)
    assert body.position("leftThumbMetacarpal") == pytest.approx((0.92, 1.8, 0.04))


def test_the_finger_block_is_fitted_to_the_avatars_thumb():
    skeleton = read(glb(document())).skeleton
    worked_example = -0.085689, -0.118976, 0.085689, 0.985474
    assert skeleton.thumb_turns["leftThumbDistal"] == pytest.approx(worked_example, abs=1e-5)
    for side, outward in (("left", 1), ("right", -1)):
        straight = {f"{side}ThumbCurl": 0, f"{side}ThumbOpposition": 0}
        body = Body(Pose(dict.fromkeys(BONES[:25], IDENTITY), straight), skeleton)
        start, end = (body.position(f"{side}Thumb{bone}") for bone in ("Metacarpal", "Distal"))
        along = 0.04 * math.sqrt(0.5)
        assert [b - a for a, b in zip(start, end, strict=True)] == pytest.approx(
            [outward * along, 0, along], abs=1e-6
        )


def test_nothing_after_the_json_part_is_read():
    file = io.BytesIO(glb(document(), mesh_bytes=100_000))
    gltf.json_part(file)
    assert len(file.read()) == 100_008


def with_nodes(nodes):
    return glb(document() | {"nodes": document()["nodes"] + nodes})


COUNT = len(document()["nodes"])
REFUSED = {
    "empty": ("not_vrm", lambda: b""),
    "picture": ("not_vrm", lambda: b"\x89PNG" + bytes(99)),
    "plain model": ("plain_gltf", lambda: glb({"nodes": []})),
    "cut short": ("damaged", lambda: glb(document())[:500]),
    "not json": ("damaged", lambda: glb(b"{]")),
    "announces too much": ("too_large", lambda: struct.pack("<4sIII4s", b"glTF", 2, 0, 8_000_001, b"JSON")),
    "nested": ("too_deep", lambda: glb(b'{"extras":' + b"[" * 200_000 + b"]" * 200_000 + b"}")),
    "many nodes": ("too_many_nodes", lambda: with_nodes([{}] * 10_000)),
    "many values": ("too_many_values", lambda: with_nodes([{}] * 250_000)),
    "loop": ("not_a_tree", lambda: changed(4, children=[0])),
    "own child": ("not_a_tree", lambda: with_nodes([{"children": [COUNT]}])),
    "two parents": ("not_a_tree", lambda: with_nodes([{"children": [1]}])),
    "no such child": ("damaged", lambda: changed(4, children=[-1])),
    "short matrix": ("damaged", lambda: changed(0, matrix=[1])),
    "no rotation": ("bad_size", lambda: changed(0, rotation=[0, 0, 0, 0])),
    "centimetres": ("bad_size", lambda: changed(0, scale=[100] * 3)),
    "overflow": ("bad_size", lambda: changed(0, scale=[1e308] * 3, rotation=[1e200] * 4)),
    "backwards": ("faces_away", lambda: changed(0, rotation=[0, 1, 0, 0])),
    "no head": ("bones_missing", lambda: glb(json.dumps(document()).replace('"head"', '"x"').encode())),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_bad_file_is_refused_with_its_cause(case):
    code, make = REFUSED[case]
    with pytest.raises(BadInputError) as refusal:
        read(make())
    assert code_of(refusal.value.fault) == f"posy.vrm.{code}"


def test_a_very_long_chain_of_bones_is_read():
    content = document()
    content["nodes"][6]["children"] = [COUNT]
    content["nodes"] += [{"name": f"hair{at}", "children": [COUNT + at + 1]} for at in range(3000)] + [{}]
    assert len(read(glb(content)).extra_bones) == 1000


def test_a_change_of_body_is_a_gap_and_no_movement():
    peer = Peer("alice")
    peer.declaration.declare(["bones"], None)
    peer.wants = [Want("alice", "head", "y"), Want("alice", "head", "speed"), Want("alice", "neck", "y")]

    def play(steps):
        for step in steps:
            peer.receive(frame(step, step * 33), step * 0.033)
            events = peer.sample(step * 0.033)
        return [event.value for event in events[:-1]]

    assert play(range(10)) == pytest.approx([1.53, 0, 1.43])
    assert peer.use_skeleton(read(glb(document())).skeleton) == [Lost("posy:alice")]
    assert play([10]) == pytest.approx([0.98, 0])
    peer.use_skeleton(None)
    assert play([11, 12]) == []
