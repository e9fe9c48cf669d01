"""Finds the turns of a stroke, and from them its tempo, centre and length."""

import math
from collections import deque
from typing import NamedTuple

# Half strokes outside this are no rhythm: about 0.3 to 5 strokes a second.
_SHORTEST_LEG_S, _LONGEST_LEG_S = 0.08, 1.7


class Turn(NamedTuple):
    value: float
    time_s: float


class Beat(NamedTuple):
    centre: float
    # Half of the stroke's length.
    reach: float
    radians_per_s: float
    # It is over unless another turn is seen by then.
    ends_s: float


class Turns:
    """A turn counts once the value has come back from it by `least_leg`."""

    def __init__(self, least_leg: float) -> None:
        self.recent: deque[Turn] = deque(maxlen=6)
        self._least_leg = least_leg
        self._direction = 0
        self._low = self._high = Turn(math.nan, 0.0)

    def note(self, value: float, now_s: float) -> bool:
        """Whether this value showed a turn."""
        here = Turn(value, now_s)
        if not value >= self._low.value:
            self._low = here
        if not value <= self._high.value:
            self._high = here
        if self._direction <= 0 and value - self._low.value >= self._least_leg:
            self.recent.append(self._low)
            self._direction, self._high = 1, here
        elif self._direction >= 0 and self._high.value - value >= self._least_leg:
            self.recent.append(self._high)
            self._direction, self._low = -1, here
        else:
            return False
        return True

    def beat(self) -> Beat | None:
        """Medians, since a hitch can hide or shift a turn."""
        turns = list(self.recent)
        if len(turns) < 3:
            return None
        periods = sorted(b.time_s - a.time_s for a, b in zip(turns, turns[2:], strict=False))
        leg_s = (periods[len(periods) // 2] + periods[(len(periods) - 1) // 2]) / 4
        last_leg_s = turns[-1].time_s - turns[-2].time_s
        if not _SHORTEST_LEG_S <= leg_s <= _LONGEST_LEG_S or last_leg_s > _LONGEST_LEG_S:
            return None
        values = [turn.value for turn in turns[-4:]]
        low, high = min(values), max(values)
        return Beat((low + high) / 2, (high - low) / 2, math.pi / leg_s, turns[-1].time_s + 2 * leg_s + 0.25)
