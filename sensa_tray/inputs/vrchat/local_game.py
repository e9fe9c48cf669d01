"""Looks for signs of the game on this computer, which need no network. It does slow I/O."""

import math

from sensa_tray.inputs.vrchat import installation, system
from sensa_tray.inputs.vrchat.network import LOOPBACK, Address

LOOK_EVERY_S = 5.0


class LocalGame:
    def __init__(self) -> None:
        self.running: bool | None = None
        self.preferences = system.Preferences()
        self.log = installation.GameLog()
        self._looked_s = -math.inf

    def look(self, chosen_folder: str, now_s: float) -> list[Address]:
        """Where the log says that the game answers."""
        if now_s - self._looked_s >= LOOK_EVERY_S:
            self._looked_s = now_s
            was_running, self.running = self.running, system.is_running()
            if self.running or was_running is not False:
                self.preferences = system.preferences()
            if folder := installation.data_folder(chosen_folder):
                self.log.refresh(folder)
        return [(LOOPBACK, self.log.http_port)] if self.log.http_port else []
