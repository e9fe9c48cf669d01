"""The schema of settings.toml, and the file itself."""

import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, field

from sensa_tray.config import document, files
from sensa_tray.config.desktop_settings import DesktopSettings
from sensa_tray.config.device_settings import DeviceSettings, PairingSettings
from sensa_tray.config.game_settings import AvatarMenuSettings, GameSettings
from sensa_tray.config.posy_settings import PosySettings
from sensa_tray.config.spatial_settings import SpatialSettings
from sensa_tray.errors import BadInputError

SETTINGS_FORMAT = 1
_NEW_FILE = f"# Sensa Tray settings. Edits apply as soon as you save.\nformat = {SETTINGS_FORMAT}\n"


class Settings(Struct, frozen=True, kw_only=True):
    format: Annotated[int, Meta(ge=1)] = SETTINGS_FORMAT
    profile: Annotated[str, Meta(description="The profile in use.")] = "default"
    source_timeout_s: Annotated[
        float, Meta(ge=0.1, le=600, description="Stop when the game has been silent for this long.")
    ] = 2.0
    vrchat: GameSettings = field(default_factory=GameSettings)
    avatar_menu: AvatarMenuSettings = field(default_factory=AvatarMenuSettings)
    spatial: SpatialSettings = field(default_factory=SpatialSettings)
    desktop: DesktopSettings = field(default_factory=DesktopSettings)
    posy: PosySettings = field(default_factory=PosySettings)
    pairing: PairingSettings = field(default_factory=PairingSettings)
    devices: dict[str, DeviceSettings] = field(default_factory=dict)


class SettingsFile:
    """The last good settings. A bad file is reported in `problem` and never written over."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.current = Settings()
        self.problem = ""
        # False while `current` holds defaults in place of a file that could not be read.
        self.loaded = False
        self._stamp: files.Stamp = None
        self._lock = threading.RLock()
        self._load()

    def require(self) -> Settings:
        """For commands that would do harm with defaults in place of the user's file."""
        if self.problem:
            raise BadInputError(self.problem)
        return self.current

    def refresh(self) -> None:
        with self._lock:
            if files.stamp(self.path) != self._stamp:
                self._load()

    def change(self, changes: Mapping[document.KeyPath, object]) -> Settings:
        """Check and save these values (see `document.edited`), on top of whatever is in the file now."""
        with self._lock:
            text = self._read()
            self._parse(text)
            text = document.edited(text, changes)
            settings = self._parse(text)
            files.save_text(self.path, text)
            self.current, self.problem, self.loaded = settings, "", True
            return settings

    def _load(self) -> None:
        self._stamp = files.stamp(self.path)
        try:
            self.current, self.problem, self.loaded = self._parse(self._read()), "", True
        except BadInputError as error:
            backup = files.backup_of(self.path)
            self.problem = str(error) + (f" An earlier version is in {backup}." if backup.exists() else "")

    def _read(self) -> str:
        if not self.path.exists():
            return _NEW_FILE
        text = files.read_text(self.path)
        # What a crash or a full disk leaves of a file; taking it as "no limits saved" would be unsafe.
        if not text.strip() and files.backup_of(self.path).exists():
            raise BadInputError(f"{self.path} is empty. Restore it, or delete it to start afresh.")
        return text

    def _parse(self, text: str) -> Settings:
        return document.parse(text, Settings, SETTINGS_FORMAT, str(self.path))
