"""Desktop entries: one that starts us at login, one in the applications menu."""

import os
import re
from pathlib import Path

from sensa_tray.desktop import APP_ID, APP_NAME
from sensa_tray.desktop.host import LoginState

# How desktops' own settings switch an entry off without deleting it.
_SWITCHED_OFF = re.compile(
    r"^[ \t]*(Hidden\s*=\s*true|X-[\w-]+-Autostart-enabled\s*=\s*false)\s*$", re.I | re.M
)


class AutostartFile:
    def __init__(self, command: list[str]) -> None:
        self._command = command
        self._path = _xdg_folder("XDG_CONFIG_HOME", ".config") / "autostart" / f"{APP_ID}.desktop"

    def state(self) -> LoginState:
        if not self._path.exists():
            return "off"
        text = self._path.read_text("utf-8", errors="replace")
        if _SWITCHED_OFF.search(text):
            return "disabled"
        # An entry left by an installation that has since moved starts nothing.
        return "on" if _exec_line(self._command) in text else "off"

    def enable(self) -> None:
        _write(self._path, desktop_entry(self._command).encode())
        # It brings the icon, and Wayland's portal grants a stop key only to a program that has one.
        add_menu_entry(self._command)

    def disable(self) -> None:
        self._path.unlink(missing_ok=True)


def menu_entry_files() -> tuple[Path, Path]:
    """The entry and its icon."""
    data = _xdg_folder("XDG_DATA_HOME", ".local/share")
    return data / "applications" / f"{APP_ID}.desktop", data / "icons/hicolor/128x128/apps" / f"{APP_ID}.png"


def add_menu_entry(command: list[str]) -> None:
    from sensa_tray.desktop.icons import png

    entry, icon = menu_entry_files()
    _write(icon, png("running", False, 128))
    _write(entry, desktop_entry(command).encode())


def desktop_entry(command: list[str]) -> str:
    return f"""\
[Desktop Entry]
Type=Application
Name={APP_NAME}
Comment=Connects VRChat to devices
{_exec_line(command)}
Icon={APP_ID}
Terminal=false
Categories=Utility;
Actions=stop;

[Desktop Action stop]
Name=Emergency stop
{_exec_line([*command, "stop"])}
"""


def _exec_line(command: list[str]) -> str:
    def quoted(word: str) -> str:
        if not re.fullmatch(r"[\w./-]+", word):
            word = '"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"'
        # The file's own escapes are undone before the command's.
        return word.replace("\\", "\\\\").replace("%", "%%").replace("\n", "\\n")

    return "Exec=" + " ".join(map(quoted, command))


def _xdg_folder(variable: str, below_home: str) -> Path:
    chosen = Path(os.environ.get(variable, ""))
    return chosen if chosen.is_absolute() else Path.home() / below_home


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
