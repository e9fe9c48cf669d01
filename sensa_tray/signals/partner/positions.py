"""Whole, checked samples of the position that each SPS3 depth receiver reports."""

import math
from collections.abc import Mapping

from sensa_tray.messages import say
from sensa_tray.signals.node import NEVER, Node
from sensa_tray.signals.ogb.rules import PARTIES
from sensa_tray.signals.store import Entry, Source
from sensa_tray.signals.tracking.family import Family, Fields, InvalidSampleError, Metrics
from sensa_tray.signals.tracking.instance import Instance

NOT_REPORTED = say("signals.partner.not_reported")
# The game rounds a separation of under 1 mm to 0.
TOLERANCE_M = 0.002
_AXES = {axis.lower(): f"SenderLocalPosition{axis}" for axis in "XYZ"}
_SEPARATION = "PointSeparation"


class _Reported(Family):
    fields = (*_AXES.values(), _SEPARATION)
    clock = ""
    # An axis that does not move is not sent again, and the separation shows whether it is still true.
    lasting = tuple(_AXES.values())

    def fault(self, field: str, value: float) -> str:
        return say("signals.untouched") if field == _SEPARATION and value < 0 else ""

    def decode(self, values: Fields, orders: Mapping[str, int]) -> Metrics:
        if _SEPARATION not in values or len(values) == 1:
            raise InvalidSampleError(NOT_REPORTED)
        # The game sends only changes, so an axis that has never left 0 may never have been sent.
        position = {axis: values.get(field, 0.0) for axis, field in _AXES.items()}
        if not any(position.values()):
            raise InvalidSampleError(say("signals.partner.zero"))
        if abs(math.hypot(*position.values()) - values[_SEPARATION]) > TOLERANCE_M:
            raise InvalidSampleError(say("signals.partner.inconsistent"))
        return position


_FAMILY = _Reported()


class Positions(Node):
    """Shared by all `partner` signals."""

    def __init__(self) -> None:
        # By source, and by the name of the receiver's own parameter.
        self.receivers: dict[tuple[Source, str], Instance] = {}
        self._busy: set[Instance] = set()

    def sought(self) -> list[str]:
        return [
            f"OGB/{kind}/*/Depth{party}_{field}"
            for kind in ("Plug", "Socket")
            for party in PARTIES
            for field in _FAMILY.fields
        ]

    def watches(self, name: str) -> bool:
        return name.rpartition("_")[2] in _FAMILY.fields

    def heard(self, entry: Entry, changed: bool, now_s: float) -> bool:
        receiver, _, field = entry.name.rpartition("_")
        key = entry.source, receiver
        if key not in self.receivers:
            self.receivers[key] = Instance(_FAMILY, receiver, entry.source.name, NEVER)
        self.receivers[key].hear(field, entry, now_s)
        self._busy.add(self.receivers[key])
        return True

    def dropped(self, entry: Entry) -> None:
        receiver, _, field = entry.name.rpartition("_")
        if instance := self.receivers.get((entry.source, receiver)):
            instance.forget(field)
            if instance.is_empty:
                del self.receivers[entry.source, receiver]
                self._busy.discard(instance)

    def update(self, now_s: float) -> bool:
        due_s = {instance: instance.settle(now_s) for instance in self._busy}
        self._busy = {instance for instance, wake_s in due_s.items() if wake_s < NEVER}
        self.wake_s = min(due_s.values(), default=NEVER)
        return True
