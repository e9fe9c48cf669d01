"""Writes to a link, and follows each stop until it has arrived. One thread uses it at a time."""

import contextlib
import math
import time
from collections.abc import Callable

from sensa_drivers.errors import DeviceError
from sensa_drivers.exchanges import Exchanges
from sensa_drivers.latch import Latch
from sensa_drivers.link import Link, Write
from sensa_drivers.running import Motor, Running
from sensa_drivers.witness import Witness

# A radio takes writes for up to this long before it reports that the device has gone.
DOUBT_S = 10.0
# How long letting go waits for its stop to arrive: with a motor on, and without.
LAST_STOP_S = 2.0
LAST_IDLE_STOP_S = 0.3
LAST_STOP_POLL_S = 0.01


class Writer:
    def __init__(self, link: Link, latch: Latch, clock: Callable[[], float]) -> None:
        self.running = Running()
        self.witness = Witness()
        self.exchanges = Exchanges()
        self._link = link
        self._latch = latch
        self._clock = clock
        # Whether the link has taken zeros for every level, and they have yet to arrive.
        self._zeros_sent = False
        self._ran_until_s = -math.inf

    @property
    def is_running(self) -> bool:
        return self.running.motor is Motor.RUNNING

    def write(self, write: Write, *, at_once: bool = False) -> None:
        runs, stops = any(write.all_levels.values()), self._latch.count
        self._zeros_sent = False
        if runs:
            self.running.set(Motor.RUNNING)
        self.witness.writing(write)
        began_s = time.perf_counter() if self.exchanges.watched else None
        (self._link.write_at_once if at_once else self._link.write)(write)
        if began_s is not None:
            self.exchanges.wrote(write, began_s)
        # A link gives up a write when the gate closes.
        self._zeros_sent = not runs and self._latch.count == stops and not self._latch.is_closed

    def stop(self) -> None:
        self._link.stop()
        self._zeros_sent = True
        self.exchanges.watch(())
        self.exchanges.note_after_test("stop")

    def tend(self) -> float:
        """Returns when it should next be called."""
        wait_s = self._link.tend()
        if self._zeros_sent and self._link.stop_has_arrived:
            self._zeros_sent = False
            if self.running.motor is Motor.RUNNING:
                self._ran_until_s = self._clock()
                self.exchanges.note_after_test("the link has delivered the stop")
            self.running.set(Motor.STOPPED)
        return self._clock() + min(wait_s, self.witness.turned(self.is_running))

    def lost(self) -> None:
        self._zeros_sent = False
        ran_lately = self._clock() - self._ran_until_s < DOUBT_S
        if ran_lately and not self._link.confirms_stops and not self.running.owes_stop:
            self.running.set(Motor.IN_DOUBT)

    def finish(self, *, is_lost: bool) -> None:
        """The last stop of a connection."""
        try:
            self._stop_for_good(is_lost)
        finally:
            self.witness.waiting()
            self.witness.closing(self.is_running)

    def _stop_for_good(self, is_lost: bool) -> None:
        with contextlib.suppress(DeviceError):
            if is_lost:
                self._link.stop()
                return
            self.stop()
            if not self._link.stop_has_arrived:
                self._await_arrival()
                # Once more, since nothing can follow it.
                self._link.stop()
            else:
                self.tend()

    def _await_arrival(self) -> None:
        deadline_s = time.perf_counter() + (LAST_STOP_S if self.running.owes_stop else LAST_IDLE_STOP_S)
        while self._zeros_sent and time.perf_counter() < deadline_s:
            time.sleep(LAST_STOP_POLL_S)
            with contextlib.suppress(DeviceError):
                self.tend()
