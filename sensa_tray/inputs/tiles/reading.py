"""Reading the modules under a grid that is already in place."""

from typing import NamedTuple

import numpy as np

from sensa_tray.inputs.right_of_way import give_way
from sensa_tray.inputs.tiles import symbol
from sensa_tray.inputs.tiles.grid import (
    MODULE_CENTRES,
    ORIENTATIONS,
    ORIENTED_MODULES,
    Grid,
    pixels_at,
    project,
)
from sensa_tray.inputs.tiles.packet import MAGIC, PACKET_BYTES
from sensa_tray.inputs.tiles.picture import Picture
from sensa_tray.inputs.tiles.repair import repaired_packet
from sensa_tray.inputs.tiles.shades import shades_of
from sensa_tray.inputs.tiles.symbol import Bits, Floats, Indexes

# Agreement with what every tile shows, in standard deviations of chance. A clean tile scores 18.
_LEAST_LIKENESS = 5.5
_RIVAL_SHARE = 0.95
_SPREAD = 0.17
_SAMPLE_POINTS = np.concatenate(
    [MODULE_CENTRES + np.array([x, y]) for x in (-_SPREAD, _SPREAD) for y in (-_SPREAD, _SPREAD)]
)
_CHANNEL_WEIGHTS = np.array([0.2, 0.5, 0.3, 0], np.float32) / 4


def _templates() -> Floats:
    """For each mask, +1 and -1 at the modules that are the same in every tile: 0 elsewhere."""
    opening = symbol.BLOCK_MODULES[0, : symbol.BLOCKS * symbol.DATA_BITS - symbol.AFTER_OPENING_BITS]
    templates = 2 * symbol.symbols_of(MAGIC.ljust(PACKET_BYTES)).astype(np.float32) - 1
    templates[:, np.setdiff1d(symbol.BLOCK_MODULES, opening)] = 0
    return templates


_TEMPLATES = _templates()
_KNOWN = abs(_TEMPLATES[0])


class Reading(NamedTuple):
    """An intact packet, which may still have to be refused, and all that was learnt on the way."""

    packet: bytes
    # Turned so that the symbol is upright in it. The rest has one entry per module of this grid.
    grid: Grid
    truth: Bits
    darkness: Floats
    inverted: bool

    @property
    def agreement(self) -> Floats:
        """+1 for a module that was plainly right, and -1 for one that was plainly wrong."""
        return np.where(self.truth, self.darkness, -self.darkness)


def sample_pixels(grid: Grid, picture: Picture) -> Indexes:
    return pixels_at(project(grid, _SAMPLE_POINTS), picture.shape[1], picture.shape[0])


def colours_at(picture: Picture, pixels: Indexes) -> Bits:
    return picture.reshape(-1).view(np.uint32).take(pixels).view(np.uint8).reshape(-1, 4)


def read_grid(picture: Picture, grid: Grid, pixels: Indexes | None = None) -> Reading | None:
    """The symbol may lie in the grid any way round. `pixels` saves working out `sample_pixels` again."""
    give_way()
    colours = colours_at(picture, sample_pixels(grid, picture) if pixels is None else pixels)
    shades = shades_of((colours.astype(np.float32) @ _CHANNEL_WEIGHTS).reshape(4, -1).sum(0))
    if shades is None:
        return None
    give_way()
    turned = shades.darkness[ORIENTED_MODULES]
    likeness = turned @ _TEMPLATES.T / np.sqrt(turned**2 @ _KNOWN + 1)[:, None]
    strength = abs(likeness).ravel()
    enough = max(_LEAST_LIKENESS, _RIVAL_SHARE * strength.max())
    for choice in np.argsort(-strength)[:2].tolist():
        if strength[choice] < enough:
            break
        orientation, mask = divmod(choice, len(_TEMPLATES))
        inverted = bool(likeness[orientation, mask] < 0)
        darkness = -turned[orientation] if inverted else turned[orientation]
        if packet := repaired_packet(darkness, mask):
            upright = grid @ ORIENTATIONS[orientation] if orientation else grid
            return Reading(packet, upright, symbol.symbols_of(packet)[mask], darkness, inverted)
    return None
