"""What the game leaves on this computer: its log and its avatar files. They are only ever read."""

import contextlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sensa_tray import bounded_json
from sensa_tray.inputs.vrchat.tree import MAX_PARAMETERS, TypeName, plain
from sensa_tray.signals.events import PARAMETER_PREFIX

MAX_FILE_BYTES = 8_000_000
_MAX_NAME_LENGTH = 80
_LOG_CHUNK_BYTES = 1 << 16
_LOG_OVERLAP_BYTES = 64
_LOG_LINE = re.compile(rb"of type OSCQuery on (\d{1,5})\D|Could not Start OSC")
_DATA = "AppData/LocalLow/VRChat/VRChat"
_IN_PROTON = f"steamapps/compatdata/438100/pfx/drive_c/users/steamuser/{_DATA}"
_STEAM_ROOTS = (".local/share/Steam", ".steam/steam", ".var/app/com.valvesoftware.Steam/.local/share/Steam")
_TYPES: dict[str, TypeName] = {"float": "float", "int": "int", "bool": "bool"}


class AvatarFile(NamedTuple):
    name: str
    # What the game sends, by the name that it is sent under.
    types: dict[str, TypeName]


def data_folder(chosen: str = "") -> Path | None:
    folders = [Path(chosen)] if chosen else _usual_folders()
    with contextlib.suppress(OSError, RuntimeError, ValueError):
        return next((folder.expanduser() for folder in folders if folder.expanduser().is_dir()), None)
    return None


def _usual_folders() -> Iterator[Path]:
    if sys.platform == "win32":
        yield Path.home() / _DATA
    for root in (Path.home() / root for root in _STEAM_ROOTS):
        # First, because a library that the game was moved from keeps its old folder.
        with contextlib.suppress(OSError):
            listing = _read(root / "steamapps/libraryfolders.vdf").decode(errors="replace")
            for library in listing.split('"path"')[1:]:
                if '"438100"' in library:
                    yield Path(library.split('"')[1]) / _IN_PROTON
        yield root / _IN_PROTON


def read_avatar_file(folder: Path, avatar_id: str) -> AvatarFile | None:
    """The newest among the users' folders that can be read. Empty and malformed ones occur."""
    # The id is other people's text, and is about to be part of a path.
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,100}", avatar_id):
        return None
    with contextlib.suppress(OSError):
        paths = folder.glob(f"OSC/*/Avatars/{avatar_id}.json")
        for path in sorted(paths, key=lambda path: -path.stat().st_mtime):
            if avatar := parse_avatar_file(_read(path)):
                return avatar
    return None


def parse_avatar_file(data: bytes) -> AvatarFile | None:
    try:
        raw = bounded_json.loads(data.decode("utf-8-sig", "surrogateescape"))
    except (ValueError, RecursionError):
        return None
    if not isinstance(raw, dict):
        return None
    types: dict[str, TypeName] = {}
    parameters = raw.get("parameters")
    for parameter in parameters[:MAX_PARAMETERS] if isinstance(parameters, list) else ():
        match parameter:
            case {"output": {"address": str(address), "type": str(kind)}} if kind.lower() in _TYPES:
                types[plain(address.removeprefix(PARAMETER_PREFIX))] = _TYPES[kind.lower()]
    name = raw.get("name")
    words = (
        "".join(c if c.isprintable() else " " for c in name[:400]).split() if isinstance(name, str) else []
    )
    return AvatarFile(" ".join(words)[:_MAX_NAME_LENGTH], types)


class GameLog:
    """Follows the newest log. It holds personal data, so nothing is kept but these two facts."""

    def __init__(self) -> None:
        self.http_port: int | None = None
        self.osc_failed = False
        self._path: Path | None = None
        self._offset = 0

    def refresh(self, folder: Path) -> None:
        with contextlib.suppress(OSError):
            # Their names sort by date.
            path = max(folder.glob("output_log_*"), default=None)
            size = path.stat().st_size if path else 0
            if path != self._path or size < self._offset:
                self._path, self._offset, self.http_port, self.osc_failed = path, 0, None, False
            if path and size > self._offset:
                self._read_on(path, size)

    def _read_on(self, path: Path, size: int) -> None:
        with path.open("rb") as file:
            for start in range(self._offset, size, _LOG_CHUNK_BYTES):
                file.seek(max(start - _LOG_OVERLAP_BYTES, 0))
                chunk = file.read(_LOG_CHUNK_BYTES + _LOG_OVERLAP_BYTES)
                for match in _LOG_LINE.finditer(chunk) if b"OSC" in chunk else ():
                    self.osc_failed = not match[1]
                    if match[1] and 0 < int(match[1]) < 65536:
                        self.http_port = int(match[1])
        self._offset = size


def _read(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MAX_FILE_BYTES)
