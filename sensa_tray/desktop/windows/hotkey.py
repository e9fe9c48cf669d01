"""The stop key on Windows. RegisterHotKey also hears the keys that VR binding tools and macro pads inject."""

import sys
from collections.abc import Callable

from sensa_tray.chord import KEYS, Chord
from sensa_tray.desktop.host import hotkey_taken
from sensa_tray.desktop.windows import win32
from sensa_tray.desktop.windows.win32 import user32
from sensa_tray.desktop.windows.window import HiddenWindow

if sys.platform != "win32":
    raise ImportError("Windows only")

RETRY_MS = 2000
POLL_MS = 30
_FLAGS = {"Alt": 1, "Ctrl": 2, "Shift": 4, "Win": 8}
_NO_REPEAT = 0x4000
_VIRTUAL_KEYS = {"Shift": (0x10,), "Ctrl": (0x11,), "Alt": (0x12,), "Win": (0x5B, 0x5C)}
# With Ctrl held, Pause and Scroll Lock report themselves as this key.
_CANCEL = 0x03
_ARRANGE, _RELEASE = win32.WM_APP, win32.WM_APP + 1


class WindowsHotkey:
    def __init__(self, chord: Chord, pressed: Callable[[], None]) -> None:
        self.problem, self.label = "", str(chord)
        self._chord, self._pressed = chord, pressed
        self._vigilant = self._was_down = False
        self._registered: set[int] = set()
        handlers = {
            _ARRANGE: self._arrange,
            _RELEASE: self._release,
            win32.WM_HOTKEY: self._heard,
            win32.WM_TIMER: self._tick,
        }
        self._window = HiddenWindow("Sensa Tray stop key", handlers)
        self._window.post(_ARRANGE)

    @property
    def vigilant(self) -> bool:
        return self._vigilant

    @vigilant.setter
    def vigilant(self, vigilant: bool) -> None:
        if vigilant != self._vigilant:
            self._vigilant = vigilant
            self._window.post(_ARRANGE)

    def close(self) -> None:
        self._window.post(_RELEASE)
        self._window.close()

    def _arrange(self, _: int = 0) -> None:
        window = self._window.handle
        for number, modifiers in enumerate(self._chord.with_extra_modifiers()):
            flags = sum(_FLAGS[name] for name in modifiers) | _NO_REPEAT
            key = self._virtual_keys()[-1 if "Ctrl" in modifiers else 0]
            if number not in self._registered and user32.RegisterHotKey(window, number, flags, key):
                self._registered.add(number)
        # Only the chord itself must be free.
        self.problem = "" if 0 in self._registered else hotkey_taken(self._chord)
        for interval_ms, wanted in ((RETRY_MS, self.problem), (POLL_MS, self._vigilant)):
            if wanted:
                user32.SetTimer(window, interval_ms, interval_ms, None)
            else:
                user32.KillTimer(window, interval_ms)

    def _release(self, _: int) -> None:
        for number in self._registered:
            user32.UnregisterHotKey(self._window.handle, number)

    def _heard(self, _: int) -> None:
        self._was_down = self._vigilant
        self._pressed()

    def _tick(self, interval_ms: int) -> None:
        if interval_ms == RETRY_MS:
            self._arrange()
            return
        # Some games swallow hotkeys, but the key's state still shows.
        down = _any_down(self._virtual_keys()) and all(
            _any_down(_VIRTUAL_KEYS[m]) for m in self._chord.modifiers
        )
        if down and not self._was_down:
            self._pressed()
        self._was_down = down

    def _virtual_keys(self) -> tuple[int, ...]:
        key = KEYS[self._chord.key].windows
        return (key, _CANCEL) if self._chord.key in ("Pause", "ScrollLock") else (key,)


def _any_down(keys: tuple[int, ...]) -> bool:
    return any(user32.GetAsyncKeyState(key) < 0 for key in keys)
