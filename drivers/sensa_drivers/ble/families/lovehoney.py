"""Lovehoney Desire: one write for all motors when they agree, otherwise one for each."""

from collections.abc import Sequence

from sensa_drivers.ble.family import Family, Gatt, stateless, uuid16


def encode(steps: Sequence[int], changed: Sequence[int]) -> list[bytes]:
    if len(set(steps)) == 1:
        return [bytes([0xF3, 0, steps[0]])]
    return [bytes([0xF3, number, step]) for number, step in enumerate(steps, 1)]


FAMILIES = (
    Family(
        name="lovehoney-desire",
        gatt=Gatt(uuid16("ff00"), tx=uuid16("ff01")),
        encoder=stateless(encode),
        with_response=True,
    ),
)
