"""The tray on Windows. It reaches into pystray, whose version is pinned for that reason."""

import ctypes
import queue
import sys
import threading

from pystray._util import win32 as shell
from pystray._win32 import Icon

from sensa_tray.desktop import APP_ID, APP_NAME
from sensa_tray.desktop.icons import png
from sensa_tray.desktop.pystray_menu import pystray_menu
from sensa_tray.desktop.view import View, one_line
from sensa_tray.desktop.windows import win32
from sensa_tray.desktop.windows.win32 import user32

if sys.platform != "win32":
    raise ImportError("Windows only")

_REFRESH = win32.WM_APP + 1
_SMALL_ICON_WIDTH = 49
_ICON_FORMAT = 0x30000
# Or the system's chime would cover our own sound.
_SILENT_NOTIFICATION = 0x10
# The shell holds 255 UTF-16 units, and a character can take two.
_MAX_NOTIFICATION_UNITS = 255


class WindowsTray:
    """Only pystray's thread touches the icon. The menu is built as it opens, and never while it is open."""

    problem = ""

    def __init__(self, view: View) -> None:
        self._view = view
        self._notifications: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._menu_open = self._refused = False
        self._icon = Icon(APP_ID, (view.look, view.spatial), view.tooltip)
        # pystray would load a 32 px picture through a temporary file, and let the shell shrink it.
        self._icon._assert_icon_handle = self._draw_icon
        self._icon._message = self._tell_shell
        self._icon._message_handlers |= {
            _REFRESH: self._refresh,
            shell.WM_NOTIFY: self._clicked,
            # pystray answers 0 to what it does not know, which here would refuse the logoff.
            win32.WM_QUERYENDSESSION: lambda *_: True,
        }
        ready = threading.Event()
        self._thread = threading.Thread(
            target=self._icon.run, args=(lambda _: ready.set(),), name="tray", daemon=True
        )
        self._thread.start()
        ready.wait(10)
        self._post()

    def show(self, view: View) -> None:
        before, self._view = self._view, view
        changed = (before.look, before.spatial, before.tooltip) != (view.look, view.spatial, view.tooltip)
        if changed or self._refused:
            self._post()

    def notify(self, text: str) -> None:
        shown = one_line(text, _MAX_NOTIFICATION_UNITS).encode("utf-16-le")[: 2 * _MAX_NOTIFICATION_UNITS]
        self._notifications.put(shown.decode("utf-16-le", errors="ignore"))
        self._post()

    def close(self) -> None:
        self._icon.stop()
        self._thread.join(2)

    def _post(self) -> None:
        user32.PostMessageW(self._icon._hwnd, _REFRESH, 0, 0)

    def _refresh(self, *_: int) -> None:
        view, icon = self._view, self._icon
        if icon.icon != (view.look, view.spatial):
            icon.icon = (view.look, view.spatial)
        icon.title = view.tooltip
        if self._refused:
            icon._show()
        icon.visible = True
        while not self._refused and not self._notifications.empty():
            icon.notify(self._notifications.get(), APP_NAME)

    def _tell_shell(self, request: int, flags: int, **fields: object) -> None:
        """pystray ignores the answer, but a shell that is busy at login refuses the icon."""
        data = shell.NOTIFYICONDATAW(
            cbSize=ctypes.sizeof(shell.NOTIFYICONDATAW),
            hWnd=self._icon._hwnd,
            uFlags=flags,
            dwInfoFlags=_SILENT_NOTIFICATION,
            **fields,
        )
        accepted = shell.Shell_NotifyIcon(request, data)
        if request == shell.NIM_ADD:
            # An icon that is there already is refused too.
            self._refused = not (accepted or shell.Shell_NotifyIcon(shell.NIM_MODIFY, data))

    def _draw_icon(self) -> None:
        if not self._icon._icon_handle:
            size_px = user32.GetSystemMetrics(_SMALL_ICON_WIDTH)
            look, spatial = self._icon.icon
            data = png(look, spatial, size_px)
            self._icon._icon_handle = user32.CreateIconFromResourceEx(
                data, len(data), True, _ICON_FORMAT, size_px, size_px, 0
            )

    def _clicked(self, wparam: int, message: int) -> None:
        if message in (win32.WM_LBUTTONUP, win32.WM_RBUTTONUP) and not self._menu_open:
            self._menu_open = True
            try:
                # A single ampersand would mark an access key.
                self._icon.menu = pystray_menu(self._view.menu, lambda label: label.replace("&", "&&"))
                self._icon._on_notify(wparam, win32.WM_RBUTTONUP)
            finally:
                self._menu_open = False
                # Without a message after it, the next menu closes as soon as it opens.
                self._post()
