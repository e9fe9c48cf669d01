"""Which nodes hear each entry, with a bound on how many such pairs the engine has to serve."""

from collections import Counter
from collections.abc import Callable, Sequence

from sensa_tray.signals.name_index import NameIndex
from sensa_tray.signals.node import MAX_MATCHES, Node
from sensa_tray.signals.posy_names import SOURCE_PREFIX
from sensa_tray.signals.store import Entry

# A node and its rank in the graph.
Listener = tuple[int, Node]
_MAX_REMEMBERED_GROUPS = 2000


class Audience:
    def __init__(self, watchers: Sequence[Listener], on_give_up: Callable[[int], None]) -> None:
        self.listeners: dict[Entry, list[Listener]] = {}
        self._watchers = watchers
        self._on_give_up = on_give_up
        self._index = NameIndex(node.sought() for _, node in watchers)
        self._groups: dict[tuple[int, ...], list[Listener]] = {}
        self._matches, self._limit = 0, MAX_MATCHES

    def watches(self, name: str) -> bool:
        return any(node.watches(name) for _, node in self._candidates(name))

    def admit(self, entry: Entry) -> None:
        from_peer = entry.source.name.startswith(SOURCE_PREFIX)
        found = self.listeners[entry] = [
            listener
            for listener in self._candidates(entry.name)
            if listener[1].reads_posy == from_peer and listener[1].watches(entry.name)
        ]
        self._matches += len(found)
        if self._matches > self._limit:
            self._drop_widest()

    def remove(self, entry: Entry) -> list[Listener]:
        found = self.listeners.pop(entry, [])
        self._matches -= len(found)
        return found

    def _candidates(self, name: str) -> list[Listener]:
        numbers = self._index.matching(name)
        group = self._groups.get(numbers)
        if group is None:
            if len(self._groups) >= _MAX_REMEMBERED_GROUPS:
                self._groups.clear()
            matched = (self._watchers[number] for number in numbers)
            group = self._groups[numbers] = [each for each in matched if not each[1].has_given_up]
        return group

    def _drop_widest(self) -> None:
        """Those over an equal share go, which leaves room for many more matches before the next time."""
        counts = Counter(listener for found in self.listeners.values() for listener in found)
        share = MAX_MATCHES / 2 / len(counts)
        for (rank, node), count in counts.items():
            if count > share and node.give_up():
                self._on_give_up(rank)
        self._groups.clear()
        for entry, found in self.listeners.items():
            self.listeners[entry] = [each for each in found if not each[1].has_given_up]
        self._matches = sum(map(len, self.listeners.values()))
        # Nodes that cannot give up may still be over the limit; they are not counted again at each name.
        self._limit = max(MAX_MATCHES, 2 * self._matches)
