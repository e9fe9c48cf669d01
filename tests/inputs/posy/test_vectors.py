"""Posy's own conformance data, by Ron81 and the Posy contributors."""

import json

import pytest

from sensa_tray.inputs.posy import frames
from sensa_tray.inputs.posy.declaration import Declaration
from sensa_tray.inputs.posy.pose import Pose
from sensa_tray.inputs.posy.quaternions import pack
from sensa_tray.inputs.posy.skeleton import LINKS, STANDING_HIPS_M, Body
from sensa_tray.signals.posy_names import BONES
from tests.rigs import needs

pytestmark = pytest.mark.portable


def cases(pattern, count):
    found = [json.loads(path.read_bytes()) for path in sorted(needs.vectors("posy").glob(pattern))]
    assert len(found) == count
    return found


def received(sends, **content):
    declaration = Declaration()
    declaration.declare(sends, None)
    data = frames.encode(frames.Frame(seq=0, timestamp_ms=0, **{"bones": {}} | content))
    return Body(declaration.read(frames.decode(data, declaration.extra_counts)))


def packed(case):
    return {bone["bit"]: pack(tuple(bone["quat"])) for bone in case["bones"]}


def assert_hands(body, case, tolerance_m):
    for joint, expected in case["expect"].items():
        if joint != "wrist":
            wrist = body.from_hips("leftHand" if joint.startswith("left") else "rightHand")
            found = [at - base for at, base in zip(body.from_hips(joint), wrist, strict=True)]
            assert found == pytest.approx(expected, abs=tolerance_m), (case["name"], joint)


def with_level_arms(body, **exact):
    arms = {f"{side}{arm}Arm": (0, 0, 0, 1) for side in ("left", "right") for arm in ("Upper", "Lower")}
    return Body(Pose(body.pose.rotations | arms | exact, body.pose.values))


def test_frames():
    for case in cases("frames/*.json", 15):
        data, expected = bytes.fromhex(case["bytes_hex"]), case.get("frame", {})
        declared = case.get("extra_counts") or expected.get("extra_counts")
        counts = declared and (declared["bones"], declared["values"])
        if case["expect"] == "reject":
            with pytest.raises(frames.FrameError):
                frames.decode(data, lambda _, counts=counts: counts)
            continue
        root, hands, face, extra = (expected.get(key) for key in ("root", "fingers", "expressions", "extra"))
        frame = frames.decode(data, lambda _, counts=counts: counts)
        assert frame == frames.Frame(
            version=expected["version"],
            seq=expected["seq"],
            timestamp_ms=expected["timestamp_ms"],
            bones={bone["bit"]: int(bone["u32"], 16) for bone in expected["bones"]},
            root=root and frames.Root(**root),
            hands=hands and (tuple(hands["left"]), tuple(hands["right"])),
            face=face and (*face["weights"], face["gaze_yaw"], face["gaze_pitch"]),
            extras=extra and (tuple(int(b["u32"], 16) for b in extra["bones"]), tuple(extra["values"])),
        ), case["name"]
        assert all(BONES[b["bit"]] == b["name"] for b in expected["bones"] if b["name"] != "reserved")
        if not expected["flags"] & 0xC0:
            assert frames.encode(frame) == data, case["name"]


def test_quaternions():
    rows = (needs.vectors("posy") / "quaternions.csv").read_text(encoding="utf-8").splitlines()[1:]
    assert len(rows) == 33
    for name, *parts, expected, _, _ in (row.split(",", 7) for row in rows):
        assert pack(tuple(map(float, parts))) == int(expected, 16), name


def test_the_stand_in_body_has_the_reference_legs_and_hands():
    for skeleton in cases("poses/*skeleton.json", 2):
        assert skeleton.get("standing_hip_height", STANDING_HIPS_M) == STANDING_HIPS_M
        for joint in skeleton["joints"][1:]:
            parent, offset = LINKS[joint["name"]]
            assert offset == pytest.approx(joint["offset"])
            assert joint["parent"] == ("wrist" if parent.endswith("Hand") else parent)


def test_leg_poses_and_hips_height():
    for case in cases("poses/p*.json", 9):
        exact = Body(Pose({bone["name"]: tuple(bone["quat"]) for bone in case["bones"]}))
        root = frames.Root(0, 0, 0, case["h"])
        sent = received(["bones", "legs", "toes", "root"], bones=packed(case), root=root)
        for joint, expected in case["expect"].items():
            assert exact.from_hips(joint) == pytest.approx(expected, abs=1e-4), (case["name"], joint)
            assert sent.from_hips(joint) == pytest.approx(expected, abs=0.01), (case["name"], joint)
        assert sent.hips_height_m == pytest.approx(case["hips_height"], abs=1e-4)
        grounded = abs(exact.hips_height_m - case["hips_height"]) < 1e-3
        assert grounded != case["name"].startswith("p09"), case["name"]


def test_finger_blocks():
    def block(hand):
        pairs = zip(hand["curl"], hand["splay"], strict=True)
        return (*(byte for pair in pairs for byte in pair), hand["opposition"], 0)

    for case in cases("poses/f*.json", 9):
        hands = block(case["bytes"]["left"]), block(case["bytes"]["right"])
        assert_hands(with_level_arms(received(["bones", "fingers"], hands=hands)), case, 1e-4)


def test_single_finger_joints():
    for case in cases("poses/g*.json", 2):
        body = received(["bones", "finger_bones"], bones=packed(case))
        assert_hands(with_level_arms(body), case, 0.01)
        assert_hands(
            with_level_arms(body, **{b["name"]: tuple(b["quat"]) for b in case["bones"]}), case, 1e-4
        )
