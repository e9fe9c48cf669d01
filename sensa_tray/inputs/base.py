"""What the engine's thread needs of an input."""

import math
import socket
from collections.abc import Callable, Sequence

from sensa_tray.signals.events import Event


class PolledInput:
    """An input that the engine's thread reads itself, which saves a thread hand-over per datagram.

    Inputs with a thread of their own are simpler: they post their events to the engine loop.
    """

    # `drain` is called by this time even if nothing has arrived.
    due_s = math.inf

    def sockets(self) -> Sequence[socket.socket]:
        """Wake the engine when one of these is readable. Asked before every wait."""
        raise NotImplementedError

    def drain(self, readable: Sequence[socket.socket], events: list[Event], now_s: float) -> None:
        """Add a bounded batch of what has arrived on these of its sockets. Never blocks."""
        raise NotImplementedError

    def read_ahead(self, is_read: Callable[[str], bool]) -> bool:
        """Keep what has arrived for the next `drain`. True if there was some, and all of it can wait.

        `is_read` tells whether the profile reads a name.
        """
        return False
