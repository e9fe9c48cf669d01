"""Which presses of the controllers are a stop. Pure."""

import math
from collections import deque
from collections.abc import Mapping

from sensa_tray.features.steamvr.settings import SteamVrSettings
from sensa_tray.features.steamvr.wire import Gesture

HOLD_S = 0.5
CLICKS = 5
CLICKS_WITHIN_S = 2.5
HANDS = ("left", "right")
BUTTONS = (*HANDS, "stop")


class Gestures:
    def __init__(self) -> None:
        self._down: set[str] = set()
        self._clicks_s: dict[str, deque[float]] = {hand: deque(maxlen=CLICKS) for hand in HANDS}
        self._hold_due_s = math.inf

    def step(
        self, buttons: Mapping[str, bool | None], wanted: SteamVrSettings, now_s: float
    ) -> Gesture | None:
        """A button is None while SteamVR does not give it to us."""
        down = {name for name in BUTTONS if buttons[name]}
        pressed, self._down = down - self._down, down
        found: Gesture | None = "bound" if "stop" in pressed else None
        for hand, clicks_s in self._clicks_s.items():
            if buttons[hand] is None:
                clicks_s.clear()
            elif hand in pressed:
                clicks_s.append(now_s)
                if (
                    wanted.stop_on_clicks
                    and len(clicks_s) == CLICKS
                    and now_s - clicks_s[0] <= CLICKS_WITHIN_S
                ):
                    clicks_s.clear()
                    found = "clicks"
        if not down.issuperset(HANDS):
            self._hold_due_s = math.inf
        elif pressed.intersection(HANDS):
            self._hold_due_s = now_s + HOLD_S
        elif wanted.stop_on_hold and now_s >= self._hold_due_s:
            self._hold_due_s = math.inf
            found = "hold"
        return found
