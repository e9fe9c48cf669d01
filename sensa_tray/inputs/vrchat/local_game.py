"""Looks for signs of the game on this computer, which need no network. It does slow I/O."""

import math
import threading

from sensa_tray.inputs.vrchat import installation, system
from sensa_tray.inputs.vrchat.network import LOOPBACK, Address

LOOK_EVERY_S = 5.0


class LocalGame:
    def __init__(self) -> None:
        self.running: bool | None = None
        self.preferences = system.Preferences()
        self.log = installation.GameLog()
        self._looked_s = -math.inf
        self._lock = threading.Lock()

    def look(self, chosen_folder: str, now_s: float) -> list[Address]:
        """Where the log says that the game answers."""
        with self._lock:
            if now_s - self._looked_s >= LOOK_EVERY_S:
                self._looked_s = now_s
                self.running, self.preferences = system.is_running(), system.preferences()
                if folder := installation.data_folder(chosen_folder):
                    self.log.refresh(folder)
        return [(LOOPBACK, self.log.http_port)] if self.log.http_port else []
