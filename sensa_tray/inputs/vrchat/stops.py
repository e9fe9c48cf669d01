"""Stopping from inside VR with what every avatar has: the microphone and the hands. Pure."""

import math
from collections import deque

from sensa_tray.signals.events import Value

MUTE, AFK, LEFT_HAND, RIGHT_HAND = "MuteSelf", "AFK", "GestureLeft", "GestureRight"
# Three times muted and three times unmuted.
MUTE_CHANGES = 6
MUTE_WINDOW_S = 3.0
GESTURES = {"fist": 1, "open": 2, "point": 3, "peace": 4, "rock": 5, "gun": 6, "thumbs_up": 7}


class MuteStop:
    def __init__(self) -> None:
        self._muted: bool | None = None
        self._changes_s: deque[float] = deque(maxlen=MUTE_CHANGES)

    def hear(self, muted: bool, now_s: float) -> bool:
        """Whether this completes the signal. Repeats are not changes."""
        if muted == self._muted:
            return False
        self._muted = muted
        self._changes_s.append(now_s)
        if len(self._changes_s) < MUTE_CHANGES or now_s - self._changes_s[0] > MUTE_WINDOW_S:
            return False
        self._changes_s.clear()
        return True


class GestureStop:
    def __init__(self) -> None:
        self._hands: dict[str, Value] = {}
        self._since_s = math.inf

    def hear(self, hand: str, gesture: Value, now_s: float) -> None:
        if gesture != self._hands.get(hand):
            self._hands[hand], self._since_s = gesture, now_s

    def due_s(self, gesture: str, hold_s: float) -> float:
        both = self._hands.get(LEFT_HAND) == self._hands.get(RIGHT_HAND) == GESTURES.get(gesture, math.nan)
        return self._since_s + hold_s if both else math.inf

    def is_held(self, gesture: str, hold_s: float, now_s: float) -> bool:
        """True once for each hold."""
        if now_s < self.due_s(gesture, hold_s):
            return False
        self._since_s = math.inf
        return True
