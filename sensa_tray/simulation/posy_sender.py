"""A made-up body, and the frames that a Posy sender would make of it."""

import math
from collections.abc import Callable, Collection
from typing import NamedTuple

from sensa_tray.inputs.posy import frames
from sensa_tray.inputs.posy.declaration import GAZE_DEGREES, PARTS
from sensa_tray.inputs.posy.hands import REST_HAND
from sensa_tray.inputs.posy.pose import EXTRA, HEIGHT, Pose
from sensa_tray.inputs.posy.quaternions import Quaternion, X, Y, Z, about, mirrored, pack, product
from sensa_tray.inputs.posy.skeleton import STAND_IN, STANDING_HIPS_M, Body, Skeleton
from sensa_tray.signals import posy_names as names

# High enough that the feet leave the floor, which only a sent height can tell.
_STOOL_M = 0.75

Rotations = dict[str, Quaternion]


class Model(NamedTuple):
    """The sender's avatar, and the extras that it sends."""

    skeleton: Skeleton = STAND_IN
    extra_bones: tuple[str, ...] = ("tail",)
    extra_values: tuple[str, ...] = ("blush",)


MADE_UP = Model()


def _swing(t_s: float, period_s: float) -> float:
    return math.sin(2 * math.pi * t_s / period_s)


def _pulse(t_s: float, period_s: float) -> float:
    return (1 - math.cos(2 * math.pi * t_s / period_s)) / 2


def _both(**left: Quaternion) -> Rotations:
    return {f"left{bone}": q for bone, q in left.items()} | {
        f"right{b}": mirrored(q) for b, q in left.items()
    }


def _wave(t_s: float) -> Rotations:
    return {
        "spine": about(Z, -3 * _swing(t_s, 3)),
        "head": about(Y, 20 * _swing(t_s, 5)),
        "rightUpperArm": about(Z, -10),
        "rightLowerArm": about(Z, -70 + 30 * _swing(t_s, 1.2)),
        "rightHand": about(X, -80),
    }


def _walk(t_s: float) -> Rotations:
    rotations = {"chest": about(Y, -6 * _swing(t_s, 1.4))}
    for side, sign, at_s in (("left", 1, t_s), ("right", -1, t_s + 0.7)):
        stride = _swing(at_s, 1.4)
        rotations[f"{side}UpperLeg"] = about(X, -6 - 24 * stride)
        rotations[f"{side}LowerLeg"] = about(X, 5 + 50 * _pulse(at_s + 0.85, 1.4) ** 2)
        rotations[f"{side}UpperArm"] = product(about(X, 25 * stride), about(Z, -78 * sign))
        rotations[f"{side}LowerArm"] = about(Y, -25 * sign)
    return rotations


def _squat(t_s: float) -> Rotations:
    depth = _pulse(t_s, 3)
    return {"spine": about(X, 25 * depth), "head": about(X, -20 * depth)} | _both(
        UpperLeg=product(about(Y, 12), about(X, -70 * depth)),
        LowerLeg=about(X, 105 * depth),
        Foot=about(X, -35 * depth),
        UpperArm=product(about(X, -100 * depth), about(Z, -75)),
    )


def _sit(t_s: float) -> Rotations:
    return _both(UpperLeg=about(X, -85), LowerArm=about(Y, -55)) | {
        "leftLowerLeg": about(X, 75 + 20 * _swing(t_s, 2)),
        "rightLowerLeg": about(X, 75 - 20 * _swing(t_s, 2)),
    }


def _kneel(t_s: float) -> Rotations:
    back = 35 * _pulse(t_s, 3)
    return _both(UpperLeg=about(X, -back), LowerLeg=about(X, 90 + back), Foot=about(X, 80))


def _t_pose(t_s: float) -> Rotations:
    return _both(UpperArm=about(Z, 0), LowerArm=about(Z, 0))


POSES: dict[str, Callable[[float], Rotations]] = {
    "wave": _wave,
    "walk": _walk,
    "squat": _squat,
    "sit": _sit,
    "kneel": _kneel,
    "t_pose": _t_pose,
}


def pose_at(name: str, t_s: float, model: Model = MADE_UP) -> Pose:
    """All that a tracked person could send."""
    rotations = POSES[name](t_s) | {EXTRA + bone: about(Y, 30 * _swing(t_s, 1)) for bone in model.extra_bones}
    mouth = _pulse(t_s, 4)
    values = REST_HAND | dict.fromkeys(names.CURLS, _pulse(t_s, 5))
    values |= {"aa": mouth, "jawOpen": mouth, "gazeYaw": 20 * _swing(t_s, 4), "gazePitch": 0.0}
    values |= {EXTRA + value: _pulse(t_s, 7) for value in model.extra_values}
    grounded = Body(Pose(rotations), model.skeleton).lowest_contact_m() / model.skeleton.standing_hips_m
    return Pose(rotations, values | {HEIGHT: _STOOL_M / STANDING_HIPS_M if name == "sit" else grounded})


def frame_of(
    pose: Pose, parts: Collection[str], seq: int, timestamp_ms: int, model: Model = MADE_UP
) -> bytes:
    def scaled(name: str, full: float) -> int:
        return round(pose.values.get(name, 0.0) * full)

    def hand(side: str) -> tuple[int, ...]:
        pairs = ((scaled(f"{side}{f}Curl", 255), scaled(f"{side}{f}Splay", 127)) for f in names.FINGERS)
        return (*(byte for pair in pairs for byte in pair), scaled(f"{side}ThumbOpposition", 255), 0)

    sent = {bone for part in parts if part != "fingers" for bone in PARTS[part][1]}
    bones = {bit: pack(pose.rotation(bone)) for bit, bone in enumerate(names.BONES) if bone in sent}
    frame = frames.Frame(seq=seq % 2**16, timestamp_ms=timestamp_ms % 2**32, bones=bones)
    if "root" in parts:
        h = scaled(HEIGHT, frames.STANDING_H) if "legs" in parts else frames.STANDING_H
        frame.root = frames.Root(32768, 32768, 0, h)
    if "fingers" in parts and "finger_bones" not in parts:
        frame.hands = hand("left"), hand("right")
    if "expressions" in parts:
        weights = names.ARKIT_WEIGHTS if "perfect_sync" in parts else names.VRM_WEIGHTS
        gaze = (scaled(name, 127 / GAZE_DEGREES) for name in names.GAZE)
        frame.face = (*(scaled(name, 255) for name in weights), *gaze)
    if "extra" in parts:
        frame.extras = frames.Extras(
            tuple(pack(pose.rotation(EXTRA + name)) for name in model.extra_bones),
            tuple(scaled(EXTRA + name, 255) for name in model.extra_values),
        )
    return frames.encode(frame)
