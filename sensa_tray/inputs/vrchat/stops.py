"""Stopping from inside VR with what every avatar has: the microphone and the hands. Pure."""

import math
from collections import deque

from sensa_tray.signals.events import Value

MUTE, AFK, LEFT_HAND, RIGHT_HAND = "MuteSelf", "AFK", "GestureLeft", "GestureRight"
VOICE = "Voice"
# Three times muted and three times unmuted.
MUTE_CHANGES = 6
MUTE_WINDOW_S = 3.0
# For a flustered hand. It does not apply to push-to-talk, where there is speech in every unmuted spell.
SLOW_MUTE_WINDOW_S = 5.0
# Above a quiet room and a breath.
SPEECH_LEVEL = 0.05
GESTURES = {"fist": 1, "open": 2, "point": 3, "peace": 4, "rock": 5, "gun": 6, "thumbs_up": 7}


class MuteStop:
    def __init__(self) -> None:
        self._muted: bool | None = None
        self._changes_s: deque[float] = deque(maxlen=MUTE_CHANGES)
        # For each spell between those changes: whether it had speech, or None if it was muted.
        self._spells: deque[bool | None] = deque(maxlen=MUTE_CHANGES - 1)
        self._spoke = False

    @property
    def had_speech(self) -> bool:
        return any(self._spells)

    def hear_voice(self, level: Value) -> None:
        self._spoke |= level > SPEECH_LEVEL

    def hear(self, muted: bool, now_s: float) -> bool:
        """Whether this completes the signal. Repeats are not changes."""
        if muted == self._muted:
            return False
        self._spells.append(self._spoke if muted else None)
        self._muted, self._spoke = muted, False
        self._changes_s.append(now_s)
        window_s = SLOW_MUTE_WINDOW_S if False in self._spells else MUTE_WINDOW_S
        if len(self._changes_s) < MUTE_CHANGES or now_s - self._changes_s[0] > window_s:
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
