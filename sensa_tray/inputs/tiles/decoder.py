"""Reads one place on the screen again and again, remembering how it was read last time.

It remembers where to look, never what it saw: every packet comes from one capture.
"""

from typing import NamedTuple

import numpy as np

from sensa_tray.inputs.right_of_way import give_way
from sensa_tray.inputs.tiles import grid as grids
from sensa_tray.inputs.tiles import symbol
from sensa_tray.inputs.tiles.diagnostic import read_diagnostic
from sensa_tray.inputs.tiles.packet import Diagnostic, Report, unpack
from sensa_tray.inputs.tiles.picture import Picture, Shot, grey_of
from sensa_tray.inputs.tiles.reading import Reading, colours_at, read_grid, sample_pixels
from sensa_tray.inputs.tiles.regions import Rect
from sensa_tray.inputs.tiles.repair import basis_of
from sensa_tray.inputs.tiles.search import zxing_grids
from sensa_tray.inputs.tiles.shades import nearby_share, shades_of
from sensa_tray.inputs.tiles.symbol import BLOCK_MODULES, BLOCKS, DATA_BITS, Bits, Floats, Indexes

# A larger region would hold up the other tiles, and is left to the search.
_MAX_ZXING_PIXELS = 600_000
# A detour that never worked is followed by this many repairs before the next is worked out.
_REPAIRS_BETWEEN_DETOURS = 3
_DATA_MODULES = BLOCK_MODULES[:, :DATA_BITS].ravel()


class _Route(NamedTuple):
    """288 modules from which the data follows without any correction."""

    modules: Indexes
    # For each block, the matrix from these modules to its data; None where they are the data.
    solver: Floats | None
    # What each mask adds to the data, by the opening bits that it gives.
    masks: dict[int, int]


def _solved(bits: Bits, solver: Floats | None) -> int:
    if solver is not None:
        bits = symbol.parity_of(bits.reshape(BLOCKS, 1, DATA_BITS).astype(np.float32) @ solver)
    return symbol.number_of(bits)


def _route(modules: Indexes, solver: Floats | None, inverted: bool) -> _Route:
    additions = (_solved(blank[modules] ^ inverted, solver) for blank in symbol.BLANKS)
    masks = {added >> symbol.AFTER_OPENING_BITS ^ symbol.OPENING: added for added in additions}
    return _Route(modules, solver, masks)


_DIRECT = {inverted: _route(_DATA_MODULES, None, inverted) for inverted in (False, True)}


class _Lock:
    """A grid in desktop pixels, and the routes through it: the direct one, and a detour round any damage."""

    def __init__(self, reading: Reading, shot: Shot) -> None:
        self.grid = grids.shifted(reading.grid, shot.rect.left, shot.rect.top)
        self.routes: list[_Route] = []
        self.detour_worked = True
        self._steadiness: Floats = np.ones(symbol.SIDE**2, np.float32)
        self._repairs = 0
        self._channel = 0
        self._thresholds: Bits = np.zeros(symbol.SIDE**2, np.uint8)
        self.aim(shot)
        self.learn(reading, shot.picture)

    def aim(self, shot: Shot) -> None:
        self.rect = shot.rect
        self.local_grid = grids.shifted(self.grid, -shot.rect.left, -shot.rect.top)
        self.sample_pixels = sample_pixels(self.local_grid, shot.picture)
        self._centres = grids.pixels_at(grids.project(self.local_grid, grids.MODULE_CENTRES), *shot.rect[2:])
        self._prepare()

    def learn(self, reading: Reading, picture: Picture) -> None:
        give_way()
        # A covered module is right half of the time, so it takes many frames to be trusted again.
        self._steadiness = np.minimum(self._steadiness + 0.03, reading.agreement.clip(0, 1))
        self._repairs += 1
        if not self.detour_worked and self._repairs <= _REPAIRS_BETWEEN_DETOURS:
            return
        colours = colours_at(picture, self._centres).astype(np.float32)
        self._channel = int(abs((reading.darkness - reading.darkness.mean()) @ colours[:, :3]).argmax())
        if shades := shades_of(colours[:, self._channel]):
            self._thresholds = np.ceil(shades.threshold).astype(np.uint8)
        self.routes = [_DIRECT[reading.inverted]]
        if (reading.agreement[_DATA_MODULES] < 0.1).any() or len(self.probes) > 1 or self._repairs > 1:
            self.routes.append(self._detour(reading.inverted))
        self._repairs, self.detour_worked = 0, False
        self._prepare()

    def _detour(self, inverted: bool) -> _Route:
        trust = self._steadiness * nearby_share(self._steadiness) ** 2
        bases = [basis_of(trust[modules]) for modules in BLOCK_MODULES]
        modules = np.take_along_axis(BLOCK_MODULES, np.array([basis.places for basis in bases]), 1).ravel()
        return _route(modules, np.array([basis.blocks[:, :DATA_BITS] for basis in bases]), inverted)

    def _prepare(self) -> None:
        self.probes = [
            (4 * self._centres[route.modules] + self._channel, self._thresholds[route.modules], route)
            for route in self.routes
        ]


class TileDecoder:
    """`producer` is the only one that it reads: 0 for the diagnostic picture, or None for any."""

    def __init__(self, producer: int | None) -> None:
        self.producer = producer
        # Whether the last packet took more than reading its data modules.
        self.repaired = False
        self._lock: _Lock | None = None

    def lock_on(self, reading: Reading, shot: Shot) -> None:
        self._lock = _Lock(reading, shot)

    def glance(self, shot: Shot) -> Report | None:
        """Microseconds: one gather from the remembered grid, checked by header and CRC."""
        lock = self._lock
        if lock is None:
            return None
        if lock.rect != shot.rect:
            lock.aim(shot)
        for offsets, thresholds, route in lock.probes:
            data = _solved((shot.picture.take(offsets) < thresholds).view(np.uint8), route.solver)
            added = route.masks.get(data >> symbol.AFTER_OPENING_BITS)
            if added is not None and (report := self._report(symbol.packet_in(data ^ added))):
                self.repaired = route.solver is not None
                lock.detour_worked |= self.repaired
                return report
        return None

    def study(self, shot: Shot, region: Rect) -> Report | Diagnostic | None:
        """About a millisecond: error correction on the remembered grid, then on the grids of zxing-cpp."""
        if lock := self._lock:
            if lock.rect != shot.rect:
                lock.aim(shot)
            reading = read_grid(shot.picture, lock.local_grid, lock.sample_pixels)
            if reading and (report := self._report(reading.packet)):
                self.repaired = True
                if reading.grid is lock.local_grid:
                    lock.learn(reading, shot.picture)
                else:
                    self.lock_on(reading, shot)
                return report
        if region.pixels <= _MAX_ZXING_PIXELS and self.producer != Diagnostic.producer:
            part = shot.cropped(region)
            for grid in zxing_grids(grey_of(part.picture), thorough=False):
                reading = read_grid(part.picture, grid)
                if reading and (report := self._report(reading.packet)):
                    self.repaired = bool((reading.agreement[_DATA_MODULES] <= 0).any())
                    self.lock_on(reading, part)
                    return report
        return None if self.producer else read_diagnostic(shot.cropped(region).picture)

    def _report(self, packet: bytes | None) -> Report | None:
        report = unpack(packet) if packet else None
        return report if report and self.producer in (None, report.producer) else None
