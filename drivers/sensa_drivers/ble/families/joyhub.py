"""JoyHub: four motor slots in one packet, and a packet for each pump, which that one does not stop."""

from collections.abc import Sequence

from sensa_drivers.ble.family import Family, by_model, on, short_gatt
from sensa_drivers.ble.models import Model


def encode(model: Model, steps: Sequence[int], changed: Sequence[int]) -> list[bytes]:
    slots = [slot for _, _, slot in model.features]
    by_slot = dict(zip(slots, steps, strict=True))
    motors = bytes([0xA0, 3, *(by_slot.get(slot, 0) for slot in range(4)), 0xAA])

    def packet(slot: int, step: int) -> bytes:
        pumps = {4: bytes([0xA0, 7, on(step), 0, step, 0xFF]), 5: bytes([0xA0, 0x0D, 0, 0, step, 0xFF])}
        return pumps.get(slot, motors)

    return list(dict.fromkeys(packet(slots[index], steps[index]) for index in changed))


FAMILIES = (Family(name="joyhub", gatt=short_gatt("ffa0", "ffa1"), encoder=by_model(encode)),)
