"""Turns a spec such as tcode:COM3 into a link. A driver is imported only when it is named."""

import re
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sensa_drivers.errors import SpecError
from sensa_drivers.latch import Latch
from sensa_drivers.link import Link
from sensa_drivers.messages import say
from sensa_drivers.options import Options, check_known, split_url

if TYPE_CHECKING:
    from sensa_drivers.buttplug.server import Server

MAX_SPEC_LENGTH = 400
DEFAULT_BUTTPLUG_PORT = 12345
_EXAMPLES = say("drivers.spec_examples")


class Spec(NamedTuple):
    driver: str
    address: str = ""
    # One device of a Buttplug server, by name.
    toy: str = ""

    @property
    def is_server(self) -> bool:
        return self.driver == "buttplug" and not self.toy

    @property
    def is_serial(self) -> bool:
        return self.driver == "tcode" and "://" not in self.address

    def __str__(self) -> str:
        return (
            self.driver + (f":{self.address}" if self.address else "") + (f"#{self.toy}" if self.toy else "")
        )


def parse_spec(text: str) -> Spec:
    """Two ways of writing one device give the same result."""
    driver, _, address = text.strip().partition(":")
    driver, address = driver.lower(), address.strip()
    known = driver == "virtual" or (address and driver in ("tcode", "buttplug", "ble"))
    if not known or len(text) > MAX_SPEC_LENGTH or not address.isprintable():
        raise SpecError(say("drivers.bad_spec", text=f"{text[:80]!r}", examples=_EXAMPLES))
    if driver == "buttplug":
        address, _, toy = address.partition("#")
        return Spec(driver, server_url(address), toy.strip())
    if driver == "ble" or re.fullmatch(r"(?i)com\d+", address):
        address = address.upper()
    return Spec(driver, address)


def server_url(address: str) -> str:
    example = f"ws://127.0.0.1:{DEFAULT_BUTTPLUG_PORT}"
    url = split_url(address if "://" in address else f"ws://{address}", example)
    if url.scheme not in ("ws", "wss") or url.query:
        raise SpecError(say("drivers.not_websocket", address=f"{address!r}", example=example))
    host = "127.0.0.1" if url.hostname == "localhost" else url.hostname or ""
    host = f"[{host}]" if ":" in host else host
    port = url.port or (443 if url.scheme == "wss" else DEFAULT_BUTTPLUG_PORT)
    return f"{url.scheme}://{host}:{port}{url.path.rstrip('/')}"


class Drivers:
    """Makes links, which do no I/O until they are opened, and keeps what they share."""

    def __init__(self, latch: Latch, state_folder: Path | None = None) -> None:
        self._latch = latch
        self._state_folder = state_folder
        self._servers: dict[str, Server] = {}
        self._lock = threading.Lock()

    def link(self, spec: Spec, options: Options) -> Link:
        """Raises SpecError for a bad address or option."""
        if spec.driver == "tcode":
            from sensa_drivers import tcode

            return tcode.make_link(spec.address, options)
        if spec.driver == "ble":
            from sensa_drivers import ble

            return ble.make_link(spec.address, options, self._state_folder)
        check_known(options, ())
        if spec.driver == "buttplug":
            from sensa_drivers.buttplug.link import ButtplugLink

            return ButtplugLink(self.server(spec.address), spec.toy)
        from sensa_drivers.virtual import VirtualLink

        return VirtualLink()

    def server(self, url: str) -> "Server":
        from sensa_drivers.buttplug.server import Server

        with self._lock:
            if url not in self._servers:
                self._servers[url] = Server(url, self._latch)
            return self._servers[url]

    def join(self, timeout_s: float) -> None:
        """Wait for shared connections to close, once their devices have been released."""
        deadline_s = time.perf_counter() + timeout_s
        for server in list(self._servers.values()):
            server.join(deadline_s - time.perf_counter())
