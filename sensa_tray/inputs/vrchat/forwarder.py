"""Passes the game's datagrams on, unchanged, to programs that can only listen on a fixed port."""

import contextlib
import socket
from collections.abc import Collection, Iterable

from sensa_tray.inputs.vrchat import network
from sensa_tray.inputs.vrchat.network import EVERY_ADDRESS, LOOPBACK, Address


def loops(targets: Iterable[Address], own_ports: Collection[int], game: Address) -> list[Address]:
    """The targets from which each message would come back: our own ports, and the game's input."""
    local_ports = {*own_ports, game[1]} if network.is_own(game[0]) else own_ports
    return [t for t in targets if t == game or (t[1] in local_ports and network.is_own(t[0]))]


class Forwarder:
    def __init__(self, targets: Collection[Address]) -> None:
        self.targets = targets
        local = all(host.startswith("127.") for host, _ in targets)
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.setblocking(False)
        self._socket.bind((LOOPBACK if local else EVERY_ADDRESS, 0))
        self.port: int = self._socket.getsockname()[1]

    def send(self, datagram: bytes) -> None:
        for target in self.targets:
            with contextlib.suppress(OSError):
                self._socket.sendto(datagram, target)

    def close(self) -> None:
        self._socket.close()
