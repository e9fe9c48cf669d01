"""The names that devices go by in commands, settings and profiles."""

from collections.abc import Iterable

from sensa_drivers.features import MAX_NAME_LENGTH, plain_text
from sensa_drivers.specs import Spec
from sensa_tray.config.schema import folded
from sensa_tray.errors import BadInputError
from sensa_tray.messages import say

_DRIVER_NAMES = {"tcode": "TCode", "buttplug": "Intiface", "ble": "Bluetooth", "virtual": "virtual"}


def default_name(spec: Spec, taken: Iterable[str], model: str = "") -> str:
    # A slash separates a device from its feature in a mapping.
    name = plain_text((spec.toy or model or spec.address * (spec.driver == "virtual")).replace("/", " "))
    name = name if folded(name) else _DRIVER_NAMES[spec.driver]
    used = {folded(other) for other in taken}
    candidates = (name if number == 1 else f"{name} {number}" for number in range(1, len(used) + 2))
    return next(candidate for candidate in candidates if folded(candidate) not in used)


def checked_name(name: str, taken: Iterable[str]) -> str:
    name = " ".join(name.split())
    if not folded(name) or "/" in name or name != plain_text(name):
        raise BadInputError(say("devices.bad_name", limit=MAX_NAME_LENGTH))
    if folded(name) in map(folded, taken):
        raise BadInputError(say("devices.name_taken", name=name))
    return name
