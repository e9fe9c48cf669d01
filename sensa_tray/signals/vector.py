"""Signals that hold several numbers, such as a position."""

from collections.abc import Mapping

from sensa_tray.signals.node import Reading, Signal


class Vector(Signal):
    """Its numbers have a value together or not at all. `reading` gives their time and source."""

    def __init__(self, tags: Mapping[str, str]) -> None:
        """`tags` has each component's name and tag, in order."""
        self.components = tuple(tags)
        self.values: tuple[float, ...] = ()
        self._parts: dict[str, Signal] = {
            name: Part(self, index, tag) for index, (name, tag) in enumerate(tags.items())
        }

    def part(self, component: str) -> Signal:
        return self._parts[component]

    def shown(self, name: str) -> dict[str, float | None]:
        values = self.values or (None,) * len(self.components)
        return {f"{name}.{part}": value for part, value in zip(self.components, values, strict=True)}

    def publish_values(self, values: tuple[float, ...], time_s: float, source: str, breaks: int = 0) -> bool:
        moved, self.values = values != self.values, values
        return super().publish(Reading(values[0], time_s, source, "", breaks)) or moved

    def publish(self, reading: Reading | None, reason: str = "") -> bool:
        """Only for having no value; `publish_values` gives one."""
        self.values = ()
        return super().publish(None, reason)


class Part(Signal):
    def __init__(self, vector: Vector, index: int, tag: str) -> None:
        self.inputs = (vector,)
        self.tag = tag
        self._vector = vector
        self._index = index

    @property
    def spatial(self) -> bool:  # type: ignore[override]
        return self._vector.spatial

    def update(self, now_s: float) -> bool:
        whole = self._vector.reading
        if whole is None:
            return self.publish(None, self._vector.reason)
        value = self._vector.values[self._index]
        return self.publish(Reading(value, whole.time_s, whole.source, self.tag, whole.breaks))
