"""Sexverse: every feature, with its kind, in one packet that ends in a checksum."""

import operator
from collections.abc import Sequence
from functools import reduce

from sensa_drivers.ble.family import Family, by_model, short_gatt
from sensa_drivers.ble.models import Model

_KINDS = {"vibrate": 3, "thrust": 4, "pump": 4, "rotate": 6}


def encode(model: Model, steps: Sequence[int], changed: Sequence[int]) -> list[bytes]:
    packet = [0x23, 7, 3 * len(steps)]
    for (role, _, slot), step in zip(model.features, steps, strict=True):
        packet += [0x81 + slot, _KINDS[role], step]
    return [bytes([*packet, reduce(operator.xor, packet)])]


FAMILIES = (Family(name="sexverse-v1", gatt=short_gatt("ffe0", "ffe1"), encoder=by_model(encode)),)
