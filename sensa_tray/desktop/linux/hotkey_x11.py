"""The stop key on X11: a grab on the root window."""

import contextlib
import select
import socket
import threading
import time
from collections.abc import Callable

from Xlib import XK, X, display, error

from sensa_tray.chord import KEYS, Chord
from sensa_tray.desktop.host import hotkey_taken
from sensa_tray.messages import say

RETRY_S = 2.0
POLL_S = 0.04
_MASKS = {"Ctrl": X.ControlMask, "Alt": X.Mod1Mask, "Shift": X.ShiftMask, "Win": X.Mod4Mask}
_KEYSYMS = {
    "Ctrl": ("Control_L", "Control_R"),
    "Alt": ("Alt_L", "Alt_R"),
    "Shift": ("Shift_L", "Shift_R"),
    "Win": ("Super_L", "Super_R"),
}
# Caps Lock, Num Lock and AltGr count as modifiers, and any of them would defeat a plain grab.
_IGNORED_MASKS = [
    caps | num | altgr for caps in (0, X.LockMask) for num in (0, X.Mod2Mask) for altgr in (0, X.Mod5Mask)
]


class X11Hotkey:
    def __init__(self, chord: Chord, pressed: Callable[[], None], display_lost: Callable[[], None]) -> None:
        self.problem, self.label = "", str(chord)
        self._chord, self._pressed, self._display_lost = chord, pressed, display_lost
        self._vigilant = self._closing = False
        self._wake, self._woken = socket.socketpair()
        self._thread = threading.Thread(target=self._run, name="stop key", daemon=True)
        self._thread.start()

    @property
    def vigilant(self) -> bool:
        return self._vigilant

    @vigilant.setter
    def vigilant(self, vigilant: bool) -> None:
        if vigilant != self._vigilant and self._thread.is_alive():
            self._vigilant = vigilant
            self._wake.send(b".")

    def close(self) -> None:
        self._closing = True
        self._wake.close()
        self._thread.join(2)
        self._woken.close()

    def _run(self) -> None:
        try:
            server = display.Display()
        except (error.DisplayError, error.ConnectionClosedError, OSError, OverflowError):
            self.problem = say("desktop.stop_key.no_display")
            return
        try:
            self._listen(server)
        except (error.ConnectionClosedError, OSError):
            if not self._closing:
                self._display_lost()
        finally:
            with contextlib.suppress(error.ConnectionClosedError, OSError):
                server.screen().root.ungrab_key(X.AnyKey, X.AnyModifier)
                server.sync()
                server.close()

    def _listen(self, server: display.Display) -> None:
        grab_at_s: float | None = 0.0
        was_down = False
        while not self._closing:
            if grab_at_s is not None and time.perf_counter() >= grab_at_s:
                self.problem = self._grab(server)
                grab_at_s = time.perf_counter() + RETRY_S if self.problem else None
            # A grab is deaf while a menu or a game holds the whole keyboard; the key's state is not.
            down = self._vigilant and self._is_down(server)
            pressed, was_down = down and not was_down, down
            while server.pending_events():
                event = server.next_event()
                if event.type == X.KeyPress:
                    pressed = was_down = True
                elif event.type == X.MappingNotify:
                    server.refresh_keyboard_mapping(event)
                    grab_at_s = 0.0
            if pressed:
                self._pressed()
            if grab_at_s != 0.0:
                wait_s = POLL_S if self._vigilant else RETRY_S if self.problem else None
                if (
                    self._woken.fileno()
                    in select.select([server.fileno(), self._woken.fileno()], [], [], wait_s)[0]
                ):
                    self._woken.recv(64)

    def _grab(self, server: display.Display) -> str:
        """Returns the problem, if there is one."""
        keycode = _keycode(server, KEYS[self._chord.key].keysym)
        if not keycode:
            return say("desktop.stop_key.not_in_layout", key=self._chord.key)
        root, taken = server.screen().root, error.CatchError(error.BadAccess)
        for modifiers in self._chord.with_extra_modifiers():
            # Only the chord itself must be free: the desktop may own it with Ctrl+Alt added, say.
            refused = taken if modifiers == self._chord.modifiers else error.CatchError()
            for ignored in _IGNORED_MASKS:
                mask = sum(_MASKS[name] for name in modifiers) | ignored
                root.grab_key(keycode, mask, False, X.GrabModeAsync, X.GrabModeAsync, onerror=refused)
        server.sync()
        return hotkey_taken(self._chord) if taken.get_error() else ""

    def _is_down(self, server: display.Display) -> bool:
        bits = server.query_keymap()

        def down(keysym: str) -> bool:
            keycode = _keycode(server, keysym)
            return bool(bits[keycode // 8] >> keycode % 8 & 1)

        return down(KEYS[self._chord.key].keysym) and all(
            any(map(down, _KEYSYMS[name])) for name in self._chord.modifiers
        )


def _keycode(server: display.Display, keysym: str) -> int:
    return server.keysym_to_keycode(XK.string_to_keysym(keysym))
