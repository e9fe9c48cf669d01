"""The one QR symbol that tiles use: version 4, level H, a single segment of 32 bytes.

A module's number is row * SIDE + column, and dark is 1. The 36 data bytes form four blocks, each a
Reed-Solomon word of 25 bytes. Here a block is seen as 200 bits that depend linearly on its first 72.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from reedsolo import RSCodec

from sensa_tray.inputs.tiles.packet import MAGIC, PACKET_BYTES

Bits = NDArray[np.uint8]
# Always 32 bits wide, though numpy's annotations cannot follow that through arithmetic.
Floats = NDArray[Any]
Indexes = NDArray[np.intp]

SIDE = 33
MARGIN = 8
TILE_SIDE = SIDE + 2 * MARGIN
BLOCKS = 4
PARITY_BYTES = 16
DATA_BITS = 72
BLOCK_BITS = DATA_BITS + 8 * PARITY_BYTES

CODEC = RSCodec(PARITY_BYTES)

# The 288 data bits as one number: byte mode and length, the packet, then terminator and padding.
_HEADER, _TRAILER, _TRAILER_BITS = 0x420, 0x0EC11, 20
_PACKET_BITS = 8 * PACKET_BYTES
# Every tile's data starts with OPENING, which leaves this many bits.
AFTER_OPENING_BITS = _PACKET_BITS + _TRAILER_BITS - 8 * len(MAGIC)
OPENING = _HEADER << 8 * len(MAGIC) | int.from_bytes(MAGIC)

_FORMAT_WORDS = (0x1689, 0x13BE, 0x1CE7, 0x19D0, 0x0762, 0x0255, 0x0D0C, 0x083B)
_FORMAT_COPIES = (
    [(row, 8) for row in (0, 1, 2, 3, 4, 5, 7, 8)] + [(8, column) for column in (7, 5, 4, 3, 2, 1, 0)],
    [(8, column) for column in range(32, 24, -1)] + [(row, 8) for row in range(26, 33)],
)


def _fixed_pattern() -> Floats:
    rows, columns = np.indices((SIDE, SIDE))
    pattern = np.zeros((SIDE, SIDE), np.float32)
    pattern[6] = pattern[:, 6] = 1 - 2 * (np.arange(SIDE) % 2)
    finder, alignment = (1, 1, -1, 1, -1), (1, -1, 1)
    for row, column, rings in ((3, 3, finder), (3, 29, finder), (29, 3, finder), (26, 26, alignment)):
        distance = np.maximum(abs(rows - row), abs(columns - column))
        for ring, sign in enumerate(rings):
            pattern[distance == ring] = sign
    pattern[25, 8] = 1
    return pattern


# +1 where every tile is dark, -1 where every tile is light, and 0 elsewhere.
FIXED = _fixed_pattern()


def _data_walk() -> Indexes:
    taken = FIXED != 0
    for place in (*_FORMAT_COPIES[0], *_FORMAT_COPIES[1]):
        taken[place] = True
    walk = []
    for turn, right in enumerate((*range(32, 7, -2), 5, 3, 1)):
        for row in range(SIDE) if turn % 2 else reversed(range(SIDE)):
            walk += [row * SIDE + column for column in (right, right - 1) if not taken[row, column]]
    return np.array(walk)


_WALK = _data_walk()
# For each block, the module of each of its bits.
BLOCK_MODULES: Indexes = (
    _WALK[: BLOCKS * BLOCK_BITS].reshape(-1, BLOCKS, 8).transpose(1, 0, 2).reshape(BLOCKS, BLOCK_BITS)
)


def _blank_symbols() -> Bits:
    r, c = np.indices((SIDE, SIDE))
    rules = (
        (r + c) % 2, r % 2, c % 3, (r + c) % 3, (r // 2 + c // 3) % 2,
        r * c % 2 + r * c % 3, (r * c % 2 + r * c % 3) % 2, ((r + c) % 2 + r * c % 3) % 2,
    )  # fmt: skip
    symbols = np.tile((FIXED > 0).astype(np.uint8).ravel(), (len(rules), 1))
    for symbol, rule, word in zip(symbols, rules, _FORMAT_WORDS, strict=True):
        symbol[_WALK] = rule.ravel()[_WALK] == 0
        for copy in _FORMAT_COPIES:
            for bit, (row, column) in enumerate(copy):
                symbol[row * SIDE + column] = word >> bit & 1
    return symbols


# For each of the eight masks, the symbol whose blocks are all zeros.
BLANKS = _blank_symbols()
# Row n is the block whose only data bit is n.
GENERATOR: Floats = np.unpackbits(
    np.array([CODEC.encode(bytes(row)) for row in np.packbits(np.eye(DATA_BITS, dtype=np.uint8), axis=1)]),
    axis=1,
).astype(np.float32)


def parity_of(sums: Floats) -> Bits:
    """Products of bit matrices are taken in floats, which is the fastest way that numpy has."""
    return sums.astype(np.uint8) & np.uint8(1)


def number_of(bits: Bits | NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(bits).tobytes())


def packet_in(data: int) -> bytes | None:
    """None if the header or the padding is not a tile's."""
    rest, trailer = divmod(data, 1 << _TRAILER_BITS)
    if trailer != _TRAILER or rest >> _PACKET_BITS != _HEADER:
        return None
    return (rest & (1 << _PACKET_BITS) - 1).to_bytes(PACKET_BYTES)


def symbols_of(packet: bytes) -> Bits:
    """The packet's symbol under each of the eight masks."""
    data = (_HEADER << _PACKET_BITS | int.from_bytes(packet)) << _TRAILER_BITS | _TRAILER
    bits = np.unpackbits(np.frombuffer(data.to_bytes(BLOCKS * DATA_BITS // 8), np.uint8))
    modules = np.zeros(SIDE * SIDE, np.uint8)
    modules[BLOCK_MODULES] = parity_of(bits.reshape(BLOCKS, DATA_BITS).astype(np.float32) @ GENERATOR)
    return BLANKS ^ modules
