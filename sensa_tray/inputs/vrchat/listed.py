"""Which of the tree's values count, and for how long. Pure."""

from collections.abc import Callable, Mapping

from sensa_tray.signals.events import Value
from sensa_tray.signals.ogb import names as ogb_names

# It is checked four times a second, which makes 2 s at most.
CONFIRM_WITHIN_S = 1.75
# Sizes, which move nothing by themselves.
_SIZES = ("/LengthMult1", "/LengthMult2", "Radius", "EyeHeightAsMeters", "ScaleFactor")


class ListedValues:
    def __init__(self) -> None:
        self.names: set[str] = set()
        # For each value that could keep a motor running: when the reply that last held it was asked for.
        self._confirmed_s: dict[str, float] = {}
        self._expired: set[str] = set()

    def clear(self) -> None:
        self.names, self._confirmed_s, self._expired = set(), {}, set()

    def take(self, values: Mapping[str, Value], asked_s: float, now_s: float) -> dict[str, Value]:
        is_late, taken = now_s - asked_s >= CONFIRM_WITHIN_S, {}
        for name, value in values.items():
            if _may_drive(name, value):
                if is_late:
                    continue
                self._confirmed_s[name] = asked_s
            elif value or name in self.names or _rests_at_zero(name):
                self._confirmed_s.pop(name, None)
            else:
                continue
            taken[name] = value
        if not is_late:
            self._expired.clear()
        self.names.update(taken)
        return taken

    def review(self, is_relied_on: Callable[[str], bool], now_s: float) -> tuple[bool, tuple[str, ...]]:
        """Whether the tree must be read again, and the names that have waited too long for that."""
        relied_on = [name for name in self._confirmed_s if is_relied_on(name)]
        overdue = tuple(name for name in relied_on if now_s - self._confirmed_s[name] >= CONFIRM_WITHIN_S)
        self._expired.update(overdue)
        return bool(relied_on or self._expired), overdue


def _may_drive(name: str, value: Value) -> bool:
    is_at_rest = not value or (value < 0 and name.endswith("_PointSeparation"))
    return not (is_at_rest or name.endswith(_SIZES) or "_SenderLossyScale" in name)


def _rests_at_zero(name: str) -> bool:
    """The tree reads 0 until a parameter first changes. Only a contact at 0 is sure to be at rest."""
    # A separation of 0 would be full depth.
    return ogb_names.parse(name) is not None and not name.endswith("_PointSeparation")
