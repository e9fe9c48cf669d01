"""How a device's thread shows what it is doing, so that another process can stop the device in its place."""

import math
from collections.abc import Callable

from sensa_drivers.features import Description
from sensa_drivers.link import Write
from sensa_drivers.specs import Spec


class Witness:
    """One for each `Device`, called on its thread. Only `connected`, `closing` and `released` may block."""

    def connected(self, description: Description, descriptor: int | None) -> None:
        """Before the first write of a connection. `descriptor` is valid until `closing`."""

    def writing(self, write: Write) -> None:
        """Before the link is given it."""

    def turned(self, is_running: bool) -> float:
        """At each turn of the thread's loop. Returns the seconds within which the next one is wanted."""
        return math.inf

    def waiting(self) -> None:
        """The loop has been left, to wait for the device, which can take any time."""

    def closing(self, is_running: bool) -> None:
        """After the last stop of a connection."""

    def released(self) -> None:
        """No more connections are coming."""


class Witnesses:
    """Joins whoever makes devices to whoever watches them. `make` is given a spec and its options."""

    def __init__(self) -> None:
        self.make: Callable[[Spec, dict[str, str]], Witness] = lambda spec, options: Witness()
