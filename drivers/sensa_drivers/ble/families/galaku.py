"""Galaku, Adorime and Kisstoy: twelve bytes, each scrambled with a key that the one before chooses."""

from collections.abc import Sequence
from functools import partial

from sensa_drivers.ble.family import Family, by_model, on, short_gatt, stateless
from sensa_drivers.ble.models import Model

_START = 0x23
_KEYS = (
    bytes.fromhex("00 18 98 f7 a5 3d 0d 29 25 50 44 46"),
    bytes.fromhex("00 45 6e 6a 6f 78 20 53 2d 31 2e 37"),
    bytes.fromhex("00 65 78 20 54 6f 79 73 0a 8e 9d a3"),
    bytes.fromhex("00 c5 d6 e7 f8 0a 32 20 6f 62 0d 0a"),
)


def _scrambled(*body: int) -> bytes:
    plain = bytes([_START, 0x5A, 0, 0, 1, *body]).ljust(11, b"\0")
    packet = [_START]
    for place, byte in enumerate([*plain[1:], sum(plain) % 256], 1):
        key = _KEYS[packet[-1] % 4][place]
        packet.append(((key ^ _START ^ byte) + key) % 256)
    return bytes(packet)


def encode(model: Model, steps: Sequence[int], changed: Sequence[int]) -> list[bytes]:
    if model.commands:
        # One model takes plain bytes, after a head of its own.
        return [bytes.fromhex(model.commands[0]) + bytes([steps[0], on(steps[0])]) + bytes(10)]
    return [_scrambled(0x31, *steps) if len(steps) == 1 else _scrambled(0x40, 3, *steps)]


def encode_pump(steps: Sequence[int], changed: Sequence[int]) -> list[bytes]:
    return [_scrambled(0x60, 3, *steps)]


_family = partial(Family, gatt=short_gatt("1000", "1001"), has_forbidden_kin=True)

FAMILIES = (
    _family(name="galaku", encoder=by_model(encode)),
    _family(name="galaku-pump", encoder=stateless(encode_pump), with_response=True),
)
