"""What each device said of itself when it was last seen, so that it can be set up while it is away.

Losing this file loses nothing that a user chose.
"""

import contextlib
import threading

import msgspec

from sensa_drivers import Description, Feature
from sensa_tray.config.home import Home

MAX_DEVICES = 200


class _Entry(msgspec.Struct, frozen=True):
    model: str
    features: tuple[Feature, ...]


class Memory:
    def __init__(self, home: Home) -> None:
        self._path = home.run / "devices.json"
        self._lock = threading.Lock()
        try:
            self._entries = msgspec.json.decode(self._path.read_bytes(), type=dict[str, _Entry])
        except (OSError, ValueError, msgspec.MsgspecError):
            self._entries = {}

    def specs(self) -> list[str]:
        return list(self._entries)

    def recall(self, spec: str) -> Description | None:
        entry = self._entries.get(spec)
        return None if entry is None else Description(entry.model, entry.features)

    def remember(self, spec: str, description: Description) -> None:
        entry = _Entry(description.model, description.features)
        with self._lock:
            if self._entries.get(spec) != entry:
                self._save(dict([*self._entries.items(), (spec, entry)][-MAX_DEVICES:]))

    def forget(self, spec: str) -> None:
        with self._lock:
            if spec in self._entries:
                self._save({other: entry for other, entry in self._entries.items() if other != spec})

    def _save(self, entries: dict[str, _Entry]) -> None:
        self._entries = entries
        with contextlib.suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.write_bytes(msgspec.json.encode(entries))
