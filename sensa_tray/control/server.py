"""The control server's socket, token and thread."""

import asyncio
import contextlib
import json
import os
import secrets
import socket
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from sensa_tray.config import files
from sensa_tray.config.home import Home
from sensa_tray.control.client import LOOPBACK, address_file
from sensa_tray.control.controller import Controller
from sensa_tray.errors import SensaError

if TYPE_CHECKING:
    from aiohttp import web

_ADDRESS_CHECK_S = 3.0
_RESTART_PAUSE_S = 0.05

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
        self._loop = asyncio.new_event_loop()
        self._closing = asyncio.Event()
        self._runner: web.AppRunner | None = None
        self._publishing: asyncio.Task[None] | None = None
        self._thread = threading.Thread()

    def start(self) -> None:
        """Returns at once: clients wait in the socket's queue while aiohttp is imported."""
        self._publish_address()
        self._start_thread()

    def close(self) -> None:
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._closing.set)
            self._thread.join(2)
        with contextlib.suppress(OSError):
            self._address_file.unlink()
        if not self._thread.is_alive():
            self._loop.close()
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

    def _start_thread(self) -> None:
        self._thread = threading.Thread(target=self._run, name="control", daemon=True)
        self._thread.start()

    def _run(self) -> None:
        self._runner = self._runner or self._loop.run_until_complete(self._open())
        try:
            if self._publishing is None or self._publishing.done():
                self._publishing = self._loop.create_task(self._keep_published())
            self._loop.run_until_complete(self._publishing)
        except Exception:
            # The error is an emergency stop, and the server is needed to resume from it.
            time.sleep(_RESTART_PAUSE_S)
            self._start_thread()
            raise
        self._loop.run_until_complete(self._runner.cleanup())

    async def _open(self) -> "web.AppRunner":
        from aiohttp import web

        from sensa_tray.control.api import make_app

        app = make_app(self._controller, self._port, self._token)
        if self._extension:
            self._extension(app, self._controller)
        # No access log: it would hold the token.
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.5)
        await runner.setup()
        await web.SockSite(runner, self._socket).start()
        return runner

    async def _keep_published(self) -> None:
        while not self._closing.is_set():
            await asyncio.to_thread(self._publish_address)
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._closing.wait(), _ADDRESS_CHECK_S)
