"""What can go wrong with a device. Anything else that a driver raises is a bug."""

from enum import StrEnum

from sensa_drivers.messages import say


class Fault(StrEnum):
    NOT_FOUND = "not_found"
    BUSY = "busy"
    PERMISSION_DENIED = "permission_denied"
    BLUETOOTH_OFF = "bluetooth_off"
    NO_ADAPTER = "no_adapter"
    NO_SERVER = "no_server"
    UNSUPPORTED = "unsupported"
    # It was paired when its model could not be driven.
    UNCONFIRMED = "unconfirmed"
    NOT_ANSWERING = "not_answering"
    NEEDS_BUTTON = "needs_button"
    LOST = "lost"
    UNSTABLE = "unstable"
    INTERNAL = "internal"


class DeviceError(Exception):
    """An expected failure. Its text is one or two plain sentences: the cause, then the fix."""

    def __init__(self, fault: Fault, sentence: str) -> None:
        super().__init__(sentence)
        self.fault = fault


class StalledError(DeviceError):
    """The device has fallen behind. Its link stays open, since reopening could restart it."""

    def __init__(self) -> None:
        super().__init__(Fault.NOT_ANSWERING, say("drivers.stalled"))


class NeedsButtonError(StalledError):
    """It is connected, and obeys nothing until its button has been pressed."""

    def __init__(self) -> None:
        DeviceError.__init__(self, Fault.NEEDS_BUTTON, say("drivers.ble.press_now"))


def internal_error() -> DeviceError:
    return DeviceError(Fault.INTERNAL, say("drivers.failed"))


class SpecError(ValueError):
    """A device spec or option that cannot be understood."""
