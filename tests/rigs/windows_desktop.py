"""The mouse, the keyboard and other programs' windows, on Windows or Wine."""

import ctypes
import time
from ctypes import wintypes

from tests.rigs.waiting import wait_for

user32 = ctypes.WinDLL("user32")
user32.FindWindowW.restype = user32.FindWindowExW.restype = wintypes.HWND
user32.FindWindowExW.argtypes = (wintypes.HWND, wintypes.HWND, wintypes.LPCWSTR, wintypes.LPCWSTR)
user32.SendMessageW.argtypes = (wintypes.HWND, wintypes.UINT, wintypes.WPARAM, wintypes.LPARAM)
user32.PostMessageW.argtypes = user32.SendMessageW.argtypes

CTRL, SHIFT, ALT, F8, F24 = 0x11, 0x10, 0x12, 0x77, 0x87
WM_QUERYENDSESSION, WM_ENDSESSION, WM_POWERBROADCAST = 0x11, 0x16, 0x218
_PYSTRAY_CLICK, _RIGHT_BUTTON_UP = 0x400 + 11, 0x205
_KEY_UP, _LEFT_DOWN, _LEFT_UP = 2, 2, 4


def press(*keys):
    """Injected, as a VR binding tool does it."""
    for key in keys:
        user32.keybd_event(key, 0, 0, 0)
    time.sleep(0.1)
    for key in reversed(keys):
        user32.keybd_event(key, 0, _KEY_UP, 0)


def windows_of(process_id):
    """Each top-level window, with the name of its class."""
    found, window = {}, None
    while window := user32.FindWindowExW(None, window, None, None):
        owner, name = wintypes.DWORD(), ctypes.create_unicode_buffer(256)
        user32.GetWindowThreadProcessId(wintypes.HWND(window), ctypes.byref(owner))
        if owner.value == process_id and user32.GetClassNameW(wintypes.HWND(window), name, len(name)):
            found[window] = name.value
    return found


def broadcast(process_id, message, wparam=0):
    """Send it to each of one program's windows, and return their answers."""
    return {
        name: user32.SendMessageW(window, message, wparam, 0)
        for window, name in windows_of(process_id).items()
    }


def open_tray_menu(process_id):
    """Send what the shell sends for a click on the icon. Returns the menu's rectangle."""

    def find(suffix):
        return [window for window, name in windows_of(process_id).items() if name.endswith(suffix)]

    user32.SetCursorPos(700, 600)
    for window in wait_for(lambda: find("SystemTrayIcon"), "the tray icon", 60):
        user32.PostMessageW(window, _PYSTRAY_CLICK, 0, _RIGHT_BUTTON_UP)
    [menu] = wait_for(
        lambda: [w for w in find("#32768") if user32.IsWindowVisible(wintypes.HWND(w))], "the menu"
    )
    box = wintypes.RECT()
    user32.GetWindowRect(wintypes.HWND(menu), ctypes.byref(box))
    return box


def click_emergency_stop(box):
    # It is the second of twelve lines, below the first of three separators of about half a line each.
    y = box.top + round((box.bottom - box.top) * 2 / 13.5)
    for x in (box.left + 40, box.left + 50):
        user32.SetCursorPos(x, y)
        time.sleep(0.2)
    user32.mouse_event(_LEFT_DOWN, 0, 0, 0, 0)
    user32.mouse_event(_LEFT_UP, 0, 0, 0, 0)


def description_of(program):
    """The name that Task Manager and the firewall show."""
    version = ctypes.WinDLL("version")
    info = ctypes.create_string_buffer(version.GetFileVersionInfoSizeW(program, None))
    version.GetFileVersionInfoW(program, 0, len(info), info)
    text, length = ctypes.c_wchar_p(), wintypes.UINT()
    key = r"\StringFileInfo\040904b0\FileDescription"
    version.VerQueryValueW(info, key, ctypes.byref(text), ctypes.byref(length))
    return text.value
