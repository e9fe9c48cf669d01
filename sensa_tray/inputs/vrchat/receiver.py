"""The UDP ports on which OSC arrives."""

import socket
from collections.abc import Callable, Collection, Sequence

from sensa_tray.inputs.base import PolledInput
from sensa_tray.inputs.vrchat import network
from sensa_tray.inputs.vrchat.osc import OscDecoder
from sensa_tray.inputs.vrchat.senders import Senders
from sensa_tray.signals.events import Event

MAX_BATCH_DATAGRAMS = 512
# A contact that arrives behind datagrams that were read ahead waits while they are decoded.
MAX_READ_AHEAD_DATAGRAMS = 96
_MAX_DATAGRAM_BYTES = 65_535

# Given the batch so far, to which it may add, and the time.
Job = Callable[[list[Event], float], None]


class Receiver(PolledInput):
    """Only the public attributes are for threads other than the engine's."""

    def __init__(self, senders: Senders, decoder: OscDecoder, on_batch: Job) -> None:
        self.allowed_hosts: Collection[str] = ()
        self.refused_host = ""
        # What we pass on must not come back in.
        self.own_sending_ports: Collection[int] = ()
        self._senders, self._decoder = senders, decoder
        self._on_batch = on_batch
        self._ports: dict[socket.socket, int] = {}
        self._sockets: list[socket.socket] = []
        # Runs of datagrams that wait to be decoded, oldest first, each with our port and its sender.
        self._runs: list[tuple[int, network.Address, list[bytes]]] = []
        self._read_ahead = 0

    def add(self, udp: socket.socket) -> None:
        self._ports[udp] = udp.getsockname()[1]
        self._sockets = list(self._ports)

    def remove(self, udp: socket.socket, events: list[Event], now_s: float) -> None:
        self._read(udp)
        self._decode(now_s, events)
        self._senders.close_port(self._ports.pop(udp), now_s, events)
        self._sockets = list(self._ports)
        udp.close()

    def sockets(self) -> Sequence[socket.socket]:
        return self._sockets

    def drain(self, readable: Sequence[socket.socket], events: list[Event], now_s: float) -> None:
        for udp in readable:
            self._read(udp)
        self._decode(now_s, events)
        self._senders.end_batch(now_s, events)
        self._on_batch(events, now_s)

    def read_ahead(self, is_read: Callable[[str], bool]) -> bool:
        arrived: list[bytes] = []
        for udp in self._sockets:
            arrived += self._read(udp)
        self._read_ahead += len(arrived)
        # Another program may be waiting for what we pass on.
        may_wait = self._read_ahead < MAX_READ_AHEAD_DATAGRAMS and not self._senders.forward
        return may_wait and bool(arrived) and self._decoder.are_background(arrived, is_read)

    def close(self) -> None:
        for each in self._sockets:
            each.close()

    def _read(self, udp: socket.socket) -> list[bytes]:
        port, runs, arrived = self._ports[udp], self._runs, []
        last_address = runs[-1][1] if runs and runs[-1][0] == port else None
        for _ in range(MAX_BATCH_DATAGRAMS):
            try:
                datagram, address = udp.recvfrom(_MAX_DATAGRAM_BYTES)
            except BlockingIOError:
                break
            except OSError:
                # On Windows, a report of an unreachable port.
                continue
            if address != last_address:
                runs.append((port, address, []))
                last_address = address
            runs[-1][2].append(datagram)
            arrived.append(datagram)
        return arrived

    def _decode(self, now_s: float, events: list[Event]) -> None:
        senders, runs, self._runs, self._read_ahead = self._senders, self._runs, [], 0
        for port, address, datagrams in runs:
            if sender := senders.known.setdefault(port, {}).get(address):
                senders.take(sender, datagrams, now_s, events)
            elif self._admits(*address):
                senders.take(senders.meet(address, port, now_s), datagrams, now_s, events)

    def _admits(self, host: str, port: int) -> bool:
        if host in self.allowed_hosts:
            return True
        if host == self.refused_host or not network.is_own(host):
            self.refused_host = host
            return False
        return port not in self.own_sending_ports
