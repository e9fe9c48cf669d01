"""Searching Bluetooth, serial ports, the network and Intiface at once."""

import threading
import time
from collections.abc import Callable, Collection

from sensa_drivers import DeviceError, SpecError, discovery
from sensa_drivers.link import Found
from sensa_drivers.specs import server_url
from sensa_tray.devices.roster import Roster
from sensa_tray.devices.table import PAIRING
from sensa_tray.errors import BadInputError
from sensa_tray.messages import say

MAX_SECONDS = 120.0
MAX_FOUND = 100


class Scan:
    """Starts when it is made. It opens no port and connects to no Bluetooth device."""

    def __init__(
        self, roster: Roster, seconds: float, places: Collection[str], intiface: str, may_use_mdns: bool
    ) -> None:
        if not 0 < seconds <= MAX_SECONDS:
            raise BadInputError(say("devices.scan_length", limit=f"{MAX_SECONDS:g}"))
        self.notes: list[str] = []
        self._found: dict[str, Found] = {}
        self._seconds, self._may_use_mdns = seconds, may_use_mdns
        self._started_s = time.perf_counter()
        self._cancelled = threading.Event()
        self._threads = [
            threading.Thread(target=self._run, args=(search,), name="scan", daemon=True)
            for search in self._searches(roster, places, intiface)
        ]
        for thread in self._threads:
            thread.start()

    @property
    def is_running(self) -> bool:
        return any(thread.is_alive() for thread in self._threads)

    @property
    def progress(self) -> float:
        return min(0.99, (time.perf_counter() - self._started_s) / self._seconds) if self.is_running else 1.0

    @property
    def found(self) -> list[Found]:
        return sorted(
            self._found.copy().values(), key=lambda found: (not found.likely, found.name, found.spec)
        )

    def cancel(self, wait_s: float = 0.0) -> None:
        self._cancelled.set()
        for thread in self._threads:
            thread.join(wait_s)

    def _searches(self, roster: Roster, places: Collection[str], intiface: str) -> list[Callable[[], None]]:
        saved = PAIRING.of(roster.settings.current)
        if not places:
            usual = {
                "bluetooth": saved.bluetooth,
                "serial": saved.serial,
                "network": saved.network and self._may_use_mdns,
                "intiface": intiface or saved.intiface,
            }
            places = [place for place, chosen in usual.items() if chosen]
        seconds, add, cancelled = self._seconds, self._add, self._cancelled
        searches: list[Callable[[], None]] = []
        if "serial" in places:
            searches.append(lambda: discovery.search_serial(add))
        if "bluetooth" in places:
            searches.append(lambda: discovery.search_bluetooth(seconds, add, cancelled))
        if "network" in places:
            searches.append(lambda: discovery.search_network(seconds, add, cancelled))
        if "intiface" in places:
            try:
                url = server_url(intiface or saved.intiface)
            except SpecError as error:
                raise BadInputError(say("core.about", name="Intiface", text=error)) from error
            searches.append(lambda: discovery.search_server(roster.drivers, url, seconds, add, cancelled))
        return searches

    def _run(self, search: Callable[[], None]) -> None:
        try:
            search()
        except DeviceError as error:
            self.notes.append(str(error))

    def _add(self, found: Found) -> None:
        if found.spec in self._found or len(self._found) < MAX_FOUND:
            self._found[found.spec] = found
