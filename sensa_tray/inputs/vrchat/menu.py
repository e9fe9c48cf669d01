"""Tells a change that the user made in the avatar's menu from the values that a load replays. Pure.

Some replayed values come before /avatar/change, so each change waits to see whether one follows.
"""

import math
from collections import deque
from typing import NamedTuple

from sensa_tray.signals.events import Value

CONFIRM_S = 0.5
LOAD_S = 2.0
_MAX_WAITING = 1024


class Choice(NamedTuple):
    control: str
    value: Value
    heard_s: float


class Menu:
    def __init__(self) -> None:
        self._values: dict[str, Value] = {}
        self._waiting: deque[Choice] = deque(maxlen=_MAX_WAITING)
        self._loaded_s = -math.inf

    def load(self, now_s: float) -> None:
        # Whatever is not replayed is back at a default that we do not know.
        self._values = {choice.control: choice.value for choice in self._waiting}
        self._waiting.clear()
        self._loaded_s = now_s

    def is_loading(self, now_s: float) -> bool:
        return now_s < self._loaded_s + LOAD_S

    def expect(self, control: str, value: Value) -> None:
        """We wrote this value, and its echo is no choice."""
        self._values[control] = value

    def hear(self, choice: Choice) -> None:
        changed = choice.value != self._values.get(choice.control)
        self._values[choice.control] = choice.value
        if changed and not self.is_loading(choice.heard_s):
            self._waiting.append(choice)

    def confirmed(self, now_s: float) -> list[Choice]:
        choices = []
        while self._waiting and now_s >= self._waiting[0].heard_s + CONFIRM_S:
            choices.append(self._waiting.popleft())
        return choices
