"""The engine's thread: wait for input or a deadline, step once, hand the result on."""

import contextlib
import math
import select
import socket
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence

from sensa_tray.inputs import right_of_way
from sensa_tray.inputs.base import PolledInput
from sensa_tray.motion.channels import Route
from sensa_tray.motion.engine import Engine, Output
from sensa_tray.motion.events import Reload
from sensa_tray.motion.plan import Plan
from sensa_tray.signals.events import Event, Lost

LEASE_RENEWAL_S = 0.1
_LONGEST_WAIT_S = 1.0
_MAX_WAITING_BATCHES = 256
_LONGEST_CATCH_UP_S = 0.25
# Posted batches are stepped about this many events at a time, so that a datagram need not wait for them all.
_EVENTS_PER_TURN = 36
# They give way to datagrams for no longer than this.
_LONGEST_GIVING_WAY_S = 0.004

Drive = Callable[[Mapping[Route, float | None]], None]
Listener = Callable[[Sequence[Event], float], None]


class EngineLoop:
    """Other threads may read `engine`, which needs no lock, but change it only through this class."""

    def __init__(self, engine: Engine, on_reload: Callable[[], None], on_error: Callable[[], None]) -> None:
        self.engine = engine
        self.stepped_s = time.perf_counter()
        self._on_reload = on_reload
        self._on_error = on_error
        self._inputs: tuple[PolledInput, ...] = ()
        self._outputs: tuple[Drive, ...] = ()
        self._listeners: tuple[Listener, ...] = ()
        self._commands: deque[Event] = deque()
        self._batches: deque[Sequence[Event]] = deque(maxlen=_MAX_WAITING_BATCHES)
        self._calls: deque[Callable[[], None]] = deque()
        self._bell, self._ringer = socket.socketpair()
        self._bell.setblocking(False)
        self._ringer.setblocking(False)
        self._driven_s = 0.0
        self._catching_up_until_s = 0.0
        self._batches_due_s = math.inf
        self._closing = False
        self._thread = threading.Thread(target=self._run, name="engine", daemon=True)

    @property
    def last_input_s(self) -> float:
        return self.engine.permit.last_input_s

    def add_input(self, polled: PolledInput) -> None:
        self._inputs += (polled,)
        self.wake()

    def add_output(self, drive: Drive) -> None:
        """`drive` runs on the engine's thread, and must not block."""
        self._outputs += (drive,)

    def add_listener(self, listener: Listener) -> None:
        """It is given each step's events and time, on the engine's thread, after the outputs."""
        self._listeners += (listener,)

    def remove_listener(self, listener: Listener) -> None:
        self._listeners = tuple(other for other in self._listeners if other != listener)

    def post(self, *events: Event) -> None:
        """For events that must not be lost."""
        self._commands.extend(events)
        self.wake()

    def post_batch(self, *batches: Sequence[Event]) -> None:
        """For an input's stream: one step takes a batch whole, and a stalled engine drops the oldest."""
        self._batches.extend(batches)
        self.wake()

    def use(self, plan: Plan, *, keep_activation: bool) -> None:
        self.engine.plan = plan
        self.post(Reload(keep_activation))

    def call(self, function: Callable[[], None]) -> None:
        """Run it on the engine's thread, after the step that takes all that was posted before."""
        self._calls.append(function)
        self.wake()

    def settle(self, wait_s: float = 1.0) -> bool:
        """Wait until what was posted has been stepped. False if the engine did not get there."""
        if threading.current_thread() is self._thread or not self._thread.is_alive():
            return False
        done = threading.Event()
        self.call(done.set)
        return done.wait(wait_s)

    def wake(self) -> None:
        with contextlib.suppress(OSError):
            self._ringer.send(b"\0")

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._closing = True
        self.wake()
        if self._thread.is_alive():
            self._thread.join(0.5)
        self._ringer.close()
        self._bell.close()

    def _run(self) -> None:
        self.stepped_s = time.perf_counter()
        while not self._closing:
            try:
                self._turn()
            except Exception:
                if self._closing:
                    return
                self._on_error()
                self._start_afresh()
                time.sleep(LEASE_RENEWAL_S)

    def _start_afresh(self) -> None:
        """A step that failed half way leaves nothing to trust but what the user had asked for."""
        failed = self.engine
        fresh = Engine(failed.plan, failed.store.source_timeout_s)
        fresh.permit.pauses, fresh.permit.intensity = failed.permit.pauses, failed.permit.intensity
        self.engine = fresh

    def _turn(self) -> None:
        engine = self.engine
        deadline_s = min(engine.next_deadline_s(), self.stepped_s + _LONGEST_WAIT_S)
        if engine.driving:
            deadline_s = min(deadline_s, self._driven_s + LEASE_RENEWAL_S)
        polled = [(each, each.sockets()) for each in self._inputs]
        waiting = [self._bell]
        for _, sockets in polled:
            waiting += sockets
        wake_s = min(deadline_s, right_of_way.until_s) if self._batches else deadline_s
        wait_s = 0.0 if self._catching_up_until_s else max(wake_s - time.perf_counter(), 0.0)
        readable = select.select(waiting, (), (), wait_s)[0]
        now_s = time.perf_counter()
        if self._bell in readable:
            self._bell.recv(4096)
        calls = len(self._calls)
        events: list[Event] = []
        for each, sockets in polled:
            if ready := [udp for udp in sockets if udp in readable]:
                right_of_way.claim(now_s)
                events += each.drain(ready, now_s)
        heard, commands = bool(events), len(self._commands)
        # Commands and calls follow all that was posted before them.
        self._take_batches(events, now_s, every_one=bool(commands or calls or self._catching_up_until_s))
        for _ in range(commands):
            events.append(self._commands.popleft())
        if self._is_backlog(bool(readable), now_s - deadline_s, now_s):
            events.append(Lost())
        output = engine.step(events, now_s)
        if heard and output is None:
            right_of_way.waive()
        self._deliver(output, now_s)
        self.stepped_s = now_s
        for listener in self._listeners:
            listener(events, now_s)
        for _ in range(calls):
            self._calls.popleft()()

    def _take_batches(self, events: list[Event], now_s: float, every_one: bool) -> None:
        batches = self._batches
        room: float = 0 if now_s < right_of_way.until_s else _EVENTS_PER_TURN
        if every_one or now_s >= self._batches_due_s:
            room = math.inf
        while batches and len(events) < room:
            events += batches.popleft()
        self._batches_due_s = min(self._batches_due_s, now_s + _LONGEST_GIVING_WAY_S) if batches else math.inf

    def _is_backlog(self, readable: bool, late_s: float, now_s: float) -> bool:
        """What piled up while the process was frozen is old, and its closing zeros may have been dropped."""
        if late_s > self.engine.store.source_timeout_s:
            self._catching_up_until_s = now_s + _LONGEST_CATCH_UP_S
        elif not readable or now_s > self._catching_up_until_s:
            self._catching_up_until_s = 0.0
        return bool(self._catching_up_until_s)

    def _deliver(self, output: Output | None, now_s: float) -> None:
        if self._closing:
            return
        if output is None:
            if not self.engine.driving or now_s < self._driven_s + LEASE_RENEWAL_S:
                return
            output = Output(dict(self.engine.wiring.channels.values), {}, False)
        if output.reloaded:
            self._on_reload()
        for drive in self._outputs:
            if output.taps:
                drive(output.values | output.taps)
            drive(output.values)
        self._driven_s = now_s
