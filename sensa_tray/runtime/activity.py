"""Whether anything is going on. Waking up is most of what an idle program costs, so then it polls less."""

import time
from collections.abc import Callable

QUIET_AFTER_S = 5.0


class Activity:
    """It takes no lock, because a stop stirs it."""

    def __init__(self, clock: Callable[[], float] = time.perf_counter) -> None:
        self._clock = clock
        self._stirred_s = clock()
        self._wakers: list[Callable[[], None]] = []

    @property
    def is_quiet(self) -> bool:
        """No output, command or notice for a while. Whatever could start output ends that first."""
        return self._clock() - self._stirred_s > QUIET_AFTER_S

    def stir(self) -> None:
        was_quiet, self._stirred_s = self.is_quiet, self._clock()
        if was_quiet:
            for wake in self._wakers:
                wake()

    def when_stirred(self, wake: Callable[[], None]) -> None:
        """`wake` is called as a quiet spell ends, on any thread, and must not block."""
        self._wakers.append(wake)
