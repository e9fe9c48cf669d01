"""Work that is done for a page, for as long as it keeps asking."""

import threading
import time
from collections.abc import Callable
from typing import Generic, Protocol, TypeVar

SESSION_TIMEOUT_S = 2.0
# A hidden page asks nothing, and its user may be in the game.
AWAY_TIMEOUT_S = 600.0
MAX_SESSIONS = 4


class Closable(Protocol):
    def close(self) -> None: ...


Held = TypeVar("Held", bound=Closable)


class PageSessions(Generic[Held]):
    """Work done for a page. It ends when the page stops asking, so a closed page costs nothing."""

    def __init__(
        self,
        clock: Callable[[], float] = time.perf_counter,
        outlasts_hiding: Callable[[Held], bool] = lambda held: False,
    ) -> None:
        self._outlasts_hiding = outlasts_hiding
        # Held while a session is used.
        self.lock = threading.Lock()
        self._clock = clock
        self._held: dict[str, tuple[Held, float]] = {}

    def get(self, session: str) -> Held | None:
        found = self._held.pop(session, None)
        return self.put(session, found[0]) if found else None

    def put(self, session: str, held: Held) -> Held:
        self._held[session] = held, self._clock()
        if len(self._held) > MAX_SESSIONS:
            self._held.pop(next(iter(self._held)))[0].close()
        return held

    def end(self, session: str) -> None:
        if found := self._held.pop(session, None):
            found[0].close()

    def expire(self, go_on: Callable[[Held], object] = lambda held: None) -> None:
        """Calls `go_on` for those that stay. Never waits: a session in use is looked at next time."""
        if self._held and self.lock.acquire(blocking=False):
            try:
                for session, (held, asked_s) in list(self._held.items()):
                    timeout_s = AWAY_TIMEOUT_S if self._outlasts_hiding(held) else SESSION_TIMEOUT_S
                    if self._clock() > asked_s + timeout_s:
                        self.end(session)
                    else:
                        go_on(held)
            finally:
                self.lock.release()
