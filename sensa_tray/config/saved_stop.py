"""The emergency stop on disk, so that it outlasts a restart.

The file's existence is the latch, so a damaged or unreadable one still means stopped. It is made by
renaming a spare that was written earlier, which needs no free space.
"""

import contextlib
import time
from pathlib import Path

from sensa_tray.config.home import Home
from sensa_tray.messages import code_of, constant_or, say


class SavedStop:
    def __init__(self, home: Home) -> None:
        self._latch = home.run / "latch"
        self._spare = home.run / "latch.spare"

    def reason(self) -> str | None:
        """Why output was stopped, or None if it was not."""
        try:
            with self._latch.open(encoding="utf-8") as file:
                reason, code = (file.readline(201).strip() for _ in range(2))
        except FileNotFoundError:
            return None
        except (OSError, ValueError):
            return say("control.stop_unreadable")
        return (
            constant_or(code, reason) if reason and reason.isprintable() else say("control.stop_unreadable")
        )

    def stamp(self) -> object:
        """Differs after each save. None if output was not stopped."""
        return _stamp(self._latch)

    def age_s(self) -> float:
        try:
            return max(time.time() - self._latch.stat().st_mtime, 0.0)
        except OSError:
            return 0.0

    def prepare(self) -> None:
        with contextlib.suppress(OSError):
            self._latch.parent.mkdir(parents=True, exist_ok=True)
            self._spare.write_text("an emergency stop\n", encoding="utf-8")

    def save(self, reason: str) -> None:
        """Raises OSError if the stop will not outlast this run."""
        try:
            self._spare.replace(self._latch)
        except OSError:
            self._latch.parent.mkdir(parents=True, exist_ok=True)
            self._latch.touch()
        # Written in place, into the space that the spare already holds.
        with contextlib.suppress(OSError), self._latch.open("r+", encoding="utf-8") as file:
            file.write(f"{reason}\n{code_of(reason)}\n")
            file.truncate()

    def clear(self) -> object:
        """Returns the stamp of what it removed. Raises OSError if the next start will be stopped again."""
        try:
            self._latch.replace(self._spare)
            return _stamp(self._spare)
        except FileNotFoundError:
            self.prepare()
        except OSError:
            (self._latch.rmdir if self._latch.is_dir() else self._latch.unlink)()
        return None


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    except OSError as error:
        return error.errno
    return status.st_mtime_ns, status.st_size, status.st_ino
