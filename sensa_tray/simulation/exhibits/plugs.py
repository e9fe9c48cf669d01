"""A plug whose root is at the origin and which points along +Z; and a touch zone."""

from sensa_tray.signals.geometry import length, plus
from sensa_tray.signals.partner.signal import PartnerSpec
from sensa_tray.signals.spec import SignalSpec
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
    Sight,
    ogb_signal,
    with_speed,
)
from sensa_tray.simulation.exhibits.sockets import SOCKET_RADIUS_M, true_depth
from sensa_tray.simulation.geometry import ORIGIN, SPS3_PLUG_REACH, Parameters, sps3_plug
from sensa_tray.simulation.shapes import Shape, capsule, nearness, nearness_along, overlaps, sphere

_SPS3, _CLASSIC = "OGB/Plug/Simulated", "OGB/Pen/Simulated"
_FROT_MARGIN_M = 0.08


def _plug(length_m: float) -> tuple[Shape, Shape]:
    shaft = capsule("body", (0.0, 0.0, length_m / 2), PLUG_RADIUS_M, length_m)
    return shaft, sphere("anchor", ORIGIN, POINT_RADIUS_M)


def _alongside(moment: Moment, leaf: str, sender: Shape, margin_m: float, overhang_m: float) -> Sight:
    """Touch and frot differ in how far their receivers reach beside the plug, and past its ends."""
    length_m, half_m = moment.settings["plug_length"], PLUG_RADIUS_M + margin_m
    if moment.settings["before_sps3"]:
        receiver = sphere("receiver", ORIGIN, length_m + overhang_m, leaf)
        gate = capsule("gate", (0.0, 0.0, length_m / 2), half_m, length_m + 2 * overhang_m, f"{leaf}Close")
        leaves = {leaf: nearness(receiver, sender), f"{leaf}Close": overlaps(gate, sender)}
        return Sight([receiver, gate, *_plug(length_m), sender], leaves, _CLASSIC)
    box = Shape("receiver", (-half_m, -half_m, 0.0), (half_m, half_m, length_m), 0.0, (leaf,))
    return Sight(
        [box, *_plug(length_m), sender], with_speed(leaf, nearness_along(box, sender), moment), _SPS3
    )


class PlugDepth(Exhibit):
    """The target is the entrance of a socket that faces the plug."""

    group = "plug"
    signal: SignalSpec = ogb_signal("pen_self", "pen_others")
    dials: tuple[Dial, ...] = PLUG_LENGTH, BEFORE_SPS3, OWN
    place = (0.0, 0.0, 0.09)
    centre = (0.0, 0.0, 0.04)
    extent, floor = 0.31, -0.12
    entrance = (0.0, 0.0, 0.5)

    def see(self, moment: Moment) -> Sight:
        mouth, length_m = moment.position, moment.settings["plug_length"]
        sender = sphere("reach", mouth, POINT_RADIUS_M)
        leaves: Parameters
        if moment.settings["before_sps3"]:
            prefix, leaf = _CLASSIC, f"Pen{moment.party}"
            receiver = sphere("receiver", ORIGIN, length_m, leaf)
            leaves = {leaf: nearness(receiver, sender)}
        else:
            prefix, leaf = _SPS3, f"Depth{moment.party}"
            receiver = sphere("receiver", ORIGIN, SPS3_PLUG_REACH * length_m, leaf)
            level = nearness(receiver, sender)
            leaves = with_speed(leaf, level, moment) | {
                f"{leaf}_PointSeparation": length(mouth) if level else -1.0,
                "LengthMult1": 0.01,
                "LengthMult2": 100 * length_m,
            }
        socket = capsule("target", plus(mouth, (0.0, 0.0, 0.085)), SOCKET_RADIUS_M, 0.17)
        truth = true_depth(mouth, length_m - mouth[2], length_m)
        return Sight([receiver, *_plug(length_m), socket], leaves, prefix, truth)


class PartnerPosition(PlugDepth):
    signal = PartnerSpec(contact="depth")
    helpers = (("depth", PlugDepth.signal),)
    profile = "partner"
    figures = ("depth", "sway", "surge", "roll", "pitch")
    dials = PLUG_LENGTH, Dial("no_position", kind="switch"), BEFORE_SPS3
    place = (0.0, 0.015, 0.06)
    travel = 0.11

    def see(self, moment: Moment) -> Sight:
        sight = super().see(moment)._replace(truth=())
        if moment.settings["before_sps3"]:
            return sight
        reports = sps3_plug(_SPS3, moment.settings["plug_length"], moment.position)
        leaves = {name.removeprefix(f"{_SPS3}/"): value for name, value in reports.items()}
        if moment.settings["no_position"]:
            leaves |= {leaf: 0.0 for leaf in leaves if "Position" in leaf}
        return sight._replace(leaves=leaves)


class PlugTouch(Exhibit):
    group = "plug"
    signal = ogb_signal("touch_self", "touch_others")
    dials = PLUG_LENGTH, BEFORE_SPS3, OWN
    place = (0.0, 0.034, 0.07)
    centre = (0.0, 0.0, 0.09)
    extent, floor = 0.11, -0.08
    travel = 0.1
    entrance = (0.0, 0.034, 0.4)

    def see(self, moment: Moment) -> Sight:
        finger = sphere("target", moment.position, FINGER_RADIUS_M)
        return _alongside(moment, f"Touch{moment.party}", finger, PLUG_RADIUS_M, PLUG_RADIUS_M)


class PlugFrot(Exhibit):
    """The target is the middle of another plug, which stands upright."""

    group = "plug"
    signal = ogb_signal("frot_others")
    dials = PLUG_LENGTH, BEFORE_SPS3
    place = (-0.045, 0.03, 0.1)
    centre = (0.0, 0.0, 0.09)
    extent = 0.17
    travel = 0.12
    entrance = (-0.045, 0.03, 0.4)

    def see(self, moment: Moment) -> Sight:
        other = capsule("target", moment.position, PLUG_RADIUS_M, PLUG_LENGTH.default, axis=1)
        return _alongside(moment, "FrotOthers", other, _FROT_MARGIN_M, 0.0)


class TouchZone(Exhibit):
    group = "zone"
    signal = ogb_signal("touch_self", "touch_others")
    dials = Dial("zone_radius", 0.1, 0.03, 0.25, 0.005), BEFORE_SPS3, OWN
    place = (0.0, 0.045, 0.035)
    extent, floor = 0.14, -0.1
    outward, travel = (0.0, 1.0, 0.0), 0.08
    entrance = (0.0, 0.3, 0.035)

    def see(self, moment: Moment) -> Sight:
        leaf, finger = moment.party, sphere("target", moment.position, FINGER_RADIUS_M)
        receiver = sphere("receiver", ORIGIN, moment.settings["zone_radius"], leaf)
        shapes, level = (
            [receiver, sphere("anchor", ORIGIN, POINT_RADIUS_M), finger],
            nearness(receiver, finger),
        )
        if moment.settings["before_sps3"]:
            return Sight(shapes, {leaf: level}, "VFH/Zone/Touch/Simulated")
        return Sight(shapes, with_speed(leaf, level, moment), "OGB/Touch/Simulated")
