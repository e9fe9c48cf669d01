"""The engine's thread: wait for input or a deadline, step once, hand the result on."""

import contextlib
import math
import select
import socket
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence

from sensa_tray.inputs import right_of_way
from sensa_tray.inputs.base import PolledInput
from sensa_tray.messages import say
from sensa_tray.motion.engine import Engine, Output
from sensa_tray.motion.events import Halt, Pause, Reload, SetIntensity, SetSourceTimeout
from sensa_tray.motion.plan import Plan
from sensa_tray.runtime.dense_traffic import LONGEST_READ_AHEAD_S, NAP_S, DenseTraffic
from sensa_tray.runtime.engine_access import Drive, Job, Listener, Work
from sensa_tray.signals.events import Event, Lost, Received, Traffic
from sensa_tray.signals.ogb.reach import Reach

LEASE_RENEWAL_S = 0.1
_LONGEST_WAIT_S = 1.0
_MAX_WAITING_BATCHES = 256
_LONGEST_CATCH_UP_S = 0.25
# Posted batches are stepped about this many events at a time, so that a datagram need not wait for them all.
_EVENTS_PER_TURN = 36
# They give way to datagrams for no longer than this.
_LONGEST_GIVING_WAY_S = 0.004
# The engine is stalled once a single turn has taken this long.
_STALLED_S = 0.2
_MAX_EVENTS_WHILE_STALLED = 20_000
# What the user asked for, which neither an error nor a stall may lose.
_STANDING_ORDERS = (Pause, SetIntensity, SetSourceTimeout)


class EngineLoop:
    """Services see it as an `EnginePort`, where its methods are described, and through an `EngineView`."""

    def __init__(
        self, engine: Engine, interrupt: Callable[[str], None], on_error: Callable[[], None]
    ) -> None:
        """`interrupt` stops whatever is running, tests and jogs too, and is told why."""
        self.engine = engine
        self.stepped_s = time.perf_counter()
        self._interrupt = interrupt
        self._on_error = on_error
        self._inputs: tuple[PolledInput, ...] = ()
        self._outputs: tuple[Drive, ...] = ()
        self._listeners: tuple[Listener, ...] = ()
        self._pulses: tuple[Callable[[], None], ...] = ()
        self._commands: deque[Event | Job] = deque()
        self._batches: deque[Sequence[Event]] = deque(maxlen=_MAX_WAITING_BATCHES)
        self._settling: list[threading.Event] = []
        self._joining = threading.Lock()
        self._bell, self._ringer = socket.socketpair()
        self._bell.setblocking(False)
        self._ringer.setblocking(False)
        # Inputs are read under this lock, into the list that the next step takes.
        self._reading = threading.Lock()
        self._read: list[Event] = []
        self._stepping: list[Event] = []
        self._woke_s = math.inf
        self._pauses: set[str] = set()
        self._traffic = DenseTraffic()
        self._is_dense = self._is_rung = False
        self._driven_s = 0.0
        self._redrive_s = math.inf
        self._catching_up_until_s = 0.0
        self._batches_due_s = math.inf
        self._closing = False
        self._thread = threading.Thread(target=self._run, name="engine", daemon=True)

    def add_input(self, polled: PolledInput) -> None:
        with self._joining:
            self._inputs += (polled,)
        self.wake()

    def add_output(self, drive: Drive) -> None:
        with self._joining:
            self._outputs += (drive,)

    def narrow_to(self, reaches: frozenset[Reach]) -> None:
        if reaches != self.engine.reaches:
            self.engine.reaches = reaches
            self.wake()

    def redrive(self) -> None:
        self._redrive_s = time.perf_counter()
        self.wake()

    def add_listener(self, listener: Listener) -> None:
        with self._joining:
            self._listeners += (listener,)

    def remove_listener(self, listener: Listener) -> None:
        with self._joining:
            self._listeners = tuple(other for other in self._listeners if other != listener)

    def add_pulse(self, beat: Callable[[], None]) -> None:
        with self._joining:
            self._pulses += (beat,)

    def post(self, *work: Work) -> None:
        # In one piece, so that one step takes them all.
        self._commands.extend([each for each in work if not isinstance(each, Sequence)])
        self._batches.extend([each for each in work if isinstance(each, Sequence)])
        self.wake()

    def use(self, plan: Plan, *, keep_activation: bool) -> None:
        self.engine.plan = plan
        self.post(Reload(keep_activation))

    def settle(self, wait_s: float = 1.0) -> bool:
        if threading.current_thread() is self._thread or not self._thread.is_alive():
            return False
        done = threading.Event()
        self.post(lambda events, now_s: self._settling.append(done))
        return done.wait(wait_s)

    def read_inputs_if_stalled(self) -> None:
        """For the safety thread: a stop made inside the game must not wait for the engine."""
        now_s = time.perf_counter()
        if now_s - self._woke_s < _STALLED_S or self._closing or not self._reading.acquire(blocking=False):
            return
        try:
            paused = self._pauses_among(self._read)
            for each in self._inputs:
                while (ready := _readable(each.sockets())) or now_s >= each.due_s:
                    each.drain(ready, self._read, now_s)
                    if not ready or time.perf_counter() > now_s + _STALLED_S:
                        break
            for reason in self._pauses_among(self._read) - paused:
                self._interrupt(reason)
            if len(self._read) > _MAX_EVENTS_WHILE_STALLED:
                self._read = [e for e in self._read if type(e) not in (Received, Traffic, Lost)] + [Lost()]
        finally:
            self._reading.release()
        self.wake()

    def wake(self) -> None:
        self._is_rung = True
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
        fresh.reaches = failed.reaches
        self.engine = fresh
        self._commands.extendleft(e for e in reversed(self._stepping) if isinstance(e, _STANDING_ORDERS))
        self._stepping = []

    def _turn(self) -> None:
        engine = self.engine
        deadline_s = min(engine.next_deadline_s(), self._redrive_s, self.stepped_s + _LONGEST_WAIT_S)
        if engine.driving:
            deadline_s = min(deadline_s, self._driven_s + LEASE_RENEWAL_S)
        polled = [(each, each.sockets()) for each in self._inputs]
        waiting = [self._bell]
        wake_s = min(deadline_s, right_of_way.until_s) if self._batches else deadline_s
        for each, sockets in polled:
            waiting += sockets
            wake_s = min(wake_s, each.due_s)
        self._woke_s = math.inf
        has_read_ahead = self._is_dense and self._nap(wake_s)
        self._is_rung = False
        idle_s = time.perf_counter()
        wait_s = 0.0 if has_read_ahead or self._catching_up_until_s else max(wake_s - idle_s, 0.0)
        readable = select.select(waiting, (), (), wait_s)[0]
        self._woke_s = now_s = time.perf_counter()
        if self._bell in readable:
            self._bell.recv(4096)
        with self._reading:
            self._stepping = events = self._read
            self._read = []
            for each, sockets in polled:
                ready = [udp for udp in sockets if udp in readable]
                if ready or has_read_ahead or now_s >= each.due_s:
                    right_of_way.claim(now_s)
                    each.drain(ready, events, now_s)
            heard, commands = bool(events), len(self._commands)
            self._take_batches(events, now_s, every_one=bool(commands or self._catching_up_until_s))
            for _ in range(commands):
                if isinstance(command := self._commands.popleft(), Event):
                    events.append(command)
                else:
                    command(events, now_s)
        if self._is_backlog(bool(readable), now_s - deadline_s, now_s):
            events.append(Lost())
        output = engine.step(events, now_s)
        self._stepping = []
        if heard and output is None:
            right_of_way.waive()
        if engine.permit.pauses.keys() != self._pauses:
            for reason in engine.permit.pauses.keys() - self._pauses:
                self._interrupt(reason)
            self._pauses = set(engine.permit.pauses)
        self._deliver(output, now_s)
        self.stepped_s = now_s
        for listener in self._listeners:
            listener(events, now_s)
        for beat in self._pulses:
            beat()
        while self._settling:
            self._settling.pop().set()
        changed = output is not None
        self._is_dense = self._traffic.calls_for_nap(now_s - idle_s, now_s, heard=heard, changed=changed)

    def _nap(self, wake_s: float) -> bool:
        """Sleep through dense traffic, for as long as it is of no concern. True if inputs have read ahead."""
        until_s = min(wake_s - NAP_S, time.perf_counter() + LONGEST_READ_AHEAD_S)
        is_read, has_read_ahead = self.engine.graph.audience.watches, False
        while not self._is_rung and time.perf_counter() < until_s:
            time.sleep(NAP_S)
            # A recording or a preview may care for any name, and for when it came.
            if self._listeners:
                break
            has_read_ahead = True
            with self._reading:
                for each in self._inputs:
                    if not each.read_ahead(is_read):
                        return True
        return has_read_ahead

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
            renews = self.engine.driving and now_s >= self._driven_s + LEASE_RENEWAL_S
            if not renews and now_s < self._redrive_s:
                return
            output = Output(dict(self.engine.wiring.channels.values), {}, False)
        if output.reloaded:
            self._interrupt(say("runtime.profile_changed"))
        if (self._commands or self._read) and self._is_overtaken():
            return
        self._redrive_s = math.inf
        for drive in self._outputs:
            if output.taps:
                drive(output.values | output.taps)
            if (due_s := drive(output.values)) is not None and due_s < self._redrive_s:
                self._redrive_s = due_s
        self._driven_s = now_s

    def _is_overtaken(self) -> bool:
        """Whether a stop came during this step. It may have ended again, so the gate cannot tell."""
        waiting = [*self._read, *self._commands.copy()]
        return bool(self._pauses_among(waiting)) or any(type(event) is Halt for event in waiting)

    def _pauses_among(self, events: Sequence[Event | Job]) -> set[str]:
        return {event.reason for event in events if type(event) is Pause and event.holds} - self._pauses


def _readable(sockets: Sequence[socket.socket]) -> list[socket.socket]:
    # Windows refuses to select among none.
    return select.select(sockets, (), (), 0)[0] if sockets else []
