"""OSCQuery over mDNS: lets the game find us, and notes where games say they are."""

import asyncio
import concurrent.futures
import contextlib
import logging
import math
import secrets
import socket
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from sensa_drivers.loop_thread import LoopThread
from sensa_tray.inputs.vrchat import network
from sensa_tray.inputs.vrchat.network import EVERY_ADDRESS, LOOPBACK, Address

if TYPE_CHECKING:
    from aiohttp import web

    from sensa_tray.inputs.vrchat.mdns import Responder

log = logging.getLogger(__name__)

# The game asks when it starts, so announcing is urgent only while it runs and has not found us.
_URGENT_REPEAT_S = 5.0
_REPEAT_S = 60.0
# Asking for /avatar is what subscribes to every parameter.
_CHANGE = {"FULL_PATH": "/avatar/change", "ACCESS": 2, "TYPE": "s"}
_AVATAR = {"FULL_PATH": "/avatar", "ACCESS": 0, "CONTENTS": {"change": _CHANGE}}
_ROOT = {"FULL_PATH": "/", "ACCESS": 0, "CONTENTS": {"avatar": _AVATAR}}
_NODES = {node["FULL_PATH"]: node for node in (_ROOT, _AVATAR, _CHANGE)}


class Advertiser:
    """It has its own thread, where the slow imports happen too."""

    def __init__(self, osc_port: int, allowed_hosts: Sequence[str], on_news: Callable[[], None]) -> None:
        # The whole LAN sees the name. It is new for each run, since the game ignores one that it knows.
        self.name = f"OSC-Tray-{secrets.token_hex(3).upper()}"
        self.osc_port = osc_port
        self.allowed_hosts = allowed_hosts
        self.failed = False
        # Whether any program has asked where to send.
        self.was_asked = False
        self._on_news = on_news
        self._urgent = False
        self._closing = False
        self._responder: Responder | None = None
        self._wake = asyncio.Event()
        self._thread = LoopThread("discovery", self._fail, asyncio.SelectorEventLoop)
        self._serving = self._thread.spawn(self._serve())
        self._serving.add_done_callback(lambda _: self._thread.finish())

    def games(self) -> list[Address]:
        """Where to look, best first. Another machine's game is left alone unless it is allowed."""
        found = self._responder.games() if self._responder else []
        chosen = [(host, port) for hosts, port in found for host in hosts if host in self.allowed_hosts]
        # The game may name a VPN's or WSL's address, and answer on loopback alone.
        local = [(LOOPBACK, port) for _, port in found]
        own = [(host, port) for hosts, port in found for host in hosts if network.is_own(host)]
        return [*chosen, *local, *own]

    def game_elsewhere(self) -> str:
        """The address of another machine that announces the game and is not allowed."""
        for hosts, _ in self._responder.games() if self._responder else []:
            if hosts and not any(host in self.allowed_hosts or network.is_own(host) for host in hosts):
                return hosts[0]
        return ""

    def set_urgent(self, urgent: bool) -> None:
        if urgent != self._urgent:
            self._urgent = urgent
            self._ring()

    def close(self, wait_s: float) -> None:
        self._closing = True
        self._ring()
        concurrent.futures.wait([self._serving], wait_s)

    def _ring(self) -> None:
        with contextlib.suppress(RuntimeError):
            self._thread.loop.call_soon_threadsafe(self._wake.set)

    def _fail(self, error: BaseException) -> None:
        # Discovery is an aid. Without it there is still the fixed port.
        log.error("Discovery failed", exc_info=error)
        self.failed = True

    async def _serve(self) -> None:
        from aiohttp import web

        runner = web.ServerRunner(web.Server(self._reply, access_log=None), shutdown_timeout=0.2)
        with socket.create_server((EVERY_ADDRESS if self.allowed_hosts else LOOPBACK, 0)) as server:
            await runner.setup()
            try:
                await web.SockSite(runner, server).start()
                await self._keep_announcing(server.getsockname()[1])
            finally:
                await self._withdraw()
                await runner.cleanup()

    async def _keep_announcing(self, http_port: int) -> None:
        from sensa_tray.inputs.vrchat import mdns

        interfaces, announced_s = None, -math.inf
        while not self._closing:
            self._wake.clear()
            # At login the network often comes up after us.
            if (present := mdns.interfaces()) != interfaces or self.failed:
                interfaces, announced_s = present, -math.inf
                await self._withdraw()
                host = network.address_facing(self.allowed_hosts[0]) if self.allowed_hosts else LOOPBACK
                try:
                    self._responder = mdns.Responder(self.name, host, http_port, self.osc_port, self._on_news)
                    await self._responder.start()
                    self.failed = False
                except mdns.ERRORS as error:
                    if not self.failed:
                        log.warning("mDNS is not available: %r", error)
                    self.failed = True
            repeat_s = _URGENT_REPEAT_S if self._urgent else _REPEAT_S
            if self._responder and not self.failed and time.perf_counter() - announced_s > repeat_s - 0.1:
                announced_s = time.perf_counter()
                self._responder.announce()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._wake.wait(), min(repeat_s, _REPEAT_S / 3))

    async def _withdraw(self) -> None:
        responder, self._responder = self._responder, None
        if responder:
            await responder.close()

    async def _reply(self, request: "web.BaseRequest") -> "web.Response":
        from aiohttp import web

        peer = request.remote or ""
        if not peer or (peer not in self.allowed_hosts and not network.is_own(peer)):
            return web.Response(status=403)
        self.was_asked = True
        if "HOST_INFO" in request.query_string:
            return web.json_response(
                {
                    "NAME": self.name,
                    "OSC_IP": request.get_extra_info("sockname", (LOOPBACK,))[0],
                    "OSC_PORT": self.osc_port,
                    "OSC_TRANSPORT": "UDP",
                    "EXTENSIONS": {"ACCESS": True, "VALUE": True},
                }
            )
        node = _NODES.get(request.path.rstrip("/") or "/")
        return web.json_response(node) if node else web.Response(status=404)
