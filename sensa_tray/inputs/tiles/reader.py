"""One cycle of reading: capture, take what is easy, then spend a limited time on the rest."""

import math
import time
from collections.abc import Callable, Sequence

from sensa_tray.inputs.right_of_way import give_way
from sensa_tray.inputs.tiles.picture import Shot
from sensa_tray.inputs.tiles.regions import Rect, enclosing
from sensa_tray.inputs.tiles.screen import CaptureError, Screen, capture_plan
from sensa_tray.inputs.tiles.track import Track

CYCLE_S = 1 / 60
# Repair is Python, which the engine has to share the interpreter with.
REPAIR_BUDGET_S = 0.003
# How often a tile that could not be read gets more than a glance.
_HOPELESS_INTERVAL_S = 0.1
# Giving up on a tile can take several budgets, so all such tiles then rest for this many times as long.
_REST_FACTOR, _LONGEST_REST_S = 9, 0.2
_MONITOR_CHECK_S = 2.0

# A tile, and the part of its region that is on the screen.
_Places = dict[Track, Rect]


class Reader:
    def __init__(
        self,
        screen: Screen,
        clock: Callable[[], float] = time.perf_counter,
        budget_s: float = REPAIR_BUDGET_S,
    ) -> None:
        self.capture_error = ""
        self._screen = screen
        self._clock = clock
        self._budget_s = budget_s
        self._monitors_checked_s = self._rested_s = -math.inf

    def cycle(self, tracks: Sequence[Track], progress: Callable[[], None] = lambda: None) -> None:
        """`progress` is called as soon as the easy tiles are read, so that they wait for no other."""
        self.capture_error = ""
        if [track for track in tracks if track.take_offer()]:
            # It may have moved to a monitor that was plugged in since.
            self._screen.close()
        places = self._places(tracks)
        hard = self._glance(places)
        progress()
        if not hard:
            return
        failed = self._study(hard, places)
        # Most often the capture was torn between two frames, and the next is whole.
        retried = {track: places[track] for track in failed if track.freshness.frames}
        for track in failed.keys() - retried.keys():
            track.observe(None, failed[track])
        if retried:
            progress()
            for track, (shot, before_s) in self._glance(retried).items():
                track.observe(track.decoder.study(shot, places[track]), before_s)
        progress()

    def _places(self, tracks: Sequence[Track]) -> _Places:
        now_s = self._clock()
        try:
            monitors = self._screen.monitors()
        except CaptureError as error:
            self._lose(tracks, error, now_s)
            return {}
        places, desktop = {}, enclosing(monitors)
        for track in tracks:
            track.off_screen = not any(map(track.region.within, monitors))
            if place := track.region.within(desktop):
                places[track] = place
            else:
                track.observe(None, now_s)
        if len(places) < len(tracks) and now_s - self._monitors_checked_s > _MONITOR_CHECK_S:
            self._monitors_checked_s = now_s
            self._screen.close()
        return places

    def _glance(self, places: _Places) -> dict[Track, tuple[Shot, float]]:
        """Returns the tiles that need more, each with its picture and the time before that was taken."""
        plan = capture_plan(tuple(places.values()))
        groups: dict[Rect, list[Track]] = {}
        for track, place in places.items():
            groups.setdefault(plan[place], []).append(track)
        hard = {}
        for rect, tracks in groups.items():
            before_s = self._clock()
            try:
                shot = self._screen.grab(rect)
            except CaptureError as error:
                self._lose(tracks, error, before_s)
                continue
            for track in tracks:
                give_way()
                if report := track.decoder.glance(shot):
                    track.observe(report, before_s)
                else:
                    hard[track] = shot, before_s
        return hard

    def _study(self, hard: dict[Track, tuple[Shot, float]], places: _Places) -> dict[Track, float]:
        """Returns those that stayed unreadable. Those that there was no time for go first next time."""
        failed = {}
        start_s = self._clock()
        due = [track for track in hard if track.state != "unreadable" or self._may_retry(track, start_s)]
        # A tile that is being read goes before one that is lost, but not for ever.
        due.sort(key=lambda track: track.studied_s + 5 * _HOPELESS_INTERVAL_S * (track.state == "unreadable"))
        for track in due:
            shot, before_s = hard[track]
            began_s = self._clock()
            shown = track.decoder.study(shot, places[track])
            track.studied_s = self._clock()
            if shown:
                track.observe(shown, before_s)
            else:
                failed[track] = before_s
                if track.state == "unreadable":
                    rest_s = min(_REST_FACTOR * (track.studied_s - began_s), _LONGEST_REST_S)
                    self._rested_s = max(self._rested_s, track.studied_s + rest_s)
            if track.studied_s - start_s >= self._budget_s:
                break
        return failed

    def _may_retry(self, track: Track, now_s: float) -> bool:
        return now_s >= max(track.studied_s + _HOPELESS_INTERVAL_S, self._rested_s)

    def _lose(self, tracks: Sequence[Track], error: CaptureError, now_s: float) -> None:
        self.capture_error = str(error)
        for track in tracks:
            track.lose_screen(now_s)
