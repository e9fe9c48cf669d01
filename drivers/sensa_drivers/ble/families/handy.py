"""The Handy: moves as Protocol Buffers, in one form for firmware 3 and another from firmware 4.

The Oh! is a vibrator with the same firmware 4.
"""

import itertools
from collections.abc import Sequence

from sensa_drivers.ble.family import Advertisement, Encoder, Family, Gatt, Packet, Setup, Wire
from sensa_drivers.ble.protobuf import float32, float64, nested, whole, whole_at
from sensa_drivers.features import Timing
from sensa_drivers.link import Move
from sensa_drivers.messages import say

STEPS = 100
GAP_S = 0.05
ANSWER_TIMEOUT_S = 0.5
_BATTERY, _CAPABILITIES, _MOVE, _STOP = 710, 713, 744, 746
_VIBRATE, _STOP_VIBRATING = 900, 901
_VIBRATION_HZ = 100
_HANDSHAKE = (_BATTERY, _CAPABILITIES)


class Firmware3Encoder(Encoder):
    def move(self, move: Move) -> list[Packet]:
        vector = nested(3, whole(2, move.duration_ms), float64(3, move.step / STEPS))
        return [Packet(nested(1, nested(403, whole(1, 2), vector)))]


def _request(number: int, kind: int, *fields: bytes) -> bytes:
    return whole(1, 1) + nested(2, whole(2, number), nested(kind, *fields))


class Firmware4Encoder(Encoder):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._numbers = itertools.count(len(_HANDSHAKE) + 1)

    def move(self, move: Move) -> list[Packet]:
        fields = float32(1, move.step / STEPS), whole(2, move.duration_ms), whole(3, 1)
        return [Packet(_request(next(self._numbers), _MOVE, *fields))]

    def stop(self) -> list[Packet]:
        return [Packet(_request(next(self._numbers), _STOP))]

    def ask_battery(self) -> list[Packet]:
        return [Packet(_request(next(self._numbers), _BATTERY), with_response=False)]


class OhEncoder(Firmware4Encoder):
    def levels(self, steps: Sequence[int], changed: Sequence[int]) -> list[Packet]:
        if not steps[0]:
            return self.stop()
        fields = float32(1, steps[0] / STEPS), whole(2, _VIBRATION_HZ)
        return [Packet(_request(next(self._numbers), _VIBRATE, *fields))]

    def stop(self) -> list[Packet]:
        return [Packet(_request(next(self._numbers), _STOP_VIBRATING))]


class Firmware4(Family):
    def identify(self, wire: Wire, key: str, advertisement: Advertisement) -> str:
        for number, kind in enumerate(_HANDSHAKE, 1):
            wire.ask(Packet(_request(number, kind), with_response=False), bool, ANSWER_TIMEOUT_S)
        return key

    def battery_in(self, notification: bytes) -> int | None:
        return whole_at(notification, (4, _BATTERY, 1, 1))


_FIRMWARE_4_GATT = Gatt(
    "77834d26-40f7-11ee-be56-0242ac120002",
    tx="77835032-40f7-11ee-be56-0242ac120002",
    rx="77835410-40f7-11ee-be56-0242ac120002",
)

FAMILIES = (
    Family(
        name="handy-fw3",
        gatt=Gatt("1775244d-6b43-439b-877c-060f2d9bed07", tx="1775ff55-6b43-439b-877c-060f2d9bed07"),
        encoder=Firmware3Encoder,
        with_response=True,
        timing=Timing(gap_s=GAP_S),
        advice=say("drivers.ble.bluetooth_mode"),
    ),
    Firmware4(
        name="handy-fw4",
        gatt=_FIRMWARE_4_GATT,
        encoder=Firmware4Encoder,
        with_response=True,
        timing=Timing(gap_s=GAP_S, stop_freezes=True),
        advice=say("drivers.ble.bluetooth_mode"),
    ),
    Firmware4(
        name="handy-oh",
        gatt=_FIRMWARE_4_GATT,
        encoder=OhEncoder,
        with_response=True,
        timing=Timing(gap_s=GAP_S, early_s=GAP_S),
    ),
)
