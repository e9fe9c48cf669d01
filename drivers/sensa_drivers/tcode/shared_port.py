"""A serial port that another process opened (POSIX). Opening it again could restart the board."""

import os
import select

from sensa_drivers.errors import DeviceError, Fault, StalledError
from sensa_drivers.messages import say
from sensa_drivers.tcode.transport import WRITE_TIMEOUT_S, Transport

READ_POLL_S = 0.05


class SharedPort(Transport):
    """The descriptor does not block, and stays its giver's to close."""

    reopen_when_stalled = False
    needs_padding = True

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def open(self) -> dict[str, str]:
        return {}

    def send(self, line: bytes) -> None:
        try:
            while line and select.select([], [self._descriptor], [], WRITE_TIMEOUT_S)[1]:
                line = line[os.write(self._descriptor, line) :]
        except OSError as error:
            raise DeviceError(Fault.LOST, say("drivers.tcode.unplugged")) from error
        if line:
            raise StalledError

    def receive(self) -> bytes:
        try:
            if not select.select([self._descriptor], [], [], READ_POLL_S)[0]:
                return b""
            if data := os.read(self._descriptor, 4096):
                return data
        except OSError as error:
            raise DeviceError(Fault.LOST, say("drivers.tcode.unplugged")) from error
        raise DeviceError(Fault.LOST, say("drivers.tcode.unplugged"))

    def interrupt(self) -> None:
        """`receive` returns by itself."""

    def close(self) -> None:
        """Nothing was opened."""
