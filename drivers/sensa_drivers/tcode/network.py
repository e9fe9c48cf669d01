"""TCode over UDP and TCP."""

import contextlib
import socket

from sensa_drivers.errors import DeviceError, Fault, StalledError
from sensa_drivers.messages import say
from sensa_drivers.tcode.transport import SERIAL_BOOT_S, WRITE_TIMEOUT_S, Transport

CONNECT_TIMEOUT_S = 2.0
# As little as the system allows, so that a stall cannot store up motion.
SEND_BUFFER_BYTES = 1024


def unreachable(host: str, error: Exception) -> DeviceError:
    if isinstance(error, socket.gaierror):
        return DeviceError(Fault.NOT_FOUND, say("drivers.tcode.unknown_host", host=host))
    return DeviceError(Fault.NOT_FOUND, say("drivers.tcode.no_answer", host=host))


def connection_lost() -> DeviceError:
    return DeviceError(Fault.LOST, say("drivers.tcode.network_lost"))


def connect_stream(host: str, port: int) -> socket.socket:
    try:
        stream = socket.create_connection((host, port), CONNECT_TIMEOUT_S)
    except OSError as error:
        raise unreachable(host, error) from error
    stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    stream.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
    return stream


class TcpTransport(Transport):
    """The firmware has no TCP server, so this is a bridge to a board's serial port."""

    needs_padding = True
    boot_s = SERIAL_BOOT_S
    _socket: socket.socket | None = None

    def __init__(self, host: str, port: int) -> None:
        self._host, self._port = host, port

    def open(self) -> dict[str, str]:
        self._socket = connect_stream(self._host, self._port)
        self._socket.settimeout(WRITE_TIMEOUT_S)
        return {}

    def send(self, line: bytes) -> None:
        assert self._socket is not None
        try:
            self._socket.sendall(line)
        except TimeoutError as error:
            raise StalledError from error
        except OSError as error:
            raise self._failure(error) from error

    def receive(self) -> bytes:
        assert self._socket is not None
        try:
            return self._received(self._socket.recv(4096))
        except TimeoutError:
            return b""
        except OSError as error:
            raise self._failure(error) from error

    def interrupt(self) -> None:
        if self._socket is not None:
            with contextlib.suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        if self._socket is not None:
            self._socket.close()
            self._socket = None

    def _received(self, data: bytes) -> bytes:
        if not data:
            raise connection_lost()
        return data

    def _failure(self, error: OSError) -> DeviceError:
        return connection_lost()


class UdpTransport(TcpTransport):
    notices_loss = False
    needs_padding = False
    boot_s = Transport.boot_s

    def open(self) -> dict[str, str]:
        try:
            addresses = socket.getaddrinfo(self._host, self._port, type=socket.SOCK_DGRAM)
            # The firmware listens on IPv4 only.
            family, kind, _, _, address = min(addresses, key=lambda entry: entry[0] != socket.AF_INET)
            self._socket = socket.socket(family, kind)
            self._socket.settimeout(WRITE_TIMEOUT_S)
            self._socket.connect(address)
        except OSError as error:
            raise unreachable(self._host, error) from error
        return {}

    def _received(self, data: bytes) -> bytes:
        return data + b"\n" if data else b""

    def _failure(self, error: OSError) -> DeviceError:
        return unreachable(self._host, error)
