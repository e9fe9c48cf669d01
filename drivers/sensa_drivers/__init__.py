"""Device drivers behind one latch, one set of limits and one lease."""

from sensa_drivers.device import Device, State, Status
from sensa_drivers.errors import DeviceError, Fault, SpecError, StalledError
from sensa_drivers.features import Description, Feature, Kind, Limits, Timing, features_for, plain_text
from sensa_drivers.latch import Latch
from sensa_drivers.link import Found, Link, LinkEvents, Move, Write

__all__ = [
    "Description",
    "Device",
    "DeviceError",
    "Fault",
    "Feature",
    "Found",
    "Kind",
    "Latch",
    "Limits",
    "Link",
    "LinkEvents",
    "Move",
    "SpecError",
    "StalledError",
    "State",
    "Status",
    "Timing",
    "Write",
    "features_for",
    "plain_text",
]
