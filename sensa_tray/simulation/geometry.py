"""From where things really are to the parameters that the game would send.

Lengths are in the avatar root's frame: +X right, +Y up, +Z forward. Each function returns the
parameters of one component, in the order in which they are sent.
"""

import math
from typing import NamedTuple

from sensa_tray.signals.events import Value
from sensa_tray.signals.geometry import Triple, cross, dot, length, minus, plus, scaled, unit
from sensa_tray.signals.tracking.contact_direct import OWN_AVATAR
from sensa_tray.signals.tracking.family import SAMPLE_STEPS
from sensa_tray.signals.tracking.four_anchor import ANCHORS, MARKER_RADIUS, RECEIVER_RADIUS

Parameters = dict[str, Value]

SAMPLE_GAP_S = 0.05
ORIGIN: Triple = (0.0, 0.0, 0.0)
MARKER_SPACING = 0.2
# The radius of an SPS3 plug's depth receiver, in lengths of the plug.
SPS3_PLUG_REACH = 1.6
# The game reports a smaller separation or proximity speed as 0.
_SMALLEST_REPORT = 0.001


class Pose(NamedTuple):
    position: Triple = ORIGIN
    right: Triple = (1.0, 0.0, 0.0)
    forward: Triple = (0.0, 0.0, 1.0)

    def direction(self, local: Triple) -> Triple:
        """A direction given in this pose's own axes."""
        x, y, z = local
        up = cross(self.forward, self.right)
        return plus(plus(scaled(self.right, x), scaled(up, y)), scaled(self.forward, z))

    def moved(
        self,
        depth: float = 0.0,
        sway: float = 0.0,
        surge: float = 0.0,
        twist: float = 0.0,
        roll: float = 0.0,
        pitch: float = 0.0,
    ) -> "Pose":
        """The pose that has these six numbers in this one's frame. Angles are in degrees."""
        twist, roll, pitch = map(math.radians, (twist, roll, pitch))
        forward = (math.sin(roll) * math.cos(pitch), math.sin(pitch), math.cos(roll) * math.cos(pitch))
        level = Pose(ORIGIN, (math.cos(roll), 0.0, -math.sin(roll)), forward)
        right = level.direction((math.cos(twist), math.sin(twist), 0.0))
        position = plus(self.position, self.direction((sway, surge, depth)))
        return Pose(position, self.direction(right), self.direction(forward))


def proximity(distance: float, receiver_radius: float, sender_radius: float = MARKER_RADIUS) -> float:
    """The game's rule: 1 where the sender's surface reaches the receiver's centre, 0 at its edge."""
    return max(1 - max(distance - sender_radius, 0.0) / receiver_radius, 0.0)


def sample_clock(t_s: float) -> tuple[float, float]:
    """The value of `Sample` at this time, and when it took that value."""
    count = math.floor(t_s / SAMPLE_GAP_S + 1e-9)
    return (count % SAMPLE_STEPS + 1) / SAMPLE_STEPS, count * SAMPLE_GAP_S


def four_anchor(prefix: str, marker: Triple, sample: float) -> Parameters:
    """`prefix` is like Sensa/SPS/Tip."""
    return {
        f"{prefix}/{field}": proximity(math.dist(marker, anchor), RECEIVER_RADIUS)
        for field, anchor in ANCHORS.items()
    } | {f"{prefix}/Sample": sample}


def marker_frame(prefix: str, pose: Pose, sample: float) -> Parameters:
    """Three four-anchor markers that together give a pose."""
    places = {"Origin": ORIGIN, "Right": pose.right, "Forward": pose.forward}
    parameters: Parameters = {}
    for name, axis in places.items():
        parameters |= four_anchor(
            f"{prefix}_{name}", plus(pose.position, scaled(axis, MARKER_SPACING)), sample
        )
    return parameters


def native_contact(
    name: str,
    position_m: Triple,
    velocity_m_s: Triple = ORIGIN,
    *,
    receiver_radius_m: float,
    sender_radius_m: float = MARKER_RADIUS,
    sender_type: int = OWN_AVATAR,
) -> Parameters:
    """A proximity receiver's reports on a spherical sender, whose place is given from the receiver."""
    distance_m = length(position_m)
    nearness = proximity(distance_m, receiver_radius_m, sender_radius_m)
    if not nearness:
        position_m = velocity_m_s = ORIGIN
    approach = -dot(velocity_m_s, unit(position_m)) / receiver_radius_m if 0 < nearness < 1 else 0.0
    return {
        name: nearness,
        f"{name}_SenderType": sender_type if nearness else 0,
        **_axes(f"{name}_SenderLocalPosition", position_m),
        **_axes(f"{name}_SenderVelocity", velocity_m_s),
        f"{name}_SenderVelocityMagnitude": length(velocity_m_s),
        f"{name}_ProximitySpeed": _reported(approach),
        f"{name}_PointSeparation": _reported(distance_m) if nearness else -1.0,
    }


def sps3_plug(prefix: str, length_m: float, socket_m: Triple, party: str = "Others") -> Parameters:
    """`prefix` is like OGB/Plug/Name. The socket's entrance is given from the plug's root."""
    name = f"{prefix}/Depth{party}"
    nearness = proximity(length(socket_m), SPS3_PLUG_REACH * length_m)
    return {
        f"{prefix}/LengthMult1": 0.01,
        f"{prefix}/LengthMult2": 100 * length_m,
        name: nearness,
        **_axes(f"{name}_SenderLocalPosition", socket_m if nearness else ORIGIN),
        f"{name}_PointSeparation": _reported(length(socket_m)) if nearness else -1.0,
    }


def contact_direct(
    prefix: str, position_m: Triple, velocity_m_s: Triple, sample: float, avatar_scale: float = 1.0
) -> Parameters:
    """`prefix` is like Sensa/Contact/Tip."""
    radius_m = RECEIVER_RADIUS * avatar_scale
    reports = native_contact(f"{prefix}/Proximity", position_m, velocity_m_s, receiver_radius_m=radius_m)
    del reports[f"{prefix}/Proximity_PointSeparation"]
    return reports | {f"{prefix}/Radius": radius_m, f"{prefix}/Sample": sample}


def raycast(name: str, ray: Pose, range_m: float, centre: Triple, radius_m: float) -> Parameters:
    """A ray along `ray.forward`, at a ball. A miss leaves out the numbers, as they keep their values."""
    offset = minus(centre, ray.position)
    along_m = dot(offset, unit(ray.forward))
    half_chord_squared = radius_m**2 - dot(offset, offset) + along_m**2
    if half_chord_squared < 0 or not 0 <= (distance_m := along_m - math.sqrt(half_chord_squared)) <= range_m:
        return {f"{name}_Hit": False}
    return {f"{name}_Distance": distance_m, f"{name}_Ratio": distance_m / range_m, f"{name}_Hit": True}


def physbone(name: str, rest_length_m: float, max_stretch: float, pulled_to_m: float | None) -> Parameters:
    """A bone that is held at this distance from its root, or, with None, let go."""
    extra = 0.0 if pulled_to_m is None else (pulled_to_m / rest_length_m - 1) / max_stretch
    return {f"{name}_IsGrabbed": pulled_to_m is not None, f"{name}_Stretch": min(max(extra, 0.0), 1.0)}


def _axes(stem: str, vector: Triple) -> Parameters:
    return {stem + axis: float(value) for axis, value in zip("XYZ", vector, strict=True)}


def _reported(value: float) -> float:
    return value if abs(value) >= _SMALLEST_REPORT else 0.0
