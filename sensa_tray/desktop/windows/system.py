"""Suspend, logoff and shutdown, and prompt scheduling while output is live."""

import contextlib
import ctypes
import locale
import sys
from ctypes import wintypes

from sensa_tray.desktop import APP_NAME
from sensa_tray.desktop.host import SystemEvents
from sensa_tray.desktop.windows import win32
from sensa_tray.desktop.windows.win32 import kernel32, user32
from sensa_tray.desktop.windows.window import HiddenWindow

if sys.platform != "win32":
    raise ImportError("Windows only")

WINDOW_TITLE = "Sensa Tray system events"
_SUSPEND, _RESUME_BY_USER, _RESUME = 0x4, 0x7, 0x12
_CONSOLE_CLOSED = 2
_ERROR_BOX_IN_FRONT = 0x10010
_POWER_THROTTLING = 4
_NORMAL_PRIORITY, _ABOVE_NORMAL_PRIORITY = 0x20, 0x8000
_EXECUTION_SPEED, _IGNORE_TIMER_RESOLUTION = 0x1, 0x4


class SystemWatcher:
    """Each handler stops the devices before it returns: after that, no more of our code may run."""

    def __init__(self, events: SystemEvents) -> None:
        self._events = events
        handlers = {
            win32.WM_POWERBROADCAST: self._power,
            win32.WM_QUERYENDSESSION: self._may_end,
            win32.WM_ENDSESSION: self._ending,
            # What taskkill and Task Manager try first.
            win32.WM_CLOSE: lambda _: events.end_session(),
        }
        self._window = HiddenWindow(WINDOW_TITLE, handlers)
        # Computers with Modern Standby tell only the windows that ask.
        with contextlib.suppress(AttributeError):
            user32.RegisterSuspendResumeNotification(wintypes.HANDLE(self._window.handle), 0)
        self._console_handler = win32.ConsoleHandler(self._console)
        kernel32.SetConsoleCtrlHandler(self._console_handler, True)

    def close(self) -> None:
        kernel32.SetConsoleCtrlHandler(self._console_handler, False)
        self._window.close()

    def _power(self, event: int) -> int:
        if event == _SUSPEND:
            self._events.suspend()
        elif event in (_RESUME, _RESUME_BY_USER):
            self._events.wake()
        return True

    def _may_end(self, _: int) -> int:
        # Already now, since another program can hold up the end for minutes behind a full-screen notice.
        self._events.suspend()
        return True

    def _ending(self, really: int) -> None:
        if really:
            self._events.end_session()
        else:
            self._events.wake()

    def _console(self, event: int) -> bool:
        if event == _CONSOLE_CLOSED:
            self._events.end_session()
        return False


def set_prompt_scheduling(prompt: bool) -> None:
    """A 1 ms timer in place of 15.6 ms, a higher priority, and no slowing of a program with no window.

    Failure is tolerated: Windows 10 knows only the first of the two throttles.
    """
    winmm = ctypes.WinDLL("winmm")
    (winmm.timeBeginPeriod if prompt else winmm.timeEndPeriod)(1)
    process = kernel32.GetCurrentProcess()
    kernel32.SetPriorityClass(process, _ABOVE_NORMAL_PRIORITY if prompt else _NORMAL_PRIORITY)
    for throttles in (_EXECUTION_SPEED | _IGNORE_TIMER_RESOLUTION, _EXECUTION_SPEED):
        # Version, the throttles that we decide on ourselves, and those of them that are on.
        state = (wintypes.ULONG * 3)(1, throttles if prompt else 0, 0)
        if kernel32.SetProcessInformation(process, _POWER_THROTTLING, state, ctypes.sizeof(state)):
            return


def languages() -> list[str]:
    """That of Windows' own menus, which need not be that of dates and numbers."""
    return [locale.windows_locale.get(kernel32.GetUserDefaultUILanguage() & 0xFFFF, "")]


def alert(text: str) -> None:
    user32.MessageBoxW(None, text, APP_NAME, _ERROR_BOX_IN_FRONT)
