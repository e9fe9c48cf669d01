"""One peer's jitter buffer: frames in as they arrive, a pose out for any moment.

Rules that this file keeps:
- A frame plays at its timestamp, plus the quickest recent transit, plus the buffer.
- A frame that is repeated, or whose moment has passed, is dropped and is no sign of life.
- Where a drawing would hold the last pose, there is none. Nothing is blended in from before such a gap.
"""

import bisect
import math
from collections import deque
from typing import NamedTuple

from sensa_tray.inputs.posy.frames import ahead
from sensa_tray.inputs.posy.pose import Pose, carried_on, shifted

SHORTEST_BUFFER_S, LONGEST_BUFFER_S = 0.05, 0.1
CARRY_S = 0.25
CARRY_HALF_LIFE_S = 0.15
BLEND_S = 0.2
TRANSIT_WINDOW_S = 3.0
# Frames that advance but stay unplayable for this long mean a restarted sender or a slower route.
RESYNC_AFTER_S = 0.4
MAX_FRAMES = 64
_USUAL_INTERVAL_S = 1 / 30
# Over a shorter time, the rounding of two frames would pass for speed.
_SHORTEST_INTERVAL_S = 1 / 120


class _Stamp(NamedTuple):
    """Neither number wraps."""

    seq: int
    time_ms: int

    def follows(self, other: "_Stamp") -> bool:
        return self.seq > other.seq and self.time_ms > other.time_ms


class _Queued(NamedTuple):
    stamp: _Stamp
    pose: Pose

    @property
    def time_s(self) -> float:
        return self.stamp.time_ms / 1000


class _Blend(NamedTuple):
    true: Pose
    guessed: Pose
    start_s: float


class Playout:
    def __init__(self) -> None:
        # When the newest frame arrived.
        self.arrived_s = -math.inf
        # The last pose given out was carried on past the newest frame.
        self.guessing = False
        self._start_over()

    def _start_over(self) -> None:
        self._frames: list[_Queued] = []
        self._blend: _Blend | None = None
        self._newest: _Stamp | None = None
        self._played: _Stamp | None = None
        # The newest of a run of refused frames, when the run began, and when that frame came.
        self._refused: tuple[_Stamp, float, float] | None = None
        # Arrival times and transits, the transits rising, so that the first is the quickest.
        self._transits: deque[tuple[float, float]] = deque(maxlen=1024)
        self._intervals_s: deque[float] = deque(maxlen=8)
        self._playhead_s = -math.inf

    @property
    def busy(self) -> bool:
        return bool(self._frames)

    @property
    def buffer_s(self) -> float:
        interval_s = min(self._intervals_s, default=_USUAL_INTERVAL_S)
        return min(max(2 * interval_s, SHORTEST_BUFFER_S), LONGEST_BUFFER_S)

    def push(self, seq: int, timestamp_ms: int, pose: Pose, now_s: float) -> bool:
        """Whether the frame will be played."""
        self._advance(now_s)
        stamp = self._unwrapped(seq, timestamp_ms)
        if not self._fits(stamp):
            if not self._sender_moved_on(stamp, now_s):
                return False
            self._start_over()
        self._refused = None
        guessed = (
            self._compose(now_s) if self._frames and self._frames[-1].time_s < self._playhead_s else None
        )
        bisect.insort(self._frames, _Queued(stamp, pose), key=lambda frame: frame.stamp)
        if self._newest is None or stamp.follows(self._newest):
            if self._newest:
                self._intervals_s.append((stamp.time_ms - self._newest.time_ms) / 1000)
            self._newest, self.arrived_s = stamp, now_s
        self._note_transit(now_s - stamp.time_ms / 1000, now_s)
        self._advance(now_s)
        if guessed and (true := self._unblended()):
            self._blend = _Blend(true, guessed, now_s)
        return True

    def pose_at(self, now_s: float) -> Pose | None:
        self._advance(now_s)
        self.guessing = bool(self._frames) and self._frames[-1].time_s < self._playhead_s
        return self._compose(now_s)

    def interrupt(self) -> None:
        """Play nothing more of what has been sent so far."""
        self._drop_frames()
        self._transits.clear()
        self._playhead_s = -math.inf

    def _drop_frames(self) -> None:
        self._frames.clear()
        self._blend, self._played = None, self._newest

    def _unwrapped(self, seq: int, timestamp_ms: int) -> _Stamp:
        near = self._newest or _Stamp(seq, timestamp_ms)
        return _Stamp(
            near.seq + ahead(seq, near.seq, 16), near.time_ms + ahead(timestamp_ms, near.time_ms, 32)
        )

    def _fits(self, stamp: _Stamp) -> bool:
        return (
            stamp.time_ms / 1000 >= self._playhead_s
            and (self._played is None or stamp.follows(self._played))
            and len(self._frames) < MAX_FRAMES
            and all(stamp.follows(frame.stamp) or frame.stamp.follows(stamp) for frame in self._frames)
        )

    def _sender_moved_on(self, stamp: _Stamp, now_s: float) -> bool:
        if self._refused is None or now_s - self._refused[2] > RESYNC_AFTER_S:
            self._refused = stamp, now_s, now_s
        elif stamp.follows(self._refused[0]):
            began_s = self._refused[1]
            self._refused = stamp, began_s, now_s
            return now_s - began_s >= RESYNC_AFTER_S
        return False

    def _note_transit(self, transit_s: float, now_s: float) -> None:
        transits = self._transits
        while transits and transits[-1][1] >= transit_s:
            transits.pop()
        transits.append((now_s, transit_s))
        while now_s - transits[0][0] > TRANSIT_WINDOW_S:
            transits.popleft()

    def _advance(self, now_s: float) -> None:
        if not self._transits:
            return
        self._playhead_s = max(self._playhead_s, now_s - self._transits[0][1] - self.buffer_s)
        frames = self._frames
        # Two frames stay behind the playhead, to give the speed at which to carry on.
        while len(frames) > 2 and frames[2].time_s <= self._playhead_s:
            del frames[0]
        if frames and self._playhead_s - frames[-1].time_s >= CARRY_S:
            self._drop_frames()
        for frame in frames[:2]:
            if frame.time_s <= self._playhead_s:
                self._played = frame.stamp

    def _compose(self, now_s: float) -> Pose | None:
        pose, blend = self._unblended(), self._blend
        if pose is None or blend is None or now_s >= blend.start_s + BLEND_S:
            return pose
        return shifted(pose, blend.true, blend.guessed, 1 - (now_s - blend.start_s) / BLEND_S)

    def _unblended(self) -> Pose | None:
        frames, at_s = self._frames, self._playhead_s
        past = bisect.bisect_right(frames, at_s, key=lambda frame: frame.time_s)
        if not past:
            return None
        last = frames[past - 1]
        if past < len(frames):
            share = (at_s - last.time_s) / (frames[past].time_s - last.time_s)
            return shifted(last.pose, last.pose, frames[past].pose, share)
        if past == 1:
            return last.pose
        earlier = frames[past - 2]
        travel_s = CARRY_HALF_LIFE_S / math.log(2) * (1 - 0.5 ** ((at_s - last.time_s) / CARRY_HALF_LIFE_S))
        interval_s = max(last.time_s - earlier.time_s, _SHORTEST_INTERVAL_S)
        return carried_on(earlier.pose, last.pose, travel_s / interval_s)
