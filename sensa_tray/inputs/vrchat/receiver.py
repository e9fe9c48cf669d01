"""The UDP ports on which OSC arrives."""

import socket
from collections.abc import Callable, Collection, Sequence

from sensa_tray.inputs.base import PolledInput
from sensa_tray.inputs.vrchat import network
from sensa_tray.inputs.vrchat.senders import Senders
from sensa_tray.signals.events import Event

MAX_BATCH_DATAGRAMS = 512
_MAX_DATAGRAM_BYTES = 65_535

# Given the batch so far, to which it may add, and the time.
Job = Callable[[list[Event], float], None]


class Receiver(PolledInput):
    """Only the public attributes are for threads other than the engine's."""

    def __init__(self, senders: Senders, on_batch: Job) -> None:
        self.allowed_hosts: Collection[str] = ()
        self.refused_host = ""
        # What we pass on must not come back in.
        self.own_sending_ports: Collection[int] = ()
        self._senders = senders
        self._on_batch = on_batch
        self._ports: dict[socket.socket, int] = {}
        self._sockets: list[socket.socket] = []

    def add(self, udp: socket.socket) -> None:
        self._ports[udp] = udp.getsockname()[1]
        self._sockets = list(self._ports)

    def remove(self, udp: socket.socket, events: list[Event], now_s: float) -> None:
        self._read(udp, now_s, events)
        self._senders.close_port(self._ports.pop(udp), now_s, events)
        self._sockets = list(self._ports)
        udp.close()

    def sockets(self) -> Sequence[socket.socket]:
        return self._sockets

    def drain(self, readable: Sequence[socket.socket], events: list[Event], now_s: float) -> None:
        for udp in readable:
            self._read(udp, now_s, events)
        self._senders.end_batch(now_s, events)
        self._on_batch(events, now_s)

    def close(self) -> None:
        for each in self._sockets:
            each.close()

    def _read(self, udp: socket.socket, now_s: float, events: list[Event]) -> None:
        port, senders = self._ports[udp], self._senders
        known = senders.known.setdefault(port, {})
        for _ in range(MAX_BATCH_DATAGRAMS):
            try:
                datagram, address = udp.recvfrom(_MAX_DATAGRAM_BYTES)
            except BlockingIOError:
                return
            except OSError:
                # On Windows, a report of an unreachable port.
                continue
            if sender := known.get(address):
                senders.take(sender, datagram, now_s, events)
            elif self._admits(*address):
                senders.take(senders.meet(address, port, now_s), datagram, now_s, events)

    def _admits(self, host: str, port: int) -> bool:
        if host in self.allowed_hosts:
            return True
        if host == self.refused_host or not network.is_own(host):
            self.refused_host = host
            return False
        return port not in self.own_sending_ports
