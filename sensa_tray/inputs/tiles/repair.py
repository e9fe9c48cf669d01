"""Error correction that knows which modules to doubt.

Any 72 independent bits of a block determine the rest. Solving from the most trusted ones erases single
modules, not whole bytes, so it bears a larger cover than Reed-Solomon's 2e + s <= 16. Wrong modules
that look right are left to Reed-Solomon proper. Only the CRC decides that a packet is good.
"""

from typing import NamedTuple

import numpy as np
from reedsolo import ReedSolomonError

from sensa_tray.inputs.right_of_way import give_way
from sensa_tray.inputs.tiles import symbol
from sensa_tray.inputs.tiles.packet import is_intact
from sensa_tray.inputs.tiles.shades import nearby_share
from sensa_tray.inputs.tiles.symbol import BLOCK_BITS, BLOCK_MODULES, DATA_BITS, Bits, Floats, Indexes

# How well the bits that were not needed agree with a block, in standard deviations of chance.
# A clean block scores 11, and the best of a few thousand wrong guesses about 3.
_PLAUSIBLE, _CERTAIN = 3.0, 4.5
_TRUST_STEPS = 5
_ROUNDS = 4
# Some parity is kept back from erasures, or every word would "decode".
_MOST_ERASED_BYTES = 12
_DOUBTFUL = 0.2

_ROWS = [
    int.from_bytes(np.packbits(row, bitorder="little").tobytes(), "little") for row in symbol.GENERATOR > 0
]
_FIXED = symbol.FIXED.ravel()


class Basis(NamedTuple):
    """72 places in a block, and for each the block that has a 1 there and 0 at the other 71."""

    places: Indexes
    blocks: Floats


class _Guess(NamedTuple):
    bits: Bits
    support: float


def basis_of(trust: Floats) -> Basis:
    """Gauss-Jordan elimination over GF(2), taking the most trusted places first."""
    give_way()
    # Rounded, so that data bits win ties: they need no elimination.
    order = np.argsort(-(trust * _TRUST_STEPS).round(), kind="stable").tolist()
    rows, places = _ROWS, [-1] * DATA_BITS
    free = dict.fromkeys(place for place in reversed(order) if place < DATA_BITS)
    for place in order:
        pivot: int | None = place
        if place not in free:
            bit = 1 << place
            pivot = next((row for row in free if rows[row] & bit), None)
            if pivot is not None:
                kept = rows[pivot]
                rows = [row ^ kept if row & bit else row for row in rows]
                rows[pivot] = kept
        if pivot is not None:
            places[pivot] = place
            del free[pivot]
            if not free:
                break
    packed = np.frombuffer(b"".join([row.to_bytes(BLOCK_BITS // 8, "little") for row in rows]), np.uint8)
    blocks = np.unpackbits(packed, bitorder="little").reshape(DATA_BITS, BLOCK_BITS)
    return Basis(np.array(places), blocks.astype(np.float32))


def repaired_packet(darkness: Floats, mask: int) -> bytes | None:
    """The intact packet that these modules hold, if they hold one."""
    seen = (darkness > 0).astype(np.uint8) ^ symbol.BLANKS[mask]
    words, trust = seen[BLOCK_MODULES], abs(darkness)
    guesses: dict[int, _Guess] = {}
    unsure = list(range(symbol.BLOCKS))
    weights, algebra_tried = trust, False
    for _ in range(_ROUNDS):
        for block in unsure:
            guesses[block] = _nearest_block(words[block], weights[BLOCK_MODULES[block]])
        if packet := _packet_of(guesses):
            return packet
        left = [block for block in unsure if guesses[block].support < _CERTAIN]
        if len(left) == len(unsure):
            if algebra_tried:
                return None
            algebra_tried = True
            for block in unsure:
                if corrected := _corrected_block(words[block], weights[BLOCK_MODULES[block]]):
                    guesses[block] = corrected
                    left.remove(block)
                    # One is enough to show where the damage is, and this is the slow way.
                    break
            if packet := _packet_of(guesses):
                return packet
        if not left:
            return None
        unsure = left
        weights = trust * _credit(darkness, words, {b: g.bits for b, g in guesses.items() if b not in unsure})
    return None


def _packet_of(guesses: dict[int, _Guess]) -> bytes | None:
    if min(guess.support for guess in guesses.values()) < _PLAUSIBLE:
        return None
    packet = symbol.packet_in(symbol.number_of(np.array([g.bits[:DATA_BITS] for g in guesses.values()])))
    return packet if packet and is_intact(packet) else None


def _nearest_block(word: Bits, trust: Floats) -> _Guess:
    """The best block that differs from the trusted places in at most two of them."""
    places, blocks = basis_of(trust)
    give_way()
    bits = symbol.parity_of(word[places] @ blocks)
    spare = trust.copy()
    spare[places] = 0
    chance = float(np.linalg.norm(spare)) + 1e-6
    agreement = np.where(bits == word, trust, -trust)
    score, given = float(agreement.sum()), float(trust[places].sum())
    if score - given < _CERTAIN * chance or score < 0.9 * trust.sum():
        flips = np.vstack([1 - 2 * blocks, np.ones(BLOCK_BITS, np.float32)])
        scores = (flips * agreement) @ flips.T
        first, second = divmod(int(scores.argmax()), len(flips))
        bits, score = bits ^ (flips[first] != flips[second]), float(scores[first, second])
    return _Guess(bits, (score - given) / chance)


def _corrected_block(word: Bits, trust: Floats) -> _Guess | None:
    byte_trust = trust.reshape(-1, 8).min(1)
    erased = [byte for byte in np.argsort(byte_trust).tolist() if byte_trust[byte] < _DOUBTFUL]
    try:
        _, whole, _ = symbol.CODEC.decode(np.packbits(word).tobytes(), erase_pos=erased[:_MOST_ERASED_BYTES])
    except (ReedSolomonError, ZeroDivisionError):
        return None
    return _Guess(np.unpackbits(np.frombuffer(whole, np.uint8)), _CERTAIN)


def _credit(darkness: Floats, words: Bits, solved: dict[int, Bits]) -> Floats:
    """For each module, 0 to 1: how right its neighbours are, among those whose truth is known by now."""
    known = (_FIXED != 0).astype(np.float32)
    wrong = (darkness * _FIXED < 0).astype(np.float32)
    for block, bits in solved.items():
        known[BLOCK_MODULES[block]] = 1
        wrong[BLOCK_MODULES[block]] = bits != words[block]
    # Under a cover, half of the modules are right by chance.
    share = nearby_share(wrong) / (nearby_share(known) + 0.01)
    credit: Floats = (1 - 3 * share).clip(0.05, 1) ** 2
    return credit
