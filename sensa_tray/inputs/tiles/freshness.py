"""Whether a producer's picture is moving on. A still picture must never drive anything.

A sample is valid from the second advancing frame, until its Frame has stood still for the timeout.

    unreadable                      start again
    Frame ahead (by under half)     counts
    same Frame, same values         nothing changes
    same Frame, other values        ignored for 40 ms, as a game above 60 fps does that; then start again
    Frame behind                    start again
    any other Frame after a freeze  counts as a first one, so that a restarted game recovers
"""

from sensa_tray.inputs.tiles.packet import FRAME_COUNT, Sample

FREEZE_S = 0.35
SHARED_FRAME_S = 0.04
_FRAMES_NEEDED = 2


class Freshness:
    def __init__(self, timeout_s: float = FREEZE_S) -> None:
        self.timeout_s = timeout_s
        self.newest: Sample | None = None
        # The time before the capture that first showed it.
        self.seen_s = 0.0
        self.frames = 0

    def observe(self, sample: Sample | None, before_capture_s: float) -> None:
        frozen = self.is_frozen(before_capture_s)
        if frozen or sample is None:
            self.frames = 0
        if sample is None:
            return
        ahead = (sample.frame - self.newest.frame) % FRAME_COUNT if self.newest else 1
        if ahead and (frozen or ahead < FRAME_COUNT // 2):
            self.newest, self.seen_s = sample, before_capture_s
            self.frames = min(self.frames + 1, _FRAMES_NEEDED)
        elif ahead or (sample != self.newest and before_capture_s - self.seen_s > SHARED_FRAME_S):
            self.frames = 0

    def is_frozen(self, now_s: float) -> bool:
        return self.newest is not None and now_s - self.seen_s > self.timeout_s

    def valid_sample(self, now_s: float) -> Sample | None:
        """Ask just before sending, so that the time spent capturing and decoding counts."""
        if self.is_frozen(now_s):
            self.frames = 0
        return self.newest if self.frames == _FRAMES_NEEDED else None
