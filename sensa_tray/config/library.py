"""The profiles that can be chosen by name: the user's, and the built-in ones that they do not hide."""

import re
from collections.abc import Mapping
from pathlib import Path

from sensa_tray.config import document, files
from sensa_tray.config.home import Home
from sensa_tray.config.profile import LoadedProfile, load_profile, parse_profile
from sensa_tray.errors import BadInputError
from sensa_tray.signals.spec import suggestion

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries them inside the package; a checkout has them beside it.
_IN_WHEEL = _PACKAGE / "builtin_profiles"
BUILT_IN = _IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE.parent / "profiles"

# What Windows refuses in a file name, so that a profile can move between computers.
_UNUSABLE_NAME = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^[ .]|[ .]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.I)
_MAX_NAME_LENGTH = 80


class ProfileLibrary:
    def __init__(self, home: Home) -> None:
        self.folder = home.profiles

    def paths(self) -> dict[str, Path]:
        """By name, in order."""
        found: dict[str, Path] = {}
        for folder in (BUILT_IN, self.folder):
            try:
                listed = sorted(folder.iterdir())
            except OSError:
                continue
            for path in listed:
                if path.suffix.lower() == ".toml" and not path.name.startswith("."):
                    found[path.stem.casefold()] = path
        return {path.stem: path for _, path in sorted(found.items())}

    def find(self, name_or_file: str) -> Path:
        """A profile's name in any letter case, or the path of a file."""
        paths = self.paths()
        for name, path in paths.items():
            if name.casefold() == name_or_file.casefold():
                return path
        path = Path(name_or_file).expanduser()
        if path.suffix.lower() == ".toml" or path.name != name_or_file or path.is_file():
            return path.absolute()
        raise BadInputError(f'There is no profile "{name_or_file}". {suggestion(name_or_file, paths)}')

    def choice_for(self, path: Path) -> str:
        """What `find` turns back into this path, from any folder."""
        return path.stem if path in self.paths().values() else str(path)

    def load(self, name_or_file: str) -> LoadedProfile:
        return load_profile(self.find(name_or_file))

    def user_path(self, name: str) -> Path:
        if not name or len(name) > _MAX_NAME_LENGTH or _UNUSABLE_NAME.search(name):
            raise BadInputError(
                f'"{name}" cannot name a profile. Use up to {_MAX_NAME_LENGTH} letters, digits, spaces '
                "and dashes.",
                "name",
            )
        return self.folder / f"{name}.toml"

    def save(self, path: Path, text: str) -> LoadedProfile:
        """Check, then save. A built-in is never changed: the user gets a file that hides it."""
        if path.parent == BUILT_IN:
            path = self.user_path(path.stem)
        loaded = parse_profile(text, path)
        files.save_text(path, text)
        return loaded

    def edit(self, name_or_file: str, changes: Mapping[document.KeyPath, object]) -> LoadedProfile:
        """Change these values (see `document.edited`) in the file as it is now."""
        loaded = self.load(name_or_file)
        return self.save(loaded.path, document.edited(loaded.text, changes))
