"""What the operating system knows of the game: whether it runs, and its saved preferences."""

import contextlib
import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

_REGISTRY_KEY = r"Software\VRChat\VRChat"
_EVERYONE = 2


class Preferences(NamedTuple):
    """None where it is not known."""

    osc: bool | None = None
    everyone_may_touch: bool | None = None
    self_touch: bool | None = None


def preferences_from(values: Iterable[tuple[str, object]]) -> Preferences:
    # Unity adds a hash to each name.
    numbers = {re.sub(r"_h\d+$", "", name).lower(): value for name, value in values if isinstance(value, int)}

    def equals(name: str, wanted: int) -> bool | None:
        return numbers[name] == wanted if name in numbers else None

    return Preferences(
        equals("ui.settings.osc", 1),
        equals("vrc_av_interact_level", _EVERYONE),
        equals("vrc_av_interact_self", 1),
    )


def is_among_processes(folder: Path) -> bool | None:
    """Under Proton the game is an ordinary process."""
    try:
        ids = [entry.path for entry in os.scandir(folder) if entry.name.isdigit()]
    except OSError:
        return None
    for process in ids:
        with contextlib.suppress(OSError), open(f"{process}/comm", "rb", buffering=0) as name:  # noqa: PTH123
            if name.read(32).strip() == b"VRChat.exe":
                return True
    return False


if sys.platform == "win32":

    def is_running() -> bool | None:
        import ctypes

        return bool(ctypes.windll.user32.FindWindowW("UnityWndClass", "VRChat"))

    def preferences() -> Preferences:
        import winreg

        try:
            with winreg.OpenKey(winreg.HKEY_CURRENT_USER, _REGISTRY_KEY) as key:
                count = winreg.QueryInfoKey(key)[1]
                return preferences_from(winreg.EnumValue(key, index)[:2] for index in range(count))
        except OSError:
            return Preferences()

else:

    def is_running() -> bool | None:
        return is_among_processes(Path("/proc"))

    def preferences() -> Preferences:
        return Preferences()
