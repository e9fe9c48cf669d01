"""Kiiroo and OhMiBod. A move is a position and a speed, and has no stop: it ends its move and holds."""

from collections.abc import Sequence
from functools import partial

from sensa_drivers.ble.family import (
    Encoder,
    Family,
    Gatt,
    Packet,
    Setup,
    on,
    per_feature,
    short_gatt,
    stateless,
    uuid16,
)
from sensa_drivers.link import Move
from sensa_drivers.messages import say

STEPS = 99
SLOWEST = 1


def speed_for(travel_steps: int, duration_ms: int) -> int:
    speed = 24750 * (0.9 * max(1, duration_ms) * STEPS / min(STEPS, travel_steps)) ** -1.05
    return min(99, max(SLOWEST, int(speed)))


class KiirooEncoder(Encoder):
    def __init__(self, setup: Setup, start_step: int | None) -> None:
        super().__init__(setup)
        self._step = start_step
        self._speed = SLOWEST
        # The Onyx+ models, which are the ones to need pairing, hang up after about 3 s of silence.
        self._hangs_up = setup.model.needs_pairing

    def levels(self, steps: Sequence[int], changed: Sequence[int]) -> list[Packet]:
        return [Packet(bytes([1, steps[0]]))]

    def move(self, move: Move) -> list[Packet]:
        # From an unknown place, the speed is that which would cover the longest way in time.
        travel = max(move.step, STEPS - move.step) if self._step is None else abs(move.step - self._step)
        if not travel:
            return []
        self._step, self._speed = move.step, speed_for(travel, move.duration_ms)
        return [Packet(bytes([3, 0, self._speed, move.step]))]

    def keep_alive(self, *, is_stopped: bool) -> list[Packet]:
        if is_stopped:
            self._speed = SLOWEST
        return [Packet(bytes([3, 0, self._speed, self._step or 0]))] if self._hangs_up else []


class Version21(Family):
    def battery_byte(self, key: str) -> tuple[str, int] | None:
        return (uuid16("1901"), 5) if key == "Pearl2.1" else None


_from_the_bottom = partial(KiirooEncoder, start_step=0)
_newer = partial(Family, gatt=short_gatt("1400", "1401"), standard_battery=True)
_newest = partial(Family, gatt=short_gatt("1400", "1801"), standard_battery=True)

FAMILIES = (
    Family(
        name="keon",
        gatt=short_gatt("1900", "1902"),
        encoder=_from_the_bottom,
        handshake=(
            Packet(bytes.fromhex("03006419"), with_response=True),
            Packet(bytes.fromhex("03006400"), with_response=True),
        ),
        warning=say("drivers.ble.moves_on_connect"),
    ),
    Family(
        name="keon-wifi", gatt=short_gatt("1900", "1800"), encoder=partial(KiirooEncoder, start_step=None)
    ),
    _newest(name="keon-2", encoder=_from_the_bottom),
    Version21(
        name="kiiroo-v21",
        gatt=short_gatt("1900", "1902"),
        other_gatt=Gatt("a0d70001-4c16-4ba7-977a-d394920e13a3", tx="a0d70002-4c16-4ba7-977a-d394920e13a3"),
        encoder=_from_the_bottom,
    ),
    Family(
        name="kiiroo-v2-vibrator",
        gatt=Gatt("88f82580-0000-01e6-aace-0002a5d5c51b", tx="88f82581-0000-01e6-aace-0002a5d5c51b"),
        encoder=stateless(lambda steps, _: [bytes(steps).ljust(3, b"\0")]),
    ),
    _newer(name="kiiroo-prowand", encoder=per_feature(lambda n: (0, 0, 0x64, 0xFF * on(n), n, n))),
    _newer(name="kiiroo-spot", encoder=per_feature(lambda n: (0, 0xFF, 0, 0, 0, n))),
    _newest(
        name="kiiroo-spot-v2", encoder=per_feature(lambda n: (1, n, n, 3, 0xE8, 0xFF)), with_response=True
    ),
    _newest(
        name="kiiroo-powershot",
        encoder=stateless(lambda steps, _: [bytes([1, 0, 0, *steps, 0])]),
        with_response=True,
    ),
)
