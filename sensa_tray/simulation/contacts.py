"""An SPS3 avatar that is touched, then entered."""

import math

from sensa_tray.signals.events import Value
from sensa_tray.simulation.scene import Scene

_PLUG_LENGTH_M = 0.18
_SOCKET = "OGB/Socket/Demo/"
_TOUCH_S, _STROKES_S, _REST_S = 2.0, 6.0, 1.0


class ContactsScene(Scene):
    def values_at(self, t_s: float) -> dict[str, Value]:
        t_s %= _TOUCH_S + _STROKES_S + _REST_S
        touch = math.sin(math.pi * t_s) ** 2 if t_s < _TOUCH_S else 0.0
        near = _TOUCH_S <= t_s < _TOUCH_S + _STROKES_S
        # Just outside, to nearly all the way in.
        outside = 0.6 + 0.5 * math.cos(2 * math.pi * (t_s - _TOUCH_S) / 1.5)
        return {"OGB/Touch/Head/Others": touch, **socket_values(outside, near)}


def socket_values(outside: float, near: bool = True) -> dict[str, Value]:
    """`outside` is the distance from the plug's root to the entrance, in lengths of the plug."""
    separation_m = _PLUG_LENGTH_M * outside
    return {
        f"{_SOCKET}DepthRadius": 1.0,
        f"{_SOCKET}DepthOthers": 1 - max(separation_m - _PLUG_LENGTH_M, 0.0) if near else 0.0,
        f"{_SOCKET}DepthOthers_PointSeparation": separation_m if near else -1.0,
        f"{_SOCKET}DepthOthers_SenderLossyScaleZ": _PLUG_LENGTH_M if near else 1.0,
        f"{_SOCKET}DepthOthers_CollisionTag_SPS/Plug/_public": near,
    }
