"""TCode over a serial port."""

import contextlib
import errno
import os
import sys
import time

import serial

from sensa_drivers.errors import DeviceError, Fault, SpecError, StalledError
from sensa_drivers.messages import say
from sensa_drivers.options import Options, switch
from sensa_drivers.tcode import ports
from sensa_drivers.tcode.transport import SERIAL_BOOT_S, WRITE_TIMEOUT_S, Transport

OPTIONS = ("baud", "dtr", "rts", "usb")
DEFAULT_BAUD = 115200
# About 45 ms of the line's capacity, which leaves room for a padded stop.
MAX_WAITING_BYTES = 512

if sys.platform == "win32":
    _PORT_ERRORS: tuple[type[Exception], ...] = (OSError,)
else:
    import termios

    _PORT_ERRORS = (OSError, termios.error)
_OPEN_ERRORS: tuple[type[Exception], ...] = (*_PORT_ERRORS, ValueError)


class SerialTransport(Transport):
    reopen_when_stalled = False
    needs_padding = True
    boot_s = SERIAL_BOOT_S

    def __init__(self, path: str, options: Options) -> None:
        self._path = path
        self._identity = options.get("usb", "")
        self._dtr = switch(options, "dtr", default=True)
        self._rts = switch(options, "rts", default=True)
        baud = options.get("baud", str(DEFAULT_BAUD))
        if not (baud.isdecimal() and len(baud) < 8 and int(baud) >= 9600):
            raise SpecError(say("drivers.tcode.bad_baud", baud=f"{baud!r}"))
        self._baud = int(baud)
        self._port = serial.Serial()
        # A pseudo-terminal has no reset line. On Windows, resolving a port's name would open the port.
        self.may_reset = sys.platform == "win32" or not os.path.realpath(path).startswith("/dev/pts/")

    def open(self) -> dict[str, str]:
        listed = ports.listed() if self.may_reset else []
        path = ports.locate(self._path, self._identity, listed)
        port = serial.Serial(baudrate=self._baud, write_timeout=WRITE_TIMEOUT_S, exclusive=True)
        # Set before opening, where some drivers then spare the board its reset.
        port.port, port.dtr, port.rts = path, self._dtr, self._rts
        try:
            port.open()
        except _OPEN_ERRORS as error:
            raise explain_open_failure(path, error) from error
        self._port = port
        self.descriptor = None if sys.platform == "win32" else port.fileno()
        if info := ports.port_named(path, listed):
            self._identity = ports.usb_identity(info)
        return {"usb": self._identity} if self._identity else {}

    def send(self, line: bytes) -> None:
        try:
            if self._port.out_waiting > MAX_WAITING_BYTES:
                raise StalledError
            self._port.write(line)
        except serial.SerialTimeoutException as error:
            raise StalledError from error
        except _PORT_ERRORS as error:
            raise _unplugged() from error

    @property
    def can_send_at_once(self) -> bool:
        # On Windows, pyserial waits for each write to complete.
        try:
            return sys.platform != "win32" and not self._port.out_waiting
        except _PORT_ERRORS:
            return False

    def send_at_once(self, line: bytes) -> None:
        try:
            # pyserial opens the port as non-blocking, but its own write then waits for room.
            if os.write(self._port.fileno(), line) < len(line):
                raise StalledError
        except BlockingIOError as error:
            raise StalledError from error
        except _PORT_ERRORS as error:
            raise _unplugged() from error

    def receive(self) -> bytes:
        try:
            return self._port.read(self._port.in_waiting or 1)
        except _PORT_ERRORS as error:
            raise _unplugged() from error

    def discard_unsent(self) -> None:
        try:
            if self._port.out_waiting:
                self._port.reset_output_buffer()
        except _PORT_ERRORS as error:
            raise _unplugged() from error

    def interrupt(self) -> None:
        with contextlib.suppress(*_PORT_ERRORS):
            self._port.cancel_read()

    def close(self) -> None:
        if not self._port.is_open:
            return
        with contextlib.suppress(DeviceError, *_PORT_ERRORS):
            # The last stop must leave first; but closing a port that cannot drain would hang.
            deadline_s = time.perf_counter() + WRITE_TIMEOUT_S
            while self._port.out_waiting and time.perf_counter() < deadline_s:
                time.sleep(0.005)
            self.discard_unsent()
        with contextlib.suppress(*_PORT_ERRORS):
            self._port.close()


def _unplugged() -> DeviceError:
    return DeviceError(Fault.LOST, say("drivers.tcode.unplugged"))


def explain_open_failure(path: str, error: Exception) -> DeviceError:
    # On Windows pyserial keeps only the text of the error, and a port in use is "access denied".
    code, text = getattr(error, "errno", None), str(error)
    if code in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in text:
        return DeviceError(Fault.BUSY, say("drivers.tcode.port_busy", path=path))
    if code in (errno.EACCES, errno.EPERM):
        return DeviceError(
            Fault.PERMISSION_DENIED,
            say("drivers.tcode.no_permission", path=path),
        )
    if code in (errno.ENOENT, errno.ENODEV, errno.ENXIO) or "FileNotFoundError" in text:
        return DeviceError(Fault.NOT_FOUND, say("drivers.tcode.no_such_port", path=path))
    return DeviceError(Fault.NOT_FOUND, say("drivers.tcode.not_serial", path=path))
