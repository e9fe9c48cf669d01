"""Device drivers behind one latch, one set of limits and one lease.

Only the names in `__all__` are public; docs/adding-a-driver.md describes them. The modules are internal.
"""

from sensa_drivers.device import Device, State, Status
from sensa_drivers.errors import DeviceError, Fault, SpecError
from sensa_drivers.features import Description, Feature, Kind, Limits
from sensa_drivers.latch import Latch
from sensa_drivers.specs import Drivers, parse_spec

__all__ = [
    "Description",
    "Device",
    "DeviceError",
    "Drivers",
    "Fault",
    "Feature",
    "Kind",
    "Latch",
    "Limits",
    "SpecError",
    "State",
    "Status",
    "parse_spec",
]
