"""A second engine that follows the live one's input and drives nothing.

The engine's thread only appends to a queue. The steps are taken later, on the thread of whoever looks.
"""

import time
from collections import deque
from collections.abc import Callable, Sequence

from sensa_tray.motion import events as told
from sensa_tray.motion.engine import Engine
from sensa_tray.motion.plan import Plan
from sensa_tray.runtime.page_sessions import SESSION_TIMEOUT_S
from sensa_tray.runtime.service import Context
from sensa_tray.signals.events import Event, Lost, Received

_MAX_WAITING_STEPS = 20_000
# What holds live output back. A preview shows what would happen without it.
_IGNORED = (told.Halt, told.Release, told.Pause, told.SetActivation, told.SetIntensity, told.Reload)


class PreviewEngine:
    def __init__(self, context: Context, plan: Plan) -> None:
        self._port, self._view = context.engine, context.view
        self._steps: deque[tuple[Sequence[Event], float]] = deque(maxlen=_MAX_WAITING_STEPS)
        self.engine = Engine(plan, context.view.source_timeout_s)
        self._now_s = time.perf_counter()
        # Listening first: an event that is both copied and heard is only a repeat.
        self._port.add_listener(self._hear)
        self.engine.step([*self._held_values(), *self._view.learned(), told.SetActivation(True)], self._now_s)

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
        self._port.remove_listener(self._hear)

    def _hear(self, events: Sequence[Event], now_s: float) -> None:
        if events:
            self._steps.append((events, now_s))

    def _step(self, events: Sequence[Event], at_s: float) -> None:
        # Timers and filters run between events as they would live, though not after a long absence.
        while (
            self._now_s
            < (deadline_s := self.engine.next_deadline_s())
            < at_s
            < deadline_s + SESSION_TIMEOUT_S
        ):
            self._now_s = deadline_s
            self.engine.step([], deadline_s)
        self._now_s = max(at_s, self._now_s)
        self.engine.step(events, self._now_s)

    def _held_values(self) -> list[Event]:
        events: list[Event] = []
        for source in self._view.sources().values():
            entries = sorted(source.entries.copy().values(), key=lambda entry: entry.order)
            for stale in (True, False):
                events += [
                    Received(source.name, entry.name, entry.value, max(self._now_s - entry.changed_s, 0.0))
                    for entry in entries
                    if entry.stale == stale
                ]
                if stale:
                    events.append(Lost(source.name))
        return events
