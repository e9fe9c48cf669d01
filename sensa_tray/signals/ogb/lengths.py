"""A socket is not told how long a plug is. These learn it, for one party each."""

from collections import deque
from itertools import pairwise

INSIDE_PROXIMITY = 0.99
_MIN_VOTES = 4
_MAX_LENGTH_M = 3.0

# A length or a guess at it, and the votes for another.
Memory = tuple[float | None, tuple[float, ...]]


class PairLength:
    """SPS2: the gap between the Root and Tip proximities, while the plug is still outside."""

    def __init__(self) -> None:
        self._gaps: deque[float] = deque(maxlen=8)
        self._provisional: float | None = None

    def learn(self, root: float, tip: float) -> None:
        gap = tip - root
        if root < 0.01 or tip < 0.01:
            self._gaps.clear()
            self._provisional = None
        elif root > 0.95 or gap < 0.02:
            return
        elif tip > INSIDE_PROXIMITY:
            self._provisional = max(gap, self._provisional or 0.0)
        else:
            self._gaps.append(gap)

    def memory(self) -> Memory:
        return self._provisional, tuple(self._gaps)

    def recall(self, memory: Memory) -> None:
        self._provisional, self._gaps = memory[0], deque(memory[1], self._gaps.maxlen)

    @property
    def metres(self) -> float | None:
        if len(self._gaps) < _MIN_VOTES:
            return self._provisional
        # Between a frame's two messages the gap is false. True gaps agree, so the closest two win.
        return min(pairwise(sorted(self._gaps)), key=lambda pair: pair[1] - pair[0])[1]


class SeparationLength:
    """SPS3, facing an older plug whose scale means nothing: the separation less the way still to go."""

    def __init__(self) -> None:
        self.metres: float | None = None

    def memory(self) -> Memory:
        return self.metres, ()

    def recall(self, memory: Memory) -> None:
        self.metres = memory[0]

    def learn(self, proximity: float, separation_m: float, radius_m: float) -> None:
        if proximity >= 1 and self.metres is not None:
            return
        length_m = separation_m - radius_m * (1 - proximity)
        self.metres = length_m if 0 < length_m <= _MAX_LENGTH_M else None
