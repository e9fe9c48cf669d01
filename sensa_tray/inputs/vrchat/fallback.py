"""When to take the game's fixed port, which an older face tracker may need. Pure."""

import math

# How long a running game may take to reach our own port.
ANSWERING_PATIENCE_S = 5.0
# It has asked where to send, so its silence may be a still player's; or it may still be starting.
LONG_PATIENCE_S = 20.0
# How long the fixed port is kept once there is no sign of the game.
KEEP_S = 60.0


class Fallback:
    def __init__(self) -> None:
        self.wanted = False
        self._unreached_since_s = math.inf
        self._answering_since_s = math.inf
        self._needed_s = -math.inf

    def update(
        self,
        now_s: float,
        *,
        running: bool,
        answering: bool,
        asked: bool,
        reached: bool,
        fixed_heard_s: float,
        announced: bool = True,
    ) -> None:
        """`reached`: the game's traffic comes to our own port. `fixed_heard_s`: the fixed port's last."""
        waiting = (running or answering) and not reached
        self._unreached_since_s = min(self._unreached_since_s, now_s) if waiting else math.inf
        hopeless = waiting and answering and not asked
        self._answering_since_s = min(self._answering_since_s, now_s) if hopeless else math.inf
        due_s = min(self._unreached_since_s + LONG_PATIENCE_S, self._answering_since_s + ANSWERING_PATIENCE_S)
        if now_s >= due_s or (waiting and not announced):
            self.wanted, self._needed_s = True, now_s
        elif reached or (not waiting and now_s > max(self._needed_s, fixed_heard_s) + KEEP_S):
            self.wanted = False
