"""We-Vibe: all motors in one packet, in four layouts. A single motor's level stands for both."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from sensa_drivers.ble.family import USUAL_TIMING, Family, Gatt, Packet, stateless
from sensa_drivers.messages import say

STOP = bytes.fromhex("0f00000000000000")
# An idle one hangs up in time, and each new connection can buzz it.
KEEP_ALIVE_S = 2.0

_family = partial(
    Family,
    gatt=Gatt("f000bb03-0451-4000-b000-000000000000", tx="f000c000-0451-4000-b000-000000000000"),
    with_response=True,
    timing=replace(USUAL_TIMING, keep_alive_s=KEEP_ALIVE_S),
    advice=say("drivers.ble.may_need_pairing"),
)


def encode_classic(steps: Sequence[int], changed: Sequence[int]) -> list[bytes]:
    return [bytes([0x0F, 3, 0, 16 * steps[0] + steps[-1], 0, 3, 0, 0]) if any(steps) else STOP]


def encode_8bit(steps: Sequence[int], changed: Sequence[int]) -> list[bytes]:
    return [bytes([0x0F, 3, 0, steps[-1] + 3, steps[0] + 3, _running(steps), 0, 0]) if any(steps) else STOP]


def encode_chorus(steps: Sequence[int], changed: Sequence[int]) -> list[bytes]:
    return [bytes([0x0F, 3, 0, steps[0], steps[-1], _running(steps), 0, 0]) if any(steps) else STOP]


def encode_chorus_pro(steps: Sequence[int], changed: Sequence[int]) -> list[bytes]:
    # Never STOP: on this model, a packet that starts with 0f overwrites its stored settings.
    motors = steps[1], steps[0], steps[2]
    return [bytes([0xE0, *motors, *bytes(5), *(3 if step else 0xAA for step in motors), *bytes(4)])]


def _running(steps: Sequence[int]) -> int:
    return (1 if steps[0] else 0) + (2 if steps[-1] else 0)


FAMILIES = (
    _family(
        name="wevibe-classic",
        encoder=stateless(encode_classic),
        handshake=(Packet(bytes.fromhex("0f03009900030000")), Packet(STOP)),
        warning=say("drivers.ble.buzzes_on_connect"),
    ),
    _family(name="wevibe-8bit", encoder=stateless(encode_8bit)),
    _family(name="wevibe-chorus", encoder=stateless(encode_chorus)),
    _family(name="wevibe-chorus-pro", encoder=stateless(encode_chorus_pro)),
)
