"""From a position along a receiver's axes to a device's sway, surge, roll and pitch."""

import math

from sensa_tray.signals.geometry import Frame, Triple, length

MOST_CENTRE_DEG = 60
# Nearer than this, a small shift is a large angle, so the angles fade out.
FULL_ANGLES_M = 0.04


def lean_of(position: Triple) -> tuple[float, float]:
    """Its roll and pitch in degrees. Just behind the origin, roll would otherwise flip from end to end."""
    x, y, z = position
    return math.degrees(math.atan2(x, abs(z))), math.degrees(math.atan2(y, math.hypot(x, z)))


class Mount:
    def __init__(self, centre_deg: tuple[float, float], rotation_deg: float) -> None:
        """`centre_deg` is the lean that counts as straight. The rotation turns sway towards surge."""
        roll, pitch = map(math.radians, centre_deg)
        straight = math.sin(roll) * math.cos(pitch), math.sin(pitch), math.cos(roll) * math.cos(pitch)
        self._frame = Frame((math.cos(roll), 0.0, -math.sin(roll)), straight)
        self._cos, self._sin = math.cos(math.radians(rotation_deg)), math.sin(math.radians(rotation_deg))

    def axes(self, position: Triple) -> tuple[float, float, float, float]:
        x, y, z = self._frame.local(position)
        sway, surge = x * self._cos - y * self._sin, x * self._sin + y * self._cos
        roll, pitch = lean_of((sway, surge, z))
        share = min(length(position) / FULL_ANGLES_M, 1.0)
        return sway, surge, roll * share, pitch * share
