"""The last things that passed between the program and one device, for a report.

Levels and positions show how a device was used, so only those of a feature under test are kept.
"""

import math
import time
from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from sensa_drivers.link import Write

KEPT = 300
# Shorter than a jog lasts, so that nothing is kept once the avatar has the feature again.
WATCH_S = 0.3
# Stops are kept for this long after a test. Later ones would show when the device was in use.
AFTER_TEST_S = 15.0


class Exchange(NamedTuple):
    at_s: float
    text: str
    took_s: float | None = None


class Exchanges:
    def __init__(self) -> None:
        self.kept: deque[Exchange] = deque(maxlen=KEPT)
        # Empty outside tests, which is all that an ordinary write has to look at.
        self.watched: tuple[str, ...] = ()
        self._tested_s = -math.inf

    def watch(self, features: Iterable[str]) -> None:
        self.watched = tuple(features)
        if self.watched:
            self._tested_s = time.perf_counter()

    def note(self, text: str) -> None:
        """Repeats, such as those of a retry, are kept once."""
        if not self.kept or self.kept[-1].text != text:
            self.kept.append(Exchange(time.perf_counter(), text))

    def note_after_test(self, text: str) -> None:
        if time.perf_counter() - self._tested_s < AFTER_TEST_S:
            self.note(text)

    def wrote(self, write: Write, began_s: float) -> None:
        if began_s - self._tested_s > WATCH_S:
            return
        took_s = time.perf_counter() - began_s
        for name in self.watched:
            if name in write.levels:
                self.kept.append(Exchange(began_s, f"{name} level {write.levels[name]}", took_s))
            if move := write.moves.get(name):
                self.kept.append(Exchange(began_s, f"{name} to {move.step} in {move.duration_ms} ms", took_s))
