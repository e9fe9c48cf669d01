"""One device's slot in the ledger, written by that device's own thread before each write."""

import math
import time

from sensa_drivers import Description
from sensa_drivers.link import Write
from sensa_drivers.specs import Spec
from sensa_drivers.witness import Witness
from sensa_tray.features.guardian.freeze import FREEZE_S, SLOW_LINK_FREEZE_S
from sensa_tray.features.guardian.keeper import Keeper
from sensa_tray.features.guardian.ledger import ACTIVE, EXCUSED, PULSES, Order

PULSE_S = 0.25
# A stroker counts as running for this long after it was given a move. The slow first one takes a second.
MOVE_S = 1.5


class Entry(Witness):
    def __init__(self, keeper: Keeper, spec: Spec, options: dict[str, str]) -> None:
        self._keeper, self._ledger = keeper, keeper.ledger
        self._spec, self._options = str(spec), options
        self._freeze_s = FREEZE_S if spec.driver == "tcode" else SLOW_LINK_FREEZE_S
        self._reported: dict[str, str] = {}
        self._levels: set[str] = set()
        self._slot: int | None = None
        self._moves_until_s = -math.inf

    def connected(self, description: Description, descriptor: int | None) -> None:
        self._reported = dict(description.options)
        if self._slot is None:
            self._slot = self._keeper.take_slot()
        self._put_order()
        if self._slot is not None:
            self._keeper.share(self._slot, descriptor)

    def writing(self, write: Write) -> None:
        if self._slot is None:
            return
        if not write.levels.keys() <= self._levels:
            self._levels.update(write.levels)
            self._put_order()
        if write.moves:
            self._moves_until_s = time.perf_counter() + MOVE_S
        if write.moves or any(write.all_levels.values()):
            self._ledger.bytes[ACTIVE + self._slot] = self._freeze_s

    def turned(self, is_running: bool) -> float:
        if self._slot is None:
            return math.inf
        is_active = is_running or time.perf_counter() < self._moves_until_s
        self._ledger.beat(PULSES + self._slot)
        self._ledger.bytes[ACTIVE + self._slot] = self._freeze_s if is_active else 0
        return PULSE_S if is_active else math.inf

    def waiting(self) -> None:
        if self._slot is not None:
            self._ledger.bytes[PULSES + self._slot] = EXCUSED

    def closing(self, is_running: bool) -> None:
        if self._slot is not None:
            self._keeper.share(self._slot, None)
        # One that was lost while it ran keeps its slot, since it may be back in reach by the time of a crash.
        if not is_running:
            self.released()

    def released(self) -> None:
        slot, self._slot = self._slot, None
        self._keeper.unguarded.discard(self)
        if slot is not None:
            self._keeper.free_slot(slot)

    def _put_order(self) -> None:
        order = Order(self._spec, self._reported | self._options, sorted(self._levels))
        if self._slot is None or not self._ledger.put(self._slot, order):
            self._keeper.unguarded.add(self)
