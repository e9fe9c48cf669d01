"""The `partner` signal: the depth of a contact, and where the partner in that contact is.

Rules that this file keeps:
- The position is always that of the part and party whose depth counts.
- Depth does not depend on the position, and goes on without it.
- A bad sample gives no position at once. The user is told only if that lasts.
"""

from typing import Annotated

from msgspec import Meta

from sensa_tray.errors import FieldError
from sensa_tray.messages import say
from sensa_tray.signals.geometry import Triple
from sensa_tray.signals.node import NEVER, SLACK_S, Signal
from sensa_tray.signals.ogb.signal import OgbSignal
from sensa_tray.signals.partner.mount import MOST_CENTRE_DEG, Mount
from sensa_tray.signals.partner.positions import NOT_REPORTED, Positions
from sensa_tray.signals.spec import Builder, SignalSpec, View
from sensa_tray.signals.tags import ANGLE
from sensa_tray.signals.tracking.instance import Instance
from sensa_tray.signals.vector import Vector

# How long positions must be bad before depth alone is followed, and good before they are used again.
DOUBT_S = 0.5
# The notice outlasts the gaps between strokes.
NOTICE_S = 10.0
_FRAME = "PartnerMeters"
_AXES = {"sway": _FRAME, "surge": _FRAME, "roll": _FRAME + ANGLE, "pitch": _FRAME + ANGLE}
_NOBODY = say("signals.partner.nobody")

Lean = Annotated[float, Meta(ge=-MOST_CENTRE_DEG, le=MOST_CENTRE_DEG)]
Rotation = Annotated[float, Meta(ge=-360, le=360)]


class PartnerSpec(SignalSpec, tag="partner", frozen=True, kw_only=True):
    contact: Annotated[str, Meta(description="The ogb signal whose depth and partner to follow.")]
    rotation: Annotated[Rotation, Meta(description="Degrees to turn the sideways axes about the stroke.")] = (
        0.0
    )
    centre: Annotated[tuple[Lean, Lean], Meta(description="The roll and pitch that count as straight.")] = (
        0.0,
        0.0,
    )

    @property
    def inputs(self) -> tuple[str]:
        """Through these a device's own parts narrow it, as they do a computed signal."""
        return (self.contact,)

    def can_be_shared(self) -> bool:
        # A device's own parts give the same name to another contact.
        return False

    def build(self, builder: Builder, view: View) -> Signal:
        try:
            contact = builder.signal(self.contact, View.READING)
        except FieldError as error:
            raise (error if error.key else FieldError("contact", error.fault)) from None
        if not isinstance(contact, OgbSignal):
            raise FieldError("contact", say("signals.partner.not_a_contact", name=self.contact))
        return Partner(contact, builder.shared(Positions), Mount(self.centre, self.rotation))


class _Depth(Signal):
    spatial = True

    def __init__(self, contact: Signal) -> None:
        self.inputs = (contact,)
        self._contact = contact

    def update(self, now_s: float) -> bool:
        return self.publish(self._contact.reading, self._contact.reason)


class Partner(Vector):
    """Unlike other vectors, its `depth` can have a value while the rest have none."""

    spatial = True

    def __init__(self, contact: OgbSignal, positions: Positions, mount: Mount) -> None:
        super().__init__(_AXES)
        self._depth = _Depth(contact)
        self.components = ("depth", *_AXES)
        self.inputs = (self._depth, contact.inputs[0], positions)
        # Along the receiver's own axes.
        self.position: Triple | None = None
        self._contact, self._positions, self._mount = contact, positions, mount
        self._followed: tuple[Instance, int] | None = None
        self._breaks = 0
        self.reset()

    def part(self, component: str) -> Signal:
        return self._depth if component == "depth" else super().part(component)

    def shown(self, name: str) -> dict[str, float | None]:
        values = zip(_AXES, self.values or (None,) * len(_AXES), strict=True)
        return self._depth.shown(f"{name}.depth") | {f"{name}.{axis}": value for axis, value in values}

    def reset(self) -> None:
        self.problem = ""
        self._last_fault = ""
        # When the samples began to contradict `problem`, and when that notice lapses.
        self._doubted_s = self._lapses_s = NEVER

    def update(self, now_s: float) -> bool:
        receiver = self._receiver()
        self.wake_s = NEVER
        if receiver == _NOBODY:
            self._lapses_s = min(self._lapses_s, now_s + NOTICE_S) if self.problem else NEVER
            self._doubted_s, self.wake_s = NEVER, self._lapses_s
            if now_s >= self._lapses_s:
                self.reset()
                self.wake_s = NEVER
        else:
            self._judge(receiver if isinstance(receiver, str) else receiver.reason, now_s)
        if isinstance(receiver, str) or receiver.sample is None or self.problem:
            self.position = self._followed = None
            return self.publish(None, _NOBODY if receiver == _NOBODY else self._last_fault)
        self._breaks += self._followed != (receiver, receiver.losses)
        self._followed = receiver, receiver.losses
        metrics = receiver.sample.metrics
        self.position = metrics["x"], metrics["y"], metrics["z"]
        axes = self._mount.axes(self.position)
        return self.publish_values(axes, receiver.sample.time_s, receiver.source, self._breaks)

    def _receiver(self) -> Instance | str:
        """The samples of the receiver whose depth counts, or why there are none."""
        reading, leader = self._contact.reading, self._contact.leader
        if not (reading and reading.value and leader):
            return _NOBODY
        part, feature = leader
        if part.name.generation != "sps3":
            return say("signals.partner.before_sps3")
        name = f"{part.name.stem}/{part.name.id}/{part.rules.LEAVES[feature]}"
        return self._positions.receivers.get((part.body.source, name), NOT_REPORTED)

    def _judge(self, fault: str, now_s: float) -> None:
        self._last_fault, self._lapses_s = fault or self._last_fault, NEVER
        if bool(fault) == bool(self.problem):
            self._doubted_s = NEVER
            return
        self._doubted_s = min(self._doubted_s, now_s)
        if now_s < self._doubted_s + DOUBT_S - SLACK_S:
            self.wake_s = self._doubted_s + DOUBT_S
        else:
            self.problem = fault and say("signals.partner.depth_alone", reason=fault)
            self._doubted_s = NEVER
