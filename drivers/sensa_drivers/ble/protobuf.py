"""The little of Protocol Buffers that The Handy needs. A zero is left out, with its tag. Pure."""

import struct
from collections.abc import Sequence

_VARINT, _FIXED64, _NESTED, _FIXED32 = 0, 1, 2, 5
_FIXED_BYTES = {_FIXED64: 8, _FIXED32: 4}
MAX_VARINT_BYTES = 10


def varint(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + varint(number >> 7)


def whole(field: int, number: int) -> bytes:
    return varint(field << 3 | _VARINT) + varint(number) if number else b""


def float32(field: int, number: float) -> bytes:
    return varint(field << 3 | _FIXED32) + struct.pack("<f", number) if number else b""


def float64(field: int, number: float) -> bytes:
    return varint(field << 3 | _FIXED64) + struct.pack("<d", number) if number else b""


def nested(field: int, *parts: bytes) -> bytes:
    body = b"".join(parts)
    return varint(field << 3 | _NESTED) + varint(len(body)) + body


def whole_at(message: bytes, path: Sequence[int]) -> int | None:
    """The whole number at a path of field numbers. None if it is absent or the message is malformed."""
    value: int | bytes | None = message
    try:
        for field in path:
            value = _fields(value).get(field) if isinstance(value, bytes) else None
    except ValueError:
        return None
    return value if isinstance(value, int) else None


def _fields(message: bytes) -> dict[int, int | bytes]:
    fields: dict[int, int | bytes] = {}
    offset = 0
    while offset < len(message):
        tag, offset = _read_varint(message, offset)
        field, kind = tag >> 3, tag & 7
        if kind == _VARINT:
            fields[field], offset = _read_varint(message, offset)
        elif kind == _NESTED:
            length, offset = _read_varint(message, offset)
            fields[field] = message[offset : offset + length]
            offset += length
        elif kind in _FIXED_BYTES:
            offset += _FIXED_BYTES[kind]
        else:
            raise ValueError("unknown kind of field")
    if offset > len(message):
        raise ValueError("cut short")
    return fields


def _read_varint(message: bytes, offset: int) -> tuple[int, int]:
    number = 0
    for index, byte in enumerate(message[offset : offset + MAX_VARINT_BYTES]):
        number |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            return number, offset + index + 1
    raise ValueError("endless number")
