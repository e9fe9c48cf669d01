"""What carries TCode text."""

from abc import ABC, abstractmethod

WRITE_TIMEOUT_S = 0.25
# TCodeESP32 boots for up to 2 s, then waits up to 10 s for Wi-Fi before it reads its serial port.
SERIAL_BOOT_S = 14.0


class Transport(ABC):
    """`receive` runs on a thread of its own, and the rest on the device's. Failures are DeviceError."""

    # Whether opening it can restart the board.
    may_reset = False
    # Whether it would report a device that has gone. If not, only answers show that one is there.
    notices_loss = True
    # Whether data can sit in buffers that cannot be emptied, other than by starting a new connection.
    reopen_when_stalled = True
    # Whether it may end at a board's serial port, which needs `protocol.Padder`.
    needs_padding = False
    # How long a device may take to answer its first query.
    boot_s = 2.0
    # See `Link.descriptor`.
    descriptor: int | None = None

    @abstractmethod
    def open(self) -> dict[str, str]:
        """Returns the options to be remembered."""

    @abstractmethod
    def send(self, line: bytes) -> None:
        """Raises StalledError if the line cannot leave promptly."""

    @property
    def can_send_at_once(self) -> bool:
        return False

    def send_at_once(self, line: bytes) -> None:
        """Like `send`, but it raises StalledError rather than wait at all."""
        raise NotImplementedError

    @abstractmethod
    def receive(self) -> bytes:
        """Wait for data. It may return none."""

    def discard_unsent(self) -> None:  # noqa: B027
        """Drop what has been sent but has not left this computer, where that can be done."""

    @abstractmethod
    def interrupt(self) -> None:
        """Make `receive` return or fail."""

    @abstractmethod
    def close(self) -> None:
        """Safe whether or not it is open."""
