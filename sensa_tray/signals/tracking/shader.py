"""A pose that the avatar's shader drew on screen, as a tile reader reports it."""

import re
from collections.abc import Mapping, Set

from sensa_tray.messages import say
from sensa_tray.signals.geometry import PARALLEL_LIMIT, cross, length
from sensa_tray.signals.tags import BASIS, LOCAL, SCALE
from sensa_tray.signals.tracking.family import Family, Fields, InvalidSampleError, Metrics, require

_LARGEST_NUMBER = 65535
_SHORTEST_AXIS = 1e-6
# Each measured field, in the order sent: its metric, its bounds and its tag.
_MEASURED = {
    "X": ("x", -2, 2, LOCAL),
    "Y": ("y", -1, 3, LOCAL),
    "Z": ("z", -2, 2, LOCAL),
    **{
        f"{axis}{part}": (f"{axis}_{part}".lower(), -8, 8, LOCAL + BASIS)
        for axis in ("Right", "Forward")
        for part in "XYZ"
    },
    "AvatarScale": ("avatar_scale", 0, 8, LOCAL + SCALE),
}


class Shader(Family):
    segment = "Shader"
    title = "shader"
    fields = ("Frame", *_MEASURED, "Valid")
    clock = "Frame"
    longest_life_s = 0.5
    frozen_life_s = 0.35
    tags = {metric: tag for metric, _, _, tag in _MEASURED.values()} | {"distance": LOCAL}

    def accepts_id(self, instance_id: str) -> bool:
        return bool(re.fullmatch("[1-9][0-9]{0,4}", instance_id)) and int(instance_id) <= _LARGEST_NUMBER

    def fault(self, field: str, value: float) -> str:
        if field == "Valid":
            return "" if value == 1 else say("signals.track.tile_unreadable")
        if field == self.clock:
            in_range = 0 <= value <= _LARGEST_NUMBER and not value % 1
        else:
            _, lowest, highest, _ = _MEASURED[field]
            in_range = lowest <= value <= highest and (value > 0 or field != "AvatarScale")
        return "" if in_range else say("signals.track.field_out_of_range", field=field)

    def is_whole(self, come: Set[str]) -> bool:
        return "Valid" in come

    def decode(self, values: Fields, orders: Mapping[str, int]) -> Metrics:
        require(values, self.fields)
        first = orders[self.clock]
        if any(orders[field] != first + place for place, field in enumerate(self.fields)):
            raise InvalidSampleError(say("signals.track.fields_apart"))
        right = values["RightX"], values["RightY"], values["RightZ"]
        forward = values["ForwardX"], values["ForwardY"], values["ForwardZ"]
        lengths = length(right), length(forward)
        spanned = length(cross(right, forward))
        if min(lengths) <= _SHORTEST_AXIS or spanned <= PARALLEL_LIMIT * lengths[0] * lengths[1]:
            raise InvalidSampleError(say("signals.track.bad_axes"))
        metrics = {metric: values[field] for field, (metric, *_) in _MEASURED.items()}
        metrics["distance"] = length((values["X"], values["Y"], values["Z"]))
        return metrics
