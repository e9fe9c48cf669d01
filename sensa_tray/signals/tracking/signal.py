"""The `track` signal: one metric of one of Sensa's trackers."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta

from sensa_tray.errors import FieldError
from sensa_tray.messages import say
from sensa_tray.signals.node import NEVER, Reading, Signal
from sensa_tray.signals.spec import DEFAULT_MAX_HOLD_S, Builder, MaxHoldSeconds, SignalSpec, View
from sensa_tray.signals.tracking.circular import CircularAngle
from sensa_tray.signals.tracking.family import Family
from sensa_tray.signals.tracking.marker_frame import MARKERS, POSE, MarkerFrame
from sensa_tray.signals.tracking.target import ANY_ID, Target, target_of
from sensa_tray.signals.tracking.tracker import SampleNode, TrackerFactory
from sensa_tray.signals.vector import Vector

Metric = Literal[
    "x", "y", "z", "distance", "velocity_x", "velocity_y", "velocity_z", "speed", "proximity_speed",
    "right_x", "right_y", "right_z", "forward_x", "forward_y", "forward_z", "avatar_scale",
    "depth", "offset_x", "offset_y", "roll", "yaw", "pitch",
    "position", "velocity", "right", "forward", "pose",
]  # fmt: skip

DEFAULT_TIMEOUT_MS = 1000.0
# For each vector, the metric behind each of its components.
VECTORS = {
    "position": {part: part for part in "xyz"},
    **{name: {part: f"{name}_{part}" for part in "xyz"} for name in ("velocity", "right", "forward")},
    "pose": {metric: metric for metric in POSE},
}


class TrackSpec(SignalSpec, tag="track", frozen=True, kw_only=True):
    path: Annotated[
        str | tuple[str, ...],
        Meta(description="Such as Sensa/SPS/ID or Sensa/Point/v1/ID/Self. An ID of * is the valid one."),
    ]
    metric: Annotated[
        Metric, Meta(description="What to read. position, velocity, right, forward and pose are vectors.")
    ]
    timeout_ms: Annotated[
        float,
        Meta(ge=0, le=600_000, description="How long a sample lasts. 0 is what suits the tracker."),
    ] = 0.0
    max_hold_s: MaxHoldSeconds = DEFAULT_MAX_HOLD_S

    @property
    def target(self) -> Target:
        return target_of(self.path if isinstance(self.path, str) else ";".join(self.path))

    def build(self, builder: Builder, view: View) -> Signal:
        target = self.target
        node = self._node(builder, target)
        circular = target.family.circular
        if self.metric in node.tags:
            number = TrackedNumber(node, self.metric)
            return CircularAngle(number) if self.metric in circular else number
        vectors = _vectors_of(node)
        if self.metric in vectors:
            return TrackedVector(node, vectors[self.metric], circular)
        offered = dict.fromkeys([*node.tags, *vectors, *([] if target.family.parties else ["pose"])])
        raise FieldError(
            "metric",
            say(
                "signals.track.no_such_metric",
                family=target.family.title,
                metric=self.metric,
                names=", ".join(offered),
            ),
        )

    def _node(self, builder: Builder, target: Target) -> SampleNode:
        family = target.family
        life_s = self._life_s(family)
        if self.metric != "pose" or POSE[-1] in family.tags or family.parties:
            return builder.shared(TrackerFactory(target, life_s))
        if ANY_ID in target.ids:
            raise FieldError("path", say("signals.track.marker_name"))
        markers = (Target(family, tuple(f"{each}_{marker}" for each in target.ids)) for marker in MARKERS)
        return MarkerFrame([builder.shared(TrackerFactory(marker, life_s)) for marker in markers])

    def _life_s(self, family: Family) -> float:
        # With no clock, a still target sends nothing, so only being stuck ends its sample.
        timeout_ms = self.timeout_ms or (DEFAULT_TIMEOUT_MS if family.clock else NEVER)
        return min(timeout_ms / 1000, family.longest_life_s, self.max_hold_s or NEVER)


def _vectors_of(node: SampleNode) -> dict[str, dict[str, str]]:
    if "depth" in node.tags:
        return {"pose": {metric: metric for metric in node.tags}}
    return {name: parts for name, parts in VECTORS.items() if node.tags.keys() >= set(parts.values())}


class TrackedNumber(Signal):
    spatial = True

    def __init__(self, node: SampleNode, metric: str) -> None:
        self.inputs = (node,)
        self.tag = node.tags[metric]
        self._node = node
        self._metric = metric

    def named(self) -> Sequence[str]:
        return self._node.named()

    def update(self, now_s: float) -> bool:
        node, sample = self._node, self._node.sample
        if sample is None:
            return self.publish(None, node.reason)
        value = sample.metrics[self._metric]
        return self.publish(Reading(value, sample.time_s, node.source, self.tag, node.breaks))


class TrackedVector(Vector):
    spatial = True

    def __init__(self, node: SampleNode, metrics: dict[str, str], circular: Sequence[str] = ()) -> None:
        super().__init__({component: node.tags[metric] for component, metric in metrics.items()})
        self.inputs = (node,)
        self._node = node
        self._metrics = tuple(metrics.values())
        self._parts |= {name: CircularAngle(self._parts[name]) for name in circular}

    def named(self) -> Sequence[str]:
        return [name for node in self._node.inputs or self.inputs for name in node.named()]

    def update(self, now_s: float) -> bool:
        node, sample = self._node, self._node.sample
        if sample is None:
            return self.publish(None, node.reason)
        values = tuple(sample.metrics[metric] for metric in self._metrics)
        return self.publish_values(values, sample.time_s, node.source, node.breaks)
