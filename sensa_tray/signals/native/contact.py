"""The `contact` signal: what a contact receiver reports about its sender."""

from typing import Annotated, Literal, get_args

from msgspec import Meta

from sensa_tray.messages import say
from sensa_tray.signals.native.reports import Group, ReportedNumber, ReportedVector, Reports
from sensa_tray.signals.node import Signal
from sensa_tray.signals.patterns import canonical
from sensa_tray.signals.spec import DEFAULT_MAX_HOLD_S, Builder, MaxHoldSeconds, SignalSpec, View

Metric = Literal[
    "proximity", "x", "y", "z", "distance", "separation", "velocity_x", "velocity_y", "velocity_z", "speed",
    "proximity_speed", "scale_x", "scale_y", "scale_z", "sender_type", "position", "velocity", "scale",
]  # fmt: skip
# In the order of the game's numbers, from 1.
Sender = Literal["self", "others", "world", "items"]
SENDERS: tuple[Sender, ...] = get_args(Sender)

_TYPE, _SEPARATION, _PROXIMITY = "_SenderType", "_PointSeparation", ""
_VECTORS = {
    name: tuple(stem + axis for axis in "XYZ")
    for name, stem in (
        ("position", "_SenderLocalPosition"),
        ("velocity", "_SenderVelocity"),
        ("scale", "_SenderLossyScale"),
    )
}
_NUMBERS = {
    **dict(zip(("x", "y", "z"), _VECTORS["position"], strict=True)),
    **dict(zip(("velocity_x", "velocity_y", "velocity_z"), _VECTORS["velocity"], strict=True)),
    **dict(zip(("scale_x", "scale_y", "scale_z"), _VECTORS["scale"], strict=True)),
    "speed": "_SenderVelocityMagnitude",
    "proximity_speed": "_ProximitySpeed",
    "separation": _SEPARATION,
    "sender_type": _TYPE,
    "proximity": _PROXIMITY,
}
_NO_SENDER = say("signals.untouched")


class ContactSpec(SignalSpec, tag="contact", frozen=True, kw_only=True):
    path: Annotated[str, Meta(description="The receiver's parameter, without an ending such as _SenderType.")]
    metric: Annotated[Metric, Meta(description="What to read. position, velocity and scale are vectors.")] = (
        "proximity"
    )
    senders: Annotated[
        tuple[Sender, ...], Meta(min_length=1, description="Whose senders count. Others give no value.")
    ] = SENDERS
    collision_tag: Annotated[str, Meta(description="Give a value only while the sender has this tag.")] = ""
    max_hold_s: MaxHoldSeconds = DEFAULT_MAX_HOLD_S

    def build(self, builder: Builder, view: View) -> Signal:
        reports = ContactReports(self, view)
        return ReportedVector(reports) if self.metric in _VECTORS else ReportedNumber(reports)


class ContactReports(Reports):
    def __init__(self, spec: ContactSpec, view: View) -> None:
        vector = _VECTORS.get("position" if spec.metric == "distance" else spec.metric)
        super().__init__(spec.path, vector or (_NUMBERS[spec.metric],), view, spec.max_hold_s)
        self._types = {SENDERS.index(sender) + 1 for sender in spec.senders}
        self._tag = (canonical(f"_CollisionTag_{spec.collision_tag}"),) if spec.collision_tag else ()
        self.endings = (*self._tag, *_NUMBERS.values())
        self.conditions = (_TYPE, _SEPARATION, _PROXIMITY, *self._tag)
        self.resting = 1.0 if spec.metric == "scale" else 0.0

    def absence(self, group: Group) -> str:
        if _SEPARATION in group and group[_SEPARATION].value < 0:
            return _NO_SENDER
        if _TYPE in group:
            if group[_TYPE].value not in self._types:
                return say("signals.other_sender") if group[_TYPE].value else _NO_SENDER
        elif len(self._types) < len(SENDERS) or not (_SEPARATION in group or _PROXIMITY in group):
            return say("signals.report_off", name=_TYPE)
        elif _SEPARATION not in group and group[_PROXIMITY].value <= 0:
            return _NO_SENDER
        if not all(ending in group and group[ending].value for ending in self._tag):
            return say("signals.no_tag")
        return ""
