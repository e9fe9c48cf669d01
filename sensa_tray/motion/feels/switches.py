"""The switches that go with any feel. Each can only lower what the feel gives."""

import math

from sensa_tray.motion.feels.rhythm import Turns

_STROKE_LEG = 0.15
_WAKE_WITHIN_S = 6.0
_SLEEP_AFTER_S = 45.0
_FROZEN_WITHIN = 0.001
_FROZEN_AFTER_S, _FADE_S, _FADED = 3.0, 2.0, 0.5


class Sleeper:
    """Wakes at the third stroke. A stroke is two legs, each of which begins at a turn."""

    def __init__(self) -> None:
        self._turns = Turns(_STROKE_LEG)
        self._legs_s: list[float] = []
        self._awake_until_s = -math.inf

    def is_awake(self, value: float | None, now_s: float) -> bool:
        if value is None:
            self._turns = Turns(_STROKE_LEG)
        elif self._turns.note(value, now_s):
            self._legs_s = [*self._legs_s[-5:], now_s]
            has_three = len(self._legs_s) == 6 and now_s - self._legs_s[0] <= _WAKE_WITHIN_S
            if has_three or now_s < self._awake_until_s:
                self._awake_until_s = now_s + _SLEEP_AFTER_S
        return now_s < self._awake_until_s


class FrozenFade:
    def __init__(self) -> None:
        self._value = math.inf
        self._changed_s = 0.0

    def share(self, value: float | None, now_s: float) -> float:
        if not value or abs(value - self._value) > _FROZEN_WITHIN:
            self._value, self._changed_s = value or math.inf, now_s
        faded = min(max((now_s - self._changed_s - _FROZEN_AFTER_S) / _FADE_S, 0.0), 1.0)
        return 1 - (1 - _FADED) * faded
