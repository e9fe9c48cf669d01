"""The user's folder of recordings."""

import contextlib
import itertools
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path

from sensa_tray.config import files
from sensa_tray.config.home import Home
from sensa_tray.config.library import ProfileLibrary
from sensa_tray.errors import BadInputError, SensaError
from sensa_tray.features.recordings.api import RecordingSummary
from sensa_tray.messages import say
from sensa_tray.simulation.actor import SOURCE

_SUFFIX = ".jsonl"
_END_BYTES = 65536
_LINE_TIME = re.compile(rb'\{\s*"t"\s*:\s*(\d{1,11}(?:\.\d+)?(?:e-\d+)?)\s*[,}]')


class Shelf:
    def __init__(self, home: Home) -> None:
        self.folder = home.recordings
        self._library = ProfileLibrary(home)
        self._known: dict[Path, tuple[files.Stamp, tuple[float | None, bool]]] = {}

    def summaries(self, live: Path | None) -> list[RecordingSummary]:
        """Newest first. Only the ends of a file are read, and only when it has changed."""
        found, known = [], {}
        for path in self._paths():
            with contextlib.suppress(OSError):
                status, stamp, last = path.stat(), files.stamp(path), self._known.get(path)
                known[path] = last if last and last[0] == stamp else (stamp, _skim(path))
                found.append(
                    RecordingSummary(
                        path.stem, status.st_size, status.st_mtime, *known[path][1], path == live
                    )
                )
        self._known = known
        return sorted(found, key=lambda summary: -summary.saved_at)

    def find(self, name: str) -> Path:
        """A name picks from the folder's list; it never becomes a path."""
        for path in self._paths():
            if path.stem == name:
                return path
        raise BadInputError(say("recordings.no_such_recording", name=name[:80]))

    def new_path(self, name: str, renaming: Path | None = None) -> Path:
        try:
            # The same names are safe on every system for both.
            self._library.user_path(name)
        except BadInputError as error:
            advice = say("recordings.name_rule")
            raise BadInputError(say("recordings.bad_name", name=name[:80], advice=advice)) from error
        if any(path.stem.casefold() == name.casefold() and path != renaming for path in self._paths()):
            raise BadInputError(say("recordings.name_taken", name=name))
        with _explained(self.folder, "recordings.failed.made"):
            self.folder.mkdir(parents=True, exist_ok=True)
        return self.folder / f"{name}{_SUFFIX}"

    def dated_path(self) -> Path:
        now, taken = time.strftime("%Y-%m-%d %H.%M.%S"), {path.stem for path in self._paths()}
        names = itertools.chain([now], (f"{now} ({number})" for number in itertools.count(2)))
        return self.new_path(next(name for name in names if name not in taken))

    def save(self, name: str, text: str) -> None:
        files.save_text(self.new_path(name), text, backup=False)

    def rename(self, path: Path, new_name: str) -> None:
        with _explained(path, "recordings.failed.renamed"):
            path.rename(self.new_path(new_name, renaming=path))

    def delete(self, path: Path) -> None:
        with _explained(path, "recordings.failed.deleted"):
            path.unlink()

    def _paths(self) -> list[Path]:
        try:
            listed = list(self.folder.iterdir())
        except OSError:
            return []
        return [path for path in listed if path.suffix.lower() == _SUFFIX and _is_usable(path)]


def _is_usable(path: Path) -> bool:
    # A name that is not valid text cannot be sent to the page.
    return os.path.isfile(path) and not re.search("[\ud800-\udfff]", path.name)  # noqa: PTH113


def _skim(path: Path) -> tuple[float | None, bool]:
    """Its duration, and whether the explorer made it."""
    with path.open("rb") as file:
        head = file.read(_END_BYTES)
        file.seek(max(file.seek(0, os.SEEK_END) - _END_BYTES, 0))
        firsts, lasts = _LINE_TIME.findall(head), _LINE_TIME.findall(file.read(_END_BYTES))
    # A long initial state can fill the head. The recorder's clock starts at 0.
    duration_s = max(float(lasts[-1]) - float(firsts[0] if firsts else 0), 0.0) if lasts else None
    return duration_s, f'"source":"{SOURCE}"'.encode() in head


@contextlib.contextmanager
def _explained(path: Path, code: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        hint = say("recordings.failed.hint")
        raise SensaError(say(code, path=path, cause=error.strerror, hint=hint)) from error
