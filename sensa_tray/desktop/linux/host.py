"""Chooses among Linux's desktops, and imports only what this one needs."""

import os
from collections.abc import Callable
from pathlib import Path

from sensa_drivers.loop_thread import LoopThread
from sensa_tray.chord import Chord
from sensa_tray.desktop import programs
from sensa_tray.desktop.host import Host, Hotkey, SystemEvents, Tray
from sensa_tray.desktop.linux.system import watch_logind
from sensa_tray.desktop.view import View


class LinuxHost(Host):
    def __init__(self, events: SystemEvents) -> None:
        super().__init__(events)
        self._bus = LoopThread("d-bus")
        self._x11 = bool(os.environ.get("DISPLAY"))
        self._wayland = bool(os.environ.get("WAYLAND_DISPLAY"))

    def has_display(self) -> bool:
        return self._x11 or self._wayland

    def open_tray(self, view: View) -> Tray:
        from sensa_tray.desktop.linux.tray import LinuxTray

        return LinuxTray(self._bus, view)

    def open_hotkey(self, chord: Chord, pressed: Callable[[], None]) -> Hotkey:
        from sensa_tray.desktop.linux.hotkey_x11 import X11Hotkey

        if not self._wayland:
            # When the X server goes the user has logged off, and has neither key nor tray to stop us with.
            return X11Hotkey(chord, pressed, display_lost=self.events.end_session)
        from sensa_tray.desktop.linux.hotkey_portal import PortalHotkey

        in_x11_windows = X11Hotkey(chord, pressed, display_lost=lambda: None) if self._x11 else None
        return PortalHotkey(self._bus, chord, pressed, in_x11_windows)

    def watch_system(self) -> None:
        self._bus.spawn(watch_logind(self.events))

    def play(self, wave: bytes) -> None:
        programs.play_with(("pw-play", "paplay", "aplay"), wave)

    def languages(self) -> list[str]:
        names = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
        return next(filter(None, map(os.environ.get, names)), "").split(":")

    def open_path(self, path: Path) -> None:
        programs.open_with("xdg-open", path)

    def close(self) -> None:
        self._bus.close()
