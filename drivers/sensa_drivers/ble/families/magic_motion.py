"""Magic Motion: every motor in one packet, in four layouts."""

from collections.abc import Sequence
from functools import partial

from sensa_drivers.ble.family import Family, Gatt, stateless

_family = partial(
    Family,
    gatt=Gatt("78667579-7b48-43db-b8c5-7928a6b0a335", tx="78667579-a914-49a4-8333-aa3c0cd8fedc"),
    standard_battery=True,
)


def encode_1(steps: Sequence[int], changed: Sequence[int]) -> list[bytes]:
    return [_packet(b"\x32\x32", steps[0])]


def encode_2(steps: Sequence[int], changed: Sequence[int]) -> list[bytes]:
    return [_packet(b"\x32\x0a", steps[0], steps[1] if len(steps) > 1 else 0)]


def encode_3(steps: Sequence[int], changed: Sequence[int]) -> list[bytes]:
    return [_packet(b"\x46\x46", steps[0])]


def encode_4(steps: Sequence[int], changed: Sequence[int]) -> list[bytes]:
    return [_packet(b"\x32\x32", steps[0], steps[-1])]


def _packet(variant: bytes, *steps: int) -> bytes:
    motors = b"".join(bytes([4, 8, step, 0x64, motor]) for motor, step in enumerate(steps))
    body = b"\xff\x04\x0a" + variant + b"\x00" + motors
    return bytes([len(body)]) + body


FAMILIES = (
    _family(name="magic-motion-1", encoder=stateless(encode_1)),
    _family(name="magic-motion-2", encoder=stateless(encode_2)),
    _family(name="magic-motion-3", encoder=stateless(encode_3)),
    _family(
        name="magic-motion-4",
        encoder=stateless(encode_4),
        with_response=True,
    ),
)
