"""The emergency stop, Resume and spatial activation."""

import logging
import threading

from sensa_tray.config.saved_stop import SavedStop
from sensa_tray.control.commands import Activate, Deactivate, Resume, Stop
from sensa_tray.control.snapshot import Snapshot
from sensa_tray.errors import SensaError
from sensa_tray.motion.events import Halt, Release, SetActivation
from sensa_tray.runtime.service import Context, Handlers, Service

log = logging.getLogger(__name__)


class SafetyService(Service):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._saved = SavedStop(context.home)
        self._on_disk = False
        self._followed = False
        self._problem = ""
        self._revocations = 0
        # Orders the engine's events and the file. The latch itself never waits for it.
        self._lock = threading.Lock()

    def handlers(self) -> Handlers:
        return {
            Stop: self._stop,
            Resume: self._resume,
            Activate: self._activate,
            Deactivate: self._deactivate,
        }

    def start(self) -> None:
        reason = self._saved.reason()
        if reason is None:
            self._saved.prepare()
            if self.context.options.activate:
                self.context.loop.post(SetActivation(True))
        else:
            self._on_disk = self._followed = True
            self.context.latch.set(reason)
            self.context.loop.post(Halt())
            self.context.notify("still_stopped", "Output is still stopped from last time. Choose Resume.")

    def tick(self, now_s: float) -> None:
        # `sensa stop` falls back on the file when it gets no answer.
        with self._lock:
            reason = None if self._on_disk else self._saved.reason()
            # A device's own stop button sets the latch directly.
            latched_by = self.context.latch.reason
            if latched_by and not self._followed:
                reason = latched_by
            elif latched_by and not self._on_disk:
                self._save(latched_by)
        if reason is not None:
            self._stop(Stop(reason))
        permit = self.context.loop.engine.permit
        if permit.revocations > self._revocations and not self.context.latch.is_set:
            self.context.notify("deactivated", f"Spatial input was deactivated by {permit.revoked_by}.")
        self._revocations = permit.revocations

    def report(self, snapshot: Snapshot) -> None:
        latch = self.context.latch
        snapshot.stopped = latch.is_set
        snapshot.stop_reason = (latch.reason or "") if snapshot.stopped else ""
        snapshot.spatial_active = self.context.loop.engine.permit.active and not snapshot.stopped
        if self._problem:
            snapshot.faults["saved stop"] = self._problem

    def close(self) -> None:
        with self._lock:
            if (reason := self.context.latch.reason) and not self._on_disk:
                self._save(reason)

    def _stop(self, command: Stop) -> None:
        latch = self.context.latch
        reason = " ".join(command.reason.split())[:200] or "a stop command"
        latch.set(reason)
        with self._lock:
            # Again, in case a Resume that was under way has cleared it since.
            latch.set(reason)
            self._followed = True
            self.context.loop.post(Halt())
            self.context.notify("stopped", f"Stopped by {reason}.")
            log.warning("Emergency stop: %s", reason)
            if not self._on_disk:
                self._save(reason)

    def _save(self, reason: str) -> None:
        try:
            self._saved.save(reason)
            self._on_disk, self._problem = True, ""
        except OSError as error:
            self._problem = (
                f"The stop could not be saved ({error.strerror}), so it ends when Sensa Tray does. "
                f"Check that {self.context.home.run} is writable."
            )

    def _resume(self, command: Resume) -> None:
        with self._lock:
            was_stopped = self.context.latch.is_set
            self.context.latch.clear()
            self._followed = False
            self.context.loop.post(Release())
            try:
                self._saved.clear()
                self._on_disk, self._problem = False, ""
            except OSError as error:
                self._problem = (
                    f"The saved stop could not be removed ({error.strerror}), so the next start is stopped. "
                    f"Check that {self.context.home.run} is writable."
                )
        if was_stopped:
            log.info("Resumed")
            self.context.notify("resumed", "Output is resumed.")
        self.context.loop.settle()

    def _activate(self, command: Activate) -> None:
        if self.context.latch.is_set:
            raise SensaError("Output is stopped. Resume first, then activate.")
        self.context.loop.post(SetActivation(True))
        self.context.loop.settle()
        self.context.notify("activated", "Spatial input is active.")

    def _deactivate(self, command: Deactivate) -> None:
        self.context.loop.post(SetActivation(False))
        self.context.loop.settle()
