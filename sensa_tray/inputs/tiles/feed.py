"""The running program's tile input: a thread that reads, and one that searches for what was lost."""

import contextlib
import threading
import time
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from sensa_tray.inputs.tiles.packet import Sample, names_of
from sensa_tray.inputs.tiles.regions import Rect
from sensa_tray.signals.events import Event, Received
from sensa_tray.signals.tags import TILES_SOURCE

if TYPE_CHECKING:
    from sensa_tray.inputs.tiles.track import Track

# With the game closed or the screen locked, there is no need to look 60 times a second.
_IDLE_AFTER_S, _IDLE_CYCLE_S = 2.0, 0.2


class Changes:
    """Each new frame once, and one Valid = 0 at the end. Repeats would pass for signs of life."""

    def __init__(self) -> None:
        self._sent: dict[int, tuple[Sample, tuple[str, ...]]] = {}

    def batches(self, tracks: Mapping[int, "Track"], now_s: float) -> list[list[Event]]:
        """One for each tile that has changed."""
        batches: list[list[Event]] = []
        valid = {
            producer: sample for producer, track in tracks.items() if (sample := track.valid_sample(now_s))
        }
        for producer in self._sent.keys() - valid.keys():
            batches.append([Received(TILES_SOURCE, self._sent.pop(producer)[1][-1], 0.0)])
        for producer, sample in valid.items():
            sent, names = self._sent.get(producer) or (None, names_of(producer))
            if sample is not sent:
                self._sent[producer] = sample, names
                age_s = now_s - tracks[producer].freshness.seen_s
                batches.append(
                    [
                        Received(TILES_SOURCE, *pair, age_s)
                        for pair in zip(names, sample.values(), strict=True)
                    ]
                )
        return batches


class TileFeed:
    """Until it is given a tile to follow, it has no thread and has imported no image library."""

    def __init__(self, post: Callable[..., None], moved: Callable[[int, Rect], None]) -> None:
        # Replaced whole, so that any thread can read it.
        self.tracks: Mapping[int, Track] = {}
        self.capture_error = ""
        self._post, self._moved = post, moved
        self._wanted: Mapping[int, Rect] = {}
        self._changes = Changes()
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None

    def follow(self, regions: Mapping[int, Rect]) -> None:
        """With none, capturing ends."""
        with self._lock:
            self._wanted = regions
            if regions and self._thread is None:
                self._thread = threading.Thread(target=self._run, name="tiles", daemon=True)
                self._thread.start()

    def close(self) -> None:
        thread = self._thread
        self.follow({})
        if thread:
            thread.join(1)

    def _run(self) -> None:
        try:
            while True:
                self._read_while_wanted()
                with self._lock:
                    if not self._wanted:
                        self._thread = None
                        return
        except BaseException:
            # The error is an emergency stop. The next `follow` starts afresh.
            self._thread = None
            raise

    def _read_while_wanted(self) -> None:
        from sensa_tray.inputs.tiles.reader import CYCLE_S, Reader
        from sensa_tray.inputs.tiles.screen import Desktop

        screen, done = Desktop(), threading.Event()
        reader, search = Reader(screen), self._start_search(done)
        followed: Mapping[int, Rect] = {}
        due_s = busy_s = time.perf_counter()
        with contextlib.ExitStack() as stack:
            stack.callback(screen.close)
            stack.callback(self._let_go, done)
            while wanted := self._wanted:
                if wanted is not followed:
                    self._rearrange(followed, wanted)
                    followed, busy_s = wanted, time.perf_counter()
                    # An error ends it with an emergency stop, and Resume leads here.
                    search = search if search.is_alive() else self._start_search(done)
                reader.cycle(list(self.tracks.values()), self._send_changes)
                self.capture_error = reader.capture_error
                now_s = time.perf_counter()
                if any(track.state in ("starting", "live", "no_target") for track in self.tracks.values()):
                    busy_s = now_s
                due_s = max(due_s + (CYCLE_S if now_s - busy_s < _IDLE_AFTER_S else _IDLE_CYCLE_S), now_s)
                # Not Event.wait, which on Windows is only as fine as a whole frame.
                time.sleep(due_s - now_s)

    def _start_search(self, done: threading.Event) -> threading.Thread:
        from sensa_tray.inputs.tiles.screen import Desktop
        from sensa_tray.inputs.tiles.seeker import Seeker

        seeker, arguments = Seeker(Desktop(), self._moved), (lambda: list(self.tracks.values()), done)
        thread = threading.Thread(target=seeker.run, args=arguments, name="tile search", daemon=True)
        thread.start()
        return thread

    def _rearrange(self, before: Mapping[int, Rect], wanted: Mapping[int, Rect]) -> None:
        from sensa_tray.inputs.tiles.track import Track

        tracks = {
            producer: self.tracks.get(producer) or Track(producer, wanted[producer]) for producer in wanted
        }
        for producer, region in wanted.items():
            track = tracks[producer]
            if region != before.get(producer) and region != track.region:
                track.relocate(region)
        self.tracks = tracks

    def _send_changes(self) -> None:
        if batches := self._changes.batches(self.tracks, time.perf_counter()):
            self._post(*batches)

    def _let_go(self, done: threading.Event) -> None:
        done.set()
        self.tracks, self.capture_error = {}, ""
        self._send_changes()
