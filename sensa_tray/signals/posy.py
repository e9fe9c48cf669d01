"""The `posy` signal: a bone's metric, a finger, a face weight or an extra of one Posy peer."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta

from sensa_tray.errors import FieldError, suggestion
from sensa_tray.messages import say
from sensa_tray.signals import posy_names as names
from sensa_tray.signals.node import NEVER, SLACK_S
from sensa_tray.signals.posy_names import Want
from sensa_tray.signals.spec import Builder, SignalSpec, View
from sensa_tray.signals.store import Entry
from sensa_tray.signals.tags import ANGLE, BASIS, VELOCITY
from sensa_tray.signals.tracking.instance import Sample
from sensa_tray.signals.tracking.signal import VECTORS, TrackedNumber, TrackedVector
from sensa_tray.signals.tracking.tracker import SampleNode

Metric = Literal[
    "x", "y", "z", "distance", "velocity_x", "velocity_y", "velocity_z", "speed",
    "right_x", "right_y", "right_z", "forward_x", "forward_y", "forward_z",
    "angle", "angle_x", "angle_y", "angle_z", "position", "velocity", "right", "forward", "pose",
]  # fmt: skip

UNHEARD = say("signals.posy.no_pose")
STALE = say("signals.posy.stale")
UNSENT = say("signals.posy.not_sent")

_QUANTITIES = {"velocity": VELOCITY, "speed": VELOCITY, "right": BASIS, "forward": BASIS, "angle": ANGLE}


class PosySpec(SignalSpec, tag="posy", frozen=True, kw_only=True):
    path: Annotated[
        str,
        Meta(
            max_length=400,
            description="PEER/NAME, where NAME is a bone, a finger curl, a face weight or an extra.",
        ),
    ]
    metric: Annotated[
        Metric | None,
        Meta(description="What to read of a bone. position, velocity, right, forward and pose are vectors."),
    ] = None

    def wants(self) -> list[Want]:
        """The numbers that the input has to supply. Raises SpecError."""
        peer, _, name = (part.strip() for part in self.path.partition("/"))
        if not peer or not name:
            raise FieldError("path", say("signals.posy.bad_path"))
        if "*" in (peer, name):
            raise FieldError("path", say("signals.posy.no_wildcard"))
        name, metric = names.spelt(name), self.metric or ""
        if name in names.JOINTS and not metric:
            raise FieldError("metric", say("signals.posy.metric_missing", name=name))
        if name in names.VALUES and metric:
            raise FieldError("metric", say("signals.posy.no_metrics", name=name))
        if name not in names.JOINTS and metric and not metric.startswith("angle"):
            hint = suggestion(name, names.JOINTS)
            fix = hint if hint.endswith("?") else say("signals.posy.use_angles")
            raise FieldError("path", say("signals.posy.extra_bone", name=name, hint=fix))
        fields = VECTORS[metric].values() if metric in VECTORS else [metric]
        return [Want(peer, name, field) for field in fields]

    def build(self, builder: Builder, view: View) -> TrackedNumber | TrackedVector:
        node, metric = PeerSamples(self.wants()), self.metric or ""
        return TrackedVector(node, VECTORS[metric]) if metric in VECTORS else TrackedNumber(node, metric)


class PeerSamples(SampleNode):
    """Takes some numbers of each whole sample. It ends them itself, so a stop needs nothing of the input."""

    reads_posy = True
    reason = UNHEARD

    def __init__(self, wants: Sequence[Want]) -> None:
        peer = wants[0].peer
        # Posy has no space that two peers share, so each has a frame of its own.
        frame = f"Posy/{names.printable(peer, also=':')}"
        self.tags = {
            want.field: want.field and frame + _QUANTITIES.get(want.field.partition("_")[0], "")
            for want in wants
        }
        self.source = names.source_of(peer)
        self._mark = names.sample_mark(peer)
        self._fields = {want.parameter: want.field for want in wants}
        self._entries: dict[str, Entry] = {}
        self._taken: Sample | None = None
        self._lacking = UNHEARD
        self._stale_s = -NEVER

    def sought(self) -> list[str]:
        return self.named()

    def watches(self, name: str) -> bool:
        return name == self._mark or name in self._fields

    def named(self) -> list[str]:
        return [self._mark, *self._fields]

    def heard(self, entry: Entry, changed: bool, now_s: float) -> bool:
        if entry.source.name != self.source:
            return False
        self._entries[entry.name] = entry
        mark = self._entries.get(self._mark)
        # What is written after the mark belongs to a sample that is not complete yet.
        if mark is None or entry.order > mark.order:
            return False
        self._take(mark, now_s)
        return True

    def dropped(self, entry: Entry) -> None:
        if self._entries.get(entry.name) is entry:
            del self._entries[entry.name]
            self._taken, self._lacking = None, UNHEARD

    def update(self, now_s: float) -> bool:
        before = self.sample, self.reason
        if self._taken and now_s + SLACK_S >= self._stale_s:
            self._taken, self._lacking = None, STALE
        self.sample, self.reason = self._taken, "" if self._taken else self._lacking
        self.wake_s = self._stale_s if self._taken else NEVER
        return (self.sample, self.reason) != before

    def _take(self, mark: Entry, now_s: float) -> None:
        if self._taken is None or now_s >= self._stale_s:
            self.breaks += 1
        self._stale_s = mark.received_s + names.LIFETIME_S
        found = [
            entry
            for name in self._fields
            if (entry := self._entries.get(name)) and mark.order - mark.value <= entry.order < mark.order
        ]
        if mark.stale or any(entry.stale for entry in found):
            self._taken, self._lacking = None, STALE
        elif len(found) < len(self._fields):
            self._taken, self._lacking = None, UNSENT
        else:
            metrics = {self._fields[entry.name]: float(entry.value) for entry in found}
            self._taken = Sample(metrics, found[0].received_s)
