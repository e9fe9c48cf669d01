"""The largest of many contacts, leaving out those that are stale or stuck."""

from collections.abc import Hashable
from typing import Generic, TypeVar

from msgspec import Struct

from sensa_tray.messages import say
from sensa_tray.signals.node import NEVER, Reading
from sensa_tray.signals.spec import View
from sensa_tray.signals.store import Source

UNHEARD = say("signals.unheard")
STALE = say("signals.source_silent")

Key = TypeVar("Key", bound=Hashable)


class _Entrant(Struct, gc=False):
    value: float
    heard_s: float
    source: str
    stuck_s: float


class Contest(Generic[Key]):
    """Only non-zero entrants are walked, so resting contacts cost nothing however many there are.

    The result counts a break when an entrant's leaving or returning changes it, since nothing moved.
    """

    def __init__(self, view: View, max_hold_s: float) -> None:
        self.wake_s = NEVER
        self.breaks = 0
        self._as_gate = view is View.GATE
        self.max_hold_s = NEVER if self._as_gate or not max_hold_s else max_hold_s
        self._active: dict[Key, _Entrant] = {}
        self._resting: dict[Key, _Entrant] = {}
        self._stale: set[Key] = set()
        self._stuck: set[Key] = set()
        self._returned: set[Key] = set()
        self._winner: Key | None = None
        self._winning: _Entrant | None = None

    def enter(
        self, key: Key, value: float, source: Source, *, stale: bool, changed_s: float, heard_s: float
    ) -> None:
        is_known = key in self._active or key in self._resting
        # The game sends no value that has never left 0, so a new name from the same sender is a movement.
        is_stranger = not is_known and self._winning is not None and self._winning.source != source.name
        if is_stranger or key in self._stale or key in self._stuck:
            self._returned.add(key)
        self.withdraw(key)
        if stale and not (self._as_gate and source.alive):
            self._stale.add(key)
        elif value:
            self._active[key] = _Entrant(value, heard_s, source.name, changed_s + self.max_hold_s)
        else:
            self._resting[key] = _Entrant(0.0, heard_s, source.name, NEVER)

    def withdraw(self, key: Key) -> None:
        self._active.pop(key, None)
        self._resting.pop(key, None)
        self._stale.discard(key)
        self._stuck.discard(key)

    def result(self, now_s: float) -> tuple[Reading | None, str]:
        """The winner, or why there is none. Sets `wake_s` to when the next entrant will count as stuck."""
        winner, best = next(reversed(self._resting.items()), (None, None))
        wake_s = NEVER
        for key, entrant in self._active.items():
            if now_s >= entrant.stuck_s:
                self._stuck.add(key)
                continue
            if entrant.stuck_s < wake_s:
                wake_s = entrant.stuck_s
            if best is None or entrant.value > best.value:
                winner, best = key, entrant
        self.wake_s = wake_s
        if best and not best.value and self._winner in self._stuck:
            # Another part's rest says nothing of where the stuck one is, so a position holds.
            best = None
        else:
            self._crown(winner, best)
        self._returned.clear()
        if best:
            return Reading(best.value, best.heard_s, best.source, "", self.breaks), ""
        if self._active:
            return None, say("signals.stuck", seconds=f"{self.max_hold_s:g}")
        return None, STALE if self._stale else UNHEARD

    @property
    def winner(self) -> Key | None:
        """As of the last result that had a value."""
        return self._winner

    def unheard_rest(self, source: Source, now_s: float) -> Reading:
        """The result for a contact that is known to be there, though nothing has entered."""
        self._crown(None, _Entrant(0.0, now_s, source.name, NEVER))
        return Reading(0.0, now_s, source.name, "", self.breaks)

    def _crown(self, winner: Key | None, best: _Entrant | None) -> None:
        if best is None:
            return
        last = self._winner
        is_entered = last is None or last in self._active or last in self._resting
        has_left = last in self._stuck or not is_entered
        if self._winning and best.value != self._winning.value:
            self.breaks += has_left or winner in self._returned or last in self._returned
        self._winner, self._winning = winner, best
