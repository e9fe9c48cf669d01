"""Writes parameters to the game."""

import contextlib
import socket

from pythonosc.osc_message_builder import OscMessageBuilder

from sensa_tray.messages import say
from sensa_tray.signals.events import PARAMETER_PREFIX, Value
from sensa_tray.signals.patterns import game_spelling
from sensa_tray.signals.store import MAX_MAGNITUDE, MAX_NAME_LENGTH


def check_writable(name: str, value: Value) -> None:
    """Raises ValueError with a sentence."""
    if not name.strip() or len(name) > MAX_NAME_LENGTH or "\0" in name:
        raise ValueError(say("vrchat.bad_parameter_name", limit=MAX_NAME_LENGTH))
    if not abs(value) <= (2**31 - 1 if isinstance(value, int) else MAX_MAGNITUDE):
        raise ValueError(say("vrchat.value_too_large"))


class GameWriter:
    """It has a socket of its own: on Windows, sending to a closed port breaks that socket's next receive."""

    def __init__(self) -> None:
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.setblocking(False)

    def write(self, address: tuple[str, int], name: str, value: Value) -> None:
        """The value's Python type chooses the OSC type, which must be the parameter's own."""
        message = OscMessageBuilder(PARAMETER_PREFIX + game_spelling(name))
        message.add_arg(value)
        # Nothing is acknowledged anyway, so callers repeat what matters.
        with contextlib.suppress(OSError):
            self._socket.sendto(message.build().dgram, address)

    def close(self) -> None:
        self._socket.close()
