"""Vorze: a head that names the model, then a byte for each motor. The Piston has no stop."""

from collections.abc import Sequence

from sensa_drivers.ble.family import Encoder, Family, Gatt, Packet, Setup
from sensa_drivers.link import Move

PISTON_STEPS = 200
_CLOCKWISE = 0x80


def piston_speed(travel_steps: int, duration_ms: int) -> int:
    speed = (PISTON_STEPS * max(1, duration_ms) / travel_steps / 6658) ** -1.21
    return min(100, max(1, int(speed)))


class VorzeEncoder(Encoder):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._model = setup.model
        self._step = 0
        self.clockwise = [setup.options.get("rotation", "").lower() != "anticlockwise"] * len(self.features)

    def levels(self, steps: Sequence[int], changed: Sequence[int]) -> list[Packet]:
        motors = (
            step + _CLOCKWISE * (role == "rotate" and (clockwise or not step))
            for step, (role, _), clockwise in zip(steps, self._model.roles, self.clockwise, strict=True)
        )
        return [Packet(bytes.fromhex(self._model.commands[0]) + bytes(motors))]

    def move(self, move: Move) -> list[Packet]:
        travel, self._step = abs(move.step - self._step), move.step
        return [Packet(bytes([3, move.step, piston_speed(travel, move.duration_ms)]))] if travel else []


FAMILIES = (
    Family(
        name="vorze",
        gatt=Gatt("40ee1111-63ec-4b7f-8ce7-712efd55b90e", tx="40ee2222-63ec-4b7f-8ce7-712efd55b90e"),
        encoder=VorzeEncoder,
        with_response=True,
    ),
)
