"""The registered tiles: a file each in the user's folder, and any that were given for this run."""

import logging
import threading
from collections.abc import Mapping, Sequence
from functools import reduce
from pathlib import Path

from sensa_tray.config.files import Stamp, read_text, save_text, stamp
from sensa_tray.config.home import Home
from sensa_tray.errors import BadInputError, SensaError
from sensa_tray.features.tiles.api import FoundTile, FoundTiles
from sensa_tray.inputs.tiles.regions import Rect
from sensa_tray.inputs.tiles.registration import (
    MAX_FILE_BYTES,
    Registration,
    check_registrations,
    format_registration,
    parse_registration,
)
from sensa_tray.messages import say

log = logging.getLogger(__name__)

_MAX_FILES = 64
_NONE_FOUND = say("tiles.none_found")


def load_registration(path: Path) -> Registration:
    text = read_text(path, MAX_FILE_BYTES)
    try:
        return parse_registration(text)
    except BadInputError as error:
        raise BadInputError(say("core.about", name=path, text=error)) from error


def load_registrations(paths: Sequence[Path]) -> list[Registration]:
    registrations = [load_registration(path) for path in paths]
    check_registrations(registrations)
    return registrations


class TileRegistry:
    """Safe for any thread. A tile given for this run hides a saved one, and its file is never changed."""

    def __init__(self, home: Home, for_this_run: Sequence[Path] = (), *, use_saved: bool = True) -> None:
        self.folder = home.config / "tiles"
        # Both are replaced whole, and only when something changed.
        self.regions: Mapping[int, Rect] = {}
        self.errors: Sequence[str] = ()
        self._use_saved = use_saved
        self._unsaved = dict(load_registrations(for_this_run))
        self._files: dict[int, Path] = {}
        self._stamps: dict[Path, Stamp] | None = None
        self._lock = threading.RLock()
        self.refresh()

    def is_saved(self, producer: int) -> bool:
        return producer not in self._unsaved

    def refresh(self) -> None:
        """Take up what was added, edited or removed in the folder."""
        with self._lock:
            try:
                paths = sorted(self.folder.iterdir()) if self._use_saved else []
            except OSError:
                paths = []
            paths = [
                path for path in paths if path.suffix.lower() == ".json" and not path.name.startswith(".")
            ]
            # One more than is read, so that going over the limit is noticed.
            stamps = {path: stamp(path) for path in paths[: _MAX_FILES + 1]}
            if stamps != self._stamps:
                self._stamps = stamps
                self._load(list(stamps))

    def register(self, producer: int, region: Rect) -> None:
        with self._lock:
            self.refresh()
            registration = Registration(producer, region)
            check_registrations([*self._others(producer), registration])
            if producer in self._unsaved or not self._use_saved:
                self._unsaved[producer] = region
            elif path := self._files.get(producer):
                if region != self.regions[producer]:
                    save_text(path, format_registration(registration, read_text(path)), backup=False)
            else:
                save_text(self._free_path(producer), format_registration(registration), backup=False)
            self._reload()

    def forget(self, producer: int) -> None:
        with self._lock:
            self.refresh()
            if producer not in self.regions:
                raise BadInputError(say("tiles.no_such_tile", producer=producer))
            self._unsaved.pop(producer, None)
            self._reload()
            # Each file that was hidden behind the last would bring the tile back.
            while path := self._files.get(producer):
                try:
                    path.unlink(missing_ok=True)
                except OSError as error:
                    raise SensaError(say("tiles.not_removed", path=path, cause=error.strerror)) from error
                self._reload()

    def follow_move(self, producer: int, region: Rect) -> None:
        """The tile is read at its new place even if that cannot be saved."""
        with self._lock:
            try:
                if producer in self.regions:
                    self.register(producer, self._distinct(producer, region))
            except SensaError as error:
                log.warning("The new place of tile %d was not saved: %s", producer, error)

    def find(self) -> FoundTiles:
        """Search every monitor, and register what is there."""
        from sensa_tray.inputs.tiles.screen import Desktop
        from sensa_tray.inputs.tiles.seeker import search_desktop

        screen = Desktop()
        try:
            # A second search, in case the first capture caught a tile between two frames.
            found = search_desktop(screen) | search_desktop(screen)
        finally:
            screen.close()
        return self.register_found({producer: found[producer].region for producer in sorted(found)})

    def register_found(self, regions: Mapping[int, Rect]) -> FoundTiles:
        tiles, refusals = [], []
        for producer, region in regions.items():
            try:
                with self._lock:
                    self.register(producer, region := self._distinct(producer, region))
                tiles.append(FoundTile(producer, region))
            except BadInputError as error:
                refusals.append(say("tiles.found_not_registered", producer=producer, error=error))
        listed = ", ".join(str(tile.producer) for tile in tiles)
        done = say("tiles.registered_one" if len(tiles) == 1 else "tiles.registered_several", names=listed)
        said = [done, *refusals] if tiles else refusals or [_NONE_FOUND]
        return FoundTiles(tiles, reduce(lambda text, more: say("core.both", text=text, more=more), said))

    def _others(self, producer: int) -> list[Registration]:
        return [Registration(*entry) for entry in self.regions.items() if entry[0] != producer]

    def _distinct(self, producer: int, region: Rect) -> Rect:
        """Two avatars often draw at the same place, but two files may not hold the same rectangle."""
        taken = {other.region for other in self._others(producer)}
        while region in taken:
            region = region._replace(width=region.width + 1)
        return region

    def _free_path(self, producer: int) -> Path:
        path, copy = self.folder / f"{producer}.json", 1
        while path.exists():
            copy += 1
            path = self.folder / f"{producer}-{copy}.json"
        return path

    def _reload(self) -> None:
        self._stamps = None
        self.refresh()

    def _load(self, paths: Sequence[Path]) -> None:
        kept, errors = [Registration(*entry) for entry in self._unsaved.items()], []
        self._files = {}
        if len(paths) > _MAX_FILES:
            errors.append(say("tiles.too_many_files", limit=_MAX_FILES, folder=self.folder))
        for path in paths[:_MAX_FILES]:
            try:
                registration = load_registration(path)
            except BadInputError as error:
                errors.append(str(error))
                continue
            if registration.producer in self._unsaved:
                continue
            try:
                check_registrations([*kept, registration])
            except BadInputError as error:
                errors.append(say("tiles.file_left_out", path=path, error=error))
                continue
            kept.append(registration)
            self._files[registration.producer] = path
        self.regions, self.errors = dict(sorted(kept)), errors
