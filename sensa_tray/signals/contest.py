"""The largest of many contacts, leaving out those that are stale or stuck."""

from collections.abc import Hashable
from typing import Generic, TypeVar

from sensa_tray.signals.node import NEVER, Reading
from sensa_tray.signals.spec import View
from sensa_tray.signals.store import Source

UNHEARD = "nothing has been heard for it"
STALE = "its source went silent, and it has not been heard since"

Key = TypeVar("Key", bound=Hashable)


class Contest(Generic[Key]):
    """Only non-zero entrants are walked, so resting contacts cost nothing however many there are."""

    def __init__(self, view: View, max_hold_s: float) -> None:
        self.wake_s = NEVER
        self._as_gate = view is View.GATE
        self._max_hold_s = NEVER if self._as_gate or not max_hold_s else max_hold_s
        self._active: dict[Key, tuple[Reading, float]] = {}
        self._resting: dict[Key, Reading] = {}
        self._stale: set[Key] = set()

    def enter(
        self, key: Key, value: float, source: Source, *, stale: bool, changed_s: float, heard_s: float
    ) -> None:
        self.withdraw(key)
        if stale and not (self._as_gate and source.alive):
            self._stale.add(key)
        elif value:
            self._active[key] = Reading(value, heard_s, source.name), changed_s + self._max_hold_s
        else:
            self._resting[key] = Reading(0.0, heard_s, source.name)

    def withdraw(self, key: Key) -> None:
        self._active.pop(key, None)
        self._resting.pop(key, None)
        self._stale.discard(key)

    def result(self, now_s: float) -> tuple[Reading | None, str]:
        """The winner, or why there is none. Sets `wake_s` to when the next entrant will count as stuck."""
        best = next(reversed(self._resting.values()), None)
        self.wake_s = NEVER
        for reading, stuck_s in self._active.values():
            if now_s < stuck_s:
                self.wake_s = min(self.wake_s, stuck_s)
                if best is None or reading.value > best.value:
                    best = reading
        if best:
            return best, ""
        if self._active:
            return None, f"it has not changed for {self._max_hold_s:g} s, so it may be stuck"
        return None, STALE if self._stale else UNHEARD
