"""The one owner of "may output run?": the emergency stop, the holds, Resume and spatial activation.

Rules that this file keeps:
- A stop closes the gate on its caller's thread, and takes no lock. All else follows from the gate.
- Whatever starts output says when it was asked for, and is refused if a stop has come since.
- The safety thread touches no file.
"""

import logging
import math
import threading
import time
from collections.abc import Callable
from typing import Any

from sensa_drivers import Latch
from sensa_tray.config.home import Home
from sensa_tray.control.checks import Check, fault
from sensa_tray.control.commands import Activate, Start
from sensa_tray.control.snapshot import NoticeKind, Snapshot
from sensa_tray.errors import SensaError
from sensa_tray.messages import code_of, say
from sensa_tray.motion.events import Halt, Pause, Release, SetActivation
from sensa_tray.runtime.activity import Activity
from sensa_tray.runtime.engine_loop import EngineLoop
from sensa_tray.runtime.stop_keeper import StopKeeper
from sensa_tray.signals.events import Lost

log = logging.getLogger(__name__)

ASLEEP = say("runtime.hold.asleep")
ENDING = say("runtime.hold.ending")
UNREADABLE = say("runtime.hold.no_settings")
PAUSED = say("runtime.paused_by_user")
WATCH_S = 0.25
# The whole process was stalled if the safety thread is this late.
STALL_S = 0.5
# Long enough for every thread to take up what waited for it during a stall.
AFTER_STALL_S = 0.25
_SAVE_WAIT_S = 0.5


class Safety:
    def __init__(
        self,
        home: Home,
        loop: EngineLoop,
        notify: Callable[[NoticeKind, str], None],
        activity: Activity,
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        self.latch = Latch()
        self._loop, self._notify, self._clock = loop, notify, clock
        self._keeper = StopKeeper(home, self.latch, self._stop_as_of, activity, clock)
        self._followed = self.latch.newest
        self._stopped_s = self._deactivated_s = self._paused_s = 0.0
        self._revocations = 0
        self._watched_s = math.inf
        self._stall = -math.inf, -math.inf
        self._closed = threading.Event()

    def start(self, *, activate: bool) -> None:
        """Before any device is opened, so that a saved stop is in force first."""
        self._keeper.start()
        self._followed = self.latch.newest
        self.latch.subscribe(self._follow_latch)
        if self.latch.is_set:
            self._loop.post(Halt())
            self._notify("still_stopped", say("runtime.still_stopped"))
        elif activate:
            self._loop.post(SetActivation(True))
        self._watched_s = self._clock()
        self._start_watching()

    def close(self) -> None:
        self._closed.set()
        self._keeper.close()

    def stop(self, reason: str) -> None:
        self.latch.set(
            reason if code_of(reason) else " ".join(reason.split())[:200] or say("control.stop_command")
        )
        # So that the stop outlasts a program that is killed as soon as this returns.
        self._keeper.wait(_SAVE_WAIT_S)

    def hold(self, reason: str) -> None:
        """Stop everything until `end_hold`. It is not saved, and Resume ends only that of a sleep."""
        self._stopped_s = self._clock()
        self.latch.hold(reason)
        self._loop.post(Pause(reason))

    def end(self) -> None:
        """A hold that never ends. The engine is not told, so that a recording ends as the input did."""
        self.latch.hold(ENDING)

    def end_hold(self, reason: str) -> None:
        self._loop.post(Pause(reason, False))
        self.latch.end_hold(reason)

    def pause(self) -> None:
        self._stopped_s = self._paused_s = self._clock()
        self._loop.post(Pause(PAUSED))

    def sleep(self) -> None:
        self.hold(ASLEEP)
        self._loop.post(SetActivation(False, say("runtime.by_sleep")), Lost())

    def wake(self) -> None:
        self._loop.post(Lost())
        self.end_hold(ASLEEP)

    def deactivate(self) -> None:
        self._deactivated_s = self._clock()
        self._loop.post(SetActivation(False))
        self._loop.settle()

    def moment_s(self) -> float:
        """The earliest time at which a request that is arriving now may have been made."""
        now_s, watched_s, (began_s, ended_s) = self._clock(), self._watched_s, self._stall
        if now_s < ended_s + AFTER_STALL_S:
            return began_s
        return watched_s if now_s - watched_s > WATCH_S + STALL_S else now_s

    def wait_out_stall(self) -> None:
        """Before a start: a stop that waited during a stall may be just behind it."""
        if self._clock() - self.moment_s() > STALL_S:
            self._closed.wait(AFTER_STALL_S)

    def admit(self, command: Start[Any]) -> None:
        """Raises if its sender cannot have known of the newest stop."""
        newest_s = max(self._stopped_s, self._deactivated_s if isinstance(command, Activate) else 0.0)
        # Written so that NaN is refused too.
        if command.seen is not None and not command.seen >= newest_s:
            raise SensaError(say("runtime.stop_came_later"))

    def resume(self, command: Start[Any]) -> None:
        with self._keeper.clearing():
            newest, was_stopped = self.latch.newest, self.latch.is_set
            # A stop that is being made on another thread may not have been timed yet.
            self._follow_latch(True)
            self.admit(command)
            self._loop.post(Release(doubts_held=True))
            self.latch.clear(newest)
            if self.latch.is_set:
                self._loop.post(Halt())
                raise SensaError(say("control.output_stopped"))
        self._loop.post(Pause(PAUSED, False))
        if self._paused_s > (math.inf if command.seen is None else command.seen):
            # It came on another thread, after this was admitted.
            self._loop.post(Pause(PAUSED))
        # No wake message follows a logoff that another program vetoes.
        if ASLEEP in self.latch.holds:
            self.wake()
            try:
                self.admit(command)
            except SensaError:
                self.sleep()
                raise
        if was_stopped:
            log.info("Resumed")
            self._notify("resumed", say("runtime.resumed"))

    def activate(self, command: Activate) -> None:
        if self.latch.is_closed:
            raise SensaError(say("runtime.resume_first"))
        self._loop.post(SetActivation(True))
        try:
            # Again, in case a Deactivate on another thread posted its event just before ours.
            self.admit(command)
        except SensaError:
            self._loop.post(SetActivation(False))
            raise
        self._loop.settle()
        self._notify("activated", say("control.activated"))

    def report(self, snapshot: Snapshot) -> list[Check]:
        # Read first: a face must never be given the id of a stop that it was not shown.
        snapshot.stop_id = max(self._stopped_s, self._deactivated_s)
        reason = self.latch.reason
        snapshot.stopped, snapshot.stop_reason = reason is not None, reason or ""
        snapshot.spatial_active = self._loop.engine.permit.active and not snapshot.stopped
        return fault("saved stop", self._keeper.problem)

    def watch(self) -> None:
        """One round of the safety thread."""
        now_s = self._clock()
        if now_s - self._watched_s > WATCH_S + STALL_S:
            self._stall = self.moment_s(), now_s
        self._watched_s = now_s
        self._loop.read_inputs_if_stalled()
        permit = self._loop.engine.permit
        if permit.revocations > self._revocations and not self.latch.is_set:
            self._notify("deactivated", say("runtime.deactivated", reason=permit.revoked_by))
        self._revocations = permit.revocations

    def _follow_latch(self, closing: bool) -> None:
        """On the thread that stopped, which may be a device's own, for its button."""
        newest = self.latch.newest
        if newest is not self._followed:
            self._stopped_s = self._clock()
            self._halt(newest.reason)
            self._followed = newest

    def _stop_as_of(self, reason: str, made_s: float) -> None:
        """For a stop that another process saved, and that is found a moment later."""
        if self.latch.is_set:
            self._stopped_s = max(self._stopped_s, made_s)
        else:
            self.latch.set(reason)

    def _halt(self, reason: str) -> None:
        self._loop.post(Halt())
        self._notify("stopped", say("runtime.stopped", reason=reason))

    def _start_watching(self) -> None:
        threading.Thread(target=self._keep_watching, name="safety", daemon=True).start()

    def _keep_watching(self) -> None:
        try:
            while not self._closed.wait(WATCH_S):
                self.watch()
        except Exception:
            # The error is an emergency stop, and the watch must go on after Resume.
            self._start_watching()
            raise
