"""The menu bar item. Cocoa wants the main thread, so its events are handled at each refresh."""

import importlib
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pystray

from sensa_tray.chord import Chord
from sensa_tray.desktop import APP_ID, APP_NAME, programs
from sensa_tray.desktop.host import Host, Hotkey, Tray
from sensa_tray.desktop.icons import icon
from sensa_tray.desktop.pystray_menu import pystray_menu
from sensa_tray.desktop.view import View
from sensa_tray.messages import say

_ICON_PX = 44
_NOTIFY = ("on run words", "display notification (item 1 of words) with title (item 2 of words)", "end run")


@dataclass
class NoHotkey:
    problem: str = say("desktop.stop_key.macos")
    label: str = ""
    vigilant: bool = False

    def close(self) -> None:
        pass


class MacTray:
    """An open menu holds the main thread inside `show`, so nothing can change it under the pointer."""

    problem = ""

    def __init__(self) -> None:
        self._cocoa = importlib.import_module("AppKit")
        self._app = self._cocoa.NSApplication.sharedApplication()
        self._app.setActivationPolicy_(self._cocoa.NSApplicationActivationPolicyAccessory)
        self._app.finishLaunching()
        self._icon = pystray.Icon(APP_ID)
        self._view: View | None = None

    def show(self, view: View) -> None:
        if view != self._view:
            self._view = view
            self._icon.icon, self._icon.title = icon(view.look, view.spatial, _ICON_PX), view.tooltip
            self._icon.menu, self._icon.visible = pystray_menu(view.menu), True
        while event := self._app.nextEventMatchingMask_untilDate_inMode_dequeue_(
            self._cocoa.NSEventMaskAny, None, self._cocoa.NSDefaultRunLoopMode, True
        ):
            self._app.sendEvent_(event)

    def notify(self, text: str) -> None:
        subprocess.Popen(["osascript", *(f"-e{line}" for line in _NOTIFY), "--", text, APP_NAME])

    def close(self) -> None:
        self._icon.visible = False


class MacHost(Host):
    max_wait_s = 0.05

    def open_tray(self, view: View) -> Tray:
        return MacTray()

    def open_hotkey(self, chord: Chord, pressed: Callable[[], None]) -> Hotkey:
        return NoHotkey()

    def play(self, wave: bytes) -> None:
        programs.play_with(("afplay",), wave)

    def languages(self) -> list[str]:
        return list(importlib.import_module("Foundation").NSLocale.preferredLanguages())

    def open_path(self, path: Path) -> None:
        programs.open_with("open", path)
