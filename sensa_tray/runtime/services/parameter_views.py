"""The parameter table and "Touch it now"."""

import contextlib
import time
from collections.abc import Sequence

from sensa_tray.control.game import WriteParameter
from sensa_tray.control.parameters import FindMovement, ParameterRows, QueryParameters
from sensa_tray.errors import SensaError
from sensa_tray.inputs.vrchat.switches import SWITCHES
from sensa_tray.motion.plan import Plan
from sensa_tray.runtime.engine_loop import EngineLoop
from sensa_tray.runtime.service import Context
from sensa_tray.runtime.services.engine_status import parameter_of
from sensa_tray.runtime.shadow import Leases, Shadow
from sensa_tray.signals.events import Event
from sensa_tray.signals.movement import Movement, MovementFinder
from sensa_tray.signals.ogb.parts import Part, Parts
from sensa_tray.signals.ogb.signal import OgbSpec
from sensa_tray.signals.store import Entry

MOVING_WITHIN_S = 10.0
MAX_MOVEMENTS = 6
# Which rows match is worked out this seldom; their values are always the newest.
_LISTING_LIFETIME_S = 1.0


class Search:
    def __init__(self, loop: EngineLoop) -> None:
        self._shadow = Shadow(loop, Plan({"all": OgbSpec()}, ()))
        self._finder = MovementFinder(loop.engine.store.entries(), time.perf_counter())
        self._finder.measure(self._changed_parts(), restless=True)

    def read(self) -> list[Movement]:
        self._shadow.catch_up(self._note)
        return self._finder.likeliest(MAX_MOVEMENTS)

    def close(self) -> None:
        self._shadow.close()

    def _note(self, events: Sequence[Event]) -> None:
        self._finder.hear(events)
        self._finder.measure(self._changed_parts())

    def _changed_parts(self) -> list[Part]:
        parts = self._shadow.engine.wiring.shared[Parts]
        assert isinstance(parts, Parts)
        changed, parts.changed = parts.changed, []
        return changed


class ParameterViews:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._loop = context.loop
        self.leases: Leases[Search] = Leases()
        self._listing: tuple[tuple[str, str], float, list[Entry]] | None = None

    def rows(self, query: QueryParameters) -> ParameterRows:
        now_s, listing, key = time.perf_counter(), self._listing, (query.search, query.show)
        if listing is None or listing[0] != key or now_s > listing[1]:
            listing = self._listing = key, now_s + _LISTING_LIFETIME_S, self._matching(query, now_s)
        shown = listing[2][query.first : query.first + query.count]
        rows = [parameter_of(entry, now_s) for entry in shown]
        store = self._loop.engine.store
        source = store.sources.get(query.chosen[0])
        chosen = source.entries.get(query.chosen[1]) if source else None
        return ParameterRows(
            len(store), len(listing[2]), rows, parameter_of(chosen, now_s) if chosen else None
        )

    def find(self, command: FindMovement) -> list[Movement]:
        with self.leases.lock:
            return (self.leases.get(command.session) or self._begin(command.session)).read()

    def _begin(self, session: str) -> Search:
        # Newer avatars send no touch until asked, and the profile in use may not have asked.
        with contextlib.suppress(SensaError):
            for name in SWITCHES:
                self._context.controller.send(WriteParameter(name, True))
        return self.leases.put(session, Search(self._loop))

    def _matching(self, query: QueryParameters, now_s: float) -> list[Entry]:
        entries = list(self._loop.engine.store.entries())
        if query.show == "used":
            entries = [entry for entry in entries if entry.watched]
        elif query.show == "moving":
            entries = [entry for entry in entries if now_s - entry.changed_s < MOVING_WITHIN_S]
        for word in set(query.search.casefold().split()):
            entries = [entry for entry in entries if word in entry.name.casefold()]
        return sorted(entries, key=lambda entry: entry.name.casefold())
