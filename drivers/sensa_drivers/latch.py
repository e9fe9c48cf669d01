"""The gate before every write: the emergency stop, and holds such as sleep.

It reaches every device without passing through whatever feeds them.
"""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True, eq=False)
class Setting:
    """One call of `Latch.set`. `reason` is that of the first since the latch was last clear."""

    reason: str


class Latch:
    """While it is set or held, devices write nothing but stops.

    It takes no lock, so closing it cannot block, even inside a signal handler.
    """

    def __init__(self) -> None:
        # How often it has been set or held, so that a stop that ended at once can still be noticed.
        self.count = 0
        self.newest = self._answered = Setting("")
        self._holds: dict[str, None] = {}
        self._listeners: list[Callable[[bool], None]] = []

    @property
    def is_set(self) -> bool:
        return self.newest is not self._answered

    @property
    def is_closed(self) -> bool:
        """What a driver asks before it writes."""
        return self.newest is not self._answered or bool(self._holds)

    @property
    def reason(self) -> str | None:
        """Why it was first set; None while it is clear."""
        newest = self.newest
        return None if newest is self._answered else newest.reason

    @property
    def holds(self) -> list[str]:
        return list(self._holds)

    def set(self, reason: str) -> None:
        """Stop every device. Setting it again sends the stops again, and keeps the first reason."""
        self.newest = Setting(self.reason or reason)
        self.count += 1
        self._tell(True)

    def clear(self, seen: Setting | None = None) -> None:
        """With `seen`, an earlier `newest`, it stays set if it has been set since."""
        newest = self.newest
        if seen is None or seen is newest:
            self._answered = newest
            self._tell(False)

    def hold(self, reason: str) -> None:
        """Stop every device until `end_hold` is given the same reason. `clear` does not end it."""
        self._holds[reason] = None
        self.count += 1
        self._tell(True)

    def end_hold(self, reason: str) -> None:
        if reason in self._holds:
            self._holds.pop(reason, None)
            self._tell(False)

    def subscribe(self, listener: Callable[[bool], None]) -> Callable[[], None]:
        """Call `listener(closing)`, which must not block, on each change. Returns the undo."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def _tell(self, closing: bool) -> None:
        for listener in self._listeners.copy():
            listener(closing)
