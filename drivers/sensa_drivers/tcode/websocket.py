"""TCode over a WebSocket, as TCodeESP32 serves it."""

import json
from collections.abc import Coroutine
from typing import Any, TypeVar

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from sensa_drivers.errors import DeviceError, Fault, StalledError
from sensa_drivers.loop_thread import LoopThread
from sensa_drivers.messages import say
from sensa_drivers.tcode.network import CONNECT_TIMEOUT_S, connect_stream, connection_lost
from sensa_drivers.tcode.transport import WRITE_TIMEOUT_S, Transport

T = TypeVar("T")

MAX_FRAME_BYTES = 65536
RECEIVE_TIMEOUT_S = 60.0


def unwrap(frame: str | bytes) -> bytes:
    """The reply inside a frame. Frames about anything else, such as settings, give nothing."""
    text = frame if isinstance(frame, str) else frame.decode("ascii", "replace")
    if text.lstrip().startswith("{"):
        try:
            message = json.loads(text)
        except (ValueError, RecursionError):
            return b""
        text = message.get("message") if message.get("command") == "tcode" else ""
    return text.encode("ascii", "replace") + b"\n" if text and isinstance(text, str) else b""


class WebSocketTransport(Transport):
    _thread: LoopThread | None = None
    _connection: ClientConnection | None = None

    def __init__(self, url: str, host: str, port: int) -> None:
        self._url, self._host, self._port = url, host, port

    def open(self) -> dict[str, str]:
        stream = connect_stream(self._host, self._port)
        self._thread = LoopThread("tcode-websocket")

        async def handshake() -> ClientConnection:
            return await connect(
                self._url,
                sock=stream,
                proxy=None,
                compression=None,
                max_size=MAX_FRAME_BYTES,
                write_limit=0,
                close_timeout=WRITE_TIMEOUT_S,
            )

        try:
            self._connection = self._thread.call(handshake(), CONNECT_TIMEOUT_S)
        except (OSError, ValueError, WebSocketException) as error:
            sentence = say("drivers.tcode.no_websocket", url=self._url)
            raise DeviceError(Fault.NOT_FOUND, sentence) from error
        return {}

    def send(self, line: bytes) -> None:
        assert self._connection is not None
        try:
            self._call(self._connection.send(line.decode("ascii")), WRITE_TIMEOUT_S)
        except TimeoutError as error:
            raise StalledError from error

    def receive(self) -> bytes:
        assert self._connection is not None
        try:
            return unwrap(self._call(self._connection.recv(), RECEIVE_TIMEOUT_S))
        except TimeoutError:
            return b""

    def interrupt(self) -> None:
        if self._thread is not None and self._connection is not None:
            try:
                self._thread.call(self._connection.close(), 2 * WRITE_TIMEOUT_S)
            except TimeoutError:
                self._thread.loop.call_soon_threadsafe(self._connection.transport.abort)

    def close(self) -> None:
        if self._thread is not None:
            self._thread.close()
        self._thread = self._connection = None

    def _call(self, work: Coroutine[Any, Any, T], timeout_s: float) -> T:
        assert self._thread is not None
        try:
            return self._thread.call(work, timeout_s)
        except WebSocketException as error:
            raise connection_lost() from error
