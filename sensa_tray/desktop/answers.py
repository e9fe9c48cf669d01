"""What came of a choice in the menu. It stays under the first line, since a game can hide notifications."""

import time
from collections.abc import Callable

from sensa_tray.messages import Message, say

KEPT_S = 120.0


class Answers:
    def __init__(self, notify: Callable[[str], None], clock: Callable[[], float] = time.perf_counter) -> None:
        self.notify, self._clock = notify, clock
        self._latest: tuple[tuple[str, ...], float] = (), 0.0

    @property
    def recent(self) -> tuple[str, ...]:
        texts, until_s = self._latest
        return texts if self._clock() < until_s else ()

    def tell(self, text: str, *more: str) -> None:
        self._latest = (text, *more), self._clock() + KEPT_S
        # Arguments may name a device, a profile or an avatar, and others may be looking at the screen.
        is_discreet = isinstance(text, Message) and not text.args and not more
        self.notify(text if is_discreet else say("desktop.answer.see_menu"))
