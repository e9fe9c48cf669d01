"""Whether a device's motor may be on. It outlasts a connection, since a motor can."""

from collections.abc import Callable
from enum import Enum, auto


class Motor(Enum):
    STOPPED = auto()
    # It was switched on, and no stop has reached it since.
    RUNNING = auto()
    # Its link was lost just after a stop, or an earlier run left it on.
    IN_DOUBT = auto()


class Running:
    """Shared by every `Device` for one piece of hardware. `on_change` must not block."""

    def __init__(self, motor: Motor = Motor.STOPPED, on_change: Callable[[], None] = lambda: None) -> None:
        self.motor = motor
        self._on_change = on_change

    @property
    def owes_stop(self) -> bool:
        return self.motor is not Motor.STOPPED

    def set(self, motor: Motor) -> None:
        if motor is not self.motor:
            self.motor = motor
            self._on_change()
