"""Aneros: one write for each motor."""

from collections.abc import Sequence

from sensa_drivers.ble.family import Family, Gatt, stateless, uuid16


def encode(steps: Sequence[int], changed: Sequence[int]) -> list[bytes]:
    return [bytes([0xF1 + motor, steps[motor]]) for motor in changed]


FAMILIES = (
    Family(
        name="aneros",
        gatt=Gatt(uuid16("ff00"), tx=uuid16("ff01")),
        encoder=stateless(encode),
    ),
)
