"""The UDP port on which OSC arrives."""

import socket
from collections.abc import Callable, Sequence

from sensa_tray.inputs.base import PolledInput
from sensa_tray.inputs.vrchat.osc import OscDecoder
from sensa_tray.signals.events import Event

LOOPBACK = "127.0.0.1"
MAX_BATCH_DATAGRAMS = 512
_MAX_DATAGRAM_BYTES = 65_535
# Room for the burst that an avatar load sends.
_RECEIVE_BUFFER_BYTES = 1 << 20


class Receiver(PolledInput):
    def __init__(self, on_batch: Callable[[list[Event], float], None]) -> None:
        self.port: int | None = None
        self._on_batch = on_batch
        self._decoder = OscDecoder()
        self._sockets: list[socket.socket] = []

    def listen(self, port: int) -> None:
        """Raises OSError if the port is taken. It is never shared, which would split the traffic."""
        udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        try:
            udp.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _RECEIVE_BUFFER_BYTES)
            udp.setblocking(False)
            udp.bind((LOOPBACK, port))
        except OSError:
            udp.close()
            raise
        self._sockets = [udp]
        self.port = udp.getsockname()[1]

    def sockets(self) -> Sequence[socket.socket]:
        return self._sockets

    def drain(self, readable: Sequence[socket.socket], now_s: float) -> list[Event]:
        events: list[Event] = []
        for udp in readable:
            for _ in range(MAX_BATCH_DATAGRAMS):
                try:
                    datagram, (host, port) = udp.recvfrom(_MAX_DATAGRAM_BYTES)
                except OSError:
                    break
                self._decoder.decode(datagram, f"{host}:{port}", events)
        if events:
            self._on_batch(events, now_s)
        return events

    def close(self) -> None:
        for udp in self._sockets:
            udp.close()
