"""The threads on which bleak runs, and the one scanner that every search shares.

Devices share the scanner's event loop, on which nothing blocks, so a stalled device holds up only the
thread that waits for it. On Windows disconnecting can block for good, so each connection has its own.
"""

import asyncio
import concurrent.futures
import contextlib
import sys
import threading
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from typing import Any, NamedTuple, TypeVar

from bleak import BleakAdapter, BleakScanner
from bleak.backends.device import BLEDevice
from bleak.backends.scanner import AdvertisementData

from sensa_drivers.ble import faults
from sensa_drivers.ble.families import FAMILIES
from sensa_drivers.ble.family import Advertisement
from sensa_drivers.errors import DeviceError
from sensa_drivers.loop_thread import LoopThread

T = TypeVar("T")

POLL_S = 0.01
SYSTEM_TIMEOUT_S = 5.0
# A scanner dies in silence when Bluetooth is switched off and on, so a new search replaces an older one.
SCANNER_LIFE_S = 2.0


class Sighting(NamedTuple):
    device: BLEDevice
    advertisement: Advertisement
    signal_dbm: int | None = None


class GaveUpError(Exception):
    """The caller stopped waiting."""


class Runner:
    """An event loop for bleak's calls."""

    def __init__(self) -> None:
        self._thread = LoopThread("bluetooth")
        self._thread.loop.call_soon_threadsafe(_leave_gui_apartment)

    def finish(self) -> None:
        self._thread.finish()

    def start(self, work: Coroutine[Any, Any, T]) -> concurrent.futures.Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self._thread.loop)

    def run(
        self, work: Coroutine[Any, Any, T], timeout_s: float, give_up: Callable[[], bool] = lambda: False
    ) -> T:
        """Wait for `work`, or cancel it and raise TimeoutError or GaveUpError."""
        future = self.start(work)
        deadline_s = time.perf_counter() + timeout_s
        while not concurrent.futures.wait([future], POLL_S).done:
            if ((gave_up := give_up()) or time.perf_counter() > deadline_s) and future.cancel():
                raise GaveUpError if gave_up else TimeoutError
        return future.result()


class Radio(Runner):
    def __init__(self) -> None:
        super().__init__()
        # The addresses to which this process is connected.
        self.connected: set[str] = set()
        self._listeners: list[Callable[[Sighting], None]] = []
        self._scanner: BleakScanner | None = None
        self._scanner_started_s = 0.0
        self._scanner_lock = asyncio.Lock()

    @contextlib.asynccontextmanager
    async def listening(self, listener: Callable[[Sighting], None]) -> AsyncIterator[None]:
        self._listeners.append(listener)
        try:
            # Shielded, since a start that is cut short would leave the system scanning.
            if failure := await asyncio.shield(self._adjust_scanner()):
                raise failure
            yield
        finally:
            self._listeners.remove(listener)
            if not self._listeners:
                await asyncio.shield(self._adjust_scanner())

    async def connected_to_system(self) -> list[Sighting]:
        """Devices that some program here is connected to. They do not advertise."""
        try:
            async with asyncio.timeout(SYSTEM_TIMEOUT_S):
                adapter = await BleakAdapter.get()
                # Windows lists every device for 1801, and would make a slow query for each other service.
                services = (
                    [] if sys.platform == "win32" else sorted({f.gatt.service for f in FAMILIES.values()})
                )
                devices = await adapter.get_connected_devices(["1801", *services])
        except Exception as error:
            if (failure := faults.explain(error, faults.ABSENT)).fault is faults.ABSENT[0]:
                return []
            raise failure from error
        return [Sighting(device, _remembered(device)) for device in devices]

    async def _adjust_scanner(self) -> DeviceError | None:
        async with self._scanner_lock:
            is_old = time.perf_counter() - self._scanner_started_s > SCANNER_LIFE_S
            if self._scanner is not None and (is_old or not self._listeners):
                scanner, self._scanner = self._scanner, None
                # It fails when the adapter has gone, and the scan has then ended anyway.
                with contextlib.suppress(Exception):
                    await asyncio.wait_for(scanner.stop(), SYSTEM_TIMEOUT_S)
            if self._scanner is None and self._listeners:
                try:
                    scanner = BleakScanner(self._hear)
                    await asyncio.wait_for(scanner.start(), SYSTEM_TIMEOUT_S)
                except Exception as error:
                    return faults.explain(error, faults.NO_SERVICE)
                self._scanner, self._scanner_started_s = scanner, time.perf_counter()
        return None

    def _hear(self, device: BLEDevice, data: AdvertisementData) -> None:
        # On Linux any change to a device, even another app's connecting to it, arrives as an advertisement.
        # The device's own details would not show it: they stay as they were when it was first heard.
        if sys.platform == "linux" and data.platform_data[1].get("Connected"):
            return
        services = [uuid.lower() for uuid in data.service_uuids]
        name = (data.local_name or device.name or "").rstrip("\0")
        sighting = Sighting(device, Advertisement(name, services, data.manufacturer_data), data.rssi)
        for listener in self._listeners:
            listener(sighting)


def _remembered(device: BLEDevice) -> Advertisement:
    known = device.details["props"] if sys.platform == "linux" else {}
    marks = {maker: bytes(data) for maker, data in known.get("ManufacturerData", {}).items()}
    return Advertisement(device.name or "", known.get("UUIDs", ()), marks)


def _leave_gui_apartment() -> None:
    """In a single-threaded COM apartment, such as a GUI library sets up, bleak's callbacks never arrive."""
    if sys.platform == "win32":
        from bleak.backends.winrt.util import uninitialize_sta

        uninitialize_sta()  # type: ignore[no-untyped-call]


_radio: Radio | None = None
_radio_lock = threading.Lock()


def shared_radio() -> Radio:
    global _radio
    with _radio_lock:
        _radio = _radio or Radio()
        return _radio
