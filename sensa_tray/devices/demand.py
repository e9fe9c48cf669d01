"""When devices are wanted. Starting at login must not take them from other programs. Pure."""

import math

RELEASE_AFTER_S = 300.0


class Demand:
    def __init__(self) -> None:
        self._last_use_s = -math.inf
        self._released_s: float | None = None

    @property
    def released(self) -> bool:
        return self._released_s is not None

    def hear_input(self, at_s: float) -> None:
        # A release holds for the rest of a play session, whose input would otherwise undo it at once.
        if self._released_s is not None and at_s > max(self._released_s, self._last_use_s + RELEASE_AFTER_S):
            self._released_s = None
        self._last_use_s = max(self._last_use_s, at_s)

    def connect(self, now_s: float) -> None:
        self._released_s, self._last_use_s = None, now_s

    def release(self, now_s: float) -> None:
        self._released_s = now_s

    def end_release(self) -> None:
        self._released_s = None

    def wants(self, now_s: float, *, always: bool, paired: bool, asked_s: float) -> bool:
        asked = now_s - asked_s < RELEASE_AFTER_S
        if self._released_s is not None:
            return asked and asked_s > self._released_s
        return asked or always or (paired and now_s - self._last_use_s < RELEASE_AFTER_S)
