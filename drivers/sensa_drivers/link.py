"""The interface that a driver implements. Timing, limits, stopping and reconnecting are not its job."""

import math
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from sensa_drivers.errors import DeviceError
from sensa_drivers.features import Description
from sensa_drivers.latch import Latch
from sensa_drivers.messages import say


class Move(NamedTuple):
    step: int
    duration_ms: int


class Write(NamedTuple):
    """One update, by feature name, in device steps, with every limit already applied."""

    # The levels that have changed or are due to be repeated.
    levels: Mapping[str, int]
    moves: Mapping[str, Move]
    # Every level, for protocols that carry all motors in one packet.
    all_levels: Mapping[str, int]


@dataclass(frozen=True, slots=True)
class Found:
    """A device that a scan has seen. Nothing has been written to it."""

    spec: str
    name: str
    detail: str = ""
    # A sentence for the user to read before pairing, such as that connecting moves the device.
    warning: str = ""
    # False for a port that could be anything.
    likely: bool = True
    options: Mapping[str, str] = field(default_factory=dict)
    # Given where it is known without connecting.
    description: Description | None = None
    # How strongly it was last heard over Bluetooth. Nearer to zero is closer.
    signal_dbm: int | None = None
    # False for one that is named only to say, in `warning`, how else it can be used.
    can_pair: bool = True


class LinkEvents:
    """How a link reports, from any thread, for the length of one connection."""

    def __init__(self, latch: Latch, wake: Callable[[], None] = lambda: None) -> None:
        self.latch = latch
        # Set when the connection is no longer wanted: a slow `open` should give up.
        self.cancelled = threading.Event()
        self.error: BaseException | None = None
        self.restarts = 0
        self.battery_percent: int | None = None
        self.is_available = False
        self._wake = wake

    def lost(self, error: DeviceError) -> None:
        """The connection has gone. The link will be closed and opened again."""
        self.error = self.error or error
        self._wake()

    def available(self) -> None:
        """After a failure: the device is back, so the next attempt need not wait."""
        self.is_available = True
        self._wake()

    def answered(self) -> None:
        """The device has confirmed something, so `Link.tend` and its properties may have changed."""
        self._wake()

    def crashed(self, error: BaseException) -> None:
        """A thread or task of the link has met a bug. The device stops, then raises it."""
        self.error = error
        self._wake()

    def restarted(self) -> None:
        """The device has rebooted, so its positions are unknown."""
        self.restarts += 1
        self._wake()

    def stop_pressed(self) -> None:
        """A button on the device asks for an emergency stop."""
        self.latch.set(say("drivers.by_button"))

    def battery(self, percent: int) -> None:
        self.battery_percent = min(100, max(0, percent))
        self._wake()


class Link(ABC):
    """A connection to one device, which can be opened again after it has been closed.

    Every method runs on that device's own thread. It may block, for a bounded time, and raises
    DeviceError when the device or its transport fails.
    """

    # Set before each opening: a motor may still be on, from an earlier connection or run.
    owes_stop = False
    # Whether `stop_has_arrived` rests on the device's own answer.
    confirms_stops = False

    @property
    def stop_has_arrived(self) -> bool:
        """False while the last stop, or a level's last zero, may yet have to be repeated by `tend`."""
        return True

    @property
    def is_behind(self) -> bool:
        """True while more writes would only queue up. It is then given nothing but stops and zeros."""
        return False

    @property
    def can_write_at_once(self) -> bool:
        """True if `write_at_once` could be called now. Asked on the thread that feeds the device."""
        return False

    @property
    def opening_may_move(self) -> bool:
        """True if connecting can itself move or buzz the device; it then waits while latched."""
        return False

    @property
    def left_running(self) -> bool:
        """True if an earlier run was killed while connected, so that the device may still be on."""
        return False

    @property
    def descriptor(self) -> int | None:
        """While it is open: a file descriptor through which another process can stop the device."""
        return None

    def inherit_levels(self, names: Iterable[str]) -> None:  # noqa: B027
        """Before opening: levels that another process may have left on, for the very first stop to zero."""

    @abstractmethod
    def open(self, events: LinkEvents) -> Description:
        """Connect and identify. `stop` is called straight afterwards, or `close` if this raises."""

    @abstractmethod
    def write(self, write: Write) -> None:
        """Return once the transport has taken it, so that no queue can form."""

    def write_at_once(self, write: Write) -> None:
        """Like `write`, but it cannot block. It runs on the feeding thread, while no other method does."""
        raise NotImplementedError

    @abstractmethod
    def stop(self) -> None:
        """Drop whatever is unsent, zero every level, and halt moves if the device can."""

    @abstractmethod
    def close(self) -> None:
        """Let go of the device, which has been stopped if it could be. Never raises DeviceError."""

    def release(self) -> None:  # noqa: B027
        """No more attempts are coming for now: let go of whatever was kept between them. Never blocks."""

    def tend(self) -> float:
        """Repeat and confirm what may have been lost. Returns the seconds until it should next be called."""
        return math.inf

    def describe_again(self) -> Description | None:
        """Asked after a restart or a stall: a new description, if the device has now said more."""
        return None

    def check(self) -> None:  # noqa: B027
        """Raise DeviceError if the device has gone. It must not move it. See `Timing.idle_check_s`."""

    def stop_on_link_loss(self, wanted: bool | None) -> bool | None:
        """Store the device's own option, if one is wanted, and read it back. None if it has none.

        It runs on its caller's thread, so that no stop waits for it.
        """
        return None

    def has_recovered(self) -> bool:
        """Asked twice a second after `write` or `stop` has raised StalledError."""
        return True
