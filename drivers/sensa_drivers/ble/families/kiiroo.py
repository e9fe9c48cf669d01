"""Kiiroo strokers: a move is a position and a speed. There is no stop; it ends its move and holds."""

from functools import partial

from sensa_drivers.ble.family import Encoder, Family, Gatt, Model, Packet, Setup, uuid16
from sensa_drivers.link import Move
from sensa_drivers.messages import say

STEPS = 99
_STROKE = (("stroke", STEPS),)


def speed_for(travel_steps: int, duration_ms: int) -> int:
    speed = 24750 * (0.9 * max(1, duration_ms) * STEPS / travel_steps) ** -1.05
    return min(99, max(1, int(speed)))


class KiirooEncoder(Encoder):
    def __init__(self, setup: Setup, start_step: int | None) -> None:
        super().__init__(setup)
        self._step = start_step

    def move(self, move: Move) -> list[Packet]:
        # From an unknown place, the speed is that which would cover the longest way in time.
        travel = max(move.step, STEPS - move.step) if self._step is None else abs(move.step - self._step)
        self._step = move.step
        return [Packet(bytes([3, 0, speed_for(travel, move.duration_ms), move.step]))] if travel else []


FAMILIES = (
    Family(
        name="keon",
        gatt=Gatt(uuid16("1900"), tx=uuid16("1902")),
        models={
            "KEON": Model("Kiiroo Keon", _STROKE),
            "Keon R2": Model("Kiiroo Keon", _STROKE),
            "Onyx+": Model("Kiiroo Onyx+", _STROKE),
            "Onyx2.1": Model("Kiiroo Onyx 2.1", _STROKE),
        },
        encoder=partial(KiirooEncoder, start_step=0),
        handshake=(
            Packet(bytes.fromhex("03006419"), with_response=True),
            Packet(bytes.fromhex("03006400"), with_response=True),
        ),
        warning=say("drivers.ble.moves_on_connect"),
    ),
    Family(
        name="keon-wifi",
        gatt=Gatt(uuid16("1900"), tx=uuid16("1800")),
        models=dict.fromkeys(("KEON WIFI", "Keon Wifi"), Model("Kiiroo Keon WiFi", _STROKE)),
        encoder=partial(KiirooEncoder, start_step=None),
    ),
)
