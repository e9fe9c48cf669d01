"""Satisfyer: known by a model number, and hangs up after a few seconds without a write."""

from collections.abc import Sequence
from dataclasses import replace

from sensa_drivers.ble.family import USUAL_TIMING, Advertisement, Encoder, Family, Gatt, Packet, Wire, uuid16
from sensa_drivers.ble.models import Model
from sensa_drivers.messages import say

MAKER_ID = 0x005D
MODEL_NUMBER = uuid16("2a24")
KEEP_ALIVE_S = 0.5
KEEP_ALIVES_PER_WAKE = 4
WAKE = Packet(b"\x01", with_response=True, to="command")


def _key_in(data: bytes) -> str:
    return str(int.from_bytes(data[:4], "big")) if len(data) >= 4 else ""


class SatisfyerEncoder(Encoder):
    _zeros_in_a_row = 0

    def levels(self, steps: Sequence[int], changed: Sequence[int]) -> list[Packet]:
        # Some are said to doze at zero. Waking them with the keep-alive costs the next touch no time.
        self._zeros_in_a_row = 0 if any(steps) else self._zeros_in_a_row + 1
        wake = [WAKE] if self._zeros_in_a_row % KEEP_ALIVES_PER_WAKE == 2 else []
        return [*wake, Packet(b"".join(bytes([step] * 4) for step in steps))]

    def stop(self) -> list[Packet]:
        self._zeros_in_a_row = 0
        return super().stop()


class Satisfyer(Family):
    def recognise(self, advertisement: Advertisement) -> str | None:
        data = advertisement.manufacturer_data.get(MAKER_ID, b"")
        if data.startswith((b"\x00\x00\x27", b"\x00\x00\x28")) or advertisement.name.startswith("SF "):
            return _key_in(data)
        return None

    def model(self, key: str) -> Model | None:
        if not (key.isascii() and key.isdecimal() and len(key) <= 10):
            return None
        return self.models.get(str(int(key))) or Model(
            f"Satisfyer {int(key)}", (("vibrate", 100, 0),), since=1
        )

    def identify(self, wire: Wire, key: str, advertisement: Advertisement) -> str:
        return key or _key_in(wire.read(MODEL_NUMBER))


FAMILIES = (
    Satisfyer(
        name="satisfyer",
        gatt=Gatt(
            "51361500-c5e7-47c7-8a6e-47ebc99d80e8",
            tx="51361502-c5e7-47c7-8a6e-47ebc99d80e8",
            command="51361501-c5e7-47c7-8a6e-47ebc99d80e8",
        ),
        encoder=SatisfyerEncoder,
        timing=replace(USUAL_TIMING, keep_alive_s=KEEP_ALIVE_S),
        # The zeros that complete it are those of the stop that follows every connection.
        handshake=(WAKE,),
        advice=say("drivers.ble.pair_first"),
        standard_battery=True,
    ),
)
