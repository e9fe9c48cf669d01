"""When to turn the avatar's contacts on. They are off after every avatar load."""

import math

# SPS3's name, then the older one. Never written false: other programs share them.
SWITCHES = ("OGB/Enabled", "OGB_ENABLED")
REPEAT_S = 5.0


class SwitchTimer:
    def __init__(self) -> None:
        self._next_s: float | None = None

    def heard(self) -> None:
        if self._next_s is None:
            self.hurry()

    def hurry(self) -> None:
        self._next_s = -math.inf

    def due(self, now_s: float) -> bool:
        """Never before the game has been heard; from then on also in silence, which may be a still player."""
        if self._next_s is None or now_s < self._next_s:
            return False
        self._next_s = now_s + REPEAT_S
        return True
