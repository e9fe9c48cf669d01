"""Draws a tile as the avatar's shader does."""

import numpy as np
from numpy.typing import NDArray

from sensa_tray.inputs.tiles.packet import Report, pack
from sensa_tray.inputs.tiles.symbol import MARGIN, SIDE, TILE_SIDE, Bits, symbols_of

_FINDER_LOOKALIKES = (0b10111010000, 0b00001011101)


def draw_tile(report: Report, size_px: int = 196) -> NDArray[np.uint8]:
    """Square rows of grey pixels, each 0 or 255. A measurement that is out of range draws as "no target"."""
    return draw_modules(modules_of(pack(report)), size_px)


def draw_modules(modules: Bits, size_px: int) -> NDArray[np.uint8]:
    cells = np.pad(255 - 255 * modules, MARGIN, constant_values=255)
    under_pixel = ((np.arange(size_px) + 0.5) * TILE_SIDE / size_px).astype(np.intp)
    return cells.take(under_pixel, 0).take(under_pixel, 1)


def modules_of(packet: bytes, mask: int | None = None) -> Bits:
    """33 rows of modules, dark being 1. Unless one is given, the mask is the one with the lowest penalty."""
    symbols = symbols_of(packet).reshape(-1, SIDE, SIDE)
    chosen: Bits = symbols[int(_penalties(symbols).argmin()) if mask is None else mask]
    return chosen


def _penalties(symbols: Bits) -> NDArray[np.int64]:
    """The four rules of the QR standard: long runs, 2x2 blocks, finder lookalikes, and imbalance."""
    lines = np.concatenate([symbols, symbols.transpose(0, 2, 1)], axis=1).astype(np.int16)
    same = lines[..., 1:] == lines[..., :-1]
    five = same[..., 3:] & same[..., 2:-1] & same[..., 1:-2] & same[..., :-3]
    six = five[..., 1:] & five[..., :-1]
    runs = 3 * five.sum((1, 2)) - 2 * six.sum((1, 2))
    blocks = same[:, : SIDE - 1] & same[:, 1:SIDE] & (symbols[:, 1:, 1:] == symbols[:, :-1, 1:])
    windows = sum(lines[..., bit : SIDE - 10 + bit] << bit for bit in range(11))
    lookalikes = np.isin(windows, _FINDER_LOOKALIKES).sum((1, 2))
    imbalance = (abs(symbols.mean((1, 2)) - 0.5) * 20).astype(np.int64)
    total: NDArray[np.int64] = runs + 3 * blocks.sum((1, 2)) + 40 * lookalikes + 10 * imbalance
    return total
