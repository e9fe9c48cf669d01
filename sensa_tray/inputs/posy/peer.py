"""One sender on the relay: its frames in, the engine's events out."""

from collections import deque
from collections.abc import Sequence

from sensa_tray.inputs.posy import frames
from sensa_tray.inputs.posy.declaration import Declaration
from sensa_tray.inputs.posy.measures import Gauge
from sensa_tray.inputs.posy.playout import Playout
from sensa_tray.inputs.posy.pose import Pose
from sensa_tray.inputs.posy.skeleton import STAND_IN, Skeleton
from sensa_tray.signals.events import Event, Lost, Received
from sensa_tray.signals.posy_names import Want, peer_name, sample_mark, source_of

RATE_WINDOW_S = 2.0


class Peer:
    """Other threads may read its plain attributes, for the status."""

    def __init__(self, uid: str) -> None:
        self.uid = uid
        self.name = peer_name(uid)
        self.declaration = Declaration()
        self.playout = Playout()
        # What the relay was last told, and when.
        self.tier = ""
        self.subscribed_s = 0.0
        self.wants: Sequence[Want] = ()
        # None while its avatar file cannot be used, since the stand-in would give other positions.
        self.skeleton: Skeleton | None = STAND_IN
        self.newest_frame: frames.Frame | None = None
        # What is being played, and the wants that it cannot answer.
        self.pose: Pose | None = None
        self.unanswered: Sequence[Want] = ()
        # The relay's reason, until the next frame.
        self.silence = ""
        self.played = self.dropped = self.malformed = 0
        # Why the last frame could not be read.
        self.fault: frames.FrameError | None = None
        self.timestamp_ms = 0
        self._gauge = Gauge(self.declaration)
        self._arrivals_s: deque[float] = deque(maxlen=512)

    def receive(self, data: bytes, now_s: float) -> None:
        try:
            frame = frames.decode(data, self.declaration.extra_counts)
        except frames.FrameError as error:
            self.malformed += 1
            self.fault = error
            return
        self.fault = None
        if self.playout.push(frame.seq, frame.timestamp_ms, self.declaration.read(frame), now_s):
            self.played += 1
            self.silence = ""
            self.timestamp_ms, self.newest_frame = frame.timestamp_ms, frame
            self._arrivals_s.append(now_s)
        else:
            self.dropped += 1

    def rate_hz(self, now_s: float) -> float:
        return sum(now_s - each < RATE_WINDOW_S for each in list(self._arrivals_s)) / RATE_WINDOW_S

    def sample(self, now_s: float) -> list[Event]:
        pose = self.playout.pose_at(now_s)
        if pose is None or self.skeleton is None:
            return self._lose()
        self.pose = pose
        self._gauge.note(pose, self.skeleton, now_s)
        source = source_of(self.name)
        measured = {want: self._gauge.measure(want.name, want.field) for want in self.wants}
        self.unanswered = [want for want, value in measured.items() if value is None]
        events: list[Event] = [
            Received(source, want.parameter, value) for want, value in measured.items() if value is not None
        ]
        events.append(Received(source, sample_mark(self.name), len(events), now_s - self.playout.arrived_s))
        return events

    def use_skeleton(self, skeleton: Skeleton | None) -> list[Event]:
        """A change is a gap in the signals, so that it is not taken for movement."""
        if skeleton == self.skeleton:
            return []
        self.skeleton = skeleton
        return self._lose()

    def interrupt(self) -> list[Event]:
        self.playout.interrupt()
        return self._lose()

    def _lose(self) -> list[Event]:
        if self.pose is None:
            return []
        self.pose = None
        self._gauge.reset()
        return [Lost(source_of(self.name))]
