"""A frame's bytes and its raw integers."""

import struct
from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct

VERSION = 5
MAX_FRAME_BYTES = 1100
MAX_VERSION = 15
STANDING_H = 32768

_PERFECT_SYNC, _HAS_ROOT, _HAS_FINGERS, _HAS_FACE, _HAS_EXTRA = 0x01, 0x02, 0x04, 0x08, 0x20
_LATER_BLOCKS = 0xC0
_HEADER = struct.Struct("<BBHIQ")
_ROOT = "HHhH"
_HAND = "Bb" * 5 + "BB"
_VRM_FACE, _ARKIT_FACE = "13Bbb", "52Bbb"
# Before revision 1.5 the small face block also held one or three bytes for the tongue.
_OLD_FACE_SURPLUS = (1, 3)


class FrameError(ValueError):
    pass


class OldSenderError(FrameError):
    """The length fits a layout from before revision 1.5."""


class Root(NamedTuple):
    x: int
    y: int
    z: int
    h: int


class Extras(NamedTuple):
    bones: tuple[int, ...]
    values: tuple[int, ...]


class Frame(Struct, kw_only=True):
    version: int = VERSION
    seq: int
    timestamp_ms: int
    # Packed rotations by mask bit.
    bones: dict[int, int]
    root: Root | None = None
    # Left, then right: five pairs of curl and splay, the thumb's opposition, and a spare byte.
    hands: tuple[tuple[int, ...], tuple[int, ...]] | None = None
    # 13 or 52 weights, then the gaze's yaw and pitch.
    face: tuple[int, ...] | None = None
    extras: Extras | None = None


def decode(data: bytes, extra_counts: Callable[[int], tuple[int, int] | None]) -> Frame:
    """`extra_counts` gives the numbers of extra bones and values declared for a timestamp, if known."""
    if not _HEADER.size <= len(data) <= MAX_FRAME_BYTES:
        raise FrameError(f"a frame has {_HEADER.size} to {MAX_FRAME_BYTES} bytes, not {len(data)}")
    version, flags, seq, timestamp_ms, mask = _HEADER.unpack_from(data)
    if version > MAX_VERSION:
        raise FrameError(f"version {version} is not posy/1")
    offset = _HEADER.size

    def take(layout: str) -> tuple[int, ...]:
        nonlocal offset
        start, offset = offset, offset + struct.calcsize("<" + layout)
        if offset > len(data):
            raise FrameError("the frame is shorter than its header announces")
        return struct.unpack_from("<" + layout, data, start)

    bits = [bit for bit in range(64) if mask >> bit & 1]
    bones = dict(zip(bits, take(f"{len(bits)}I"), strict=True))
    frame = Frame(version=version, seq=seq, timestamp_ms=timestamp_ms, bones=bones)
    if flags & _HAS_ROOT:
        frame.root = Root(*take(_ROOT))
    if flags & _HAS_FINGERS:
        frame.hands = take(_HAND), take(_HAND)
    if flags & _HAS_FACE:
        frame.face = take(_ARKIT_FACE if flags & _PERFECT_SYNC else _VRM_FACE)
    if flags & _HAS_EXTRA:
        counts = extra_counts(timestamp_ms)
        if counts is None:
            return frame
        frame.extras = Extras(take(f"{counts[0]}I"), take(f"{counts[1]}B"))
    surplus = len(data) - offset
    if surplus and not flags & _LATER_BLOCKS:
        small_face = flags & (_HAS_FACE | _PERFECT_SYNC) == _HAS_FACE
        old = version < VERSION and small_face and surplus in _OLD_FACE_SURPLUS
        raise (OldSenderError if old else FrameError)("the frame is longer than its header announces")
    return frame


def encode(frame: Frame) -> bytes:
    flags = 0
    body = struct.pack(f"<{len(frame.bones)}I", *(frame.bones[bit] for bit in sorted(frame.bones)))
    if frame.root:
        flags |= _HAS_ROOT
        body += struct.pack("<" + _ROOT, *frame.root)
    if frame.hands:
        flags |= _HAS_FINGERS
        body += struct.pack("<" + 2 * _HAND, *frame.hands[0], *frame.hands[1])
    if frame.face:
        perfect = len(frame.face) == struct.calcsize(_ARKIT_FACE)
        flags |= _HAS_FACE | (_PERFECT_SYNC if perfect else 0)
        body += struct.pack(_ARKIT_FACE if perfect else _VRM_FACE, *frame.face)
    if frame.extras:
        flags |= _HAS_EXTRA
        body += struct.pack(f"<{len(frame.extras.bones)}I", *frame.extras.bones) + bytes(frame.extras.values)
    mask = sum(1 << bit for bit in frame.bones)
    return _HEADER.pack(frame.version, flags, frame.seq, frame.timestamp_ms, mask) + body


def split_prefix(message: bytes) -> tuple[str, bytes]:
    """The uid and the frame in a multiplexed relay's message."""
    if not message or not 0 < message[0] < len(message):
        raise FrameError("the uid prefix is empty or cut short")
    end = 1 + message[0]
    try:
        return message[1:end].decode(), message[end:]
    except UnicodeError as error:
        raise FrameError("the uid prefix is not UTF-8") from error


def ahead(later: int, earlier: int, bits: int) -> int:
    """How far one wrapping counter is ahead of another; negative if it is behind."""
    half = 1 << bits - 1
    return (later - earlier + half) % (2 * half) - half
