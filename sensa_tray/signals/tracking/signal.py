"""The `track` signal: one metric of a four-anchor, Contact direct or shader tracker."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta

from sensa_tray.errors import FieldError
from sensa_tray.messages import say
from sensa_tray.signals.node import Reading, Signal
from sensa_tray.signals.spec import Builder, SignalSpec, View
from sensa_tray.signals.tracking.marker_frame import MARKERS, POSE, MarkerFrame
from sensa_tray.signals.tracking.target import ANY_ID, Target, target_of
from sensa_tray.signals.tracking.tracker import SampleNode, TrackerFactory
from sensa_tray.signals.vector import Vector

Metric = Literal[
    "x", "y", "z", "distance", "velocity_x", "velocity_y", "velocity_z", "speed", "proximity_speed",
    "right_x", "right_y", "right_z", "forward_x", "forward_y", "forward_z", "avatar_scale",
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
        Meta(description="Sensa/SPS/ID, Sensa/Contact/ID or Sensa/Shader/ID. An ID of * is the valid one."),
    ]
    metric: Annotated[
        Metric, Meta(description="What to read. position, velocity, right, forward and pose are vectors.")
    ]
    timeout_ms: Annotated[
        float,
        Meta(ge=0, le=600_000, description="How long a sample lasts, up to its tracker's own limit."),
    ] = DEFAULT_TIMEOUT_MS

    @property
    def target(self) -> Target:
        return target_of(self.path if isinstance(self.path, str) else ";".join(self.path))

    def build(self, builder: Builder, view: View) -> Signal:
        target = self.target
        node = self._node(builder, target)
        if self.metric in node.tags:
            return TrackedNumber(node, self.metric)
        if _has_vector(node, self.metric):
            return TrackedVector(node, VECTORS[self.metric])
        offered = dict.fromkeys([*node.tags, *(name for name in VECTORS if _has_vector(node, name)), "pose"])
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
        life_s = min((self.timeout_ms or DEFAULT_TIMEOUT_MS) / 1000, family.longest_life_s)
        if self.metric != "pose" or POSE[-1] in family.tags:
            return builder.shared(TrackerFactory(target, life_s))
        if ANY_ID in target.ids:
            raise FieldError("path", say("signals.track.marker_name"))
        markers = (Target(family, tuple(f"{each}_{marker}" for each in target.ids)) for marker in MARKERS)
        return MarkerFrame([builder.shared(TrackerFactory(marker, life_s)) for marker in markers])


def _has_vector(node: SampleNode, name: str) -> bool:
    return name in VECTORS and all(metric in node.tags for metric in VECTORS[name].values())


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

    def __init__(self, node: SampleNode, metrics: dict[str, str]) -> None:
        super().__init__({component: node.tags[metric] for component, metric in metrics.items()})
        self.inputs = (node,)
        self._node = node
        self._metrics = tuple(metrics.values())

    def named(self) -> Sequence[str]:
        return [name for node in self._node.inputs or self.inputs for name in node.named()]

    def update(self, now_s: float) -> bool:
        node, sample = self._node, self._node.sample
        if sample is None:
            return self.publish(None, node.reason)
        values = tuple(sample.metrics[metric] for metric in self._metrics)
        return self.publish_values(values, sample.time_s, node.source, node.breaks)
