"""When to turn the avatar's contacts on. They are off after every avatar load."""

import math

# SPS3's name, then the older one. Never written false: other programs share them.
SWITCHES = ("OGB/Enabled", "OGB_ENABLED")
REPEAT_S = 5.0


class SwitchTimer:
    def __init__(self) -> None:
        self._next_s = -math.inf

    def hurry(self) -> None:
        self._next_s = -math.inf

    def due(self, now_s: float) -> bool:
        """Also in silence, which may be a still player's."""
        if now_s < self._next_s:
            return False
        self._next_s = now_s + REPEAT_S
        return True
