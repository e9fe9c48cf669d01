"""The memory that the program and its guardian share, which can still be read after the program has died.

Each field is one byte with one writer, so no lock is needed and a kill cannot leave half a value. A device's
order is written beside the one in use, and then a byte switches over to it.
"""

import json
import mmap
from typing import NamedTuple

SLOTS = 64
ORDER_BYTES = 2048

# Single bytes. A pulse counts round and round.
ENGINE_PULSE, GUARDIAN_PULSE, GUARDIAN_NUMBER, IS_LEAVING, VOLUME_PERCENT, LACKS_DRIVER = range(6)
# A byte for each slot, from these offsets. A side is 0 for a free slot, else which copy of its order holds.
# Active is 0 for a device at rest, else the seconds for which its thread may give no pulse.
SIDES, ACTIVE, PULSES = (8 + row * SLOTS for row in range(3))
_ORDERS = PULSES + SLOTS
SIZE = _ORDERS + 2 * SLOTS * ORDER_BYTES
# In place of a pulse: the thread is waiting for its device, and owes none.
EXCUSED = 0


class Order(NamedTuple):
    """How to stop one device."""

    spec: str
    options: dict[str, str]
    # The levels that it has been given.
    levels: list[str]


class Reading(NamedTuple):
    engine_pulse: int
    # By slot, each device that runs or moves: its pulse, and the seconds for which that may stand.
    active: dict[int, tuple[int, int]]
    # The program is quitting, or the computer is about to sleep or log off.
    is_leaving: bool


class Ledger:
    def __init__(self, memory: mmap.mmap) -> None:
        self.bytes = memory

    def beat(self, offset: int) -> None:
        self.bytes[offset] = self.bytes[offset] % 255 + 1

    def put(self, slot: int, order: Order) -> bool:
        """False if it is too long."""
        data = json.dumps(order, ensure_ascii=False).encode(errors="replace")
        if len(data) > ORDER_BYTES:
            return False
        side = 2 if self.bytes[SIDES + slot] == 1 else 1
        self.bytes[_place(slot, side)] = data.ljust(ORDER_BYTES)
        self.bytes[SIDES + slot] = side
        return True

    def free(self, slot: int) -> None:
        self.bytes[ACTIVE + slot] = self.bytes[SIDES + slot] = 0

    def sides(self) -> bytes:
        return self.bytes[SIDES : SIDES + SLOTS]

    def orders(self) -> dict[int, Order]:
        """While the program lives, this can meet a change half way, and then raises ValueError."""
        sides = enumerate(self.sides())
        return {slot: Order(*json.loads(self.bytes[_place(slot, side)])) for slot, side in sides if side}

    def read(self) -> Reading:
        flags = self.bytes[ACTIVE : ACTIVE + SLOTS].rstrip(b"\0")
        active = {slot: (self.bytes[PULSES + slot], flag) for slot, flag in enumerate(flags) if flag}
        return Reading(self.bytes[ENGINE_PULSE], active, bool(self.bytes[IS_LEAVING]))


def _place(slot: int, side: int) -> slice:
    start = _ORDERS + (2 * slot + side - 1) * ORDER_BYTES
    return slice(start, start + ORDER_BYTES)
