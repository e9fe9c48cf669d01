"""A position and velocity that one contact receiver reports itself."""

import math
from collections.abc import Mapping, Set

from sensa_tray.messages import say
from sensa_tray.signals.tags import METERS, PROXIMITY_RATE, VELOCITY
from sensa_tray.signals.tracking.family import (
    Family,
    Fields,
    InvalidSampleError,
    Metrics,
    require,
    sample_fault,
)

OWN_AVATAR = 1
MAX_RADIUS_M = 3.0
_RADIUS_MARGIN_M = 0.003
_SENDER_TYPE = "Proximity_SenderType"
# These are never 0 in a valid sample, so the game must have sent them.
_NEVER_ZERO = ("Proximity", _SENDER_TYPE, "Radius", "Sample")
_MEASURED = {
    "x": "Proximity_SenderLocalPositionX",
    "y": "Proximity_SenderLocalPositionY",
    "z": "Proximity_SenderLocalPositionZ",
    "velocity_x": "Proximity_SenderVelocityX",
    "velocity_y": "Proximity_SenderVelocityY",
    "velocity_z": "Proximity_SenderVelocityZ",
    "speed": "Proximity_SenderVelocityMagnitude",
    "proximity_speed": "Proximity_ProximitySpeed",
}


class ContactDirect(Family):
    segment = "Contact"
    title = "Contact direct"
    fields = (*_MEASURED.values(), *_NEVER_ZERO)
    longest_life_s = 1.0
    tags = (
        dict.fromkeys(("x", "y", "z", "distance"), METERS)
        | dict.fromkeys(("velocity_x", "velocity_y", "velocity_z", "speed"), METERS + VELOCITY)
        | {"proximity_speed": METERS + PROXIMITY_RATE}
    )

    def fault(self, field: str, value: float) -> str:
        if field == self.clock:
            return sample_fault(value)
        if field == "Proximity" and not 0 < value <= 1:
            return say("signals.track.out_of_range")
        if field == _SENDER_TYPE and value != OWN_AVATAR:
            return say("signals.track.foreign_sender") if value else say("signals.track.out_of_range")
        if field == "Radius" and not 0 < value <= MAX_RADIUS_M:
            return say("signals.track.bad_radius", limit=f"{MAX_RADIUS_M:g}")
        return say("signals.track.negative_speed") if field == _MEASURED["speed"] and value < 0 else ""

    def can_be_whole(self, come: Set[str]) -> bool:
        # The receiver reports on every frame, and the clock steps less often.
        return True

    def decode(self, values: Fields, orders: Mapping[str, int]) -> Metrics:
        require(values, _NEVER_ZERO)
        # The game sends only changes, so a field that has never left 0 may never have been sent.
        metrics = {metric: values.get(field, 0.0) for metric, field in _MEASURED.items()}
        metrics["distance"] = math.hypot(metrics["x"], metrics["y"], metrics["z"])
        if metrics["distance"] > values["Radius"] + _RADIUS_MARGIN_M:
            raise InvalidSampleError(say("signals.track.outside_receiver"))
        return metrics
