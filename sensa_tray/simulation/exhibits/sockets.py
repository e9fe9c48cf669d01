"""A socket at the origin, opening towards +Z."""

import math

from sensa_tray.messages import say
from sensa_tray.signals.geometry import Triple, length, plus
from sensa_tray.simulation.exhibits.exhibit import (
    BEFORE_SPS3,
    FINGER_RADIUS_M,
    OWN,
    PLUG_LENGTH,
    PLUG_RADIUS_M,
    POINT_RADIUS_M,
    Dial,
    Exhibit,
    Moment,
    Settings,
    Sight,
    ogb_signal,
    with_speed,
)
from sensa_tray.simulation.geometry import ORIGIN, Parameters
from sensa_tray.simulation.shapes import Shape, capsule, nearness, overlaps, sphere

SOCKET_RADIUS_M = 0.028
_SOCKET_LENGTH_M = 0.17
_SOCKET = capsule("body", (0.0, 0.0, -_SOCKET_LENGTH_M / 2), SOCKET_RADIUS_M, _SOCKET_LENGTH_M)
_BODY = _SOCKET, sphere("anchor", ORIGIN, POINT_RADIUS_M)
_DEPTH_RADIUS_M = 1.0
_ROOT_RADIUS_M = 0.01
_ZONE_DEPTH = Dial("zone_depth", 0.08, 0.03, 0.15, 0.005)
# 3% of an eye height of 1.6 m.
_SPS3_TOUCH_RADIUS_M = 0.048


def true_depth(offset: Triple, inside_m: float, length_m: float) -> tuple[float]:
    """The share of a plug that is in a socket, whose axes are `offset` apart."""
    in_line = math.hypot(offset[0], offset[1]) <= SOCKET_RADIUS_M
    has_entered = in_line and 0 < inside_m <= length_m + _SOCKET_LENGTH_M
    return (min(inside_m / length_m, 1.0) if has_entered else 0.0,)


def _length_hint(sight: Sight, length_m: float, learned_m: float | None) -> str:
    is_known = learned_m is not None and abs(learned_m - length_m) < PLUG_LENGTH.step / 2
    return say("simulation.length_not_learned") if sight.truth[0] and not is_known else ""


def _zone(leaf: str, depth_m: float) -> tuple[Shape, Shape]:
    """The receiver and the gate of an older socket's touch zone."""
    return (
        sphere("receiver", (0.0, 0.0, -depth_m), depth_m, leaf),
        capsule("gate", (0.0, 0.0, -depth_m / 2), depth_m / 2.5, depth_m, f"{leaf}Close"),
    )


class _Entered(Exhibit):
    """The target is the tip of a plug that points along -Z."""

    group = "socket"
    signal = ogb_signal("pen_self", "pen_others")
    place = (0.0, 0.0, -0.1)
    limits = (-0.5, -0.5, -0.35), (0.5, 0.5, 1.2)
    centre = (0.0, -0.01, 0.02)
    extent, floor = 0.2, -0.13
    entrance = (0.0, 0.0, 0.3)
    prefix: str

    def receive(self, moment: Moment, root: Triple, reach: Shape) -> tuple[list[Shape], Parameters]:
        raise NotImplementedError

    def see(self, moment: Moment) -> Sight:
        tip, length_m = moment.position, moment.settings["plug_length"]
        root = plus(tip, (0.0, 0.0, length_m))
        reach = sphere("reach", root, length_m)
        plug = capsule("target", plus(tip, (0.0, 0.0, length_m / 2)), PLUG_RADIUS_M, length_m)
        receivers, leaves = self.receive(moment, root, reach)
        shapes = [*receivers, *_BODY, reach, plug]
        return Sight(shapes, leaves, self.prefix, true_depth(tip, -tip[2], length_m))


class Sps3Depth(_Entered):
    prefix = "OGB/Socket/Simulated"
    dials = PLUG_LENGTH, Dial("older_plug", kind="switch"), OWN

    def hint(self, sight: Sight, settings: Settings, learned_m: float | None) -> str:
        return _length_hint(sight, settings["plug_length"], learned_m) if settings["older_plug"] else ""

    def receive(self, moment: Moment, root: Triple, reach: Shape) -> tuple[list[Shape], Parameters]:
        leaf = f"Depth{moment.party}"
        receiver = sphere("receiver", ORIGIN, _DEPTH_RADIUS_M, leaf)
        level = nearness(receiver, reach)
        tagged = bool(level) and not moment.settings["older_plug"]
        return [receiver], with_speed(leaf, level, moment) | {
            f"{leaf}_SenderLossyScaleZ": reach.radius if tagged else 1.0,
            f"{leaf}_CollisionTag_SPS/Plug/_public": tagged,
            f"{leaf}_PointSeparation": length(root) if level else -1.0,
            "DepthRadius": _DEPTH_RADIUS_M,
        }


class RootAndTip(_Entered):
    prefix = "OGB/Orf/Simulated_SPS2"
    dials = PLUG_LENGTH, OWN

    def hint(self, sight: Sight, settings: Settings, learned_m: float | None) -> str:
        return _length_hint(sight, settings["plug_length"] - _ROOT_RADIUS_M, learned_m)

    def receive(self, moment: Moment, root: Triple, reach: Shape) -> tuple[list[Shape], Parameters]:
        root_leaf, tip_leaf = f"Pen{moment.party}NewRoot", f"Pen{moment.party}NewTip"
        receiver = sphere("receiver", ORIGIN, _DEPTH_RADIUS_M, root_leaf, tip_leaf)
        root_sender = sphere("reach", root, _ROOT_RADIUS_M)
        leaves: Parameters = {root_leaf: nearness(receiver, root_sender), tip_leaf: nearness(receiver, reach)}
        return [receiver, root_sender], leaves


class LegacyDepth(_Entered):
    prefix = "OGB/Orf/Simulated_SPS1"
    dials = PLUG_LENGTH, _ZONE_DEPTH
    place = (0.0, 0.0, -0.05)
    travel = 0.08

    def receive(self, moment: Moment, root: Triple, reach: Shape) -> tuple[list[Shape], Parameters]:
        receiver, gate = _zone("PenOthers", moment.settings["zone_depth"])
        leaves = {"PenOthers": nearness(receiver, reach), "PenOthersClose": overlaps(gate, reach)}
        return [receiver, gate], leaves


class SocketTouch(Exhibit):
    group = "socket"
    signal = ogb_signal("touch_self", "touch_others")
    dials = BEFORE_SPS3, OWN
    place = (0.0, 0.03, -0.01)
    centre = (0.0, 0.0, -0.04)
    extent, floor = 0.11, -0.09
    travel = 0.06
    entrance = (0.0, 0.03, 0.2)

    def see(self, moment: Moment) -> Sight:
        leaf, finger = f"Touch{moment.party}", sphere("target", moment.position, FINGER_RADIUS_M)
        if moment.settings["before_sps3"]:
            receiver, gate = _zone(leaf, _ZONE_DEPTH.default)
            leaves = {leaf: nearness(receiver, finger), f"{leaf}Close": overlaps(gate, finger)}
            return Sight([receiver, gate, *_BODY, finger], leaves, "OGB/Orf/Simulated")
        receiver = sphere("receiver", ORIGIN, _SPS3_TOUCH_RADIUS_M, leaf)
        leaves = with_speed(leaf, nearness(receiver, finger), moment)
        return Sight([receiver, *_BODY, finger], leaves, "OGB/Socket/Simulated")


class SocketFrot(Exhibit):
    """The target is the entrance of another socket, which faces this one."""

    group = "socket"
    signal = ogb_signal("frot_others")
    place = (0.0, 0.03, 0.08)
    centre = (0.0, 0.0, 0.04)
    extent, floor = 0.14, -0.1
    travel = 0.1
    entrance = (0.0, 0.03, 0.3)

    def see(self, moment: Moment) -> Sight:
        receiver = sphere("receiver", (0.0, 0.0, 0.05), 0.1, "FrotOthers")
        other = capsule("target", plus(moment.position, (0.0, 0.0, 0.06)), SOCKET_RADIUS_M, 0.12)
        level = nearness(receiver, sphere("reach", moment.position, POINT_RADIUS_M))
        return Sight([receiver, *_BODY, other], {"FrotOthers": level}, "OGB/Orf/Simulated")
