"""A device that exists only on screen: a stroker with two motors, behind the same rules as any other."""

from sensa_drivers.features import Description, Timing, features_for
from sensa_drivers.link import Link, LinkEvents, Write

DESCRIPTION = Description(
    "Virtual device",
    features_for([("stroke", 1000), ("vibrate", 100), ("vibrate", 100)]),
    Timing(gap_s=0.02, stop_freezes=True),
)


class VirtualLink(Link):
    def open(self, events: LinkEvents) -> Description:
        return DESCRIPTION

    def write(self, write: Write) -> None:
        """There is no wire: what it was told is read from `Device.outputs`."""

    def stop(self) -> None:
        """Nothing runs."""

    def close(self) -> None:
        """Nothing is held."""
