"""One connection to one device, as blocking calls for that device's thread. Failures are DeviceError."""

import asyncio
import contextlib
import threading
import time
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from bleak import BleakClient
from bleak.backends.characteristic import BleakGATTCharacteristic
from bleak.backends.device import BLEDevice

from sensa_drivers.ble import faults
from sensa_drivers.ble.family import SMALLEST_WRITE_BYTES, Advertisement, Family, Packet
from sensa_drivers.ble.radio import SYSTEM_TIMEOUT_S, GaveUpError, Runner, Sighting, shared_radio
from sensa_drivers.errors import DeviceError, Fault, StalledError
from sensa_drivers.link import LinkEvents
from sensa_drivers.messages import say

T = TypeVar("T")

# With the pause between tries, this leaves time to be in use within five seconds of a device's return.
LOOK_S = 3.0
CONNECT_TIMEOUT_S = 30.0
WRITE_TIMEOUT_S = 1.0
REQUEST_TIMEOUT_S = 5.0
DISCONNECT_TIMEOUT_S = 3.0
# A write without response returns before it is on the air, and disconnecting would discard it.
DRAIN_S = 0.15
MAX_ANSWER_BYTES = 512


class Connection:
    def __init__(self, address: str, events: LinkEvents) -> None:
        self.on_notification: Callable[[bytes], None] = lambda data: None
        self.last_notification = b""
        self._address = address
        self._events = events
        self._radio = shared_radio()
        self._runner: Runner = self._radio
        self._client: BleakClient | None = None
        self._characteristics: dict[str, BleakGATTCharacteristic] = {}
        self._usual_response = False
        self._is_up = False
        self._drained_s = 0.0
        self._answer = b""
        self._answer_grew = threading.Condition()

    @property
    def has_predecessor(self) -> bool:
        """Whether an earlier link of this process has yet to let go, as after a change of options."""
        return self._address in self._radio.connected

    @property
    def max_write_bytes(self) -> int:
        with contextlib.suppress(OSError):
            return max(SMALLEST_WRITE_BYTES, self._characteristics["tx"].max_write_without_response_size)
        return SMALLEST_WRITE_BYTES

    @property
    def characteristics(self) -> set[str]:
        assert self._client is not None
        return {each.uuid for each in self._client.services.characteristics.values()}

    def look(self, is_enough: Callable[[Advertisement], bool]) -> Sighting | None:
        """Wait for it to advertise. Its name may come only in a later advertisement."""
        sightings: list[Sighting] = []

        async def listen() -> None:
            done = asyncio.Event()

            def hear(sighting: Sighting) -> None:
                if sighting.device.address.upper() == self._address:
                    sightings[:] = [sighting]
                    if is_enough(sighting.advertisement):
                        done.set()

            async with self._radio.listening(hear):
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(done.wait(), LOOK_S)

        self._request(listen(), LOOK_S + 2 * SYSTEM_TIMEOUT_S, faults.NO_SERVICE)
        return sightings[0] if sightings else None

    def find_connected(self) -> Sighting | None:
        """The device, if this computer is already connected to it."""
        sightings = self._request(self._radio.connected_to_system(), 2 * SYSTEM_TIMEOUT_S, faults.NO_SERVICE)
        return next((each for each in sightings if each.device.address.upper() == self._address), None)

    def connect(self, device: BLEDevice, family: Family) -> None:
        """Connect, check that it has the family's service, and subscribe to its replies."""

        async def connect() -> None:
            self._client = BleakClient(device, self._on_disconnected, timeout=CONNECT_TIMEOUT_S)
            self._radio.connected.add(self._address)
            await self._client.connect()
            self._is_up = True
            self._characteristics = _locate(self._client, family)

        if faults.IS_WINDOWS:
            self._runner = Runner()
        self._usual_response = family.with_response
        self._request(connect(), CONNECT_TIMEOUT_S + SYSTEM_TIMEOUT_S, faults.REFUSED)
        if "rx" in self._characteristics:
            self._subscribe()

    def send(self, packet: Packet, give_up: Callable[[], bool] = lambda: False) -> None:
        """Return once the system has taken it, or once `give_up` says that it no longer matters."""
        if self._client is None or not self._is_up:
            raise DeviceError(*faults.LOST)
        characteristic = self._characteristics[packet.to]
        response = self._usual_response if packet.with_response is None else packet.with_response
        if ("write" if response else "write-without-response") not in characteristic.properties:
            response = not response
        try:
            write = self._client.write_gatt_char(characteristic, packet.data, response=response)
            self._runner.run(write, WRITE_TIMEOUT_S, give_up)
        except GaveUpError:
            return
        except TimeoutError as error:
            raise StalledError from error
        except Exception as error:
            raise faults.explain(error, faults.LOST) from error
        self._drained_s = 0.0 if response else time.perf_counter() + DRAIN_S

    def ask(self, packet: Packet, is_answered: Callable[[bytes], object], timeout_s: float) -> bytes:
        self._require_wanted()
        with self._answer_grew:
            self._answer = b""
        self.send(packet)
        with self._answer_grew:
            self._answer_grew.wait_for(lambda: is_answered(self._answer), timeout_s)
            return self._answer

    def send_unsubscribed(self, packet: Packet) -> None:
        assert self._client is not None
        self._request(self._client.stop_notify(self._characteristics["rx"]), REQUEST_TIMEOUT_S, faults.LOST)
        self.last_notification = b""
        self.send(packet)
        self._subscribe()

    def read(self, characteristic: str) -> bytes:
        return self._request(self._read(characteristic), REQUEST_TIMEOUT_S, faults.LOST)

    def read_battery(self, uuid: str, place: int, report: Callable[[int], None]) -> None:
        """In the background, so that no stop waits for it. A failure only leaves the reading as it was."""

        async def read() -> None:
            with contextlib.suppress(Exception):
                report((await asyncio.wait_for(self._read(uuid), REQUEST_TIMEOUT_S))[place])

        self._runner.start(read())

    def close(self) -> bool:
        """True if the system is now known to hold no connection of ours."""
        try:
            return self._disconnect()
        finally:
            runner, self._runner = self._runner, self._radio
            if runner is not self._radio:
                runner.finish()

    def _disconnect(self) -> bool:
        if self._client is None:
            return False
        if self._is_up:
            time.sleep(max(0.0, self._drained_s - time.perf_counter()))
        self._is_up = False
        try:
            self._runner.run(self._client.disconnect(), DISCONNECT_TIMEOUT_S)
        except Exception:
            return False
        finally:
            self._radio.connected.discard(self._address)
        return True

    def _subscribe(self) -> None:
        assert self._client is not None
        subscribe = self._client.start_notify(self._characteristics["rx"], self._on_notified)
        self._request(subscribe, REQUEST_TIMEOUT_S, faults.LOST)

    async def _read(self, uuid: str) -> bytes:
        assert self._client is not None
        for characteristic in self._client.services.characteristics.values():
            if characteristic.uuid == uuid:
                return bytes(await self._client.read_gatt_char(characteristic))
        return b""

    def _request(self, work: Coroutine[Any, Any, T], timeout_s: float, otherwise: faults.Explanation) -> T:
        try:
            return self._runner.run(work, timeout_s, self._events.cancelled.is_set)
        # Besides its own errors, bleak lets through those of D-Bus and WinRT, and its assertions.
        except Exception as error:
            raise faults.explain(error, otherwise) from error

    def _require_wanted(self) -> None:
        if self._events.cancelled.is_set():
            raise DeviceError(Fault.NOT_FOUND, say("drivers.released"))

    def _on_disconnected(self, client: BleakClient) -> None:
        # bleak also calls this for tries that it repeats by itself, and when we hang up.
        if self._is_up:
            self._is_up = False
            self._events.lost(DeviceError(*faults.LOST))

    def _on_notified(self, characteristic: BleakGATTCharacteristic, data: bytearray) -> None:
        with self._answer_grew:
            self._answer = (self._answer + data)[-MAX_ANSWER_BYTES:]
            self._answer_grew.notify_all()
        self.last_notification = notification = bytes(data[:MAX_ANSWER_BYTES])
        self.on_notification(notification)


def _locate(client: BleakClient, family: Family) -> dict[str, BleakGATTCharacteristic]:
    services = {service.uuid: service for service in client.services}
    for gatt in family.layouts(services):
        offered = (
            {c.uuid: c for c in services[gatt.service].characteristics} if gatt.service in services else {}
        )
        # Some notify from another service.
        offered = {c.uuid: c for c in client.services.characteristics.values() if c.uuid == gatt.rx} | offered
        wanted = {role: uuid for role, uuid in gatt._asdict().items() if uuid and role != "service"}
        if all(uuid in offered for uuid in wanted.values()):
            return {role: offered[uuid] for role, uuid in wanted.items()}
    raise DeviceError(*(faults.SERVICE_HELD if faults.IS_WINDOWS else faults.WRONG_SERVICE))
