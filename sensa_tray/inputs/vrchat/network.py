"""Ports and addresses."""

import socket
import sys

LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = "0.0.0.0"
GAME_OUTPUT_PORT = 9001
GAME_INPUT_PORT = 9000
# The same from run to run where it can be, so that it can stand in a launch flag.
OWN_PORTS = range(19001, 19011)
# Room for the burst that an avatar load sends.
_RECEIVE_BUFFER_BYTES = 1 << 20
_SIO_UDP_CONNRESET = 0x9800000C

Address = tuple[str, int]


def listen(host: str, port: int) -> socket.socket:
    """Raises OSError if the port is taken. It is never shared, which would split the traffic."""
    if sys.platform == "win32" and port:
        # Windows lets one program have a port on loopback while another has it on every address.
        _bind(LOOPBACK if host == EVERY_ADDRESS else EVERY_ADDRESS, port).close()
    return _bind(host, port)


def spare_port(busy: int | None) -> int:
    return next(port for port in OWN_PORTS if port != busy)


def is_own(host: str) -> bool:
    """Whether it is one of this computer's addresses, which alone can be bound. It never blocks."""
    if host.startswith("127."):
        return True
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.bind((host, 0))
    except OSError:
        return False
    return True


def address_facing(host: str) -> str:
    """This computer's address as that machine sees it. Nothing is sent."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect((host, GAME_INPUT_PORT))
            return str(probe.getsockname()[0])
    except OSError:
        return LOOPBACK


def _bind(host: str, port: int) -> socket.socket:
    udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    try:
        udp.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _RECEIVE_BUFFER_BYTES)
        udp.setblocking(False)
        if sys.platform == "win32":
            udp.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
            _ignore_resets(udp)
        udp.bind((host, port))
    except OSError:
        udp.close()
        raise
    return udp


if sys.platform == "win32":

    def _ignore_resets(udp: socket.socket) -> None:
        """Windows fails a receive to report an unreachable port. `socket.ioctl` refuses this code."""
        import ctypes
        from ctypes import wintypes

        off, returned = wintypes.BOOL(False), wintypes.DWORD()
        handle, code = ctypes.c_size_t(udp.fileno()), wintypes.DWORD(_SIO_UDP_CONNRESET)
        ctypes.windll.ws2_32.WSAIoctl(
            handle, code, ctypes.byref(off), ctypes.sizeof(off), None, 0, ctypes.byref(returned), None, None
        )
