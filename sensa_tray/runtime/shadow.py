"""A second engine that follows the live one's input and drives nothing.

The engine's thread only appends to a queue. The steps are taken later, on the thread of whoever looks.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import Generic, Protocol, TypeVar

from sensa_tray.motion import events as told
from sensa_tray.motion.engine import Engine
from sensa_tray.motion.plan import Plan
from sensa_tray.runtime.engine_loop import EngineLoop
from sensa_tray.signals.events import Event, Lost, Write

LEASE_S = 2.0
MAX_SESSIONS = 4
_MAX_WAITING_STEPS = 20_000
# What holds live output back. A shadow shows what would happen without it.
_IGNORED = (told.Halt, told.Release, told.Pause, told.SetActivation, told.SetIntensity, told.Reload)


class Shadow:
    def __init__(self, loop: EngineLoop, plan: Plan) -> None:
        self._loop = loop
        self._steps: deque[tuple[Sequence[Event], float]] = deque(maxlen=_MAX_WAITING_STEPS)
        self.engine = Engine(plan, loop.engine.store.source_timeout_s)
        self._now_s = time.perf_counter()
        # Listening first: an event that is both copied and heard is only a repeat.
        loop.add_listener(self._hear)
        self.engine.step([*self._held_values(), told.SetActivation(True)], self._now_s)

    def use(self, plan: Plan) -> None:
        self.engine.plan = plan
        self.engine.step([told.Reload(keep_activation=True)], self._now_s)

    def catch_up(self, after_step: Callable[[Sequence[Event]], None]) -> None:
        if not self.engine.permit.active:
            self._step([told.SetActivation(True)], self._now_s)
        for _ in range(len(self._steps)):
            events, at_s = self._steps.popleft()
            self._step([event for event in events if not isinstance(event, _IGNORED)], at_s)
            after_step(events)
        self._step([], time.perf_counter())

    def close(self) -> None:
        self._loop.remove_listener(self._hear)

    def _hear(self, events: Sequence[Event], now_s: float) -> None:
        if events:
            self._steps.append((events, now_s))

    def _step(self, events: Sequence[Event], at_s: float) -> None:
        # Timers and filters run between events as they would live, though not after a long absence.
        while self._now_s < (deadline_s := self.engine.next_deadline_s()) < at_s < deadline_s + LEASE_S:
            self._now_s = deadline_s
            self.engine.step([], deadline_s)
        self._now_s = max(at_s, self._now_s)
        self.engine.step(events, self._now_s)

    def _held_values(self) -> list[Event]:
        events: list[Event] = []
        for source in list(self._loop.engine.store.sources.values()):
            entries = sorted(source.entries.copy().values(), key=lambda entry: entry.order)
            for stale in (True, False):
                events += [
                    Write(source.name, entry.name, entry.value, max(self._now_s - entry.changed_s, 0.0))
                    for entry in entries
                    if entry.stale == stale
                ]
                if stale:
                    events.append(Lost(source.name))
        return events


class Closable(Protocol):
    def close(self) -> None: ...


Held = TypeVar("Held", bound=Closable)


class Leases(Generic[Held]):
    """Work done for a page. It ends when the page stops asking, so a closed page costs nothing."""

    def __init__(self, clock: Callable[[], float] = time.perf_counter) -> None:
        # Held while a session is used.
        self.lock = threading.Lock()
        self._clock = clock
        self._held: dict[str, tuple[Held, float]] = {}

    def get(self, session: str) -> Held | None:
        found = self._held.pop(session, None)
        return self.put(session, found[0]) if found else None

    def put(self, session: str, held: Held) -> Held:
        self._held[session] = held, self._clock() + LEASE_S
        if len(self._held) > MAX_SESSIONS:
            self._held.pop(next(iter(self._held)))[0].close()
        return held

    def expire(self) -> None:
        """Never waits: a session in use is looked at next time."""
        if self._held and self.lock.acquire(blocking=False):
            try:
                for session, (held, until_s) in list(self._held.items()):
                    if self._clock() > until_s:
                        del self._held[session]
                        held.close()
            finally:
                self.lock.release()
