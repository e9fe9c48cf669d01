"""All use of zeroconf. It is slow to import, and runs on the announcer's event loop."""

import asyncio
from collections.abc import Callable

import ifaddr
from zeroconf import (  # type: ignore[attr-defined]
    DNSOutgoing,
    DNSQuestion,
    DNSQuestionType,
    Error,
    IPVersion,
    ServiceStateChange,
    Zeroconf,
)
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

from sensa_tray.inputs.vrchat.tree import GAME_NAME_PREFIX

QUERY_TYPE = "_oscjson._tcp.local."
OSC_TYPE = "_osc._udp.local."
ERRORS = (OSError, RuntimeError, Error)
MAX_GAMES = 16
_TTL_S = 120
_RESOLVE_TIMEOUT_MS = 3000
_AUTHORITATIVE_RESPONSE, _QUERY = 0x8400, 0
_PTR, _INTERNET = 12, 1


def interfaces() -> set[str]:
    return {str(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4}


class Responder:
    def __init__(
        self, name: str, host: str, http_port: int, osc_port: int, on_news: Callable[[], None]
    ) -> None:
        self._services = [
            AsyncServiceInfo(
                kind,
                f"{name}.{kind}",
                port,
                properties={"txtvers": "1"},
                # Not the computer's own name, which is often its owner's.
                server=f"{name}.local.",
                host_ttl=_TTL_S,
                other_ttl=_TTL_S,
                parsed_addresses=[host],
            )
            for kind, port in ((QUERY_TYPE, http_port), (OSC_TYPE, osc_port))
        ]
        self._on_news = on_news
        self._games: dict[str, tuple[list[str], int]] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._browser: AsyncServiceBrowser | None = None
        self._zeroconf = AsyncZeroconf(ip_version=IPVersion.V4Only)

    async def start(self) -> None:
        zeroconf = self._zeroconf.zeroconf
        await zeroconf.async_wait_for_start()
        for service in self._services:
            # Straight into the registry: a random name needs no probing, and `announce` has the right layout.
            zeroconf.registry.async_add(service)
        # Multicast answers: of the programs that share the mDNS port, only one would get a unicast.
        self._browser = AsyncServiceBrowser(
            zeroconf, QUERY_TYPE, handlers=[self._changed], question_type=DNSQuestionType.QM
        )

    def games(self) -> list[tuple[list[str], int]]:
        """The addresses and HTTP port of each, newest first. Safe to call from any thread."""
        return list(self._games.values())[::-1]

    def announce(self) -> None:
        """Older builds of the game look for the port and address in the additional section only."""
        for service in self._services:
            packet = DNSOutgoing(_AUTHORITATIVE_RESPONSE)
            packet.add_answer_at_time(service.dns_pointer(), 0)
            for record in (service.dns_service(), service.dns_text(), *service.dns_addresses()):
                packet.add_additional_answer(record)
            self._zeroconf.zeroconf.async_send(packet)
        # A browser stops asking after its first seconds, and the game's own announcement can be missed.
        question = DNSOutgoing(_QUERY)
        question.add_question(DNSQuestion(QUERY_TYPE, _PTR, _INTERNET))
        self._zeroconf.zeroconf.async_send(question)

    async def close(self) -> None:
        for task in list(self._tasks.values()):
            task.cancel()
        if self._browser:
            await self._browser.async_cancel()
        await self._zeroconf.async_close()

    def _changed(
        self, zeroconf: Zeroconf, service_type: str, name: str, state_change: ServiceStateChange
    ) -> None:
        if state_change is ServiceStateChange.Removed:
            self._games.pop(name, None)
        elif name.startswith(GAME_NAME_PREFIX) and name not in self._tasks and len(self._tasks) < MAX_GAMES:
            self._tasks[name] = asyncio.create_task(self._resolve(name))
            self._tasks[name].add_done_callback(lambda _: self._tasks.pop(name))

    async def _resolve(self, name: str) -> None:
        try:
            info = AsyncServiceInfo(QUERY_TYPE, name)
        except Error:
            return
        await info.async_request(self._zeroconf.zeroconf, _RESOLVE_TIMEOUT_MS, DNSQuestionType.QM)
        if info.port:
            others = [entry for entry in self._games.items() if entry[0] != name][1 - MAX_GAMES :]
            self._games = dict([*others, (name, (info.parsed_addresses(IPVersion.V4Only)[:8], info.port))])
            self._on_news()
