"""The parts that each source has shown, shared by all `ogb` signals so that lengths are learned once."""

from collections.abc import Iterator

from sensa_tray.signals.events import Learned
from sensa_tray.signals.node import Node
from sensa_tray.signals.ogb import names
from sensa_tray.signals.ogb.names import PartName
from sensa_tray.signals.ogb.rules import rules_for
from sensa_tray.signals.patterns import canonical
from sensa_tray.signals.store import Entry, Source

# After this long without its source, the plug in a socket may be another one.
FORGET_LENGTHS_AFTER_S = 15.0
# 1 m/s reads as full speed on an avatar with eyes at this height.
REFERENCE_EYE_HEIGHT_M = 1.5


class Body:
    """One source's avatar."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.parts: dict[PartName, Part] = {}
        self.modern_parts = 0

    @property
    def speed_scale(self) -> float:
        entry = self.source.entries.get(names.EYE_HEIGHT)
        return REFERENCE_EYE_HEIGHT_M / entry.value if entry and entry.value > 0.001 else 1.0


class Part:
    def __init__(self, body: Body, name: PartName) -> None:
        self.body = body
        self.name = name
        # Every way in which a profile can select it.
        ids = canonical(name.id.strip()), "*"
        self.selectors = frozenset(f"{kind}/{each}" for kind in (name.kind, "*") for each in ids)
        self.leaves: dict[str, Entry] = {}
        self.rules = rules_for(name, self.leaves)
        self._silent_since_s: float | None = None

    @property
    def present(self) -> bool:
        # An avatar that has both was upgraded, and its TPS contacts would only double the new ones.
        return bool(self.leaves) and not (self.name.generation == "tps" and self.body.modern_parts)

    def hear(self, leaf: str, entry: Entry, changed: bool, now_s: float) -> None:
        self.leaves[leaf] = entry
        source = self.body.source
        if not source.alive:
            self._silent_since_s = source.heard_s
        elif self._silent_since_s is not None:
            if now_s - self._silent_since_s >= FORGET_LENGTHS_AFTER_S:
                self.rules = rules_for(self.name, self.leaves)
            self._silent_since_s = None
        self.rules.learn(leaf, changed and not entry.stale)


class Parts(Node):
    def __init__(self) -> None:
        # The parts that the last update found changed, gone ones included.
        self.changed: list[Part] = []
        self._pending: dict[Part, None] = {}
        self._bodies: dict[Source, Body] = {}
        self._places: dict[Entry, tuple[Part, str]] = {}

    def __iter__(self) -> Iterator[Part]:
        return (part for body in self._bodies.values() for part in body.parts.values())

    def learned(self) -> list[Learned]:
        """For each receiver that has a plug in range. Safe to call from any thread: it walks copies."""
        return [
            Learned(body.source.name, f"{part.name.stem}/{part.name.id}/{receiver}", *length.memory())
            for body in list(self._bodies.values())
            for part in list(body.parts.values())
            for receiver, length in part.rules.lengths.items()
            if any(part.rules.number(receiver + end) for end in ("", "NewRoot", "NewTip"))
        ]

    def recall(self, source: Source, learned: Learned) -> None:
        parsed, body = names.parse(learned.receiver), self._bodies.get(source)
        part = body.parts.get(parsed[0]) if parsed and body else None
        if parsed and part and (length := part.rules.lengths.get(parsed[1])):
            length.recall((learned.metres, learned.votes_m))
            self._pending[part] = None

    def watches(self, name: str) -> bool:
        return name == names.EYE_HEIGHT or names.parse(name) is not None

    def heard(self, entry: Entry, changed: bool, now_s: float) -> bool:
        place = self._places.get(entry) or self._place(entry)
        if place:
            part, leaf = place
            part.hear(leaf, entry, changed, now_s)
            self._pending[part] = None
        elif changed and entry.source in self._bodies:
            self._touch_all(self._bodies[entry.source])
        return changed

    def may_stick(self, entry: Entry) -> bool:
        # A separation of 0 is full depth.
        return entry in self._places and (bool(entry.value) or entry.name.endswith("_PointSeparation"))

    def dropped(self, entry: Entry) -> None:
        if entry not in self._places:
            return
        part, leaf = self._places.pop(entry)
        del part.leaves[leaf]
        part.rules.learn(leaf, True)
        self._pending[part] = None
        if not part.leaves:
            del part.body.parts[part.name]
            self._count(part, -1)
            if not part.body.parts:
                del self._bodies[entry.source]

    def update(self, now_s: float) -> bool:
        self.changed = list(self._pending)
        self._pending.clear()
        return bool(self.changed)

    def _place(self, entry: Entry) -> tuple[Part, str] | None:
        parsed = names.parse(entry.name)
        if parsed is None:
            return None
        name, leaf = parsed
        body = self._bodies.setdefault(entry.source, Body(entry.source))
        if name not in body.parts:
            body.parts[name] = Part(body, name)
            self._count(body.parts[name], 1)
        place = self._places[entry] = body.parts[name], leaf
        return place

    def _count(self, part: Part, step: int) -> None:
        if part.name.generation != "tps":
            body = part.body
            hid_tps = bool(body.modern_parts)
            body.modern_parts += step
            if hid_tps != bool(body.modern_parts):
                self._touch_all(body)

    def _touch_all(self, body: Body) -> None:
        self._pending.update(dict.fromkeys(body.parts.values()))
