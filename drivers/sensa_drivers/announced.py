"""Listens by mDNS for Intiface servers and TCode boards. It connects to none of them."""

import contextlib
import threading
from collections.abc import Callable

import ifaddr
from zeroconf import DNSQuestionType, Error, IPVersion, ServiceBrowser, ServiceStateChange, Zeroconf

from sensa_drivers.errors import DeviceError, Fault
from sensa_drivers.features import plain_text
from sensa_drivers.link import Found
from sensa_drivers.messages import say

INTIFACE_TYPE = "_intiface_engine._tcp.local."
TCODE_TYPE = "_tcode._udp.local."
_RESOLVE_TIMEOUT_MS = 1000
# Multicast answers: of the programs that share the mDNS port, only one would get a unicast.
_QUESTION = DNSQuestionType.QM


def browse(seconds: float, on_found: Callable[[Found], None], cancelled: threading.Event) -> None:
    own = {str(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips}

    def changed(zeroconf: Zeroconf, service_type: str, name: str, state_change: ServiceStateChange) -> None:
        if state_change is ServiceStateChange.Removed:
            return
        with contextlib.suppress(Error):
            info = zeroconf.get_service_info(service_type, name, _RESOLVE_TIMEOUT_MS, _QUESTION)
            hosts = info.parsed_addresses(IPVersion.V4Only) if info else []
            # This computer's own Intiface is asked directly.
            if info and info.port and hosts and own.isdisjoint(hosts):
                on_found(_describe(service_type, name, f"{hosts[0]}:{info.port}"))

    try:
        with Zeroconf(ip_version=IPVersion.V4Only) as zeroconf:
            types = [INTIFACE_TYPE, TCODE_TYPE]
            with ServiceBrowser(zeroconf, types, handlers=[changed], question_type=_QUESTION):
                cancelled.wait(seconds)
    except (OSError, RuntimeError, Error) as error:
        raise DeviceError(Fault.NOT_FOUND, say("drivers.no_mdns")) from error


def _describe(service_type: str, name: str, address: str) -> Found:
    called = plain_text(name.removesuffix(f".{service_type}"))
    if service_type == TCODE_TYPE:
        return Found(f"tcode:udp://{address}", called, say("drivers.announced_board", address=address))
    return Found(
        f"buttplug:ws://{address}",
        called,
        say("drivers.announced_server", address=address),
        warning=say("drivers.whole_server"),
    )
