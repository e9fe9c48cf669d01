"""All that a service is given of the engine: a way to post to it, and a view that only reads."""

import copy
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from sensa_tray.inputs.base import PolledInput
from sensa_tray.motion.channels import Route
from sensa_tray.motion.mapping_spec import MappingSpec
from sensa_tray.motion.permit import Permit
from sensa_tray.motion.surroundings import EngineSurroundings
from sensa_tray.signals.events import Event, Learned
from sensa_tray.signals.node import Signal
from sensa_tray.signals.ogb.reach import Reach
from sensa_tray.signals.store import Entry, Source

if TYPE_CHECKING:
    from sensa_tray.motion.engine import Engine

# It may return when it wants the same values again.
Drive = Callable[[Mapping[Route, float | None]], float | None]
Listener = Callable[[Sequence[Event], float], None]
# Runs just before a step. It is given that step's events so far, to which it may add, and the time.
Job = Callable[[list[Event], float], None]
Work = Event | Job | Sequence[Event]


class EnginePort(Protocol):
    def post(self, *work: Work) -> None:
        """The one way onto the engine's thread.

        Events and jobs are never lost, and follow all that was posted before them. A list of events is a
        batch of an input's stream: one step takes it whole, and a stalled engine drops the oldest.
        """

    def settle(self, wait_s: float = 1.0) -> bool:
        """Wait until what was posted has been stepped. False if the engine did not get there."""

    def add_input(self, polled: PolledInput) -> None: ...

    def add_output(self, drive: Drive) -> None:
        """`drive` runs on the engine's thread, and must not block."""

    def narrow_to(self, reaches: frozenset[Reach]) -> None:
        """Outputs are also given each route as narrowed to each of these. See `narrowed_route`."""

    def redrive(self) -> None:
        """Give the outputs their values again soon, though none has changed."""

    def add_listener(self, listener: Listener) -> None:
        """It is given each step's events and time, on the engine's thread, after the outputs."""

    def remove_listener(self, listener: Listener) -> None: ...

    def add_pulse(self, beat: Callable[[], None]) -> None:
        """It is called after each step. Unlike a listener, it leaves dense traffic cheap."""


class MappingReading(NamedTuple):
    spec: MappingSpec
    value: float | None
    # Why it has no value.
    reason: str
    # Differs after any change of profile.
    generation: object


class _Stepper(Protocol):
    engine: "Engine"
    stepped_s: float


class EngineView:
    """It takes no lock, so it works while the engine is hung."""

    def __init__(self, loop: _Stepper) -> None:
        self._loop = loop

    @property
    def stepped_s(self) -> float:
        return self._loop.stepped_s

    @property
    def last_input_s(self) -> float:
        return self._loop.engine.permit.last_input_s

    @property
    def source_timeout_s(self) -> float:
        return self._loop.engine.store.source_timeout_s

    @property
    def permit(self) -> Permit:
        """A copy."""
        permit = copy.copy(self._loop.engine.permit)
        permit.pauses = permit.pauses.copy()
        return permit

    def surroundings(self) -> EngineSurroundings:
        return EngineSurroundings(lambda: self._loop.engine)

    def sources(self) -> Mapping[str, Source]:
        return self._loop.engine.store.sources.copy()

    def entries(self) -> list[Entry]:
        return list(self._loop.engine.store.entries())

    def learned(self) -> list[Learned]:
        parts = self._loop.engine.parts
        return parts.learned() if parts else []

    def entry_count(self) -> int:
        return len(self._loop.engine.store)

    def channels(self) -> Mapping[Route, float | None]:
        return self._loop.engine.wiring.channels.values.copy()

    def signal(self, name: str) -> Signal | None:
        """The live node, which only the engine may change."""
        return self._loop.engine.wiring.signals.get(name)

    def mapping(self, position: int) -> MappingReading | None:
        wiring = self._loop.engine.wiring
        if position >= len(wiring.mappings):
            return None
        mapping = wiring.mappings[position]
        reading = mapping.signal.reading
        return MappingReading(mapping.spec, reading.value if reading else None, mapping.signal.reason, wiring)
