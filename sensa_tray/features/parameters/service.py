"""The parameter table and "Touch it now"."""

import contextlib
import time
from collections.abc import Sequence

from sensa_tray.errors import SensaError
from sensa_tray.features.parameters.api import (
    EndSearch,
    FindMovement,
    ListParameters,
    Parameter,
    ParameterRows,
    QueryParameters,
    Suggestion,
    SuggestSignal,
)
from sensa_tray.features.parameters.suggestions import suggest
from sensa_tray.features.vrchat.api import WriteParameter
from sensa_tray.inputs.vrchat.switches import SWITCHES
from sensa_tray.motion.plan import Plan
from sensa_tray.runtime.page_sessions import PageSessions
from sensa_tray.runtime.preview_engine import PreviewEngine
from sensa_tray.runtime.service import Context, Handlers, Service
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
    def __init__(self, context: Context) -> None:
        self._preview = PreviewEngine(context, Plan({"all": OgbSpec()}, ()))
        self._finder = MovementFinder(context.view.entries(), time.perf_counter())
        self._finder.measure(self._changed_parts(), restless=True)

    def catch_up(self) -> None:
        self._preview.catch_up(self._note)

    def read(self) -> list[Movement]:
        self.catch_up()
        return self._finder.likeliest(MAX_MOVEMENTS)

    def close(self) -> None:
        self._preview.close()

    def _note(self, events: Sequence[Event]) -> None:
        self._finder.hear(events)
        self._finder.measure(self._changed_parts())

    def _changed_parts(self) -> list[Part]:
        parts = self._preview.engine.wiring.shared[Parts]
        assert isinstance(parts, Parts)
        changed, parts.changed = parts.changed, []
        return changed


class ParameterService(Service):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._searches: PageSessions[Search] = PageSessions(outlasts_hiding=lambda _: True)
        self._listing: tuple[tuple[str, str], float, list[Entry]] | None = None

    def handlers(self) -> Handlers:
        return {
            ListParameters: self._list,
            QueryParameters: self._rows,
            FindMovement: self._find,
            SuggestSignal: self._suggest,
            EndSearch: self._end,
        }

    def tick(self, now_s: float) -> None:
        self._searches.expire(Search.catch_up)

    def _list(self, command: ListParameters) -> list[Parameter]:
        now_s = time.perf_counter()
        return [parameter_of(entry, now_s) for entry in self.context.view.entries()]

    def _rows(self, query: QueryParameters) -> ParameterRows:
        now_s, listing, key = time.perf_counter(), self._listing, (query.search, query.show)
        if listing is None or listing[0] != key or now_s > listing[1]:
            listing = self._listing = key, now_s + _LISTING_LIFETIME_S, self._matching(query, now_s)
        shown = listing[2][query.first : query.first + query.count]
        rows = [parameter_of(entry, now_s) for entry in shown]
        view = self.context.view
        source = view.sources().get(query.chosen[0])
        chosen = source.entries.get(query.chosen[1]) if source else None
        return ParameterRows(
            view.entry_count(), len(listing[2]), rows, parameter_of(chosen, now_s) if chosen else None
        )

    def _find(self, command: FindMovement) -> list[Movement]:
        with self._searches.lock:
            return (self._searches.get(command.session) or self._begin(command.session)).read()

    def _suggest(self, command: SuggestSignal) -> Suggestion:
        avatar = {entry.name: entry.value for entry in self.context.view.entries()}
        value = float(avatar.get(command.parameter, 0))
        return suggest(command.parameter, avatar, command.seen or (value, value))

    def _end(self, command: EndSearch) -> None:
        with self._searches.lock:
            self._searches.end(command.session)

    def _begin(self, session: str) -> Search:
        # Newer avatars send no touch until asked, and the profile in use may not have asked.
        with contextlib.suppress(SensaError):
            for name in SWITCHES:
                self.context.controller.send(WriteParameter(name, True))
        return self._searches.put(session, Search(self.context))

    def _matching(self, query: QueryParameters, now_s: float) -> list[Entry]:
        entries = self.context.view.entries()
        if query.show == "used":
            entries = [entry for entry in entries if entry.watched]
        elif query.show == "moving":
            entries = [entry for entry in entries if now_s - entry.changed_s < MOVING_WITHIN_S]
        for word in set(query.search.casefold().split()):
            entries = [entry for entry in entries if word in entry.name.casefold()]
        return sorted(entries, key=lambda entry: entry.name.casefold())


def parameter_of(entry: Entry, now_s: float) -> Parameter:
    value = entry.value
    return Parameter(
        name=entry.name,
        value=value,
        type="bool" if isinstance(value, bool) else "int" if isinstance(value, int) else "float",
        source=entry.source.name,
        age_s=max(now_s - entry.changed_s, 0.0),
        stale=entry.stale,
        used=entry.watched,
    )
