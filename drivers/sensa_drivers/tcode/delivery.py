"""What a board is known to have received. Pure.

Commands get no reply, and buffers on the way swallow seconds of them. So a query is sent after them as a
probe: its answer shows that the board has read that far.
"""

import math
from typing import NamedTuple

from sensa_drivers.link import Write

PROBE_GAP_S = 0.25
ANSWER_TIMEOUT_S = 0.75
MAX_UNANSWERED_PROBES = 3
PROBE_AFTER_WRITES = 4
# The most that a stalled board can wake to.
MAX_UNCONFIRMED_WRITES = 10
DATAGRAM_REPEAT_S = 0.05
# One answer is not enough: a probe can arrive without the datagram before it, and answers to earlier
# probes can still be on their way.
DATAGRAM_CONFIRMATIONS = 8
# For a board that never answers. After these, a stop is repeated at the pace of the probes.
BLIND_REPEATS = 30


class _Probe(NamedTuple):
    writes: int
    stops: int


class Delivery:
    """One for each connection. `lossy` is for a transport that drops lines without saying so."""

    def __init__(self, *, lossy: bool) -> None:
        self.answers = 0
        # The parts of a stop that have yet to be confirmed.
        self.owes_halt = False
        self.owed_zeros: dict[str, None] = {}
        self._lossy = lossy
        self._writes = self._confirmed_writes = 0
        self._stops = self._confirmations = self._repeats = 0
        self._oldest_probe: _Probe | None = None
        self._unanswered = 0
        self._unanswered_since_s = math.inf
        self._asked_s = -math.inf

    @property
    def owes_stop(self) -> bool:
        return self.owes_halt or bool(self.owed_zeros)

    @property
    def stop_has_arrived(self) -> bool:
        if not self.answers:
            return not (self._lossy and self.owes_stop) or self._repeats >= BLIND_REPEATS
        return not self.owes_stop

    @property
    def is_behind(self) -> bool:
        return self.answers > 0 and self._writes - self._confirmed_writes >= MAX_UNCONFIRMED_WRITES

    @property
    def repeats_stop(self) -> bool:
        """Whether the next probe must follow another copy of what is owed."""
        return self.owes_stop and (self._lossy or (self.answers > 0 and self._unanswered > 0))

    def is_stalled(self, now_s: float) -> bool:
        overdue = now_s - self._unanswered_since_s > ANSWER_TIMEOUT_S
        return overdue and self._unanswered >= MAX_UNANSWERED_PROBES and self.answers > 0

    def probe_due_s(self) -> float:
        unconfirmed = self._writes - self._confirmed_writes
        if not self.answers:
            gap_s = PROBE_GAP_S if self.stop_has_arrived else DATAGRAM_REPEAT_S
        elif self._unanswered:
            gap_s = DATAGRAM_REPEAT_S if self._lossy else PROBE_GAP_S
        elif unconfirmed >= PROBE_AFTER_WRITES:
            gap_s = 0.0
        elif self.owes_stop:
            gap_s = DATAGRAM_REPEAT_S if self._lossy else 0.0
        elif unconfirmed:
            gap_s = PROBE_GAP_S
        else:
            return math.inf
        return self._asked_s + gap_s

    def wrote(self, write: Write) -> None:
        self._writes += 1
        if write.moves or any(write.levels.values()):
            # Another halt would now end this output. The other axes' zeros are still owed.
            self.owes_halt = False
        for axis, step in write.levels.items():
            if step:
                self.owed_zeros.pop(axis, None)
            else:
                self.owed_zeros[axis] = None
                self._begin_stop()

    def stopped(self, zeroed_axes: dict[str, None]) -> None:
        self.owes_halt = True
        self.owed_zeros |= zeroed_axes
        self._begin_stop()

    def asked(self, now_s: float) -> None:
        self._asked_s = now_s
        self._repeats += 1
        self._unanswered += 1
        self._unanswered_since_s = min(self._unanswered_since_s, now_s)
        self._oldest_probe = self._oldest_probe or _Probe(self._writes, self._stops)

    def answered(self) -> None:
        """Answers all look alike, so one vouches only for the oldest probe that it could belong to."""
        probe, self._oldest_probe = self._oldest_probe, None
        self.answers += 1
        self._unanswered, self._unanswered_since_s = 0, math.inf
        if probe is None:
            return
        self._confirmed_writes = probe.writes
        self._confirmations += probe.stops == self._stops
        if self._confirmations >= (DATAGRAM_CONFIRMATIONS if self._lossy else 1):
            self.owes_halt, self.owed_zeros = False, {}

    def _begin_stop(self) -> None:
        self._stops += 1
        self._confirmations = self._repeats = 0
