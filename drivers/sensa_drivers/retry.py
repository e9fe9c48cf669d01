"""When to try a device again. Pure."""

import math

FIRST_DELAY_S = 0.25
# Leaves time to connect and start softly within five seconds of a device's return.
LONGEST_DELAY_S = 2.0
STEADY_AFTER_S = 30.0
# Sooner than anyone would unplug it again.
AT_ONCE_S = 3.0
MAX_UNSTEADY_CONNECTIONS = 3


class Backoff:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._delay_s = FIRST_DELAY_S
        self._unsteady_connections = 0
        self._lost_at_once = False

    def after_absence(self) -> float:
        """The device could not be reached at all, so trying cannot have disturbed it."""
        # It was unplugged; unless we restarted it, which takes a built-in USB port away for a moment too.
        if not self._lost_at_once:
            self._unsteady_connections = 0
        return self._next_delay_s()

    def after_loss(self, lasted_s: float, *, opening_may_move: bool) -> float:
        """A connection has ended. Infinite when reconnecting would only keep restarting the device."""
        if lasted_s >= STEADY_AFTER_S:
            self.reset()
        elif opening_may_move:
            self._unsteady_connections += 1
            self._lost_at_once = lasted_s < AT_ONCE_S
            if self._unsteady_connections >= MAX_UNSTEADY_CONNECTIONS:
                return math.inf
        return self._next_delay_s()

    def _next_delay_s(self) -> float:
        delay_s, self._delay_s = self._delay_s, min(LONGEST_DELAY_S, 2 * self._delay_s)
        return delay_s
