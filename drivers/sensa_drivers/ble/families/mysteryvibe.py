"""MysteryVibe: a byte for each motor. A level does not last, so it is repeated."""

from dataclasses import replace
from functools import partial

from sensa_drivers.ble.family import USUAL_TIMING, Family, Gatt, Packet, stateless

REPEAT_S = 0.093
_ENDING = "-110c-478b-b74b-6f403b364a9c"

_command = partial(Packet, with_response=True, to="command")
_family = partial(
    Family,
    gatt=Gatt(f"f0006900{_ENDING}", tx=f"f0006903{_ENDING}", command=f"f0006901{_ENDING}"),
    encoder=stateless(lambda steps, _: [bytes(steps)]),
    timing=replace(USUAL_TIMING, refresh_s=REPEAT_S),
)

FAMILIES = (
    _family(name="mysteryvibe", handshake=(_command(b"\x43\x02\x00"),)),
    _family(name="mysteryvibe-v2", handshake=(_command(b"\x03\x02\x40"),)),
)
