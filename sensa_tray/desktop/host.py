"""The small interface that each OS implements."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Literal, Protocol

from sensa_tray.chord import Chord
from sensa_tray.desktop.view import View
from sensa_tray.messages import say

LoginState = Literal["on", "off", "disabled"]


class Tray(Protocol):
    # Why the icon cannot be seen; empty while it can.
    problem: str

    def show(self, view: View) -> None:
        """Called on the main thread at every refresh, whether or not the view has changed."""

    def notify(self, text: str) -> None: ...

    def close(self) -> None: ...


class Hotkey(Protocol):
    """Listens for one chord until it is closed. A chord that is taken is tried again by itself."""

    # Why the key may not work; empty while it does.
    problem: str
    # The key as the user must press it: a Wayland desktop can choose another.
    label: str
    # Set while output is live. The keyboard's state is then also polled, which sees a swallowed key.
    vigilant: bool

    def close(self) -> None: ...


class SystemEvents(Protocol):
    def suspend(self) -> None:
        """Returns when the devices have been told to stop."""

    def wake(self) -> None: ...

    def end_session(self) -> None: ...


class Host:
    """One run's use of the OS. Override what the OS has."""

    # The longest that the main thread may go without calling `Tray.show`.
    max_wait_s = math.inf

    def __init__(self, events: SystemEvents) -> None:
        self.events = events

    def has_display(self) -> bool:
        return True

    def open_tray(self, view: View) -> Tray:
        raise NotImplementedError

    def open_hotkey(self, chord: Chord, pressed: Callable[[], None]) -> Hotkey:
        raise NotImplementedError

    def watch_system(self) -> None:
        """Start to pass on suspend and logoff."""

    def set_output_live(self, live: bool) -> None:
        """Ask for prompt scheduling, or give it back."""

    def play(self, wave: bytes) -> None:
        """Play a WAV file's bytes to their end."""

    def languages(self) -> list[str]:
        """The user's, most wanted first, as tags such as "ja_JP"."""
        return []

    def open_path(self, path: Path) -> None:
        """Show a folder or a text file in the system's program for it."""
        raise NotImplementedError

    def close(self) -> None:
        pass


class LoginEntry(Protocol):
    """Start at login. Raises OSError."""

    def state(self) -> LoginState:
        """It is "disabled" when the entry exists but the user switched it off in the OS's own settings."""

    def enable(self) -> None: ...

    def disable(self) -> None: ...


def hotkey_taken(chord: Chord) -> str:
    return say("desktop.stop_key.taken", chord=chord)
