"""The profile in use, kept in step with its file."""

import contextlib
import threading
from collections.abc import Callable, Mapping
from pathlib import Path

from sensa_tray.config import files
from sensa_tray.config.document import KeyPath
from sensa_tray.config.library import OwnProfileMissingError, ProfileLibrary
from sensa_tray.config.profile import LoadedProfile, Profile
from sensa_tray.config.profile_ends import ends_in_a_new_mapping
from sensa_tray.errors import BadInputError
from sensa_tray.messages import say
from sensa_tray.motion.plan import Plan

# How long a file that ends in a new mapping must stay the same, in case the rest is still being written.
NEW_MAPPING_WAIT_S = 2.0

_FileState = tuple[files.Stamp, ...]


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
        self._seen_since_s = 0.0
        self._waiting: LoadedProfile | None = None
        # The name whose missing file the user has been told of.
        self._told_missing = ""
        # Set while the file holds only the start of the known version, and is no stronger for that.
        self.shortened = False
        try:
            self.current = self._load_whole(choice)
            self.shortened = not library.note(self.current)
        except BadInputError as error:
            self._drive_nothing(error)

    def switch(self, choice: str, *, confirmed: bool = False) -> LoadedProfile:
        """Raises BadInputError, and then the profile in use goes on.

        `confirmed` is the user's own choice, which takes the file as it is.
        """
        with self._lock:
            if confirmed and self._told_missing != choice.casefold():
                # A built-in takes the place of a missing file only once the user has been told of that.
                try:
                    self._load_whole(choice)
                except OwnProfileMissingError:
                    raise
                except BadInputError:
                    pass
            loaded = self.library.load(choice) if confirmed else self._load_whole(choice)
            if confirmed:
                self.library.accept(loaded)
                self._give_up_deleted_profile()
            self.choice = self.library.choice_for(loaded.path)
            self.adopt(loaded, own_edit=False)
            return loaded

    def follow(self, choice: str) -> None:
        """Switch for an avatar. If that fails, drive nothing until the file is whole again."""
        with self._lock:
            try:
                self.switch(choice)
            except BadInputError as error:
                self.choice = choice
                self._drive_nothing(error)
                self._on_change(False)

    def edit(self, changes: Mapping[KeyPath, object]) -> LoadedProfile:
        with self._lock:
            # An outside edit that has not been picked up yet comes in with this one.
            only_ours = self.library.load_whole(self.choice).text == self.current.text
            loaded = self.library.edit(self.choice, changes)
            self.adopt(loaded, own_edit=only_ours)
            return loaded

    def adopt(self, loaded: LoadedProfile, *, own_edit: bool) -> None:
        """Use a version of the chosen profile that has just been read or saved."""
        with self._lock:
            self.current, self.problem = loaded, ""
            self._loaded_state = self._seen_state = self._waiting = None
            self._told_missing = ""
            self._on_change(own_edit)
            self.shortened = not self.library.note(loaded)

    @property
    def is_changing(self) -> bool:
        """Its file has changed, and needs a second look."""
        return self._loaded_state is None

    def refresh(self, now_s: float) -> None:
        with self._lock:
            state = self._file_state()
            # Editors save in several writes, so a file is read only once it has stayed the same.
            if state != self._seen_state:
                self._seen_state, self._seen_since_s, self._waiting = state, now_s, None
                self._loaded_state = None
                return
            if state != self._loaded_state:
                self._loaded_state = state
                self._read_again()
            if (loaded := self._waiting) is None or self._file_state() != state:
                return
            is_new = ends_in_a_new_mapping(self.current.profile, loaded.profile)
            waited = now_s >= self._seen_since_s + NEW_MAPPING_WAIT_S
            if waited or not is_new or loaded.text == self.library.known.text(loaded.path):
                self.adopt(loaded, own_edit=False)

    def _read_again(self) -> None:
        try:
            loaded = self._load_whole(self.choice)
        except BadInputError as error:
            self.problem = say("config.last_good_version", error=error) if self.current.text else str(error)
            return
        if loaded.text != self.current.text:
            self._waiting = loaded
            return
        self.current, self.problem, self._told_missing = loaded, "", ""
        self.shortened = not self.library.note(loaded)

    def _load_whole(self, choice: str) -> LoadedProfile:
        try:
            return self.library.load_whole(choice)
        except OwnProfileMissingError:
            self._told_missing = choice.casefold()
            raise

    def _drive_nothing(self, error: BadInputError) -> None:
        # Not another profile: it may be stronger than the one that was called for.
        path = Path(self.choice)
        with contextlib.suppress(BadInputError):
            path = self.library.find(self.choice)
        self.current = LoadedProfile(path.stem, path, "", Profile(), Plan({}, ()))
        self.problem, self.shortened = str(error), False
        self._loaded_state = self._seen_state = self._waiting = None

    def _give_up_deleted_profile(self) -> None:
        """The user chose another in place of one that is gone, so its avatars no longer wait for it."""
        with contextlib.suppress(BadInputError):
            if self.problem and self.choice.casefold() not in map(str.casefold, self.library.paths()):
                self.library.known.forget(self.library.user_path(self.choice))

    def _file_state(self) -> _FileState:
        # The folder too: a new file there can hide the built-in profile in use.
        own = self.library.folder / f"{self.current.name}.toml"
        return files.stamp(self.library.folder), files.stamp(own), files.stamp(self.current.path)
