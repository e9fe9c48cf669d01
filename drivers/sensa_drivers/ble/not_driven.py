"""Devices that are recognised in order to leave them alone. Pure."""

from sensa_drivers.ble.family import Advertisement

# On these, the bytes that run a relative's motor give an electric shock, or spray.
FORBIDDEN_NAMES = frozenset({"K311", "G311", "GK36", "PiPiJing", "Shuidi", "Hismith Piupiu"})

_OSSM_SERVICE = "522b443a-4f53-534d-0001-420badbabe69"
# Its newer controllers speak a protocol that Intiface lacks too.
_NEW_MOTORBUNNY_MAKER_ID = 0x684A
_MACHINE_BY_PREFIX = {
    "HISMITH": "Hismith",
    "\aHISMITH": "Hismith",
    "Wildolo": "Wildolo",
    "Auxfun-Box": "Auxfun",
    "Sinloli": "Sinloli",
    "Eropair ": "Eropair",
    "PleasureDrive": "Kiiroo PleasureDrive",
    "MB Controller": "Motorbunny Classic",
    "MB LINK 201": "Motorbunny Buck",
}


def machine_name(advertisement: Advertisement) -> str | None:
    """The name of a powerful machine that is left to Intiface."""
    if advertisement.name == "OSSM" or _OSSM_SERVICE in advertisement.services:
        return "OSSM"
    if _NEW_MOTORBUNNY_MAKER_ID in advertisement.manufacturer_data:
        return None
    return next(
        (name for start, name in _MACHINE_BY_PREFIX.items() if advertisement.name.startswith(start)), None
    )
