"""Svakom and its sister brands: many layouts on one service, told apart by name alone."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from sensa_drivers.ble.family import (
    Encoder,
    Family,
    Packet,
    Setup,
    by_model,
    on,
    per_feature,
    short_gatt,
    uuid16,
)
from sensa_drivers.ble.models import Model

_SAM_NEWER_FIRMWARE = {uuid16("ae10"), uuid16("ffb4")}


def encode_v3(model: Model, steps: Sequence[int], changed: Sequence[int]) -> list[bytes]:
    def packet(index: int, n: int) -> bytes:
        if index == 0:
            return bytes([0x55, 3, 3, 0, on(n), n])
        rotates = model.roles[index][0] == "rotate"
        return bytes([0x55, 8, 0, 0, n, 0xFF] if rotates else [0x55, 9, 0, 0, on(n), n])

    return [packet(index, steps[index]) for index in changed]


def _both_motors(a: int, b: int) -> bytes:
    which = 0 if on(a) == on(b) else 1 if a else 2
    return bytes([0x55, 3, which, 0, on(max(a, b)), max(a, b)])


def encode_v4(index: int, steps: Sequence[int]) -> bytes:
    if index == 2:
        return bytes([0x55, 7, 0, 0, on(steps[2]), steps[2], 0])
    return _both_motors(steps[0], steps[:2][-1]) + b"\0"


def encode_v5(index: int, steps: Sequence[int]) -> bytes:
    if index == 2:
        return bytes([0x55, 9, 0, 0, steps[2], 0])
    return _both_motors(steps[0], steps[1] if len(steps) > 1 else 0)


class SharedSpeedEncoder(Encoder):
    """The first two motors are switched separately, but both run at the higher of their steps."""

    def __init__(self, encode: Callable[[int, Sequence[int]], bytes], setup: Setup) -> None:
        super().__init__(setup)
        self._encode = encode
        self.features = (*(replace(f, shares_speed=True) for f in self.features[:2]), *self.features[2:])

    def levels(self, steps: Sequence[int], changed: Sequence[int]) -> list[Packet]:
        return [Packet(data) for data in dict.fromkeys(self._encode(index, steps) for index in changed)]


def _sam_encoder(setup: Setup) -> Encoder:
    is_newer = not _SAM_NEWER_FIRMWARE.isdisjoint(setup.characteristics)
    return per_feature(lambda n: (0x12, 1, 3, 0, 4 * on(n) if is_newer else 5, n), lambda n: (0x12, 6, 1, n))(
        setup
    )


_family = partial(Family, gatt=short_gatt("ffe0", "ffe1"))

FAMILIES = (
    _family(name="svakom-v1", encoder=per_feature(lambda n: (0x55, 4, 3, 0, on(n), n))),
    _family(name="svakom-v2", encoder=per_feature(lambda n: (0x55, 3, 3, 0, on(n), n)), with_response=True),
    _family(name="svakom-v3", encoder=by_model(encode_v3)),
    _family(name="svakom-v4", encoder=partial(SharedSpeedEncoder, encode_v4)),
    _family(name="svakom-v5", encoder=partial(SharedSpeedEncoder, encode_v5)),
    _family(name="svakom-v6", encoder=partial(SharedSpeedEncoder, encode_v4)),
    _family(name="svakom-pulse", encoder=per_feature(lambda n: (0x55, 3, 3, 0, on(n), n + 1))),
    _family(
        name="svakom-sam2",
        encoder=per_feature(
            lambda n: (0x55, 3, 0, 0, 5 * on(n), n, 0), lambda n: (0x55, 9, 0, 0, on(n), n, 0)
        ),
        with_response=True,
    ),
    _family(
        name="svakom-jordan",
        encoder=per_feature(lambda n: (0x55, 3, 0, 0, on(n), n, 0), lambda n: (0x55, 8, 0, 0, on(n), n, 0)),
    ),
    _family(name="svakom-alex", encoder=per_feature(lambda n: (0x12, 1, 3, 0, n or 0xFF, 0))),
    _family(name="svakom-alex-v2", encoder=per_feature(lambda n: (0x55, 3, 3, 0, n, n + 5))),
    Family(name="svakom-sam", gatt=short_gatt("ae00", "ae01", "ae02"), encoder=_sam_encoder),
)
