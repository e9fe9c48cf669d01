"""Writes parameters to the game."""

import contextlib
import socket

from pythonosc.osc_message_builder import OscMessageBuilder

from sensa_tray.signals.events import PARAMETER_PREFIX, Value


class GameWriter:
    """It has a socket of its own: on Windows, sending to a closed port breaks that socket's next receive."""

    def __init__(self, address: tuple[str, int]) -> None:
        self.address = address
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.setblocking(False)

    def write(self, name: str, value: Value) -> None:
        """The value's Python type chooses the OSC type, which must be the parameter's own."""
        message = OscMessageBuilder(PARAMETER_PREFIX + name)
        message.add_arg(value)
        # Nothing is acknowledged anyway, so callers repeat what matters.
        with contextlib.suppress(OSError):
            self._socket.sendto(message.build().dgram, self.address)

    def close(self) -> None:
        self._socket.close()
