"""The emergency stop. It reaches every device without passing through whatever feeds them."""

from collections.abc import Callable


class Latch:
    """While it is set, devices write nothing but stops.

    It takes no lock, so setting it cannot block, even inside a signal handler.
    """

    def __init__(self) -> None:
        # How often it has been set, so that a stop that was resumed at once can still be noticed.
        self.count = 0
        self._reason: str | None = None
        self._listeners: list[Callable[[bool], None]] = []

    @property
    def is_set(self) -> bool:
        return self._reason is not None

    @property
    def reason(self) -> str | None:
        """Why it was first set; None while it is clear."""
        return self._reason

    def set(self, reason: str) -> None:
        """Stop every device. Setting it again sends the stops again, and keeps the first reason."""
        if self._reason is None:
            self._reason = reason
        self.count += 1
        self._tell(True)

    def clear(self) -> None:
        self._reason = None
        self._tell(False)

    def subscribe(self, listener: Callable[[bool], None]) -> Callable[[], None]:
        """Call `listener(is_set)`, which must not block, on each set and clear. Returns the undo."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def _tell(self, is_set: bool) -> None:
        for listener in self._listeners.copy():
            listener(is_set)
