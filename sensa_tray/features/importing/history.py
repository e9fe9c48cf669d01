"""Which toy and feature each output id stood for. The indices belong to one Intiface install."""

import re
from collections import Counter
from typing import Any

from sensa_tray.features.importing.model import Toy

_MAX_NAME_LENGTH = 60
_MAX_ENTRIES = 2000
_MAX_FEATURES = 64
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
    def __init__(self, backend_data: object = None) -> None:
        """`backend_data` is backendData.json. Whatever in it cannot be understood is passed over."""
        # By device index, and then feature index.
        self._kinds: dict[int, dict[int, str]] = {}
        names: dict[int, tuple[str, str]] = {}
        for output_id, entry in list(_table(backend_data, "deviceHistory").items())[:_MAX_ENTRIES]:
            indices, device = _indices(output_id), _table(_table(entry, "intiface"), "device")
            model = _toy_name(device.get("DeviceName"))
            name = _toy_name(device.get("DeviceDisplayName")) or model
            if indices and name and indices[1] < _MAX_FEATURES:
                names[indices[0]] = name, model
                kinds = self._kinds.setdefault(indices[0], {})
                for key, feature in _table(device, "DeviceFeatures").items():
                    if re.fullmatch("[0-9]{1,2}", key) and int(key) < _MAX_FEATURES:
                        offered = _table(feature, "Output")
                        kinds.setdefault(int(key), next((kind for kind in _ROLES if kind in offered), ""))
                kinds[indices[1]] = str(entry["intiface"].get("selectedOutput"))
        self._toys: dict[int, Toy] = {}
        counts = Counter[str]()
        for index, (name, model) in sorted(names.items()):
            # As the Buttplug driver numbers devices that share a name.
            counts[name] += 1
            numbered = name if counts[name] == 1 else f"{name} ({counts[name]})"
            self._toys[index] = Toy(name=numbered, model=model, features=self._features(index))
        self.toys = list(self._toys.values())

    def feature(self, output_id: str, prefer_linear: bool) -> tuple[str, str, str] | None:
        """The toy, the feature and its channel. The last two are empty for a kind that we do not drive."""
        indices = _indices(output_id)
        if not indices or indices[0] not in self._toys:
            return None
        role = self._role(*indices, prefer_linear)
        return role and (self._toys[indices[0]].name, *role)

    def _features(self, device: int) -> tuple[str, ...] | None:
        roles = [self._role(device, index, False) for index in range(max(self._kinds[device]) + 1)]
        return None if None in roles else tuple(role[0] for role in roles if role and role[0])

    def _role(self, device: int, index: int, prefer_linear: bool) -> tuple[str, str] | None:
        roles = {other: _ROLES.get(kind, ("", "")) for other, kind in self._kinds[device].items()}
        if index not in roles:
            return None
        stem, channel = ("stroke", "stroke") if prefer_linear else roles[index]
        earlier = [role[0] for other, role in roles.items() if other < index]
        # A feature that is not listed may be a motor too, and then this one's number would be wrong.
        if stem == "motor" and len(earlier) < index:
            return None
        number = 1 + earlier.count(stem)
        return f"{stem}{number}" if stem == "motor" or (stem and number > 1) else stem, channel


def _indices(output_id: str) -> tuple[int, int] | None:
    found = re.fullmatch(r"intiface\.([0-9]{1,9})\.([0-9]{1,9})", output_id)
    return (int(found[1]), int(found[2])) if found else None


def _table(holder: object, key: str) -> dict[str, Any]:
    value = holder.get(key) if isinstance(holder, dict) else None
    return value if isinstance(value, dict) else {}


def _toy_name(name: object) -> str:
    text = "".join(c if c.isprintable() else " " for c in name[:400]) if isinstance(name, str) else ""
    return " ".join(text.split())[:_MAX_NAME_LENGTH].strip()
