"""The remote's socket and thread."""

import contextlib
from typing import TYPE_CHECKING

from sensa_drivers.loop_thread import LoopThread
from sensa_tray.control.controller import Controller
from sensa_tray.features.remote.address import Address

if TYPE_CHECKING:
    from aiohttp import web


class RemoteServer:
    def __init__(self, controller: Controller, address: Address) -> None:
        """Returns at once: clients wait in the socket's queue while aiohttp is imported."""
        self.address = address
        self._controller = controller
        self._socket = address.listen()
        self._runner: web.AppRunner | None = None
        self._thread = LoopThread("remote")
        self._opening = self._thread.spawn(self._open())

    def close(self) -> None:
        with contextlib.suppress(TimeoutError):
            self._opening.exception(5.0)
            if self._runner:
                self._thread.call(self._runner.cleanup(), 2.0)
        self._thread.close()
        self._socket.close()

    async def _open(self) -> None:
        from aiohttp import web

        from sensa_tray.features.remote.routes import make_app

        # No access log: it would hold the token.
        runner = web.AppRunner(
            make_app(self._controller, self.address), access_log=None, shutdown_timeout=0.2
        )
        await runner.setup()
        await web.SockSite(runner, self._socket).start()
        self._runner = runner
