"""Follows the one valid instance among those that a path matches."""

from collections.abc import Mapping
from dataclasses import dataclass

from sensa_tray.signals.choice import AMBIGUOUS, ambiguity
from sensa_tray.signals.contest import UNHEARD
from sensa_tray.signals.node import NEVER, Node
from sensa_tray.signals.store import Entry, Source
from sensa_tray.signals.tags import TILES_SOURCE
from sensa_tray.signals.tracking.instance import Instance, Sample
from sensa_tray.signals.tracking.shader import Shader
from sensa_tray.signals.tracking.target import Target


class SampleNode(Node):
    """What the metrics of one target are read from."""

    spatial = True
    tags: Mapping[str, str]
    sample: Sample | None = None
    source = ""
    reason = UNHEARD
    # As `Reading.breaks`.
    breaks = 0


class Tracker(SampleNode):
    def __init__(self, target: Target, life_s: float) -> None:
        self.tags = target.tags
        self._target = target
        self._life_s = life_s
        self._fields = {*target.family.fields, *target.family.forbidden}
        self._instances: dict[tuple[Source, str], Instance] = {}
        self._places: dict[Entry, tuple[Instance, str]] = {}
        # Those that have a sample or await one. The others cost nothing.
        self._busy: dict[Instance, None] = {}
        self._last_heard: Instance | None = None
        self._followed: tuple[Instance, int] | None = None

    def sought(self) -> list[str]:
        return [f"{prefix}/{field}" for prefix in self._target.prefixes for field in self._fields]

    def watches(self, name: str) -> bool:
        prefix, field = self._target.family.split(name)
        return field in self._fields and self._target.includes(prefix)

    def named(self) -> list[str]:
        return [
            f"{prefix}/{field}" for prefix in self._target.prefixes for field in self._target.family.fields
        ]

    def heard(self, entry: Entry, changed: bool, now_s: float) -> bool:
        instance, field = self._places.get(entry) or self._place(entry)
        instance.hear(field, entry, now_s)
        self._busy[instance] = None
        self._last_heard = instance
        return True

    def dropped(self, entry: Entry) -> None:
        if entry not in self._places:
            return
        instance, field = self._places.pop(entry)
        instance.forget(field)
        if instance.is_empty:
            del self._instances[entry.source, instance.prefix]
            self._busy.pop(instance, None)

    def _place(self, entry: Entry) -> tuple[Instance, str]:
        family = self._target.family
        prefix, field = family.split(entry.name)
        if (entry.source, prefix) not in self._instances:
            self._instances[entry.source, prefix] = Instance(family, prefix, entry.source.name, self._life_s)
        place = self._places[entry] = self._instances[entry.source, prefix], field
        return place

    def update(self, now_s: float) -> bool:
        before = self.sample, self.reason, self.breaks
        valid = self._settle(now_s)
        self.sample, self.problem = None, ""
        if len(valid) == 1:
            self._follow(valid[0])
        else:
            self._followed = None
            self.reason = AMBIGUOUS if valid else self._last_heard.reason if self._last_heard else UNHEARD
            if valid:
                path = "; ".join(self._target.prefixes)
                self.problem = ambiguity(path, [(each.prefix, each.source) for each in valid])
        return (self.sample, self.reason, self.breaks) != before

    def _settle(self, now_s: float) -> list[Instance]:
        valid = []
        self.wake_s = NEVER
        for instance in list(self._busy):
            wake_s = instance.settle(now_s)
            self.wake_s = min(self.wake_s, wake_s)
            if instance.sample:
                valid.append(instance)
            elif wake_s == NEVER:
                del self._busy[instance]
        return valid

    def _follow(self, instance: Instance) -> None:
        if self._followed != (instance, instance.losses):
            self._followed = instance, instance.losses
            self.breaks += 1
        self.sample, self.reason = instance.sample, ""
        self.source = TILES_SOURCE if isinstance(self._target.family, Shader) else instance.source


@dataclass(frozen=True)
class TrackerFactory:
    """Equal for equal paths, so that all the metrics of a target share one tracker."""

    target: Target
    life_s: float

    def __call__(self) -> Tracker:
        return Tracker(self.target, self.life_s)
