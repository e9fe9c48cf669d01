"""The control server's socket, token and thread."""

import asyncio
import contextlib
import json
import os
import secrets
import socket
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from sensa_drivers.loop_thread import LoopThread
from sensa_tray.config import files
from sensa_tray.config.home import Home
from sensa_tray.control.client import LOOPBACK, address_file
from sensa_tray.control.controller import Controller
from sensa_tray.errors import SensaError

if TYPE_CHECKING:
    from aiohttp import web

_ADDRESS_CHECK_S = 3.0

# Adds a face's own routes, on the server's thread.
Extension = Callable[["web.Application", Controller], None]


class ControlServer:
    def __init__(self, controller: Controller, home: Home, extension: Extension | None = None) -> None:
        self._controller = controller
        self._extension = extension
        self._address_file = address_file(home)
        self._token = secrets.token_urlsafe(32)
        self._socket = socket.create_server((LOOPBACK, 0))
        self._port: int = self._socket.getsockname()[1]
        self.url = f"http://{LOOPBACK}:{self._port}/?token={self._token}"
        self._runner: web.AppRunner | None = None
        self._thread: LoopThread | None = None
        self._closed = False
        self._publishing = threading.Lock()

    def start(self) -> None:
        """Returns at once: clients wait in the socket's queue while aiohttp is imported."""
        self._publish_address()
        self._thread = LoopThread("control")
        self._thread.spawn(self._open())
        self._thread.spawn(self._keep_published())

    def close(self) -> None:
        if self._thread:
            if self._runner:
                with contextlib.suppress(TimeoutError):
                    self._thread.call(self._runner.cleanup(), 2.0)
            self._thread.close()
        with self._publishing, contextlib.suppress(OSError):
            self._closed = True
            self._address_file.unlink()
        self._socket.close()

    def _publish_address(self) -> None:
        """Failing is no reason not to run: the tray and the hotkey do not need it, and it is tried again."""
        text = json.dumps({"port": self._port, "token": self._token, "pid": os.getpid()})
        with contextlib.suppress(OSError):
            if self._address_file.read_bytes() == text.encode():
                return
        try:
            files.save_text(self._address_file, text, backup=False)
        except SensaError:
            # On a full disk, the file that an earlier run left still has its space.
            with contextlib.suppress(OSError), self._address_file.open("r+", encoding="utf-8") as file:
                file.write(text)
                file.truncate()

    async def _open(self) -> None:
        from aiohttp import web

        from sensa_tray.control.api import make_app

        app = make_app(self._controller, self._port, self._token)
        if self._extension:
            self._extension(app, self._controller)
        # No access log: it would hold the token.
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.5)
        await runner.setup()
        await web.SockSite(runner, self._socket).start()
        self._runner = runner

    async def _keep_published(self) -> None:
        while True:
            await asyncio.sleep(_ADDRESS_CHECK_S)
            await asyncio.to_thread(self._publish_unless_closed)

    def _publish_unless_closed(self) -> None:
        with self._publishing:
            if not self._closed:
                self._publish_address()
