"""The profiles that can be chosen by name: the user's, and the built-in ones that they do not hide."""

import contextlib
import os
import re
from collections.abc import Mapping
from pathlib import Path

from sensa_tray.config import document, files
from sensa_tray.config.home import Home
from sensa_tray.config.known_profiles import KnownProfiles
from sensa_tray.config.profile import LoadedProfile, load_profile, parse_profile
from sensa_tray.config.profile_ends import is_start_of, lost_its_end
from sensa_tray.errors import BadInputError, suggestion
from sensa_tray.messages import say
from sensa_tray.plain_text import printable

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries them inside the package; a checkout has them beside it.
_IN_WHEEL = _PACKAGE / "builtin_profiles"
BUILT_IN = _IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE.parent / "profiles"

# What Windows refuses in a file name, so that a profile can move between computers.
_UNUSABLE_NAME = re.compile(r'[<>:"/\\|?*]|^[ .]|[ .]$')
_DEVICE_NAME = re.compile(r"(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)", re.I)
# Bytes of a file name that are not text; no status or page could carry them.
_NOT_TEXT = re.compile("[\ud800-\udfff]")
_MAX_PATH_LENGTH = 4096
_MAX_NAME_LENGTH = 80


class OwnProfileMissingError(BadInputError):
    """The user's file is gone, and a built-in profile has the same name."""


class ProfileLibrary:
    def __init__(self, home: Home) -> None:
        self.folder = home.profiles
        self.known = KnownProfiles(home)

    def paths(self) -> dict[str, Path]:
        """By name, in order."""
        found: dict[str, Path] = {}
        for folder in (BUILT_IN, self.folder):
            try:
                listed = sorted(folder.iterdir())
            except OSError:
                continue
            for path in listed:
                if path.suffix.lower() == ".toml" and not (
                    path.name[0] == "." or _NOT_TEXT.search(path.name)
                ):
                    found[path.stem.casefold()] = path
        return {path.stem: path for _, path in sorted(found.items())}

    def find(self, name_or_file: str) -> Path:
        """A profile's name in any letter case, or the path of a file."""
        paths = self.paths()
        for name, path in paths.items():
            if name.casefold() == name_or_file.casefold():
                return path
        if len(name_or_file) <= _MAX_PATH_LENGTH and "\0" not in name_or_file:
            # These two, unlike Path's, raise nothing for an unknown ~user or too long a name.
            path = Path(os.path.expanduser(name_or_file))  # noqa: PTH111
            is_path = path.suffix.lower() == ".toml" or path.name != name_or_file
            if os.path.isfile(path) or (is_path and not _DEVICE_NAME.match(path.name)):  # noqa: PTH113
                return path.absolute()
        shown = name_or_file[:_MAX_NAME_LENGTH]
        raise BadInputError(say("config.no_profile", name=shown, hint=suggestion(shown, paths)))

    def require_offered(self, choice: str) -> None:
        """For a choice sent to the program: a name, or a file that the user has named on this computer."""
        paths, path = self.paths(), Path(choice)
        if choice.casefold() in map(str.casefold, paths) or path in paths.values():
            return
        if path.is_absolute() and path.parent != self.folder and self.known.text(path) is not None:
            return
        shown = choice[:_MAX_NAME_LENGTH]
        if path.name != choice:
            raise BadInputError(say("config.path_refused", name=shown))
        raise BadInputError(say("config.no_profile", name=shown, hint=suggestion(shown, paths)))

    def choice_for(self, path: Path) -> str:
        """What `find` turns back into this path, from any folder."""
        return path.stem if path in self.paths().values() else str(path)

    def load(self, name_or_file: str) -> LoadedProfile:
        return load_profile(self.find(name_or_file))

    def load_whole(self, name_or_file: str) -> LoadedProfile:
        """As `load`, but raises BadInputError if the profile known by this name is missing or cut short."""
        loaded = self.load(name_or_file)
        if loaded.path.parent == BUILT_IN:
            own = self.user_path(loaded.name)
            if self.known.text(own) is not None:
                raise OwnProfileMissingError(say("config.own_profile_missing", path=own, name=loaded.name))
        elif lost_its_end(self.known.text(loaded.path) or "", loaded):
            raise BadInputError(say("config.profile_cut_short", path=loaded.path, name=loaded.name))
        return loaded

    def accept(self, loaded: LoadedProfile) -> None:
        """The user has chosen or saved this version. Later ones are compared with it."""
        if loaded.path.parent == BUILT_IN:
            self.known.forget(self.user_path(loaded.name))
        else:
            self.known.remember(loaded.path, loaded.text)

    def note(self, loaded: LoadedProfile) -> bool:
        """As `accept`, for a version that was only found. False if it is a mere start of the known one."""
        if loaded.path.parent == BUILT_IN:
            return True
        # The longer version stays known, or a file that arrives in pieces would pass piece by piece.
        if is_start_of(self.known.text(loaded.path) or "", loaded.text):
            return False
        self.accept(loaded)
        return True

    def note_new_files(self) -> None:
        """Those whose loss would bring in another profile, even if they have not been used yet."""
        known = set(self.known.names())
        for name, path in self.paths().items():
            if path.parent == self.folder and name.casefold() not in known and path.is_file():
                with contextlib.suppress(BadInputError):
                    text = files.read_text(path)
                    if "avatars" in text.lower() or (BUILT_IN / f"{name.lower()}.toml").exists():
                        self.note(parse_profile(text, path))

    def user_path(self, name: str) -> Path:
        unusable = _UNUSABLE_NAME.search(name) or _DEVICE_NAME.match(name) or printable(name) != name
        if not name or len(name) > _MAX_NAME_LENGTH or unusable:
            raise BadInputError(
                say("config.bad_profile_name", name=name[:_MAX_NAME_LENGTH], limit=_MAX_NAME_LENGTH),
                "name",
            )
        return self.folder / f"{name}.toml"

    def save(self, path: Path, text: str) -> LoadedProfile:
        """Check, then save. A built-in is never changed: the user gets a file that hides it."""
        if path.parent == BUILT_IN:
            path = self.user_path(path.stem)
        loaded = parse_profile(text, path)
        files.save_text(path, text)
        self.accept(loaded)
        return loaded

    def edit(self, name_or_file: str, changes: Mapping[document.KeyPath, object]) -> LoadedProfile:
        """Change these values (see `document.edited`) in the file as it is now."""
        loaded = self.load_whole(name_or_file)
        return self.save(loaded.path, document.edited(loaded.text, changes))
