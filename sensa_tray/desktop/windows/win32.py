"""The Windows calls that this folder uses, with their types: an untyped handle is cut to 32 bits."""

import contextlib
import ctypes
import sys
from ctypes import wintypes as w
from typing import Any, cast

if sys.platform != "win32":
    raise ImportError("Windows only")

# Instances of our own, so that these types cannot clash with a library's.
user32 = ctypes.WinDLL("user32", use_last_error=True)
kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)

WM_CLOSE, WM_QUERYENDSESSION, WM_QUIT, WM_ENDSESSION = 0x10, 0x11, 0x12, 0x16
WM_TIMER, WM_LBUTTONUP, WM_RBUTTONUP, WM_POWERBROADCAST, WM_HOTKEY = 0x113, 0x202, 0x205, 0x218, 0x312
WM_APP = 0x8000

WindowProcedure = ctypes.WINFUNCTYPE(w.LPARAM, w.HWND, w.UINT, w.WPARAM, w.LPARAM)
ConsoleHandler = ctypes.WINFUNCTYPE(w.BOOL, w.DWORD)


class WindowClass(ctypes.Structure):
    _fields_ = (
        ("style", w.UINT), ("procedure", WindowProcedure), ("class_bytes", w.INT), ("window_bytes", w.INT),
        ("instance", w.HINSTANCE), ("icon", w.HICON), ("cursor", w.HANDLE), ("background", w.HBRUSH),
        ("menu_name", w.LPCWSTR), ("name", w.LPCWSTR),
    )  # fmt: skip


for _function, _result, _arguments in (
    (user32.DefWindowProcW, w.LPARAM, (w.HWND, w.UINT, w.WPARAM, w.LPARAM)),
    (user32.PostMessageW, w.BOOL, (w.HWND, w.UINT, w.WPARAM, w.LPARAM)),
    (user32.CreateWindowExW, w.HWND, (w.DWORD, w.LPCWSTR, w.LPCWSTR, w.DWORD, *[w.INT] * 4, *[w.HANDLE] * 4)),
    (user32.DestroyWindow, w.BOOL, (w.HWND,)),
    (user32.UnregisterClassW, w.BOOL, (w.LPCWSTR, w.HINSTANCE)),
    (user32.RegisterHotKey, w.BOOL, (w.HWND, w.INT, w.UINT, w.UINT)),
    (user32.UnregisterHotKey, w.BOOL, (w.HWND, w.INT)),
    (user32.SetTimer, w.WPARAM, (w.HWND, w.WPARAM, w.UINT, w.LPVOID)),
    (user32.KillTimer, w.BOOL, (w.HWND, w.WPARAM)),
    (user32.GetAsyncKeyState, w.SHORT, (w.INT,)),
    (user32.CreateIconFromResourceEx, w.HICON, (w.LPCSTR, w.DWORD, w.BOOL, w.DWORD, w.INT, w.INT, w.UINT)),
    (kernel32.GetModuleHandleW, w.HINSTANCE, (w.LPCWSTR,)),
    (kernel32.GetCurrentProcess, w.HANDLE, ()),
    (kernel32.SetPriorityClass, w.BOOL, (w.HANDLE, w.DWORD)),
    (kernel32.SetProcessInformation, w.BOOL, (w.HANDLE, w.INT, w.LPVOID, w.DWORD)),
):
    _function.restype, _function.argtypes = _result, cast(Any, _arguments)


def become_dpi_aware(*, per_monitor: bool = True) -> None:
    """Call it before any window. Screen capture would do it later, and change what coordinates mean."""
    # Version 2 of per-monitor awareness also scales menus. Windows before 10 (1703) lacks the call.
    with contextlib.suppress(AttributeError):
        if user32.SetProcessDpiAwarenessContext(w.HANDLE(-4 if per_monitor else -2)):
            return
    user32.SetProcessDPIAware()
