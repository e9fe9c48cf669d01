"""Tells when messages come so evenly that waking for each would cost more than reading them. Pure."""

# The longest that a message waits while traffic is dense, unless it can neither drive nor stop anything.
NAP_S = 0.001
LONGEST_READ_AHEAD_S = 0.016
_SHORT_WAIT_S = 0.0006
# Longer than the burst of one rendered frame, which must not be delayed.
_DENSE_AFTER_S = 0.004


class DenseTraffic:
    def __init__(self) -> None:
        self._since_s = 0.0

    def calls_for_nap(self, waited_s: float, now_s: float, *, heard: bool, changed: bool) -> bool:
        """After each turn of the engine, which had waited that long for it."""
        if not heard or waited_s > _SHORT_WAIT_S:
            self._since_s = now_s
        return not changed and now_s - self._since_s > _DENSE_AFTER_S
