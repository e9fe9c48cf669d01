"""Schedules nodes, so that a step costs what changed and not the size of the store or the profile."""

import heapq
from collections.abc import Callable, Iterable, Sequence

from sensa_tray.signals.audience import Audience
from sensa_tray.signals.events import Value
from sensa_tray.signals.node import NEVER, Node
from sensa_tray.signals.patterns import canonical
from sensa_tray.signals.store import Entry


class Graph:
    """The store's observer. Nodes are known by rank, their place in dependency order."""

    def __init__(self, on_turn: Callable[[float], None]) -> None:
        # Called before a value that moved one way is overwritten by a move the other way, unseen.
        self._on_turn = on_turn
        self.use([])

    def use(self, roots: Iterable[Node]) -> None:
        ranks: dict[Node, int] = {}
        for root in roots:
            _rank(root, ranks)
        self.nodes = list(ranks)
        self._dependants: list[list[int]] = [[] for _ in ranks]
        for node, rank in ranks.items():
            for needed in node.inputs:
                self._dependants[ranks[needed]].append(rank)
        for node, dependants in zip(ranks, self._dependants, strict=True):
            node.dependant_count = len(dependants)
        watchers = [(rank, n) for n, rank in ranks.items() if type(n).watches is not Node.watches]
        self.audience = Audience(watchers, self._mark)
        self._named = {canonical(name) for node in ranks for name in node.named()}
        self._rising: dict[Entry, bool] = {}
        self._alarms: list[tuple[float, int]] = []
        self._alarm_s = [NEVER] * len(ranks)
        self.refresh_all()

    def refresh_all(self) -> None:
        self._due = list(range(len(self.nodes)))
        self._is_due = [True] * len(self.nodes)

    def reset(self) -> None:
        for node in self.nodes:
            node.reset()
        self.refresh_all()

    def next_wake_s(self) -> float:
        return self._alarms[0][0] if self._alarms else NEVER

    def update(self, now_s: float) -> None:
        nodes, alarms, alarm_s, due = self.nodes, self._alarms, self._alarm_s, self._due
        while alarms and alarms[0][0] <= now_s:
            at_s, rank = heapq.heappop(alarms)
            if at_s == alarm_s[rank]:
                alarm_s[rank] = NEVER
                if nodes[rank].wake_s <= now_s:
                    self._mark(rank)
                else:
                    self._set_alarm(rank)
        while due:
            rank = heapq.heappop(due)
            self._is_due[rank] = False
            if nodes[rank].update(now_s):
                for dependant in self._dependants[rank]:
                    self._mark(dependant)
            self._set_alarm(rank)
        self._rising.clear()

    def watches(self, name: str) -> bool:
        return self.audience.watches(name)

    def names_exactly(self, name: str) -> bool:
        return canonical(name) in self._named

    def may_stick(self, entry: Entry) -> bool:
        return any(node.may_stick(entry) for _, node in self.audience.listeners.get(entry, ()))

    def overwriting(self, entry: Entry, value: Value, now_s: float) -> None:
        rising = value > entry.value
        if self._rising.get(entry, rising) != rising:
            self._on_turn(now_s)
        self._rising[entry] = rising

    def heard(self, entry: Entry, changed: bool, now_s: float) -> None:
        listeners = self.audience.listeners
        if entry not in listeners:
            self.audience.admit(entry)
        if changed:
            self._rising.setdefault(entry, entry.value > 0)
        for rank, node in listeners[entry]:
            if node.heard(entry, changed, now_s):
                self._mark(rank)

    def introduce(self, entries: Sequence[Entry], veterans: set[Node]) -> None:
        """Tell new nodes what the store already holds, as of when it was heard."""
        for entry in entries:
            self.audience.admit(entry)
        for entry in entries:
            for _, node in self.audience.listeners[entry]:
                if node not in veterans:
                    node.heard(entry, True, entry.received_s)

    def dropped(self, entry: Entry) -> None:
        for rank, node in self.audience.remove(entry):
            node.dropped(entry)
            self._mark(rank)

    def _mark(self, rank: int) -> None:
        if not self._is_due[rank]:
            self._is_due[rank] = True
            heapq.heappush(self._due, rank)

    def _set_alarm(self, rank: int) -> None:
        # A deadline that moved later keeps its early alarm, which sets the next when it rings.
        wake_s = self.nodes[rank].wake_s
        if wake_s < self._alarm_s[rank]:
            self._alarm_s[rank] = wake_s
            heapq.heappush(self._alarms, (wake_s, rank))


def _rank(node: Node, ranks: dict[Node, int]) -> None:
    if node not in ranks:
        for needed in node.inputs:
            _rank(needed, ranks)
        ranks[node] = len(ranks)
