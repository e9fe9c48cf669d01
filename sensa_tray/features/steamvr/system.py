"""What the operating system knows of SteamVR. Nothing here loads it or starts it."""

import contextlib
import os
import sys
from pathlib import Path

import platformdirs


def is_installed() -> bool:
    """Looks where Valve's loader does."""
    usual = platformdirs.user_config_path("openvr", appauthor=False) / "openvrpaths.vrpath"
    with contextlib.suppress(OSError):
        return "VR_OVERRIDE" in os.environ or Path(os.environ.get("VR_PATHREG_OVERRIDE") or usual).is_file()
    return False


if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    class _ProcessEntry(ctypes.Structure):
        _fields_ = (
            ("size", wintypes.DWORD),
            ("usage_and_id", wintypes.DWORD * 2),
            ("heap", ctypes.c_size_t),
            ("module_to_flags", wintypes.DWORD * 5),
            ("name", wintypes.WCHAR * wintypes.MAX_PATH),
        )

    _PROCESSES = 2
    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateToolhelp32Snapshot.restype = wintypes.HANDLE

    def is_running() -> bool | None:
        """None if the processes cannot be listed."""
        listing = wintypes.HANDLE(_kernel.CreateToolhelp32Snapshot(_PROCESSES, 0))
        entry = _ProcessEntry(size=ctypes.sizeof(_ProcessEntry))
        try:
            if not _kernel.Process32FirstW(listing, ctypes.byref(entry)):
                return None
            while entry.name.lower() != "vrmonitor.exe":
                if not _kernel.Process32NextW(listing, ctypes.byref(entry)):
                    return False
            return True
        finally:
            _kernel.CloseHandle(listing)

else:

    def is_running() -> bool | None:
        """None if the processes cannot be listed."""
        try:
            processes = [entry.path for entry in os.scandir("/proc") if entry.name.isdigit()]
        except OSError:
            return None
        for process in processes:
            # A Path and a buffer would cost more than the read.
            with contextlib.suppress(OSError), open(f"{process}/comm", "rb", buffering=0) as name:  # noqa: PTH123
                if name.read(32) == b"vrmonitor\n":
                    return True
        return False
