"""The 32 bytes that a tile carries, and the parameters that they become."""

import math
import struct
import zlib
from typing import ClassVar

from msgspec import Struct

PACKET_BYTES = 32
MAGIC = b"SN\x01"
FRAME_COUNT = 65536
MAX_PRODUCER = 65535
FIELDS = (
    "Frame", "X", "Y", "Z", "RightX", "RightY", "RightZ", "ForwardX", "ForwardY", "ForwardZ",
    "AvatarScale", "Valid",
)  # fmt: skip
DIAGNOSTIC_FIELDS = ("Frame", "X", "Y", "Z", "Valid")

_BODY = struct.Struct("<3sB5H6hH")
_VALID, _NO_TARGET = 3, 2
# What CRC-32 gives for any message that ends in its own CRC.
_CRC_RESIDUE = 0x2144DF1C
_AXIS_STEP = 8 / 32767

Vector = tuple[float, float, float]


class Measurement(Struct, frozen=True, gc=False):
    """Where a target is, in the avatar's root frame. The axes keep their scale."""

    producer: int
    frame: int
    x: float = 0.0
    y: float = 1.0
    z: float = 0.0
    right: Vector = (1.0, 0.0, 0.0)
    forward: Vector = (0.0, 0.0, 1.0)
    avatar_scale: float = 1.0

    def values(self) -> tuple[float, ...]:
        """One for each of FIELDS."""
        return (float(self.frame), self.x, self.y, self.z, *self.right, *self.forward, self.avatar_scale, 1.0)


class NoTarget(Struct, frozen=True, gc=False):
    """An intact tile whose shader has nothing to report: its target is out of range, or degenerate."""

    producer: int
    frame: int


class Diagnostic(Struct, frozen=True, gc=False):
    """What the 16x8 test picture holds. It is never a source of motion."""

    producer: ClassVar[int] = 0
    frame: int
    x: float
    y: float
    z: float

    def values(self) -> tuple[float, ...]:
        """One for each of DIAGNOSTIC_FIELDS."""
        return (float(self.frame), self.x, self.y, self.z, 1.0)


Sample = Measurement | Diagnostic
Report = Measurement | NoTarget


def prefix_of(producer: int) -> str:
    return f"Sensa/Shader/{producer}"


def names_of(producer: int) -> tuple[str, ...]:
    """Its parameters, in the order in which they must be written. The last is Valid."""
    if producer == Diagnostic.producer:
        return tuple(f"Sensa/Diagnostics/Shader/0/{field}" for field in DIAGNOSTIC_FIELDS)
    return tuple(f"{prefix_of(producer)}/{field}" for field in FIELDS)


def is_intact(packet: bytes) -> bool:
    return len(packet) == PACKET_BYTES and zlib.crc32(packet) == _CRC_RESIDUE


def unpack(packet: bytes) -> Report | None:
    """None for a packet that must be refused."""
    if not is_intact(packet):
        return None
    magic, flags, frame, x, y, z, producer, rx, ry, rz, fx, fy, fz, scale = _BODY.unpack_from(packet)
    if magic != MAGIC or not producer:
        return None
    if flags != _VALID:
        return NoTarget(producer, frame) if flags == _NO_TARGET else None
    cross = math.hypot(ry * fz - rz * fy, rz * fx - rx * fz, rx * fy - ry * fx)
    if cross <= 1e-4 * math.hypot(rx, ry, rz) * math.hypot(fx, fy, fz):
        return None
    if not scale or -32768 in (rx, ry, rz, fx, fy, fz):
        return None
    return Measurement(
        producer,
        frame,
        4 * x / 65535 - 2,
        4 * y / 65535 - 1,
        4 * z / 65535 - 2,
        (rx * _AXIS_STEP, ry * _AXIS_STEP, rz * _AXIS_STEP),
        (fx * _AXIS_STEP, fy * _AXIS_STEP, fz * _AXIS_STEP),
        8 * scale / 65535,
    )


def pack(report: Report) -> bytes:
    """As the shader does it: what cannot be stored becomes a packet that says "no target"."""
    frame = report.frame % FRAME_COUNT
    if isinstance(report, Measurement):
        try:
            position = [round((value + 2) * 65535 / 4) for value in (report.x, report.y - 1, report.z)]
            axes = [round(value * 32767 / 8) for value in (*report.right, *report.forward)]
            scale = round(report.avatar_scale * 65535 / 8)
            packet = sealed(_BODY.pack(MAGIC, _VALID, frame, *position, report.producer, *axes, scale))
            if unpack(packet):
                return packet
        except (struct.error, ValueError, OverflowError):
            pass
    return sealed(_BODY.pack(MAGIC, _NO_TARGET, frame, 0, 0, 0, report.producer, *[0] * 7))


def sealed(body: bytes) -> bytes:
    return body + zlib.crc32(body).to_bytes(4, "little")
