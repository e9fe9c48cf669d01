"""One device on a thread of its own, so that it can hold up neither its caller nor another device."""

import contextlib
import math
import queue
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from sensa_drivers.errors import DeviceError, Fault, StalledError, internal_error
from sensa_drivers.features import Description, Limits
from sensa_drivers.latch import Latch
from sensa_drivers.link import Link, LinkEvents, Write
from sensa_drivers.messages import say
from sensa_drivers.planner import Planner, Stop, Values
from sensa_drivers.poses import PoseGuard
from sensa_drivers.retry import FIRST_DELAY_S, Backoff
from sensa_drivers.running import Running
from sensa_drivers.witness import Witness
from sensa_drivers.writer import Writer

RECOVERY_POLL_S = 0.5
BEHIND_POLL_S = 0.02
# For this long after a motor is lost while it runs, retries do not slow down.
URGENT_RETRY_S = 60.0


class State(StrEnum):
    RELEASED = "released"
    CONNECTING = "connecting"
    CONNECTED = "connected"
    # Wanted, but connecting could move it, and the latch is set.
    HELD = "held"
    RETRYING = "retrying"
    # Not tried again until `connect` is next called.
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class Status:
    state: State = State.RELEASED
    # Kept from the last connection.
    description: Description | None = None
    error: DeviceError | None = None
    battery_percent: int | None = None
    lease_expired: bool = False
    # Its ranges hold no pose that an SR6 can reach, so surge, sway, roll and pitch are not moved.
    has_no_pose: bool = False


class Device:
    """Only `join` and `stop_on_link_loss` block. `on_change` is called on the device's thread."""

    def __init__(
        self,
        link: Link,
        latch: Latch,
        *,
        on_change: Callable[[], None] = lambda: None,
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        self.status = Status()
        self._link = link
        self._writer = Writer(link, latch, clock)
        self.exchanges = self._writer.exchanges
        self._latch = latch
        self._on_change = on_change
        self._clock = clock
        self._limits: Mapping[str, Limits] = {}
        self._wakes: queue.SimpleQueue[None] = queue.SimpleQueue()
        # Guards the planner and the thread's start and end. Never held during I/O.
        self._lock = threading.Lock()
        self._planner: Planner | None = None
        self._poses: PoseGuard | None = None
        self._asleep_until_s = -math.inf
        # Held while the link is in use. The device's thread gives it up only while it waits, connected.
        self._using_link = threading.Lock()
        self._using_link.acquire()
        self._fed_error: DeviceError | None = None
        self._stop_written = threading.Event()
        self._latch_fired = False
        self._wanted = False
        self._thread: threading.Thread | None = None
        self._events = LinkEvents(latch)
        self._backoff = Backoff()
        self._retry_s = -math.inf
        self._lost_s = -math.inf

    def share_running(self, running: Running) -> None:
        """Keep here whether its motor may be on. Call it before `connect`."""
        self._writer.running = running

    def show_to(self, witness: Witness) -> None:
        """Call it before `connect`."""
        self._writer.witness = witness

    def connect(self) -> None:
        """Connect, and keep reconnecting until released."""
        with self._lock:
            self._wanted = True
            self._retry_s = -math.inf
            self._backoff.reset()
            if self._thread is None:
                self.status = replace(self.status, state=State.CONNECTING, error=None)
                self._thread = threading.Thread(target=self._run, name="device", daemon=True)
                self._thread.start()
        self._wake()

    def release(self) -> None:
        """Stop the device and let go of it."""
        with self._lock:
            self._wanted = False
            self._events.cancelled.set()
            if self._thread is None:
                self.status = Status(description=self.status.description)
        self._wake()

    def join(self, timeout_s: float) -> bool:
        """Wait for a release to finish."""
        if (thread := self._thread) is not None:
            thread.join(max(0.0, timeout_s))
        return self._thread is None

    def drive(self, values: Values) -> None:
        """Give features, by name, their newest values. Repeat within 500 ms, or the device stops."""
        self._feed(Planner.drive, values)

    def jog(self, values: Values, *, is_test: bool = False) -> None:
        """Override some features for the next 500 ms. What a test writes is kept in `exchanges`."""
        self.exchanges.watch(values if is_test else ())
        self._feed(Planner.jog, values)

    def ease(self, features: Iterable[str]) -> None:
        """Say that the next values of these positions do not continue the last ones."""
        with self._lock:
            if self._planner is not None:
                self._planner.ease(features)

    def stop(self) -> threading.Event:
        """Stop until the next values. The event is set once the stop is written, or cannot be."""
        with self._lock:
            written = self._stop_written
            if self._planner is None:
                written = threading.Event()
                written.set()
            else:
                self._planner.halt(self._clock())
        self._wake()
        return written

    def set_limits(self, limits: Mapping[str, Limits]) -> None:
        with self._lock:
            self._limits = limits
            if self._planner is not None:
                self._planner.set_limits(limits)
            if self._poses is not None:
                self._poses.set_limits(limits)
        self._wake()

    def stop_on_link_loss(self, wanted: bool | None) -> bool | None:
        """As `Link.stop_on_link_loss`. It waits for the device's answer."""
        return self._link.stop_on_link_loss(wanted)

    def outputs(self) -> dict[str, float | None]:
        with self._lock:
            return self._planner.outputs() if self._planner else {}

    def _feed(self, give: Callable[[Planner, Values, float], None], values: Values) -> None:
        with self._lock:
            planner = self._planner
            if planner is None or self._latch.is_closed:
                return
            give(planner, values, now_s := self._clock())
            if (due_s := planner.due_s()) >= self._asleep_until_s:
                return
            self._asleep_until_s = -math.inf
        try:
            if due_s <= now_s:
                self._write_from_this_thread(planner)
        finally:
            self._wake()

    def _write_from_this_thread(self, planner: Planner) -> None:
        """On a busy computer, waking the device's thread is most of the delay. Stops are left to it."""
        if not self._using_link.acquire(blocking=False):
            return
        try:
            if self._fed_error or not self._link.can_write_at_once:
                return
            with self._lock:
                if planner is not self._planner or planner.wants_stop or self._latch_fired:
                    return
                order = planner.take(now_s := self._clock())
                if order is Stop.STOP:
                    planner.halt(now_s)
                if not isinstance(order, Write) or self._poses is None:
                    return
                order = self._poses.apply(order, now_s)
            if order is not None and not self._latch.is_closed:
                self._writer.write(order, at_once=True)
        except DeviceError as error:
            self._fed_error = error
        finally:
            self._give_up_link()

    def _give_up_link(self) -> None:
        # It is already free if the device's thread has lost patience with a feeder, and taken over.
        with contextlib.suppress(RuntimeError):
            self._using_link.release()

    def _wake(self) -> None:
        if self._thread is not None:
            self._wakes.put(None)

    def _on_latch(self, closing: bool) -> None:
        # Remembered, so that a stop is written even if the latch is cleared before this thread wakes.
        self._latch_fired = self._latch_fired or closing
        self._wake()

    def _sleep_until(self, due_s: float) -> None:
        with contextlib.suppress(queue.Empty):
            self._wakes.get(timeout=None if due_s == math.inf else max(0.0, due_s - self._clock()))

    def _publish(self, status: Status) -> None:
        if status != self.status:
            self.exchanges.note(
                f"{status.state}: {status.error.fault}" if status.error else f"{status.state}"
            )
            self.status = status
            self._on_change()

    def _publish_state(self, state: State, error: DeviceError | None = None) -> None:
        self._publish(Status(state, self.status.description, error))

    def _run(self) -> None:
        unsubscribe = self._latch.subscribe(self._on_latch)
        try:
            while self._still_wanted():
                self._link.owes_stop = self._writer.running.owes_stop
                if self._clock() < self._retry_s and not self._events.is_available:
                    self._sleep_until(self._retry_s)
                elif self._latch.is_closed and self._link.opening_may_move:
                    self._publish_state(State.HELD)
                    self._sleep_until(math.inf)
                else:
                    self._attempt()
        except BaseException:
            self._writer.witness.released()
            with self._lock:
                self._link.release()
                self._thread = None
                self.status = Status(State.FAILED, self.status.description, internal_error())
            raise
        finally:
            unsubscribe()
            self._on_change()

    def _still_wanted(self) -> bool:
        if self._wanted:
            return True
        # Outside the lock, which the engine needs, and before another thread can take this one's place.
        self._writer.witness.released()
        with self._lock:
            if not self._wanted:
                self._link.release()
                self._thread = None
                self.status = Status(description=self.status.description)
            return self._wanted

    def _attempt(self) -> None:
        """One connection, from opening to closing."""
        with self._lock:
            if not self._wanted:
                return
            events = self._events = LinkEvents(self._latch, self._wake)
        opened_s, is_lost = None, False
        if self.status.error is None:
            self._publish_state(State.CONNECTING)
        try:
            description = self._link.open(events)
            opened_s = self._clock()
            self._writer.witness.connected(description, self._link.descriptor)
            self._serve(description, events)
        except DeviceError as error:
            if is_lost := opened_s is not None:
                self._lost_s = self._clock()
                self._writer.lost()
            if not events.cancelled.is_set():
                self._schedule_retry(error, opened_s)
        finally:
            try:
                if opened_s is not None:
                    self._writer.finish(is_lost=is_lost)
            finally:
                self._link.close()

    def _schedule_retry(self, error: DeviceError, opened_s: float | None) -> None:
        now_s = self._clock()
        self._link.owes_stop = self._writer.running.owes_stop
        if opened_s is None and error.fault is not Fault.LOST:
            delay_s = self._backoff.after_absence()
        else:
            lasted_s = 0.0 if opened_s is None else now_s - opened_s
            delay_s = self._backoff.after_loss(lasted_s, opening_may_move=self._link.opening_may_move)
        if self._link.owes_stop and not self._link.opening_may_move and now_s - self._lost_s < URGENT_RETRY_S:
            delay_s = min(delay_s, FIRST_DELAY_S)
        self._retry_s = math.inf if error.fault is Fault.UNCONFIRMED else now_s + delay_s
        if error.fault is Fault.UNCONFIRMED:
            self._publish_state(State.FAILED, error)
        elif delay_s < math.inf:
            self._publish_state(State.RETRYING, error)
        else:
            sentence = say("drivers.unstable")
            self._publish_state(State.FAILED, DeviceError(Fault.UNSTABLE, sentence))

    def _serve(self, description: Description, events: LinkEvents) -> None:
        while not events.cancelled.is_set():
            try:
                description = self._link.describe_again() or description
                self._write_until_disturbed(description, events)
            except StalledError as stall:
                self._publish_state(State.RETRYING, stall)
                self._await_recovery(events)

    def _write_until_disturbed(self, description: Description, events: LinkEvents) -> None:
        """Returns on a release, or when the device has restarted and needs a new soft start."""
        restarts = events.restarts
        shown, check_s = None, math.inf
        with self._lock:
            planner = self._planner = Planner(description, self._limits)
            poses = self._poses = PoseGuard(description, self._limits)
        try:
            while not events.cancelled.is_set() and events.restarts == restarts:
                if events.error is not None:
                    raise events.error
                if (error := self._fed_error) is not None:
                    raise error
                wrote = self._write_what_is_due(planner, poses)
                tend_s = self._writer.tend()
                if shown != (news := (events.battery_percent, planner.lease_expired, poses.has_no_pose)):
                    shown = news
                    self._publish(Status(State.CONNECTED, description, None, *news))
                if wrote:
                    check_s = self._clock() + description.timing.idle_check_s
                elif self._clock() >= check_s:
                    check_s = self._clock() + description.timing.idle_check_s
                    self._link.check()
                else:
                    self._lend_link_until(min(self._asleep_until_s, check_s, tend_s))
        finally:
            self._writer.witness.waiting()
            with self._lock:
                self._planner = self._poses = self._fed_error = None
                self._take_stop_event().set()

    def _lend_link_until(self, due_s: float) -> None:
        try:
            self._give_up_link()
            self._sleep_until(due_s)
        finally:
            # A feeding thread keeps it for one write that cannot block.
            self._using_link.acquire(timeout=RECOVERY_POLL_S)

    def _take_stop_event(self) -> threading.Event:
        event, self._stop_written = self._stop_written, threading.Event()
        return event

    def _write_what_is_due(self, planner: Planner, poses: PoseGuard) -> bool:
        with self._lock:
            now_s = self._clock()
            if self._latch_fired:
                self._latch_fired = False
                planner.halt(now_s)
            if self._link.is_behind:
                order, due_s = planner.take_stop(now_s), now_s + BEHIND_POLL_S
            else:
                order, due_s = planner.take(now_s), planner.due_s()
            self._asleep_until_s = due_s if order is None else -math.inf
            if order is Stop.STOP:
                poses.halt(now_s)
            elif order is not None:
                order = poses.apply(order, now_s)
            written = self._take_stop_event() if order is Stop.STOP else None
        if order is None:
            return False
        try:
            if order is Stop.STOP or self._latch.is_closed:
                self._writer.stop()
            else:
                self._writer.write(order)
        finally:
            if written is not None:
                written.set()
        return True

    def _await_recovery(self, events: LinkEvents) -> None:
        # A device that cannot answer may still be listening, so stops are sent all the same.
        stop_wanted = True
        while not events.cancelled.is_set():
            if events.error is not None:
                raise events.error
            with contextlib.suppress(StalledError):
                if stop_wanted or self._latch_fired:
                    stop_wanted = self._latch_fired = False
                    self._link.stop()
                if self._link.has_recovered():
                    return
            self._sleep_until(self._clock() + RECOVERY_POLL_S)
