"""Searching the screen, which is too slow for the reader's thread."""

import contextlib
import math
import threading
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from sensa_tray.inputs.tiles.decoder import TileDecoder
from sensa_tray.inputs.tiles.packet import FRAME_COUNT
from sensa_tray.inputs.tiles.picture import Shot
from sensa_tray.inputs.tiles.regions import Rect, enclosing
from sensa_tray.inputs.tiles.registration import region_around
from sensa_tray.inputs.tiles.screen import CaptureError, Screen, areas_to_search
from sensa_tray.inputs.tiles.search import find_tiles
from sensa_tray.inputs.tiles.track import Track

_POLL_S = 0.05
# Long enough for a slow game to draw another frame.
_SECOND_LOOK_S = 0.12
# How long a tile must be in a state before the whole desktop is searched for it.
_PATIENCE_S = {"unreadable": 0.3, "frozen": 1.5}
# A search is followed by a rest of this many times its processor time, up to a limit.
_REST_FACTOR, _LONGEST_REST_S = 9, 20.0


class Found(NamedTuple):
    region: Rect
    # Locked on to the tile.
    decoder: TileDecoder
    # False for a screenshot of a tile, or a game that is not drawing.
    advancing: bool


def search_desktop(screen: Screen, sleep: Callable[[float], None] = time.sleep) -> dict[int, Found]:
    """By producer. Of several copies the newest wins: the others are screenshots or delayed previews."""
    seen = []
    for area in areas_to_search(screen):
        shot = screen.grab(area)
        for sighting in find_tiles(shot.picture):
            decoder = TileDecoder(sighting.report.producer)
            decoder.lock_on(sighting.reading, shot)
            seen.append((sighting.report, sighting.rect.moved(area.left, area.top), decoder))
    if seen:
        sleep(_SECOND_LOOK_S)
    best: dict[int, tuple[Found, int]] = {}
    for first, rect, decoder in seen:
        shot = screen.grab(rect)
        second = decoder.glance(shot) or decoder.study(shot, rect) or first
        found = Found(region_around(rect), decoder, second.frame != first.frame)
        rival, rival_frame = best.get(first.producer, (None, 0))
        newer = 0 < (first.frame - rival_frame) % FRAME_COUNT < FRAME_COUNT // 2
        if rival is None or (found.advancing, newer) > (rival.advancing, False):
            best[first.producer] = found, first.frame
    return {producer: found for producer, (found, _) in sorted(best.items())}


def search_region(track: Track, shot: Shot) -> None:
    for sighting in find_tiles(shot.picture):
        if track.producer in (None, sighting.report.producer):
            decoder = TileDecoder(sighting.report.producer)
            decoder.lock_on(sighting.reading, shot)
            track.offer = track.region, decoder
            return


class _Backoff:
    """Each fruitless search doubles the wait for the next."""

    def __init__(self, shortest_s: float, longest_s: float) -> None:
        self._shortest_s, self._longest_s = shortest_s, longest_s
        self._wait_s, self._searched_s, self._rested_s = 0.0, -math.inf, -math.inf

    def is_due(self, now_s: float) -> bool:
        return now_s >= max(self._searched_s + max(self._wait_s, self._shortest_s), self._rested_s)

    def searched(self, cost_s: float, end_s: float) -> None:
        self._wait_s = min(max(2 * self._wait_s, self._shortest_s), self._longest_s)
        self._searched_s = end_s
        self._rested_s = end_s + min(_REST_FACTOR * cost_s, _LONGEST_REST_S)

    def relax(self) -> None:
        self._wait_s = 0.0


class Seeker:
    """Looks for lost tiles in their regions and, if there is someone to tell of a move, everywhere."""

    def __init__(
        self,
        screen: Screen,
        moved: Callable[[int, Rect], None] | None,
        clock: Callable[[], float] = time.perf_counter,
        sleep: Callable[[float], None] = time.sleep,
        work_clock: Callable[[], float] = time.thread_time,
    ) -> None:
        self._screen = screen
        self._moved = moved
        self._clock, self._sleep, self._work_clock = clock, sleep, work_clock
        self._regions, self._desktop = _Backoff(0.2, 2.0), _Backoff(1.0, 5.0)
        self._missing: set[Track] = set()

    def run(self, tracks: Callable[[], Sequence[Track]], done: threading.Event) -> None:
        with contextlib.closing(self._screen):
            while not done.wait(_POLL_S):
                self.step(tracks())

    def step(self, tracks: Sequence[Track]) -> None:
        now_s, worked_s = self._clock(), self._work_clock()
        missing = [track for track in tracks if track.state in _PATIENCE_S and not track.offer]
        if not self._missing.issuperset(missing):
            self._regions.relax()
            self._desktop.relax()
        self._missing = set(missing)
        unreadable = [track for track in missing if track.state == "unreadable"]
        overdue = [track for track in missing if now_s - track.state_since_s >= _PATIENCE_S[track.state]]
        # The reader reports a screen that cannot be captured.
        with contextlib.suppress(CaptureError):
            if unreadable and self._regions.is_due(now_s):
                try:
                    self.search_regions(unreadable)
                finally:
                    self._regions.searched(self._work_clock() - worked_s, self._clock())
            elif overdue and self._moved and self._desktop.is_due(now_s):
                try:
                    self._follow(overdue, self._moved)
                finally:
                    self._desktop.searched(self._work_clock() - worked_s, self._clock())

    def search_regions(self, tracks: Sequence[Track]) -> None:
        self._screen.close()
        desktop = enclosing(self._screen.monitors())
        for track in tracks:
            if place := track.region.within(desktop):
                search_region(track, self._screen.grab(place))

    def _follow(self, tracks: Sequence[Track], moved: Callable[[int, Rect], None]) -> None:
        for producer, found in search_desktop(self._screen, self._sleep).items():
            for track in tracks:
                if track.producer == producer and found.advancing and track.state != "live":
                    track.offer = found.region, found.decoder
                    if found.region != track.region:
                        moved(producer, found.region)
