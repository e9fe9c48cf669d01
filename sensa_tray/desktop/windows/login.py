"""Start at login through the user's Run key."""

import contextlib
import subprocess
import sys
import winreg

from sensa_tray.desktop.host import LoginState

if sys.platform != "win32":
    raise ImportError("Windows only")

VALUE_NAME = "SensaTray"
RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"
# Task Manager disables an entry here, and leaves the Run key as it is.
APPROVED_KEY = r"Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run"


class RunKey:
    def __init__(self, command: list[str], value_name: str = VALUE_NAME) -> None:
        self._line = f'"{command[0]}" {subprocess.list2cmdline(command[1:])}'
        self._name = value_name

    def state(self) -> LoginState:
        # An entry left by an installation that has since moved starts nothing.
        if str(self._read(RUN_KEY)).casefold() != self._line.casefold():
            return "off"
        approval = self._read(APPROVED_KEY)
        return "disabled" if isinstance(approval, bytes) and approval[0] & 1 else "on"

    def enable(self) -> None:
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, RUN_KEY) as key:
            winreg.SetValueEx(key, self._name, 0, winreg.REG_SZ, self._line)
        self._delete(APPROVED_KEY)

    def disable(self) -> None:
        self._delete(RUN_KEY)
        self._delete(APPROVED_KEY)

    def _read(self, path: str) -> object:
        with contextlib.suppress(FileNotFoundError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, path) as key:
            return winreg.QueryValueEx(key, self._name)[0] or None
        return None

    def _delete(self, path: str) -> None:
        with (
            contextlib.suppress(FileNotFoundError),
            winreg.OpenKey(winreg.HKEY_CURRENT_USER, path, access=winreg.KEY_SET_VALUE) as key,
        ):
            winreg.DeleteValue(key, self._name)
