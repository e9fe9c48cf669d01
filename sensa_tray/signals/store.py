"""The parameter store: the newest value of each name from each source.

Rules that this file keeps:
- A value never expires alone, because the game sends only changes. A silent source goes stale whole.
- A stale entry is fresh again only when that very name is written.
- Names that the profile watches are kept apart from the rest, so that a flood cannot evict them.
"""

import math
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping
from typing import Protocol

from sensa_tray.signals.events import Value

MAX_NAME_LENGTH = 512
MAX_SOURCES = 32
MAX_WATCHED_ENTRIES = 8192
MAX_SPARE_ENTRIES = 8192
# The range of an OSC float; NaN is outside it too.
MAX_MAGNITUDE = 3.4028235e38


class Source:
    __slots__ = ("alive", "avatar_id", "entries", "heard_s", "name", "writes")

    def __init__(self, name: str, now_s: float) -> None:
        self.name = name
        self.entries: dict[str, Entry] = {}
        self.heard_s = now_s
        self.alive = True
        self.writes = 0
        self.avatar_id = ""


class Entry:
    __slots__ = ("changed_s", "name", "order", "received_s", "source", "stale", "value", "watched")

    def __init__(self, source: Source, name: str, value: Value, now_s: float) -> None:
        self.source = source
        self.name = name
        self.value = value
        self.received_s = now_s
        self.changed_s = now_s
        # The source's write count at the last write; 0 for a value that was only listed.
        self.order = 0
        self.stale = False
        self.watched = False


class Observer(Protocol):
    def watches(self, name: str) -> bool: ...
    def names_exactly(self, name: str) -> bool: ...
    def may_stick(self, entry: Entry) -> bool: ...
    def overwriting(self, entry: Entry, value: Value, now_s: float) -> None: ...
    def heard(self, entry: Entry, changed: bool, now_s: float) -> None: ...
    def dropped(self, entry: Entry) -> None: ...


class Store:
    def __init__(self, observer: Observer, source_timeout_s: float) -> None:
        self.source_timeout_s = source_timeout_s
        self.sources: dict[str, Source] = {}
        self._observer = observer
        self._kept: set[Entry] = set()
        # Least recently written first.
        self._spare: OrderedDict[Entry, None] = OrderedDict()

    def __len__(self) -> int:
        return len(self._kept) + len(self._spare)

    def entries(self) -> Iterator[Entry]:
        """Safe to call from any thread: it walks copies."""
        for source in list(self.sources.values()):
            yield from list(source.entries.values())

    def touch(self, source_name: str, now_s: float) -> Source:
        """Note a sign of life."""
        source = self.sources.get(source_name)
        if source is None:
            if len(self.sources) >= MAX_SOURCES:
                self._evict_source()
            source = self.sources[source_name] = Source(source_name, now_s)
        source.heard_s = now_s
        if not source.alive:
            source.alive = True
            self._announce(source, now_s)
        return source

    def write(self, source_name: str, name: str, value: Value, now_s: float, age_s: float = 0.0) -> None:
        source = self.touch(source_name, now_s)
        if not -MAX_MAGNITUDE <= value <= MAX_MAGNITUDE:
            return
        entry = source.entries.get(name)
        if entry is None:
            entry = self._admit(source, name, value, now_s - age_s)
            if entry is None:
                return
            changed = True
        else:
            changed = entry.stale
            if value != entry.value or type(value) is not type(entry.value):
                if entry.watched:
                    self._observer.overwriting(entry, value, now_s)
                entry.value = value
                entry.changed_s = now_s - age_s
                changed = True
            entry.received_s = now_s - age_s
            entry.stale = False
            if entry in self._spare:
                self._spare.move_to_end(entry)
        source.writes += 1
        entry.order = source.writes
        if entry.watched:
            self._observer.heard(entry, changed, now_s)

    def fill(self, source_name: str, values: Mapping[str, Value], now_s: float) -> None:
        """Take listed values for the names that have not been heard."""
        source = self.touch(source_name, now_s)
        for name, value in values.items():
            if not -MAX_MAGNITUDE <= value <= MAX_MAGNITUDE:
                continue
            entry = source.entries.get(name)
            if entry is None:
                entry = self._admit(source, name, value, now_s)
            elif entry.order or entry.value == value:
                continue
            else:
                entry.value, entry.changed_s, entry.received_s = value, now_s, now_s
            if entry and entry.watched:
                self._observer.heard(entry, True, now_s)

    def note_names(self, source: Source, names: Iterable[str], now_s: float) -> None:
        """They exist from now on, but are no reading until they are heard."""
        for name in names:
            if name not in source.entries and (entry := self._admit(source, name, 0.0, now_s)):
                self._make_stale(entry, now_s)

    def forget_listed(self, source: Source, names: Iterable[str]) -> None:
        for name in names:
            if (entry := source.entries.get(name)) and not entry.order:
                self._drop(entry)

    def doubt_held(self, stopped_s: float, now_s: float) -> None:
        """A stuck contact looks like a held one, and may be what the stop was for.

        One that was heard during the stop is live, unless it is full on: that is silent either way.
        """
        for entry in self.entries():
            # Trackers and peers have clocks of their own to show that they are live.
            if entry.name.startswith(("Sensa/", "Posy/")):
                continue
            is_silent = entry.value == 1 or entry.received_s <= stopped_s
            if entry.value is True or (is_silent and self._observer.may_stick(entry)):
                self._make_stale(entry, now_s)

    def _make_stale(self, entry: Entry, now_s: float) -> None:
        entry.stale = True
        if entry.watched:
            self._observer.heard(entry, True, now_s)

    def clear(self, source: Source) -> None:
        for entry in list(source.entries.values()):
            self._drop(entry)
        source.writes = 0

    def lose(self, source: Source, now_s: float) -> None:
        source.alive = False
        for entry in source.entries.values():
            entry.stale = True
        self._announce(source, now_s)

    def expire(self, now_s: float) -> None:
        for source in self.sources.values():
            if source.alive and now_s >= source.heard_s + self.source_timeout_s:
                self.lose(source, now_s)

    def next_expiry_s(self) -> float:
        earliest_s = math.inf
        for source in self.sources.values():
            if source.alive and source.heard_s < earliest_s:
                earliest_s = source.heard_s
        return earliest_s + self.source_timeout_s

    def rewatch(self) -> list[Entry]:
        """Sort the entries again after the profile changed, and return the watched ones, oldest first."""
        entries = sorted(self.entries(), key=lambda entry: (entry.received_s, entry.order))
        self._kept.clear()
        self._spare.clear()
        for entry in entries:
            self._file(entry)
        return [entry for entry in entries if entry.watched and entry.name in entry.source.entries]

    def _admit(self, source: Source, name: str, value: Value, now_s: float) -> Entry | None:
        if len(name) > MAX_NAME_LENGTH or not name.strip():
            return None
        entry = source.entries[name] = Entry(source, name, value, now_s)
        self._file(entry)
        return entry

    def _file(self, entry: Entry) -> None:
        entry.watched = self._observer.watches(entry.name)
        # A flood can match a wildcard, so only exact names are kept without limit.
        if entry.watched and (
            len(self._kept) < MAX_WATCHED_ENTRIES or self._observer.names_exactly(entry.name)
        ):
            self._kept.add(entry)
            return
        self._spare[entry] = None
        if len(self._spare) > MAX_SPARE_ENTRIES:
            self._drop(next(iter(self._spare)))

    def _drop(self, entry: Entry) -> None:
        del entry.source.entries[entry.name]
        self._kept.discard(entry)
        self._spare.pop(entry, None)
        if entry.watched:
            self._observer.dropped(entry)

    def _evict_source(self) -> None:
        def worth(source: Source) -> tuple[bool, bool, float]:
            in_use = any(entry.watched for entry in source.entries.values())
            return in_use and source.alive, in_use, source.heard_s

        source = min(self.sources.values(), key=worth)
        self.clear(source)
        del self.sources[source.name]

    def _announce(self, source: Source, now_s: float) -> None:
        for entry in source.entries.values():
            if entry.watched:
                self._observer.heard(entry, True, now_s)
