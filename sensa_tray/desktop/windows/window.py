"""A hidden window on a thread of its own."""

import ctypes
import sys
import threading
from collections.abc import Callable, Mapping
from ctypes import wintypes

from sensa_tray.desktop.windows import win32
from sensa_tray.desktop.windows.win32 import user32

if sys.platform != "win32":
    raise ImportError("Windows only")

# Takes the message's wParam.
Handler = Callable[[int], int | None]


class HiddenWindow:
    """It is a top-level window, because message-only windows get no broadcasts."""

    def __init__(self, title: str, handlers: Mapping[int, Handler]) -> None:
        self.handle = 0
        self._title, self._handlers = title, handlers
        self._procedure = win32.WindowProcedure(self._receive)
        self._created = threading.Event()
        self._thread = threading.Thread(target=self._run, name=title, daemon=True)
        self._thread.start()
        self._created.wait(10)

    def post(self, message: int) -> None:
        user32.PostMessageW(self.handle, message, 0, 0)

    def close(self) -> None:
        self.post(win32.WM_QUIT)
        self._thread.join(2)

    def _receive(self, window: int, message: int, wparam: int, lparam: int) -> int:
        if message in self._handlers:
            return self._handlers[message](wparam) or 0
        # The default would destroy the window, and with it our ears, while the program went on.
        return 0 if message == win32.WM_CLOSE else int(user32.DefWindowProcW(window, message, wparam, lparam))

    def _run(self) -> None:
        name, instance = f"SensaTray{id(self)}", win32.kernel32.GetModuleHandleW(None)
        window_class = win32.WindowClass(procedure=self._procedure, instance=instance, name=name)
        user32.RegisterClassW(ctypes.byref(window_class))
        self.handle = user32.CreateWindowExW(0, name, self._title, 0, 0, 0, 0, 0, None, None, instance, None)
        self._created.set()
        if not self.handle:
            raise ctypes.WinError(ctypes.get_last_error())
        message = wintypes.MSG()
        while user32.GetMessageW(ctypes.byref(message), None, 0, 0) > 0:
            user32.DispatchMessageW(ctypes.byref(message))
        user32.DestroyWindow(self.handle)
        user32.UnregisterClassW(name, instance)
