"""Between a finger's three rotations and its curl, splay and opposition."""

import math
from collections.abc import Mapping

from sensa_tray.inputs.posy.quaternions import Quaternion, Y, Z, about, mirrored, product
from sensa_tray.signals.posy_names import CURLS, FINGERS, OPPOSITIONS, SIDES, SPLAYS, finger_bones

# Degrees at full curl, from the palm outwards.
_FINGER_FLEXION = (90, 110, 70)
_THUMB_FLEXION = (0, 60, 80)
_FINGER_SPLAY, _THUMB_SPLAY, _THUMB_OPPOSITION = 30, 90, 60
_OUTWARD_SHARES, _INWARD_SHARES = (0.30, 0.45, 0.25), (1.0, 0.0, 0.0)

REST_HAND = (
    {curl: byte / 255 for curl, byte in zip(CURLS, 2 * (40, 50, 60, 70, 80), strict=True)}
    | dict.fromkeys(SPLAYS, 0.0)
    | dict.fromkeys(OPPOSITIONS, 40 / 255)
)
# Each finger bone's side, finger and place in it.
FINGER_BONES = {
    bone: (side, finger, place)
    for side in SIDES
    for finger in FINGERS
    for place, bone in enumerate(finger_bones(side, finger))
}


def finger_rotation(bone: str, values: Mapping[str, float]) -> Quaternion:
    """What `values` lacks is as in the rest hand."""
    side, finger, place = FINGER_BONES[bone]

    def value(quantity: str) -> float:
        name = side + finger + quantity
        return values.get(name, REST_HAND[name])

    curl, splay = value("Curl"), value("Splay")
    if finger == "Thumb":
        spread = _THUMB_SPLAY * splay * (_OUTWARD_SHARES if splay > 0 else _INWARD_SHARES)[place]
        left = about(Y, _THUMB_FLEXION[place] * curl - spread)
        if place == 0:
            across = _THUMB_OPPOSITION * value("Opposition")
            left = product(left, product(about((1, 0, -1), across), about((1, 0, 1), -across)))
    else:
        left = about(Z, -_FINGER_FLEXION[place] * curl)
        if place == 0:
            left = product(about(Y, -_FINGER_SPLAY * splay), left)
    return left if side == "left" else mirrored(left)


def curls_of(rotations: Mapping[str, Quaternion]) -> dict[str, float]:
    """For senders of single joints: each finger's flexion, as a share of that of a closed one."""
    flexion = dict.fromkeys(CURLS, 0.0)
    for bone, (side, finger, place) in FINGER_BONES.items():
        _, y, z, w = rotations[bone] if side == "left" else mirrored(rotations[bone])
        along, closed = (y, _THUMB_FLEXION) if finger == "Thumb" else (-z, _FINGER_FLEXION)
        if closed[place]:
            degrees = math.degrees(2 * math.atan2(along if w >= 0 else -along, abs(w)))
            flexion[f"{side}{finger}Curl"] += degrees / sum(closed)
    return {name: min(max(share, 0.0), 1.0) for name, share in flexion.items()}
