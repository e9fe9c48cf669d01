"""Says where a stroke is between its samples, and through a hitch of the game.

Rules that this file keeps:
- Only a steady rhythm is carried through a hitch, for no longer than `RIDE_S`, and within its own ends.
- Silence is a hitch only if nothing else is heard. Otherwise the avatar is holding still.
- With no rhythm, the guess runs on only until the next sample is overdue.
"""

import math
from typing import NamedTuple

from sensa_tray.motion.feels.rhythm import Beat, Turns

RIDE_S = 0.25
_LEAST_LEG = 0.06
# Samples closer than this are parts of one frame.
_SAME_FRAME_S = 0.004
# Those further apart than this do not tell the frame rate.
_LONGEST_FRAME_S = 0.12
# In frames.
_OVERDUE = 1.6
# How long the guessed speed takes to follow the samples.
_SPEED_LAG_S = 0.02
# A rhythm is steady while guesses miss by less than this share of its reach.
_STEADY_MISS = 0.45


class Motion(NamedTuple):
    position: float
    speed: float = 0.0
    acceleration: float = 0.0


class _Fix(NamedTuple):
    time_s: float
    value: float
    speed: float = 0.0
    frame_s: float = 0.0
    miss: float = 0.0


class Course:
    def __init__(self, value: float, now_s: float) -> None:
        self.beat: Beat | None = None
        self._turns = Turns(_LEAST_LEG)
        self._turns.note(value, now_s)
        self._fix = self._before = _Fix(now_s, value)
        self._others_heard_s = math.inf

    @property
    def value(self) -> float:
        return self._fix.value

    @property
    def sampled_s(self) -> float:
        return self._fix.time_s

    @property
    def frame_s(self) -> float:
        """The usual time between samples; 0 if they do not come as a stream."""
        return self._fix.frame_s

    def note(self, value: float, now_s: float) -> None:
        if now_s - self._fix.time_s >= _SAME_FRAME_S:
            self._before = self._fix
        before = self._before
        gap_s = now_s - before.time_s
        if gap_s < _SAME_FRAME_S or gap_s > (self._ride_s() if self._rides() else _LONGEST_FRAME_S):
            self._fix = _Fix(now_s, value)
        else:
            self._fix = self._corrected(before, value, now_s)
        self._others_heard_s = math.inf
        if self._turns.note(value, now_s):
            self.beat = self._turns.beat()

    def at(self, now_s: float, heard_s: float) -> Motion | None:
        """None once it is taken to be at rest, at `value`. `heard_s` is the time of any input."""
        fix = self._fix
        if self.beat and now_s > self.beat.ends_s:
            self.beat = None
            self._turns.recent.clear()
        age_s, overdue_s = now_s - fix.time_s, _OVERDUE * fix.frame_s
        if heard_s > fix.time_s + overdue_s:
            self._others_heard_s = min(self._others_heard_s, now_s)
        # The frame that ends a hitch may bring other values just ahead of this one.
        is_still = now_s > self._others_heard_s + _SAME_FRAME_S
        if not fix.frame_s or is_still or age_s > (self._ride_s() if self._rides() else overdue_s):
            return None
        guess = self._guess(fix, age_s)
        if self.beat and age_s > overdue_s:
            centre, reach = self.beat.centre, max(self.beat.reach, abs(fix.value - self.beat.centre))
            if abs(guess.position - centre) > reach:
                return Motion(centre + math.copysign(reach, guess.position - centre))
        return guess

    def _ride_s(self) -> float:
        return RIDE_S + self._fix.frame_s

    def _rides(self) -> bool:
        fix, beat = self._fix, self.beat
        if beat is None or not fix.frame_s or fix.miss > _STEADY_MISS * beat.reach:
            return False
        # A value that has reached the end of its scale is not sent again, however the avatar moves.
        return all(turn.value != fix.value for turn in self._turns.recent)

    def _corrected(self, before: _Fix, value: float, now_s: float) -> _Fix:
        gap_s = now_s - before.time_s
        guess = self._guess(before, gap_s)
        miss = value - guess.position
        is_hitch = bool(before.frame_s) and gap_s > 2 * before.frame_s
        if not before.frame_s:
            return _Fix(now_s, value, miss / gap_s, gap_s, before.miss)
        if is_hitch and self.beat:
            return _Fix(now_s, value, guess.speed, before.frame_s * 1.1, before.miss)
        speed = guess.speed + miss / (gap_s + _SPEED_LAG_S)
        frame_s = before.frame_s + (gap_s - before.frame_s) / 4
        return _Fix(now_s, value, speed, frame_s, before.miss + (abs(miss) - before.miss) / 4)

    def _guess(self, fix: _Fix, age_s: float) -> Motion:
        if self.beat is None:
            return Motion(fix.value + fix.speed * age_s, fix.speed)
        centre, reach, rate, _ = self.beat
        # Beyond its usual ends, the pull to the centre grows no further.
        offset = min(max(fix.value - centre, -reach), reach)
        cos, sin = math.cos(rate * age_s), math.sin(rate * age_s)
        swung = offset * cos + fix.speed / rate * sin
        return Motion(fix.value - offset + swung, fix.speed * cos - offset * rate * sin, -swung * rate**2)
