"""Joins SteamVR to the runtime. Until it is found to be installed, it only looks for one file."""

import math
from typing import TYPE_CHECKING

from sensa_tray.control.snapshot import Snapshot
from sensa_tray.features.steamvr import system
from sensa_tray.features.steamvr.api import STEAMVR_STATUS, SteamVrStatus, checks
from sensa_tray.features.steamvr.settings import STEAMVR
from sensa_tray.runtime.service import Context, Report, Service

if TYPE_CHECKING:
    from sensa_tray.features.steamvr.supervisor import Supervisor

_LOOK_S = 10.0


class SteamVrService(Service):
    tables = (STEAMVR,)
    status_keys = (STEAMVR_STATUS,)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._supervisor: Supervisor | None = None
        self._look_s = math.inf if context.options.demo else -math.inf

    def tick(self, now_s: float) -> None:
        if self._supervisor is None and now_s >= self._look_s:
            self._look_s = now_s + _LOOK_S
            if system.is_installed():
                from sensa_tray.features.steamvr.supervisor import Supervisor

                self._supervisor = Supervisor(self.context)

    def resumed(self) -> None:
        if self._supervisor:
            self._supervisor.resumed()

    def report(self, core: Snapshot) -> Report:
        status = self._supervisor.status if self._supervisor else SteamVrStatus()
        return Report({STEAMVR_STATUS: status}, checks(status, STEAMVR.of(core.settings)))

    def close(self) -> None:
        if self._supervisor:
            self._supervisor.close()
