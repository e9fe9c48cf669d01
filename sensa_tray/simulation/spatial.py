"""A scene for each way of measuring where something is."""

import math

from sensa_tray.signals.geometry import Triple
from sensa_tray.simulation import geometry, references
from sensa_tray.simulation.geometry import Parameters, Pose
from sensa_tray.simulation.scene import Scene

_STROKE_S = 1.5
_TRAVEL_M = 0.2
# Routes that need a touch have it for a while, then lose it.
_ROUND_S, _TOUCH_S = 7.5, 6.0


def _wave(t_s: float, period_s: float) -> float:
    return math.sin(math.tau * t_s / period_s)


def _stroke_m(t_s: float) -> float:
    return _TRAVEL_M * (0.5 + 0.45 * _wave(t_s, _STROKE_S))


def _stroke_velocity(t_s: float) -> Triple:
    return 0.0, 0.0, _TRAVEL_M * 0.45 * math.tau / _STROKE_S * math.cos(math.tau * t_s / _STROKE_S)


def _is_touching(t_s: float) -> bool:
    return t_s % _ROUND_S < _TOUCH_S


class FourAnchorScene(Scene):
    profile = "four-anchor"

    def values_at(self, t_s: float) -> Parameters:
        sample, t_s = geometry.sample_clock(t_s)
        return geometry.four_anchor("Sensa/SPS/Tip", (0.02 * _wave(t_s, 4.0), 0.9, _stroke_m(t_s)), sample)


class ContactPositionScene(Scene):
    profile = "contact-position"

    def values_at(self, t_s: float) -> Parameters:
        sample, _ = geometry.sample_clock(t_s)
        position_m = (0.0, 0.9, _stroke_m(t_s))
        return geometry.contact_direct("Sensa/Contact/Tip", position_m, _stroke_velocity(t_s), sample)


class ContactSpeedScene(ContactPositionScene):
    profile = "contact-speed"


class NativeContactScene(Scene):
    profile = "native-contact"

    def values_at(self, t_s: float) -> Parameters:
        position_m = (0.0, 0.0, _stroke_m(t_s) if _is_touching(t_s) else 1.0)
        return geometry.native_contact(
            "MyContact",
            position_m,
            _stroke_velocity(t_s),
            receiver_radius_m=0.25,
            sender_radius_m=0.02,
            sender_type=2,
        )


class RaycastScene(Scene):
    profile = "raycast"

    def values_at(self, t_s: float) -> Parameters:
        radius_m = 0.05
        centre = (0.0 if _is_touching(t_s) else 0.5, 0.0, _stroke_m(t_s) + radius_m)
        return geometry.raycast("Sensa/Body/Aux0/Depth", Pose(), _TRAVEL_M, centre, radius_m)


class PhysBoneScene(Scene):
    profile = "physbone"

    def values_at(self, t_s: float) -> Parameters:
        held_m = _TRAVEL_M + _stroke_m(t_s) if _is_touching(t_s) else None
        return geometry.physbone("MyBone", _TRAVEL_M, 1.0, held_m)


class SixAxisScene(Scene):
    """The reference sways and turns all the while, and none of that reaches the channels."""

    profile = "six-axis"

    def values_at(self, t_s: float) -> Parameters:
        sample, t_s = geometry.sample_clock(t_s)
        reference = Pose((0.0, 0.9, 0.1)).moved(
            sway=0.1 * _wave(t_s, 7.0), roll=30 * _wave(t_s, 11.0), pitch=20 * _wave(t_s, 9.0)
        )
        target = reference.moved(
            depth=_stroke_m(t_s),
            sway=0.04 * _wave(t_s, 4.0),
            surge=0.04 * _wave(t_s, 5.0),
            twist=60 * _wave(t_s, 6.0),
            roll=20 * _wave(t_s, 3.5),
            pitch=20 * _wave(t_s, 4.5),
        )
        return geometry.marker_frame("Sensa/SPS/Reference", reference, sample) | geometry.marker_frame(
            "Sensa/SPS/Target", target, sample
        )


class PartnerScene(Scene):
    profile = "partner"

    def values_at(self, t_s: float) -> Parameters:
        leaning = Pose().moved(roll=20 * _wave(t_s, 3.5), pitch=20 * _wave(t_s, 4.5))
        socket_m = leaning.moved(depth=_stroke_m(t_s)).position
        return geometry.sps3_plug("OGB/Plug/Demo", _TRAVEL_M, socket_m)


class HandsScene(Scene):
    profile = "hands"

    def values_at(self, t_s: float) -> Parameters:
        name, held = "OGB/Plug/Demo/TouchOthers", _is_touching(t_s)
        return {
            name: 1 - _stroke_m(t_s) / _TRAVEL_M if held else 0.0,
            f"{name}_SenderVelocityMagnitude": abs(_stroke_velocity(t_s)[2]) if held else 0.0,
        }


class PointScene(Scene):
    profile = "point"

    def values_at(self, t_s: float) -> Parameters:
        return references.point("Sensa/Point/v1/Tip/Self", (0.02 * _wave(t_s, 4.0), 0.0, _stroke_m(t_s)))


class HandleScene(Scene):
    profile = "handle"

    def values_at(self, t_s: float) -> Parameters:
        grip = (0.0, 0.02 * _wave(t_s, 4.0), _stroke_m(t_s))
        return references.handle("Sensa/Handle/v1/Grip/Self", grip if _is_touching(t_s) else None)


class PairedPoseScene(Scene):
    profile = "paired-pose"

    def values_at(self, t_s: float) -> Parameters:
        at_opening = Pose().moved(
            sway=0.025 * _wave(t_s, 4.0),
            surge=0.025 * _wave(t_s, 5.0),
            twist=90 * _wave(t_s, 6.0),
            roll=25 * _wave(t_s, 3.5),
            pitch=25 * _wave(t_s, 4.5),
        )
        markers = references.plug_markers(at_opening.moved(depth=_stroke_m(t_s)), _TRAVEL_M)
        return references.paired_pose("Sensa/Pose/v1/Pair/Others", markers, radius=0.0013)
