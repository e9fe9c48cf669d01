"""A note that a device is connected to this program.

BlueZ keeps a connection after the program that made it has been killed, and the motor runs on. The note
tells that connection, which must be taken back and stopped, from one that belongs to another app.
"""

import contextlib
from pathlib import Path


class Claim:
    def __init__(self, address: str, folder: Path | None) -> None:
        self._path = None if folder is None else folder / f"bluetooth-{address.replace(':', '')}"
        self._made = False

    @property
    def exists(self) -> bool:
        with contextlib.suppress(OSError):
            return self._made or (self._path is not None and self._path.exists())
        return False

    def make(self) -> None:
        self._made = True
        if self._path is not None:
            with contextlib.suppress(OSError):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._path.touch()

    def drop(self) -> None:
        self._made = False
        if self._path is not None:
            with contextlib.suppress(OSError):
                self._path.unlink()
