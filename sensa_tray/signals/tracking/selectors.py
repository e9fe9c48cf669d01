"""The avatar's target selectors: what the user chose, told apart from what a load did.

Every avatar load, and so every change of world, resets them to 0. The game may report that just
before or after it reports the load.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from sensa_tray.signals.events import AvatarChange, Event, Listed, Received
from sensa_tray.signals.node import NEVER

SELECTOR_PREFIX = "Sensa/Select/"
MAX_SELECTORS = 256
# Around a load, values come by themselves for about this long.
LOADING_S = 2.0
RESTORE_GAP_S = 1.0
RESTORE_TRIES = 5


@dataclass
class _Selector:
    # As last heard since the load.
    heard: int | None = None
    # The user's last target, and when it was switched off.
    chosen: int = 0
    off_s: float = NEVER
    tries_left: int = 0
    # The game echoes our writes, and an echo is no choice of the user's.
    written: int | None = None


class Selectors:
    def __init__(self) -> None:
        self._selectors: dict[str, _Selector] = {}
        self._source = self._avatar_id = ""
        self._loaded_s = self._restore_s = NEVER

    def hear(self, events: Iterable[Event], now_s: float) -> bool:
        """Whether the user has just chosen a target."""
        chose = False
        for event in events:
            if type(event) is Received:
                self._loaded_s = min(self._loaded_s, now_s)
                if event.name.startswith(SELECTOR_PREFIX) and (
                    selector := self._find(event.source, event.name)
                ):
                    chose |= self._note(selector, _choice(event.value), now_s)
            elif type(event) is AvatarChange:
                self._load(event.source, event.avatar_id, now_s)
                chose = False
            elif type(event) is Listed:
                self._list(event)
        return chose

    def restorations(self, now_s: float) -> dict[str, int]:
        """What to write to the game now. It is repeated until the game reports it."""
        if now_s < self._restore_s:
            return {}
        due = {name: selector for name, selector in self._selectors.items() if selector.tries_left}
        self._restore_s = now_s + RESTORE_GAP_S if due else NEVER
        for selector in due.values():
            selector.tries_left -= 1
            selector.written = selector.chosen
        return {name: selector.chosen for name, selector in due.items()}

    def _find(self, source: str, name: str) -> _Selector | None:
        self._follow(source)
        if name not in self._selectors and len(self._selectors) < MAX_SELECTORS:
            self._selectors[name] = _Selector()
        return self._selectors.get(name)

    def _follow(self, source: str) -> None:
        """A restarted game is a new session, and starts with nothing chosen."""
        if source != self._source:
            self._selectors.clear()
            self._source, self._avatar_id = source, ""

    def _note(self, selector: _Selector, value: int, now_s: float) -> bool:
        before, selector.heard = selector.heard, value
        if not value:
            if before:
                selector.off_s, selector.written = now_s, None
            return False
        is_echo = value == selector.written
        selector.chosen, selector.off_s, selector.tries_left, selector.written = value, NEVER, 0, None
        is_change = now_s - self._loaded_s > LOADING_S if before is None else value != before
        return is_change and not is_echo

    def _load(self, source: str, avatar_id: str, now_s: float) -> None:
        self._follow(source)
        if avatar_id != self._avatar_id:
            self._selectors.clear()
        self._avatar_id, self._loaded_s, self._restore_s = avatar_id, now_s, now_s + RESTORE_GAP_S
        for selector in self._selectors.values():
            if now_s - selector.off_s > LOADING_S:
                selector.chosen = 0
            selector.heard, selector.off_s = None, NEVER
            selector.tries_left = RESTORE_TRIES if selector.chosen else 0

    def _list(self, listed: Listed) -> None:
        self._follow(listed.source)
        self._avatar_id = self._avatar_id or listed.avatar_id
        for name, value in listed.values.items():
            selector = self._find(listed.source, name) if name.startswith(SELECTOR_PREFIX) else None
            if selector and selector.heard is None and not selector.tries_left:
                selector.heard = selector.chosen = _choice(value)


def _choice(value: float) -> int:
    """A selector is an Int of 0 to 255; anything else acts as off."""
    return int(value) if 0 < value < 256 else 0
