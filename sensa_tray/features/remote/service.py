"""Serves the remote while its address is saved."""

import math
import threading
from typing import TYPE_CHECKING

from sensa_tray.control.checks import Stage, fault
from sensa_tray.control.snapshot import Snapshot
from sensa_tray.errors import SensaError
from sensa_tray.features.remote import address
from sensa_tray.features.remote.api import REMOTE_STATUS, RemoteStatus, RemoteUrl, RevokeRemote
from sensa_tray.messages import say
from sensa_tray.runtime.service import Context, Handlers, Report, Service

if TYPE_CHECKING:
    from sensa_tray.features.remote.server import RemoteServer

_RETRY_S = 3.0


class RemoteService(Service):
    status_keys = (REMOTE_STATUS,)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._server: RemoteServer | None = None
        self._problem = ""
        self._look_s = -math.inf
        self._closed = False
        self._lock = threading.RLock()

    def handlers(self) -> Handlers:
        return {RemoteUrl: self._url, RevokeRemote: self._revoke}

    def tick(self, now_s: float) -> None:
        if now_s >= self._look_s:
            self._look_s = now_s + _RETRY_S
            self._follow_file()

    def report(self, core: Snapshot) -> Report:
        status = RemoteStatus(on=bool(self._server or self._problem))
        return Report({REMOTE_STATUS: status}, fault("remote", self._problem, Stage.DESKTOP))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._serve(None)

    def _url(self, command: RemoteUrl) -> str:
        with self._lock:
            if address.read(self.context.home) is None:
                address.create(self.context.home)
            self._follow_file()
            if self._server is None:
                raise SensaError(self._problem or say("control.not_running"))
            return self._server.address.url

    def _revoke(self, command: RevokeRemote) -> None:
        with self._lock:
            address.revoke(self.context.home)
            self._follow_file()

    def _follow_file(self) -> None:
        with self._lock:
            try:
                self._serve(None if self._closed else address.read(self.context.home))
                self._problem = ""
            except SensaError as error:
                # A server that is up stays up: a damaged file must not take a Stop button away.
                self._problem = str(error)

    def _serve(self, wanted: address.Address | None) -> None:
        if self._server and self._server.address != wanted:
            server, self._server = self._server, None
            server.close()
        if wanted and not self._server:
            from sensa_tray.features.remote.server import RemoteServer

            self._server = RemoteServer(self.context.controller, wanted)
