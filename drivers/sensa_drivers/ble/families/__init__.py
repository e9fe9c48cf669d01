"""Every supported family. docs/bluetooth.md shows how to add one."""

from typing import NamedTuple

from sensa_drivers.ble.families import (
    aneros,
    galaku,
    handy,
    joyhub,
    kiiroo,
    lelo,
    libo,
    lovehoney,
    lovense,
    magic_motion,
    mysteryvibe,
    one_packet,
    satisfyer,
    sexverse,
    svakom,
    tcode,
    vorze,
    wevibe,
)
from sensa_drivers.ble.family import Advertisement, Family
from sensa_drivers.ble.not_driven import FORBIDDEN_NAMES

# Those known by a service or a maker's id come first, since a name can be anything.
_MODULES = (
    *(tcode, lovense, satisfyer, wevibe, magic_motion, lovehoney, aneros, kiiroo, handy),
    *(galaku, joyhub, lelo, libo, mysteryvibe, one_packet, sexverse, svakom, vorze),
)
FAMILIES: dict[str, Family] = {family.name: family for module in _MODULES for family in module.FAMILIES}


class Identity(NamedTuple):
    family: Family
    # The model's key; empty until the device has been asked.
    key: str

    @property
    def options(self) -> dict[str, str]:
        return {"family": self.family.name} | ({"model": self.key} if self.key else {})


def recognise(advertisement: Advertisement) -> Identity | None:
    if advertisement.name in FORBIDDEN_NAMES:
        return None
    for family in FAMILIES.values():
        if (key := family.recognise(advertisement)) is not None:
            return Identity(family, key)
    return None
