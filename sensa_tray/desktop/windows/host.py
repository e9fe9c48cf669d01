"""Puts the Windows parts behind the common interface."""

import os
import sys
import winsound
from collections.abc import Callable
from pathlib import Path

from sensa_tray.chord import Chord
from sensa_tray.desktop.host import Host, Hotkey, SystemEvents, Tray
from sensa_tray.desktop.view import View
from sensa_tray.desktop.windows import system, win32
from sensa_tray.desktop.windows.hotkey import WindowsHotkey

if sys.platform != "win32":
    raise ImportError("Windows only")


class WindowsHost(Host):
    def __init__(self, events: SystemEvents) -> None:
        super().__init__(events)
        win32.become_dpi_aware()
        self._watcher: system.SystemWatcher | None = None

    def open_tray(self, view: View) -> Tray:
        from sensa_tray.desktop.windows.tray import WindowsTray

        return WindowsTray(view)

    def open_hotkey(self, chord: Chord, pressed: Callable[[], None]) -> Hotkey:
        return WindowsHotkey(chord, pressed)

    def watch_system(self) -> None:
        self._watcher = system.SystemWatcher(self.events)

    def set_output_live(self, live: bool) -> None:
        system.set_prompt_scheduling(live)

    def play(self, wave: bytes) -> None:
        try:
            winsound.PlaySound(wave, winsound.SND_MEMORY | winsound.SND_NODEFAULT)
        except RuntimeError as error:
            raise OSError("no sound device answered") from error

    def languages(self) -> list[str]:
        return system.languages()

    def open_path(self, path: Path) -> None:
        os.startfile(path)

    def close(self) -> None:
        if self._watcher:
            self._watcher.close()
