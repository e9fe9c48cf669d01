"""The settings file."""

import contextlib
import math
import threading
import time
import zlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from msgspec import to_builtins

from sensa_tray.config import document, files
from sensa_tray.config.outside_edits import lacks_the_end, review
from sensa_tray.config.settings_schema import SETTINGS_FORMAT, Settings
from sensa_tray.config.tables import Edit, MayWiden
from sensa_tray.errors import BadInputError, FieldError, SensaError, at_key
from sensa_tray.messages import say

# A file that has not changed for this long is taken to be written.
SETTLE_S = 2.0
_POLL_S = 0.05
_NEW_FILE = f"# Sensa Tray settings.\nformat = {SETTINGS_FORMAT}\n"


class SettingsFile:
    """The settings in force, which follow the file at once only where that is safe.

    A file that is bad, missing, empty or cut short is never written over unasked. A copy of the last
    whole one is kept beside it, so that a later start can tell.
    """

    def __init__(
        self,
        path: Path,
        schema: type[Settings],
        clock: Callable[[], float] = time.perf_counter,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self.path, self._schema = path, schema
        self.current = self._schema()
        # Why the file cannot be used at all.
        self.problem = ""
        # False until the file has been read once.
        self.loaded = False
        # The keys that the file would widen, and that are not in force yet.
        self.waiting: tuple[str, ...] = ()
        # Set by whoever drives the devices.
        self.has_rested: MayWiden = lambda spec: False
        # By table and key: raises BadInputError for a text that no command may set. A file that holds
        # one still opens, or a slip in it would make the limits beside it unreadable.
        self.checks: dict[tuple[str, str], Callable[[str], object]] = {}
        self._clock, self._sleep = clock, sleep
        self._copy = path.with_name(path.name + ".last")
        self._lock = threading.RLock()
        self._stamps: tuple[files.Stamp, files.Stamp] | None = None
        self._changed_s = -math.inf
        self._text = self._copied_text = ""
        self._in_file: Settings | None = None
        self._is_cut = self._text_is_unreadable = False
        self._whole_text = ""
        with contextlib.suppress(BadInputError):
            self.current, self._whole_text = self._parse(self._read_copy()), self._copied_text
        # What `current` returns to when a file that was cut short is whole again.
        self._allowed = self.current
        self._look()

    @property
    def is_settled(self) -> bool:
        return self._clock() - self._changed_s >= SETTLE_S

    @property
    def is_cut_short(self) -> bool:
        """Then nothing is widened until the user confirms it."""
        return self._is_cut and not self.problem

    @property
    def is_as_written(self) -> bool:
        """All of the file is in force, and nothing else."""
        return self.current == self._in_file

    @property
    def can_restore(self) -> bool:
        return bool(self._whole_text) and bool(self.problem or self._is_cut)

    @property
    def revision(self) -> str:
        return f"{zlib.crc32(self._text.encode()):08x}"

    def held_back(self) -> str:
        """What waits and how to go on, or nothing."""
        if self.is_cut_short:
            return say("config.settings_cut_short", path=self.path)
        if not self.waiting:
            return ""
        keys = " ".join(", ".join(self.waiting[:8]).split())
        return say("config.settings_waiting", keys=keys)

    def require(self) -> Settings:
        """For commands that would do harm with defaults in place of the user's file."""
        if self.problem:
            raise BadInputError(self.problem)
        return self.current

    def refresh(self) -> None:
        # A command that holds the lock looks for itself, and must not hold up the caller.
        if not self._lock.acquire(blocking=False):
            return
        try:
            self._look()
            if self.is_settled and self._text == self._whole_text and self._stamps and self._stamps[0]:
                self._keep_copy()
        finally:
            self._lock.release()

    @contextlib.contextmanager
    def exclusive(self) -> Iterator[None]:
        """No other thread or process saves meanwhile, and `current` is up to date."""
        with self._lock, files.locked(self.path):
            self._look()
            yield

    def change(self, changes: Mapping[document.KeyPath, object]) -> Settings:
        """Check and save these values (see `document.edited`), on top of whatever is in the file now."""
        with self.exclusive():
            if self.problem or self._is_cut:
                self._narrow_by(changes)
                self._await_whole_file()
            text = document.edited(self._text, changes)
            settings = self._parse(text)
            self._check_new_texts(settings)
            allowed = self._allowed_with(changes) if self._allowed != self._in_file else settings
            try:
                self._save(text, allowed)
            except SensaError:
                self._narrow_by(changes)
                raise
            return self.current

    @property
    def is_missing(self) -> bool:
        """Or empty, though it once held settings."""
        return bool(self.problem) and not self._text.strip() and not self._text_is_unreadable

    def confirm(self, revision: str = "") -> None:
        """Put the file in force as it is. With no file, or an empty one, start afresh."""
        with self.exclusive():
            if revision and revision != self.revision:
                raise BadInputError(say("config.settings_changed_again"))
            if self._text.strip() or self._text_is_unreadable:
                self.require()
            if self.problem or self._is_cut:
                self._set_aside()
            if self.problem:
                self._save(_NEW_FILE, self._schema(), backup=False)
                return
            assert self._in_file is not None
            self._allowed, self._whole_text, self._is_cut = self._in_file, self._text, False
            self.current, self.waiting, self.loaded = self._allowed, (), True
            self._keep_copy()

    def restore(self) -> None:
        """Put back the last whole file. What it replaces is kept, unless that is nothing."""
        with self.exclusive():
            if not self.can_restore:
                raise BadInputError(say("config.nothing_to_restore"))
            has_content = bool(self._text.strip()) or self._text_is_unreadable
            self._save(self._whole_text, self._allowed, backup=has_content)

    def _check_new_texts(self, settings: Settings) -> None:
        for (table, key), check in self.checks.items():
            before, after = (
                getattr(getattr(each, table, None), key, ()) for each in (self._in_file, settings)
            )
            for text in _texts(after) - _texts(before):
                try:
                    check(text)
                except BadInputError as error:
                    raise at_key(self.path, FieldError(f"{table}.{key}", error.fault)) from error

    def _look(self) -> None:
        stamps = files.stamp(self.path), files.stamp(self._copy)
        if stamps != self._stamps:
            if self._stamps is not None and stamps[0] != self._stamps[0]:
                self._changed_s = self._clock()
            self._stamps = stamps
            self._read()
        elif self.loaded and not self.waiting and not self._is_cut:
            return
        if self._in_file is not None and (self.loaded or self.is_settled):
            self._follow(self._in_file)

    def _read(self) -> None:
        self._text, self._in_file, self.waiting = "", None, ()
        backup, copied_text = files.backup_of(self.path), self._read_copy()
        try:
            self._text_is_unreadable = exists = self.path.exists()
            text = files.read_text(self.path) if exists else ""
            self._text_is_unreadable = False
            if not text.strip() and (self._whole_text not in ("", _NEW_FILE) or backup.exists()):
                raise BadInputError(self._absence())
            self._text = text if text.strip() else _NEW_FILE
            self._in_file, self.problem = self._parse(self._text), ""
        except BadInputError as error:
            self.problem = (
                say("config.earlier_version", text=error, path=backup) if backup.exists() else str(error)
            )
            return
        # What another of this program's processes saved is whole, whatever it removed.
        self._is_cut = self._text != copied_text and lacks_the_end(self._whole_text, self._text)

    def _absence(self) -> str:
        if not self._whole_text:
            return say("config.settings_missing", path=self.path)
        return say("config.settings_missing_restorable", path=self.path)

    def _follow(self, in_file: Settings) -> None:
        settled = self.is_settled
        if self._is_cut:
            if in_file != self._allowed or not settled:
                self.current, self.waiting = review(
                    self._allowed, in_file, Edit(partial=True, growing=not settled)
                )
                self.loaded = True
                return
            self._is_cut = False
        if not self.loaded or in_file == self._allowed:
            self._allowed, self.waiting = in_file, ()
        else:
            may_widen = self.has_rested if settled else _never
            self._allowed, self.waiting = review(self._allowed, in_file, Edit(may_widen))
        self.current, self.loaded, self._whole_text = self._allowed, True, self._text

    def _narrow_by(self, changes: Mapping[document.KeyPath, object]) -> None:
        """What a command narrows applies even if it cannot be saved."""
        wanted = self._allowed_with(changes)
        self._allowed = review(self._allowed, wanted, Edit(growing=True, unsaved=True)).allowed
        self.current = review(self.current, self._allowed, Edit(growing=True)).allowed

    def _await_whole_file(self) -> None:
        for _ in range(round(SETTLE_S / _POLL_S) + 1):
            if self.is_settled or not (self.problem or self._is_cut):
                break
            self._sleep(_POLL_S)
            self._look()
        self.require()
        if self._is_cut:
            raise BadInputError(self.held_back())

    def _allowed_with(self, changes: Mapping[document.KeyPath, object]) -> Settings:
        tables: dict[document.KeyPath, object] = {
            (key,): value for key, value in _without_none(to_builtins(self._allowed)).items()
        }
        try:
            return self._parse(document.edited(document.edited("", tables), changes))
        except BadInputError:
            return self._allowed

    def _save(self, text: str, allowed: Settings, *, backup: bool = True) -> None:
        files.save_text(self.path, text, backup=backup)
        self._allowed, self._whole_text, self.loaded = allowed, text, True
        self._keep_copy()
        self._look()

    def _set_aside(self) -> None:
        """The next two saves would replace the backup, and with it the last trace of what was dropped."""
        backup = files.backup_of(self.path)
        if text := self._whole_text or (files.read_text(backup) if backup.is_file() else ""):
            files.save_text(self.path.with_name(self.path.name + ".old"), text, backup=False)

    def _keep_copy(self) -> None:
        if self._copied_text == self._whole_text:
            return
        self._copied_text = self._whole_text
        try:
            files.save_text(self._copy, self._whole_text, backup=False)
        except SensaError:
            # An older copy could hold wider limits.
            with contextlib.suppress(OSError):
                self._copy.unlink()

    def _read_copy(self) -> str:
        try:
            self._copied_text = files.read_text(self._copy)
        except BadInputError:
            self._copied_text = ""
        return self._copied_text

    def _parse(self, text: str) -> Settings:
        return document.parse(text, self._schema, SETTINGS_FORMAT, str(self.path))


def _texts(value: str | tuple[str, ...]) -> set[str]:
    return {value} if isinstance(value, str) else set(value)


def _never(spec: str) -> bool:
    return False


def _without_none(table: dict[str, Any]) -> dict[str, Any]:
    return {k: _without_none(v) if isinstance(v, dict) else v for k, v in table.items() if v is not None}
