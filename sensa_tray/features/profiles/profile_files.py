"""Creating, saving, renaming and deleting profiles. Only names from the list are ever read or written."""

import functools
import itertools
import tempfile
import threading
from pathlib import Path, PureWindowsPath

from sensa_tray.config import files
from sensa_tray.config.drafts import draft_of
from sensa_tray.config.library import BUILT_IN
from sensa_tray.config.profile import PROFILE_FORMAT, load_profile, parse_profile
from sensa_tray.control.commands import UseProfile
from sensa_tray.control.profile_titles import title_of
from sensa_tray.errors import BadInputError, SensaError, suggestion
from sensa_tray.features.importing.api import ImportUpload
from sensa_tray.features.profiles import api as editing
from sensa_tray.features.profiles.profile_text import rewritten
from sensa_tray.messages import is_known, say, with_renamed
from sensa_tray.runtime.service import Context

_NEW_PROFILE = f"format = {PROFILE_FORMAT}\n"


class ProfileFiles:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._active = context.profile
        self._library = context.profile.library
        self._lock = threading.Lock()

    def summaries(self, command: editing.ListProfiles) -> list[editing.ProfileSummary]:
        paths = self._paths()
        return [
            _summary(name, paths[name], files.stamp(paths[name])) for name in editing.in_menu_order(paths)
        ]

    def open(self, command: editing.OpenProfile) -> editing.OpenedProfile:
        path = self._path(command.name)
        text = files.read_text(path)
        try:
            return editing.OpenedProfile(command.name, text, draft_of(parse_profile(text, path).profile))
        except BadInputError as error:
            return editing.OpenedProfile(command.name, text, None, str(error))

    def create(self, command: editing.CreateProfile) -> None:
        text = files.read_text(self._path(command.copy_of)) if command.copy_of else _NEW_PROFILE
        with self._lock:
            self._library.save(self._free_path(command.name), text)

    def save(self, command: editing.SaveProfile) -> editing.OpenedProfile:
        edit = command.edit
        text = edit if isinstance(edit, str) else rewritten(command.base, edit)
        if len(text.encode()) > files.MAX_FILE_BYTES:
            raise BadInputError(say("profiles.too_large", limit=f"{files.MAX_FILE_BYTES:,}"))
        # Parsing can be slow, so it is done once before the file is compared, to keep that moment short.
        parse_profile(text, Path(f"{command.name}.toml"))
        with self._lock:
            path = self._free_path(command.name) if command.as_new else self._unchanged(command)
            current = self._active.current
            loaded = self._library.save(path, text)
            if path == current.path:
                self._active.adopt(loaded, own_edit=current.text == command.base)
        self._context.engine.settle()
        return editing.OpenedProfile(loaded.name, text, draft_of(loaded.profile))

    def rename(self, command: editing.RenameProfile) -> None:
        with self._lock:
            old = self._own_path(command.name)
            new = self._free_path(command.new_name, beside=command.name)
            in_use = old == self._active.current.path
            remembered = self._context.settings.current.profile.casefold() == command.name.casefold()
            if in_use and self._active.problem:
                raise SensaError(self._active.problem)
            known = self._library.known
            earlier = known.text(old)
            _move(old, new)
            if earlier is not None:
                known.remember(new, earlier)
            if in_use:
                self._context.controller.send(UseProfile(command.new_name, remember=remembered))
            elif remembered:
                self._context.settings.change({("profile",): command.new_name})
            if old.stem.casefold() != new.stem.casefold():
                known.forget(old)

    def delete(self, command: editing.DeleteProfile) -> None:
        with self._lock:
            path = self._own_path(command.name)
            # Even where a built-in would take its place: that one may be stronger.
            if path == self._active.current.path:
                raise SensaError(say("profiles.is_in_use"))
            _move(path, _place_for_deleted(path))
            # The saved choice comes back at the next start, or with another avatar, so it stays known.
            if self._context.settings.current.profile.casefold() != command.name.casefold():
                self._library.known.forget(path)

    def upload(self, command: editing.UploadProfile) -> editing.Uploaded:
        given = PureWindowsPath(command.file_name)
        suffix = given.suffix.lower()
        if suffix not in (".toml", ".json", ".txt"):
            raise BadInputError(say("profiles.wrong_kind"))
        if suffix != ".toml":
            imported = self._context.controller.send(ImportUpload(command.file_name, command.content))
            return editing.Uploaded(imported.profile, imported.done, imported.skipped)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / f"config{suffix}"
            path.write_bytes(command.content)
            try:
                text = load_profile(path).text
            except BadInputError as error:
                raise BadInputError(with_renamed(str(error), str(path), given.name), error.key) from error
        with self._lock:
            taken = {name.casefold() for name in self._paths()}
            names = (given.stem if number == 1 else f"{given.stem} {number}" for number in itertools.count(1))
            name = next(name for name in names if name.casefold() not in taken)
            return editing.Uploaded(self._library.save(self._free_path(name), text).name)

    def _paths(self) -> dict[str, Path]:
        """The library's, and the file that the command line named."""
        paths, current = self._library.paths(), self._active.current
        outside = current.path.parent not in (BUILT_IN, self._library.folder) and current.path.is_absolute()
        # With no text it has never been read as a profile, and could be any file.
        return paths | {current.name: current.path} if outside and current.text else paths

    def _path(self, name: str) -> Path:
        paths = self._paths()
        if name not in paths:
            raise BadInputError(say("config.no_profile", name=name[:80], hint=suggestion(name[:80], paths)))
        return paths[name]

    def _own_path(self, name: str) -> Path:
        path = self._path(name)
        if path.parent != self._library.folder:
            raise SensaError(say("profiles.not_own", name=name))
        return path

    def _free_path(self, name: str, beside: str = "") -> Path:
        path = self._library.user_path(name)
        if any(name.casefold() == other.casefold() for other in self._paths() if other != beside):
            raise BadInputError(say("config.profile_name_taken", name=name), "name")
        return path

    def _unchanged(self, command: editing.SaveProfile) -> Path:
        path = self._paths().get(command.name)
        if path is None or files.read_text(path) != command.base:
            raise BadInputError(
                say("profiles.changed_since_opened"),
                editing.CHANGED_ELSEWHERE,
            )
        return path


@functools.lru_cache(maxsize=512)
def _summary(name: str, path: Path, stamp: files.Stamp) -> editing.ProfileSummary:
    description = problem = ""
    try:
        description = load_profile(path).profile.description
    except BadInputError as error:
        problem = str(error)
    built_in = path.parent == BUILT_IN
    hides = not built_in and (BUILT_IN / f"{name.lower()}.toml").exists()
    if path.parent == BUILT_IN and is_known(code := f"profiles.built_in.{name.replace('-', '_')}"):
        description = say(code)
    title, group = title_of(name), editing.group_of(name)
    return editing.ProfileSummary(name, description, built_in, hides, problem, str(stamp), title, group)


def _place_for_deleted(path: Path) -> Path:
    """Not the backup's name, which a later profile of the same name would write over."""
    endings = (".deleted" if number == 1 else f".deleted-{number}" for number in itertools.count(1))
    return next(kept for ending in endings if not (kept := path.with_name(path.name + ending)).exists())


def _move(old: Path, new: Path) -> None:
    try:
        old.replace(new)
    except OSError as error:
        raise SensaError(say("profiles.not_moved", path=old, cause=error.strerror)) from error
