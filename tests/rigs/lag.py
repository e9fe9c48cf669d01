"""A 1 Hz wave, and how late a series of held levels follows it."""

import cmath
import math


def wave(at_s):
    return 0.5 + 0.4 * math.sin(math.tau * at_s)


def lag_s(writes, from_s, to_s):
    """The phase of the 1 Hz part of (time, level) pairs, each held until the next, over whole seconds."""
    total = 0j
    for (start_s, level), (end_s, _) in zip(writes, [*writes[1:], (math.inf, 0)], strict=True):
        start_s, end_s = max(start_s, from_s), min(end_s, to_s)
        if start_s < end_s:
            total += level * (cmath.exp(-1j * math.tau * end_s) - cmath.exp(-1j * math.tau * start_s))
    return -cmath.phase(-total) / math.tau
