"""Keeps the latch and its file the same, on a thread of its own, so that no stop waits for the disk."""

import contextlib
import logging
import queue
import threading
import time
from collections.abc import Callable, Iterator

from sensa_drivers import Latch
from sensa_tray.config.home import Home
from sensa_tray.config.saved_stop import SavedStop
from sensa_tray.messages import say
from sensa_tray.runtime.activity import Activity

log = logging.getLogger(__name__)

LOOK_S, QUIET_LOOK_S = 0.25, 2.0


class StopKeeper:
    def __init__(
        self,
        home: Home,
        latch: Latch,
        found: Callable[[str, float], None],
        activity: Activity,
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        """`found` is given the reason and the time of a stop that another process saved."""
        self.problem = ""
        self._folder, self._saved = home.run, SavedStop(home)
        self._latch, self._found, self._clock = latch, found, clock
        self._stamp: object = None
        self._looked_s = clock()
        self._logged = latch.newest
        self._lock = threading.Lock()
        self._requests: queue.SimpleQueue[threading.Event | None] = queue.SimpleQueue()
        self._running = False
        self._activity = activity
        activity.when_stirred(lambda: self._requests.put(None))

    def start(self) -> None:
        self._saved.prepare()
        self._look()
        self._logged = self._latch.newest
        self._latch.subscribe(lambda _: self._requests.put(None))
        self._running = True
        self._start_thread()

    def wait(self, timeout_s: float) -> None:
        """Until the file agrees with the latch, or cannot be made to."""
        if self._running:
            done = threading.Event()
            self._requests.put(done)
            done.wait(timeout_s)

    def close(self) -> None:
        self.wait(2.0)
        self._running = False
        self._requests.put(None)

    @contextlib.contextmanager
    def clearing(self) -> Iterator[None]:
        """Around clearing the latch: a stop that was saved meanwhile is found, and never removed."""
        with self._lock:
            self._look()
            yield
            try:
                removed = self._saved.clear()
            except OSError as error:
                self.problem = say("runtime.stop_not_removed", cause=error.strerror, folder=self._folder)
                return
            if removed not in (None, self._stamp):
                self._found(say("control.stop_command"), self._clock())
            self._stamp, self.problem = None, ""

    def _start_thread(self) -> None:
        threading.Thread(target=self._run, name="saved stop", daemon=True).start()

    def _run(self) -> None:
        try:
            while self._running:
                request = None
                with contextlib.suppress(queue.Empty):
                    request = self._requests.get(timeout=QUIET_LOOK_S if self._activity.is_quiet else LOOK_S)
                with self._lock:
                    if self._running:
                        self._look()
                        self._save()
                if request:
                    request.set()
        except Exception:
            # The error is an emergency stop, which must itself be saved.
            time.sleep(LOOK_S)
            self._start_thread()
            raise

    def _look(self) -> None:
        """`sensa stop` writes the file when it gets no answer. Writing it again is a newer stop."""
        now_s, stamp = self._clock(), self._saved.stamp()
        if stamp not in (None, self._stamp):
            made_s = max(self._looked_s, now_s - self._saved.age_s())
            self._found(self._saved.reason() or say("control.stop_command"), made_s)
        self._stamp, self._looked_s = stamp, now_s

    def _save(self) -> None:
        newest, reason = self._latch.newest, self._latch.reason
        if reason is not None and self._stamp is None:
            try:
                self._saved.save(reason)
                self._stamp, self.problem = self._saved.stamp(), ""
            except OSError as error:
                self.problem = say("runtime.stop_not_saved", cause=error.strerror, folder=self._folder)
        elif reason is not None:
            self.problem = ""
        if newest is not self._logged:
            self._logged = newest
            log.warning("Emergency stop: %s", newest.reason)
