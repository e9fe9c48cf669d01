"""When the headset and SteamVR's end pause output. Pure. They never end a pause that is not their own."""

import math

from sensa_tray.messages import say

HEADSET_OFF = say("steamvr.pause.headset_off")
CLOSED = say("steamvr.pause.closed")
# After this long with no input, what comes next is a new game.
QUIET_S = 10.0


class Pauses:
    def __init__(self) -> None:
        self.reasons: set[str] = set()
        self._worn: bool | None = None
        self._heard_s = -math.inf

    def sense(self, worn: bool | None) -> None:
        """Not knowing changes nothing."""
        if worn is not None and worn != self._worn:
            self._worn = worn
            (self.reasons.discard if worn else self.reasons.add)(HEADSET_OFF)

    def ignore_sensor(self) -> None:
        self._worn = None
        self.reasons.discard(HEADSET_OFF)

    def closed(self, now_s: float) -> None:
        self.ignore_sensor()
        self.reasons.add(CLOSED)
        self._heard_s = now_s

    def follow_input(self, hearing: bool, now_s: float) -> None:
        if hearing:
            self._heard_s = now_s
        elif now_s - self._heard_s >= QUIET_S:
            self.reasons.discard(CLOSED)

    def resumed(self) -> None:
        """For a sensor that is wrong, or a game that goes on at the desktop."""
        self.reasons.clear()
