"""Finds the tiles in a picture of which nothing is known: by zxing-cpp, then by our own search."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import zxingcpp
from PIL import Image

from sensa_tray.inputs.tiles import grid as grids
from sensa_tray.inputs.tiles.finders import finders_in, grids_from
from sensa_tray.inputs.tiles.grid import Grid
from sensa_tray.inputs.tiles.packet import Report, unpack
from sensa_tray.inputs.tiles.picture import Picture, grey_of, shot_of
from sensa_tray.inputs.tiles.reading import Reading, read_grid
from sensa_tray.inputs.tiles.regions import Rect
from sensa_tray.inputs.tiles.symbol import SIDE

# Bounds the time that a picture full of lookalikes can take.
MAX_GRIDS_GROWN = 96


class Sighting(NamedTuple):
    report: Report
    # The tile with its margin, as far as it is in the picture.
    rect: Rect
    # The share of its modules that were wrong or unreadable.
    damaged: float
    reading: Reading


def find_tiles(picture: Picture) -> list[Sighting]:
    """From top to bottom. Tiles whose packets must be refused are left out."""
    if min(picture.shape[:2]) < SIDE:
        return []
    grey, whole = grey_of(picture), shot_of(picture).rect
    sightings = []
    for reading in _readings(picture, grey):
        rect = grids.tile_rect(reading.grid).within(whole)
        if rect and (report := unpack(reading.packet)):
            sightings.append(Sighting(report, rect, float((reading.agreement < 0.03).mean()), reading))
    return sorted(sightings, key=lambda sighting: (sighting.rect.top, sighting.rect.left))


def zxing_grids(grey: Image.Image, *, thorough: bool) -> Iterator[Grid]:
    """Only its corners are used, which it has even for a symbol that it cannot read.

    Its bytes could come from any QR code, whereas our own reading insists on a tile's exact form.
    """
    for code in zxingcpp.read_barcodes(
        np.asarray(grey),
        formats=zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCodeModel2),
        try_rotate=False,
        try_downscale=thorough,
        try_invert=False,
        return_errors=True,
    ):
        at = code.position
        corners = [
            (corner.x, corner.y) for corner in (at.top_left, at.top_right, at.bottom_right, at.bottom_left)
        ]
        if (grid := grids.grid_through(np.array(corners, np.float64))) is not None:
            yield grid


def _readings(picture: Picture, grey: Image.Image) -> list[Reading]:
    found: list[Reading] = []

    def is_new(point: grids.Points) -> bool:
        return not any(grids.covers(reading.grid, point) for reading in found)

    def attempt(*tries: Grid) -> None:
        if reading := next(filter(None, (read_grid(picture, grid) for grid in tries)), None):
            found.append(reading)

    for grid in (*zxing_grids(grey, thorough=True), *_centred_grids(grey)):
        if is_new(grids.project(grid, grids.CENTRE)[0]):
            attempt(grids.polished(grey, grid), grid)
    pixels = np.asarray(grey)
    starts = [(finder, grids_from(pixels, finder)) for finder in finders_in(grey)[:MAX_GRIDS_GROWN]]
    allowance = MAX_GRIDS_GROWN
    for choice in range(2):
        for finder, choices in starts:
            if allowance and is_new(finder.centre):
                allowance -= 1
                grid = grids.grown(grey, choices[choice])
                if is_new(grids.project(grid, grids.CENTRE)[0]):
                    attempt(grids.polished(grey, grid), grid)
    return found


def _centred_grids(grey: Image.Image) -> Iterator[Grid]:
    """If the picture is a tile's viewport, the tile can be read with all its finders covered."""
    width, height = grey.size
    side = min(width, height)
    yield grids.grid_filling((width - side) / 2, (height - side) / 2, side, side)
    if width != height:
        yield grids.grid_filling(0, 0, width, height)
