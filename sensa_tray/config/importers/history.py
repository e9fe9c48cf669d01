"""Which toy and feature each output id stood for. The indices belong to one Intiface install."""

import re
from collections.abc import Iterable
from typing import Any

_MAX_NAME_LENGTH = 60
_MAX_ENTRIES = 2000
# For each kind of output: the stem of our name for such a feature, and its channel.
_ROLES = {
    "Vibrate": ("motor", "vibrate"),
    "Oscillate": ("thrust", "thrust"),
    "Constrict": ("constrict", "constrict"),
    "Rotate": ("rotate", "rotate"),
    "HwPositionWithDuration": ("stroke", "stroke"),
    "PositionWithDuration": ("stroke", "stroke"),
    "Position": ("stroke", "stroke"),
}


class History:
    def __init__(self, backend_data: object = None, paired_toys: Iterable[str] = ()) -> None:
        """`backend_data` is backendData.json. Whatever in it cannot be understood is passed over."""
        self._paired = list(paired_toys)
        self._toys: dict[int, str] = {}
        # By device index, and then feature index.
        self._kinds: dict[int, dict[int, str]] = {}
        names: dict[int, str] = {}
        for output_id, entry in list(_table(backend_data, "deviceHistory").items())[:_MAX_ENTRIES]:
            indices, device = _indices(output_id), _table(_table(entry, "intiface"), "device")
            name = _toy_name(device.get("DeviceDisplayName")) or _toy_name(device.get("DeviceName"))
            if indices and name:
                names[indices[0]] = name
                kinds = self._kinds.setdefault(indices[0], {})
                for key, feature in _table(device, "DeviceFeatures").items():
                    kind = next((kind for kind in _ROLES if kind in _table(feature, "Output")), None)
                    if kind and re.fullmatch("[0-9]{1,9}", key):
                        kinds.setdefault(int(key), kind)
                kinds[indices[1]] = str(entry["intiface"].get("selectedOutput"))
        for index, name in sorted(names.items()):
            # As the Buttplug driver numbers devices that share a name.
            number = sum(other == name for earlier, other in names.items() if earlier <= index)
            self._toys[index] = name if number == 1 else f"{name} ({number})"

    def feature(self, output_id: str, prefer_linear: bool) -> tuple[str, str, str] | None:
        """The toy, the feature and its channel. The last two are empty for a kind that we do not drive."""
        indices = _indices(output_id)
        if not indices or indices[0] not in self._toys:
            return None
        device, index = indices
        roles = {other: _ROLES.get(kind, ("", "")) for other, kind in self._kinds[device].items()}
        stem, channel = ("stroke", "stroke") if prefer_linear else roles.get(index, ("", ""))
        number = 1 + sum(other < index and role[0] == stem for other, role in roles.items())
        return (
            self._toys[device],
            f"{stem}{number}" if stem == "motor" or (stem and number > 1) else stem,
            channel,
        )

    def toy_called(self, old_id: str) -> str:
        """The ids of config.txt hold the device's name, but not its punctuation."""
        fitting = [toy for toy in (*self._toys.values(), *self._paired) if _letters(toy) == _letters(old_id)]
        return fitting[0] if fitting and _letters(old_id) else ""


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", re.sub(r"([-_.][0-9]{1,4}){1,3}$", "", text)).lower()


def _indices(output_id: str) -> tuple[int, int] | None:
    found = re.fullmatch(r"intiface\.([0-9]{1,9})\.([0-9]{1,9})", output_id)
    return (int(found[1]), int(found[2])) if found else None


def _table(holder: object, key: str) -> dict[str, Any]:
    value = holder.get(key) if isinstance(holder, dict) else None
    return value if isinstance(value, dict) else {}


def _toy_name(name: object) -> str:
    text = "".join(c if c.isprintable() else " " for c in name[:400]) if isinstance(name, str) else ""
    return " ".join(text.split())[:_MAX_NAME_LENGTH].strip()
