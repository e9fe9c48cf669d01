"""Takes a position to a value that does not continue the last one, slowly, until the two meet."""

from sensa_tray.motion.slew import Slew

EASE_PER_S = 0.5


class Easing:
    """`value` is where the position should be now, and `goal` where its mapping's smoothing is heading."""

    def __init__(self, start: float) -> None:
        self.is_over = False
        self._slew = Slew(EASE_PER_S, EASE_PER_S)
        self._slew.rest_at(start)
        self._value_gap = self._goal_gap = 0.0

    def restart(self, value: float, goal: float) -> None:
        """They have just jumped, so passing the position does not count as meeting it."""
        here = self._slew.value or 0.0
        self._value_gap, self._goal_gap = value - here, goal - here

    def follow(self, value: float, goal: float, now_s: float) -> float:
        eased = self._slew.follow(value, now_s)
        if (goal - eased) * self._goal_gap <= 0:
            self._goal_gap = 0.0
        # A gap that changed sign was closed by the avatar's own movement.
        has_met = value == eased or (value - eased) * self._value_gap < 0
        self._value_gap = value - eased
        self.is_over = has_met and not self._goal_gap
        return value if self.is_over else eased
