"""A copy of each of the user's profiles as it was last accepted, to tell when one is missing or cut short."""

import contextlib
import hashlib
import os
from pathlib import Path

from sensa_tray.config import files
from sensa_tray.config.home import Home
from sensa_tray.errors import BadInputError, SensaError


class KnownProfiles:
    def __init__(self, home: Home) -> None:
        self._profiles = home.profiles
        # Beside the profiles folder, so that it outlasts that folder's loss.
        self._folder = home.config / "known-profiles"
        self._unsaved: dict[Path, str] = {}

    def text(self, path: Path) -> str | None:
        """None if this profile is not known; empty if its copy cannot be read."""
        copy = self._copy_of(path)
        if (unsaved := self._unsaved.get(copy)) is not None:
            return unsaved
        try:
            return files.read_text(copy)
        except BadInputError:
            return "" if os.path.lexists(copy) else None

    def names(self) -> list[str]:
        """Of those in the profiles folder, in lower case."""
        copies = set(self._unsaved)
        with contextlib.suppress(OSError):
            copies.update(self._folder.iterdir())
        return sorted(copy.stem for copy in copies if copy.suffix == ".toml")

    def remember(self, path: Path, text: str) -> None:
        if self.text(path) == text:
            return
        copy = self._copy_of(path)
        self._unsaved[copy] = text
        # With a full disk, it is known for this run at least.
        with contextlib.suppress(SensaError):
            files.save_text(copy, text, backup=False)
            self._unsaved.pop(copy, None)

    def forget(self, path: Path) -> None:
        copy = self._copy_of(path)
        self._unsaved.pop(copy, None)
        with contextlib.suppress(OSError):
            copy.unlink()

    def _copy_of(self, path: Path) -> Path:
        if path.parent == self._profiles:
            return self._folder / f"{path.stem.casefold()}.toml"
        digest = hashlib.sha256(str(path).encode(errors="backslashreplace")).hexdigest()
        return self._folder / f"{digest[:32]}.outside"
