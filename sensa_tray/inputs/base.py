"""What the engine's thread needs of an input."""

import socket
from collections.abc import Sequence

from sensa_tray.signals.events import Event


class PolledInput:
    """An input that the engine's thread reads itself, which saves a thread hand-over per datagram.

    Inputs with a thread of their own are simpler: they post their events to the engine loop.
    """

    def sockets(self) -> Sequence[socket.socket]:
        """Wake the engine when one of these is readable. Asked before every wait."""
        raise NotImplementedError

    def drain(self, readable: Sequence[socket.socket], now_s: float) -> list[Event]:
        """A bounded batch of what has arrived on these of its sockets. Never blocks."""
        raise NotImplementedError
