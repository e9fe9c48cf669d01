"""Which status values to write to the avatar. Pure."""

import math
from collections.abc import Mapping

from sensa_tray.inputs.vrchat.tree import TypeName, as_type
from sensa_tray.signals.events import Value

# Nothing is acknowledged, and a load resets the parameters.
REPEAT_S = 5.0


def fitted(value: float, type_name: TypeName | None) -> Value:
    """In the avatar's own type, where that is known: the game misreads any other. An Int takes percent."""
    if type_name == "int" and isinstance(value, float):
        return round(value * 100)
    return as_type(value, type_name) if type_name else value


class Feedback:
    def __init__(self) -> None:
        self._written: dict[str, Value] = {}
        self._repeat_s = -math.inf

    def hurry(self) -> None:
        self._repeat_s = -math.inf

    def due(self, values: Mapping[str, Value], now_s: float) -> dict[str, Value]:
        if now_s >= self._repeat_s:
            self._written, self._repeat_s = {}, now_s + REPEAT_S
        news = {name: value for name, value in values.items() if value != self._written.get(name)}
        self._written |= news
        return news
