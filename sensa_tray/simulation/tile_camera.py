"""Draws a tile, covers a part of it, and has the real reader look at the pixels."""

import numpy as np

from sensa_tray.inputs.tiles.decoder import TileDecoder
from sensa_tray.inputs.tiles.packet import Diagnostic, Report
from sensa_tray.inputs.tiles.picture import Shot, shot_of
from sensa_tray.inputs.tiles.symbol import MARGIN, SIDE, TILE_SIDE
from sensa_tray.simulation.tile_picture import draw_modules, modules_of

_PIXELS_PER_MODULE = 3
_GREY = 128
# Giving up on a tile takes the reader many frames' time.
_FRAMES_BETWEEN_FAILURES = 60


class TileCamera:
    def __init__(self, producer: int) -> None:
        self._decoder = TileDecoder(producer)
        self._failed_share = 0.0
        self._resting_frames = 0

    def read_back(self, packet: bytes, covered_share: float) -> tuple[Report | Diagnostic | None, list[str]]:
        """What was read, and the tile's rows. The cover grows from the corner that has no finder."""
        modules = modules_of(packet)
        grey = draw_modules(modules, TILE_SIDE * _PIXELS_PER_MODULE)
        clear = SIDE - round(SIDE * covered_share**0.5)
        cover = slice((MARGIN + clear) * _PIXELS_PER_MODULE, (MARGIN + SIDE) * _PIXELS_PER_MODULE)
        grey[cover, cover] = _GREY
        shot = shot_of(np.repeat(grey[..., None], 4, axis=2))
        letters = (modules + ord("0")).astype(np.uint8)
        letters[clear:, clear:] = ord("-")
        return self._read(shot, covered_share), [row.tobytes().decode() for row in letters]

    def _read(self, shot: Shot, covered_share: float) -> Report | Diagnostic | None:
        self._resting_frames -= 1
        if self._resting_frames > 0 and covered_share >= self._failed_share:
            return None
        report = self._decoder.glance(shot) or self._decoder.study(shot, shot.rect)
        if report is None:
            self._failed_share, self._resting_frames = covered_share, _FRAMES_BETWEEN_FAILURES
        return report
