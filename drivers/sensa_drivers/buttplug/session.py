"""One connection to a server. This is the only module that uses buttplug-py.

The library's reader dies on an unknown field or a late reply, and its calls hang when the link drops.
So it is handed only replies that it is waiting for, in a form that it knows, and every call has a
timeout. A session that has failed is never used again.
"""

import asyncio
import contextlib
import logging
import ssl
import time
import warnings
from collections.abc import Awaitable, Callable, Mapping
from typing import Annotated, Any, TypeVar

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from sensa_drivers import trust
from sensa_drivers.buttplug.toys import Count, Record, Toy, make_toy
from sensa_drivers.errors import DeviceError, Fault
from sensa_drivers.link import Move
from sensa_drivers.messages import say

with warnings.catch_warnings():
    warnings.simplefilter("ignore", DeprecationWarning)
    from buttplug import Client, ProtocolSpec
    from buttplug.connectors import Connector
    from buttplug.messages import v1, v3

T = TypeVar("T")

CLIENT_NAME = "Sensa Tray"
CONNECT_TIMEOUT_S = 4.0
REPLY_TIMEOUT_S = 2.0
MAX_FRAME_BYTES = 1 << 20
MAX_TOYS = 64
_ERROR_PING = 2

# The library logs every command, with its values, under the client's name.
logging.getLogger(CLIENT_NAME).propagate = False
logging.getLogger(CLIENT_NAME).addHandler(logging.NullHandler())


class _Body(msgspec.Struct, rename="pascal"):
    """The fields that are read, of whichever message."""

    id: Count
    device_index: Count = 0
    error_code: int = 0
    max_ping_time: Count = 0
    data: Annotated[list[int], msgspec.Meta(max_length=64)] = []
    devices: list[Record] = []


_decode_frame = msgspec.json.Decoder(list[dict[str, msgspec.Raw]]).decode


class _Connector(Connector):  # type: ignore[misc]
    def __init__(self, url: str, hear: Callable[[str, msgspec.Raw], Awaitable[None]]) -> None:
        super().__init__()
        self._url = url
        self._hear = hear
        self.opened = asyncio.Event()
        self.socket: ClientConnection | None = None

    async def connect(self) -> None:
        self.socket = await connect(
            self._url,
            ssl=trust.context_for(self._url),
            proxy=None,
            compression=None,
            max_size=MAX_FRAME_BYTES,
            close_timeout=0.5,
        )
        self._connected = True
        self.opened.set()

    async def disconnect(self) -> None:
        self._connected = False
        if self.socket is not None:
            await self.socket.close()

    async def send(self, message: str) -> None:
        assert self.socket is not None
        await self.socket.send(message)

    async def read_until_closed(self) -> None:
        await self.opened.wait()
        assert self.socket is not None
        async for frame in self.socket:
            for message in _decode_frame(frame):
                for name, body in message.items():
                    await self._hear(name, body)


class Session:
    """Lives on one event loop. `on_toys` is called whenever `toys` has been replaced."""

    def __init__(self, url: str, on_toys: Callable[[], None]) -> None:
        self.url = url
        self.toys: Mapping[int, Toy] = {}
        self.ping_gap_s: float | None = None
        self.used_s = time.perf_counter()
        self.used = asyncio.Event()
        self.scan_finished = False
        self.failure: asyncio.Future[DeviceError] = asyncio.get_running_loop().create_future()
        self._on_toys = on_toys
        self._client = Client(CLIENT_NAME, ProtocolSpec.v3)
        self._connector = _Connector(url, self._hear)
        # Kept from the library, which would ignore errors and never give up.
        self._awaited: dict[int, _Body | None] = {}
        self._shaking_hands = True
        self._greeted = False

    async def open(self) -> None:
        try:
            await self._guarded(self._client.connect(self._connector), CONNECT_TIMEOUT_S)
        except DeviceError as error:
            raise self._explain_refusal(error.__cause__) from error
        self._shaking_hands = False

    async def read(self) -> None:
        """Run this beside `open`, for as long as the session lasts."""
        try:
            await self._connector.read_until_closed()
        except (msgspec.MsgspecError, UnicodeError, RecursionError):
            self._fail(DeviceError(Fault.UNSUPPORTED, say("drivers.intiface.not_buttplug", url=self.url)))
        except (OSError, WebSocketException):
            pass
        self._fail(_closed())

    async def close(self) -> None:
        """Stop everything first: not every server does so by itself when its client goes."""
        if self._connector.socket is not None and not self._shaking_hands:
            with contextlib.suppress(DeviceError):
                await self._guarded(self._client.stop_all(), 0.5, despite_failure=True)
        self._fail(_closed())
        try:
            await asyncio.wait_for(self._connector.disconnect(), 1.0)
        except TimeoutError:
            if self._connector.socket is not None:
                self._connector.socket.transport.abort()

    async def stop_all(self) -> None:
        if await self._request(v3.StopAllDevices()) is None:
            # A new connection zeroes every device again.
            raise self._fail(DeviceError(Fault.LOST, say("drivers.intiface.stop_refused")))

    async def ping(self) -> None:
        await self._request(v3.Ping())

    async def refresh_toys(self) -> None:
        await self._request(v3.RequestDeviceList())

    async def set_scanning(self, scanning: bool) -> None:
        # A refusal is harmless: devices that the server has already are still offered.
        self.scan_finished = False
        await self._request(v3.StartScanning() if scanning else v3.StopScanning())

    async def read_battery(self, toy: Toy) -> int | None:
        """A device that does not answer says nothing about the server, so this never fails the session."""
        message = v3.SensorReadCmd(toy.record.device_index, toy.battery_sensor, "Battery")
        try:
            reply = await self._request(message, fatal_timeout=False)
        except DeviceError:
            return None
        return reply.data[0] if reply and reply.data else None

    async def command(self, toy: Toy, levels: Mapping[str, int], moves: Mapping[str, Move]) -> None:
        self.used_s = time.perf_counter()
        self.used.set()
        index = toy.record.device_index
        if self.toys.get(index) is not toy:
            raise toy_gone()
        scalars, rotations, vectors = [], [], []
        for name, step in levels.items():
            output = toy.outputs[name]
            if output.command == "scalar":
                scalars.append(v3.Scalar(output.index, output.level(step), output.actuator_type))
            else:
                rotations.append(v1.Rotation(output.index, output.level(step), True))
        for name, move in moves.items():
            output = toy.outputs[name]
            vectors.append(
                v1.Vector(output.index, toy.duration_ms(move.duration_ms), output.position(move.step))
            )
        kinds = ((v3.ScalarCmd, scalars), (v3.RotateCmd, rotations), (v3.LinearCmd, vectors))
        # Sent together, so that no part of an update is still to come when a stop goes out.
        requests = [self._request(kind(index, parts), fatal_timeout=False) for kind, parts in kinds if parts]
        for reply in await asyncio.gather(*requests, return_exceptions=True):
            if isinstance(reply, BaseException):
                raise reply
            if reply is None:
                raise DeviceError(Fault.LOST, say("drivers.intiface.unreached"))

    async def _request(self, message: Any, *, fatal_timeout: bool = True) -> _Body | None:
        """The reply, or None if it is an error."""
        self._awaited[message.id] = None
        try:
            await self._guarded(self._client.send(message), REPLY_TIMEOUT_S, fatal_timeout=fatal_timeout)
            return self._awaited[message.id]
        finally:
            del self._awaited[message.id]
            self._client._tasks.pop(message.id, None)

    async def _guarded(
        self,
        call: Awaitable[T],
        timeout_s: float,
        *,
        fatal_timeout: bool = True,
        despite_failure: bool = False,
    ) -> T:
        task = asyncio.ensure_future(call)
        endings: list[asyncio.Future[Any]] = [task] if despite_failure else [task, self.failure]
        try:
            await asyncio.wait(endings, timeout=timeout_s, return_when=asyncio.FIRST_COMPLETED)
            if task.done():
                return task.result()
        except (OSError, WebSocketException) as error:
            raise self._fail(_closed()) from error
        finally:
            task.cancel()
        if self.failure.done() or fatal_timeout:
            raise self._fail(DeviceError(Fault.NOT_ANSWERING, say("drivers.intiface.silent")))
        raise DeviceError(Fault.NOT_ANSWERING, say("drivers.intiface.toy_silent"))

    def _fail(self, error: DeviceError) -> DeviceError:
        """Returns the first failure, which is the cause of any others."""
        if not self.failure.done():
            self.failure.set_result(error)
        first = self.failure.result()
        return DeviceError(first.fault, str(first))

    def _explain_refusal(self, cause: BaseException | None) -> DeviceError:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return DeviceError(Fault.NO_SERVER, say("drivers.intiface.untrusted", url=self.url))
        if self._connector.socket is None:
            sentence = say("drivers.intiface.not_running", url=self.url)
            return DeviceError(Fault.NO_SERVER, sentence)
        if self.failure.result().fault is Fault.UNSUPPORTED:
            return self.failure.result()
        sentence = say("drivers.intiface.busy")
        return DeviceError(Fault.BUSY, sentence)

    async def _hear(self, name: str, raw: msgspec.Raw) -> None:
        if name == "DeviceAdded":
            record = msgspec.json.decode(raw, type=Record)
            # Announced again at the same index, it is a new stay, which must be stopped and started softly.
            others = [toy.record for index, toy in self.toys.items() if index != record.device_index]
            self._set_records(others)
            self._set_records([*others, record])
            return
        if name not in ("Ok", "Error", "ServerInfo", "DeviceList", "DeviceRemoved", "SensorReading"):
            self.scan_finished = self.scan_finished or name == "ScanningFinished"
            return
        body = msgspec.json.decode(raw, type=_Body)
        if name == "DeviceList":
            self._set_records(body.devices)
        elif name == "DeviceRemoved":
            self._set_records([toy.record for index, toy in self.toys.items() if index != body.device_index])
        elif name == "ServerInfo" and body.max_ping_time:
            self.ping_gap_s = max(0.01, body.max_ping_time / 2000)
        elif name == "Error" and (body.error_code == _ERROR_PING or self._shaking_hands):
            self._fail(_closed())
            return
        await self._pass_reply(name, body)

    async def _pass_reply(self, name: str, body: _Body) -> None:
        waiting = self._client._tasks.get(body.id)
        if waiting is None or waiting.done():
            return
        reply: dict[str, Any] = {"Ok": {"Id": body.id}}
        if self._shaking_hands:
            # Pings and the list of devices are looked after here, so the library is told of neither.
            if name == "ServerInfo" and not self._greeted:
                reply = {name: {"Id": body.id, "ServerName": "", "MessageVersion": 3, "MaxPingTime": 0}}
                self._greeted = True
            elif name == "DeviceList" and self._greeted:
                reply = {name: {"Id": body.id, "Devices": []}}
            else:
                raise msgspec.DecodeError("unexpected reply in the handshake")
        elif name != "Error" and body.id in self._awaited:
            self._awaited[body.id] = body
        await self._connector.callback(msgspec.json.encode([reply]).decode())

    def _set_records(self, records: list[Record]) -> None:
        by_index = {record.device_index: record for record in records[:MAX_TOYS]}
        toys = {index: toy for index, toy in self.toys.items() if by_index.get(index) == toy.record}
        for index in sorted(by_index.keys() - toys.keys()):
            toys[index] = make_toy(by_index[index], (toy.identity for toy in toys.values()))
        if toys != self.toys:
            self.toys = toys
            self._on_toys()


def _closed() -> DeviceError:
    return DeviceError(Fault.LOST, say("drivers.intiface.lost"))


def toy_gone() -> DeviceError:
    return DeviceError(Fault.LOST, say("drivers.intiface.toy_lost"))
