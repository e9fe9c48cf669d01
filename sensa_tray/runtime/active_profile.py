"""The profile in use, kept in step with its file."""

import threading
from collections.abc import Callable, Mapping
from pathlib import Path

from sensa_tray.config import files
from sensa_tray.config.document import KeyPath
from sensa_tray.config.library import ProfileLibrary
from sensa_tray.config.profile import LoadedProfile, Profile
from sensa_tray.errors import BadInputError
from sensa_tray.motion.plan import Plan

_FileState = tuple[files.Stamp, files.Stamp]


class ActiveProfile:
    def __init__(self, library: ProfileLibrary, choice: str, on_change: Callable[[bool], None]) -> None:
        """`on_change` is told whether the program itself made the edit."""
        self.library = library
        # A name, or the path of a file.
        self.choice = choice
        self.problem = ""
        self._on_change = on_change
        self._lock = threading.RLock()
        self._loaded_state: _FileState | None = None
        self._seen_state: _FileState | None = None
        try:
            self.current = library.load(choice)
        except BadInputError as error:
            # Not the default profile: it may be stronger than the one that the user chose.
            path = library.paths().get(choice, Path(choice))
            self.current = LoadedProfile(path.stem, path, "", Profile(), Plan({}, ()))
            self.problem = str(error)

    def switch(self, choice: str) -> LoadedProfile:
        """Raises BadInputError, and then the profile in use goes on."""
        with self._lock:
            loaded = self.library.load(choice)
            self.choice = self.library.choice_for(loaded.path)
            self.adopt(loaded, own_edit=False)
            return loaded

    def edit(self, changes: Mapping[KeyPath, object]) -> LoadedProfile:
        with self._lock:
            # An outside edit that has not been picked up yet comes in with this one.
            only_ours = self.library.load(self.choice).text == self.current.text
            loaded = self.library.edit(self.choice, changes)
            self.adopt(loaded, own_edit=only_ours)
            return loaded

    def adopt(self, loaded: LoadedProfile, *, own_edit: bool) -> None:
        """Use a version of the chosen profile that has just been read or saved."""
        with self._lock:
            self.current, self.problem = loaded, ""
            self._loaded_state = self._seen_state = None
            self._on_change(own_edit)

    def refresh(self) -> None:
        with self._lock:
            state = self._file_state()
            # Editors save in several writes, so a file is read only once it has stayed the same.
            settled, self._seen_state = state == self._seen_state, state
            if not settled or state == self._loaded_state:
                return
            self._loaded_state = state
            try:
                loaded = self.library.load(self.choice)
            except BadInputError as error:
                self.problem = str(error) + (" The last good version goes on." if self.current.text else "")
                return
            self.problem = ""
            if loaded.text != self.current.text:
                self.adopt(loaded, own_edit=False)

    def _file_state(self) -> _FileState:
        # The folder too: a new file there can hide the built-in profile in use.
        return files.stamp(self.library.folder), files.stamp(self.current.path)
