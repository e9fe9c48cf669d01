"""The program's side: keeps a guardian running while any device has a slot in the ledger."""

import json
import logging
import math
import os
import sys
import threading
import time
from collections.abc import Sequence

from sensa_tray.features.guardian.api import GuardianStatus
from sensa_tray.features.guardian.ledger import GUARDIAN_NUMBER, GUARDIAN_PULSE, LACKS_DRIVER, SLOTS, Ledger
from sensa_tray.features.guardian.system import Child, Memory
from sensa_tray.messages import say

log = logging.getLogger(__name__)

COMMAND = (sys.executable, "-P", "-m", "sensa_tray.features.guardian.process")
# A device that drops out and returns does not cost a new process.
LINGER_S = 3.0
RETRY_S = 5.0
# Counted in calls of `tick` and not in seconds, so that sleep is no silence.
SILENT_TICKS = 80


class Keeper:
    def __init__(self, restart: Sequence[str], command: Sequence[str] = COMMAND) -> None:
        self._memory = Memory()
        self.ledger = Ledger(self._memory.bytes)
        # The devices that found no slot, or whose order did not fit.
        self.unguarded: set[object] = set()
        self._restart, self._command = restart, command
        self._lock = threading.Lock()
        # Each slot in use, and its serial port's descriptor.
        self._slots: dict[int, int | None] = {}
        self._child: Child | None = None
        self._pid: int | None = None
        self._failure = ""
        self._needed_s = self._retry_s = -math.inf
        self._pulse = self._silent_ticks = 0
        self._is_closing = False

    def take_slot(self) -> int | None:
        with self._lock:
            slot = next((slot for slot in range(SLOTS) if slot not in self._slots), None)
            if slot is not None:
                self._slots[slot] = None
                self._start_if_needed()
            return slot

    def share(self, slot: int, descriptor: int | None) -> None:
        """None takes the slot's descriptor back."""
        with self._lock:
            before, self._slots[slot] = self._slots[slot], descriptor
            if self._child is not None and before is not None:
                self._child.unshare(slot, before)
            if self._child is not None and descriptor is not None:
                self._child.share(slot, descriptor)

    def free_slot(self, slot: int) -> None:
        with self._lock:
            self.ledger.free(slot)
            del self._slots[slot]
            self._needed_s = time.perf_counter()
            if self._is_closing and not self._slots:
                self._dismiss()

    def tick(self, now_s: float) -> None:
        with self._lock:
            self._start_if_needed()
            if not self._slots and now_s - self._needed_s >= LINGER_S:
                self._dismiss()
            pulse = self.ledger.bytes[GUARDIAN_PULSE]
            self._silent_ticks = self._silent_ticks + 1 if self._child and pulse == self._pulse else 0
            self._pulse = pulse

    def close(self) -> None:
        """The guardian stays until the last device has been released."""
        with self._lock:
            self._is_closing = True
            if not self._slots:
                self._dismiss()

    def status(self) -> GuardianStatus:
        cause = say("guardian.not_answering") if self._silent_ticks >= SILENT_TICKS else self._failure
        if self._pid and self.ledger.bytes[LACKS_DRIVER]:
            cause = say("guardian.lacks_driver")
        if cause or self.unguarded:
            problem = say("guardian.cannot_run", cause=cause) if cause else say("guardian.no_room")
            return GuardianStatus(state="failed", pid=self._pid, problem=problem)
        if self._child is None:
            return GuardianStatus()
        return GuardianStatus(state="watching" if self._pid else "starting", pid=self._pid)

    def _start_if_needed(self) -> None:
        if self._child is not None or not self._slots or time.perf_counter() < self._retry_s:
            return
        number = self.ledger.bytes[GUARDIAN_NUMBER]
        arguments = [str(os.getpid()), str(number), json.dumps(list(self._restart))]
        try:
            self._child = child = Child([*self._command, *arguments], self._memory)
        except OSError as error:
            self._fail(error.strerror or type(error).__name__)
            return
        for slot, descriptor in self._slots.items():
            if descriptor is not None:
                child.share(slot, descriptor)
        threading.Thread(target=self._follow, args=(child,), name="guardian", daemon=True).start()

    def _follow(self, child: Child) -> None:
        """It prints its pid once it is ready, and its output closes when it ends."""
        assert child.process.stdout
        is_ready = False
        try:
            for line in child.process.stdout:
                with self._lock:
                    if self._child is child and line.strip().isdigit():
                        self._pid, self._failure, is_ready = int(line), "", True
        finally:
            with self._lock:
                if self._child is child:
                    self._dismiss()
                    if is_ready:
                        log.warning("The guardian ended, and is started again.")
                    else:
                        self._fail(say("guardian.ended_at_once"))
                    self._start_if_needed()
            child.process.stdout.close()
            child.process.wait()

    def _fail(self, cause: str) -> None:
        self._failure, self._retry_s = cause, time.perf_counter() + RETRY_S
        log.warning("The guardian cannot run: %s", cause)

    def _dismiss(self) -> None:
        child, self._child, self._pid, self._failure = self._child, None, None, ""
        if child is not None:
            # First, so that it does not take the cut for the program's death.
            self.ledger.beat(GUARDIAN_NUMBER)
            child.hang_up()
