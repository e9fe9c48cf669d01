"""A pose from three tracked markers: an origin, one to its right and one in front of it."""

from collections.abc import Sequence

from sensa_tray.messages import say
from sensa_tray.signals.geometry import DegenerateError, Triple, minus, normal_of, unit
from sensa_tray.signals.node import NEVER, SLACK_S
from sensa_tray.signals.tags import BASIS
from sensa_tray.signals.tracking.instance import QUIET_S, Sample
from sensa_tray.signals.tracking.tracker import SampleNode

MARKERS = ("Origin", "Right", "Forward")
POSE = ("x", "y", "z", "right_x", "right_y", "right_z", "forward_x", "forward_y", "forward_z")


class MarkerFrame(SampleNode):
    """One marker's new sample waits briefly for the others', or a plain shift would read as a turn."""

    def __init__(self, markers: Sequence[SampleNode]) -> None:
        self.inputs = self._markers = markers
        frame = markers[0].tags["x"]
        self.tags = {metric: frame if metric in POSE[:3] else frame + BASIS for metric in POSE}
        self._used: list[Sample] = []

    def update(self, now_s: float) -> bool:
        before = self.sample, self.reason, self.breaks
        try:
            samples = self._samples()
            breaks = sum(marker.breaks for marker in self._markers)
            if breaks == self.breaks and self._awaits_others(samples, now_s):
                return False
            self.sample, self.reason = _pose_of(samples), ""
            self._used, self.source, self.breaks = samples, self._markers[0].source, breaks
        except DegenerateError as error:
            self.sample, self.reason, self._used = None, str(error), []
        self.wake_s = NEVER
        return (self.sample, self.reason, self.breaks) != before

    def _samples(self) -> list[Sample]:
        samples = []
        for name, marker in zip(MARKERS, self._markers, strict=True):
            if marker.sample is None:
                raise DegenerateError(say("signals.track.no_marker", name=name, reason=marker.reason))
            if marker.source != self._markers[0].source:
                raise DegenerateError(say("signals.track.mixed_markers"))
            samples.append(marker.sample)
        return samples

    def _awaits_others(self, samples: list[Sample], now_s: float) -> bool:
        renewed = sum(new is not old for new, old in zip(samples, self._used, strict=False))
        if renewed in (0, len(samples)):
            return False
        self.wake_s = min(self.wake_s, now_s + QUIET_S - SLACK_S)
        return now_s < self.wake_s


def _pose_of(samples: list[Sample]) -> Sample:
    origin, *ends = (_position(sample) for sample in samples)
    right, forward = (unit(minus(end, origin)) for end in ends)
    normal_of(right, forward)
    metrics = dict(zip(POSE, (*origin, *right, *forward), strict=True))
    return Sample(metrics, min(sample.time_s for sample in samples))


def _position(sample: Sample) -> Triple:
    return sample.metrics["x"], sample.metrics["y"], sample.metrics["z"]
