"""A value that follows a target no faster than its two rates."""

import math


class Slew:
    """Rates are per second, and may be infinite.

    Time already passed is spent on the previous target, so resting earns no credit for a jump.
    """

    def __init__(self, rise_per_s: float, fall_per_s: float) -> None:
        self._rise_per_s, self._fall_per_s = rise_per_s, fall_per_s
        self.value: float | None = None
        self._target = 0.0
        self._time_s = 0.0

    @property
    def moving(self) -> bool:
        return self.value is not None and self.value != self._target

    def rest_at(self, value: float | None) -> None:
        """With None, the next target is taken at once."""
        self.value, self._target = value, value or 0.0

    def follow(self, target: float, now_s: float) -> float:
        value = target if self.value is None else self.value
        if self.moving:
            elapsed_s = max(now_s - self._time_s, 0.0)
            if self._target > value:
                value = min(self._target, value + self._rise_per_s * elapsed_s)
            else:
                value = max(self._target, value - self._fall_per_s * elapsed_s)
        if math.isinf(self._rise_per_s if target > value else self._fall_per_s):
            value = target
        self.value, self._target, self._time_s = value, target, now_s
        return value
