"""The feel `follow`: a position that keeps to its channel smoothly, in time, and within its speed."""

import math
from typing import NamedTuple

from sensa_tray.motion.easing import EASE_PER_S
from sensa_tray.motion.feels.course import Course, Motion
from sensa_tray.motion.feels.spec import Feel
from sensa_tray.signals.node import NEVER, SLACK_S

# Longer than the fastest link's pace of 10 ms. At the same pace the two drift, and a skipped value is a jerk.
MOVE_TICK_S = 0.012
# As in the drivers: a stream that breaks off this long, and goes on this far away, is eased.
_BREAK_S, _BREAK_JUMP = 0.18, 0.1
# After a hitch that was ridden out, a stroke further off than this was not the same stroke.
_REJOIN_JUMP = 0.5
_SUBSTEP_S = 0.005
_ARRIVED = 2e-4
# With `smoothing` at a half: how fast an error is closed, and the acceleration that may take.
_CLOSING_PER_S = 16.0
_CLOSING_PER_S2 = 35.0
_SHORTENING_PER_S = 2.5
# The reach of a rhythm is that of its longest recent stroke, and the others are shorter.
_FULLNESS = 1.08


class Pace(NamedTuple):
    """A position's limits, in lengths of its own range."""

    speed_per_s: float
    acceleration_per_s2: float = math.inf

    def longest_reach(self, radians_per_s: float) -> float:
        """Half the length of the longest sine stroke that fits."""
        return min(self.speed_per_s / radians_per_s, self.acceleration_per_s2 / radians_per_s**2)

    @property
    def ease_per_s(self) -> float:
        return min(EASE_PER_S, self.speed_per_s / 2)


class Follower:
    def __init__(self, feel: Feel, pace: Pace) -> None:
        # Whether it needs another step soon, though nothing changes.
        self.is_moving = False
        # Whether its last value does not continue the one before, and must be eased.
        self.has_jumped = False
        self._length = feel.length
        self._pace = Pace(*(limit / max(feel.length, 0.01) for limit in pace))
        self._ease_per_s = pace.ease_per_s
        self._briskness = 2 ** (1 - 2 * feel.smoothing)
        self._course: Course | None = None
        self._origin: object = None
        self._position = self._speed = self._stepped_s = 0.0
        self._gain, self._centre = 1.0, 0.5
        self._is_riding = self._has_ridden = False

    def step(self, value: float | None, origin: object, heard_s: float, now_s: float) -> float | None:
        """`origin` differs whenever `value` does not continue the one before."""
        self.has_jumped = False
        if value is None:
            self._course, self.is_moving = None, False
            return None
        elapsed_s = now_s - self._stepped_s if self.is_moving else min(now_s - self._stepped_s, MOVE_TICK_S)
        course = self._course
        if course is None:
            self._gain = 1.0
            course = self._restart(value, now_s)
        elif elapsed_s >= _BREAK_S or self._has_broken(course, value, origin, now_s):
            self.has_jumped = True
            course = self._restart(value, now_s)
        elif origin != self._origin:
            course = self._course = Course(value, now_s)
            self._has_ridden = True
        elif value != course.value:
            course.note(value, now_s)
            self._has_ridden = False
        self._origin = origin
        # In motion it keeps to an even tick, since uneven moves would make a device's speed flutter.
        if not self.is_moving or self.has_jumped or now_s >= self.due_s - SLACK_S:
            self._stepped_s = now_s
            self._advance(course, heard_s, 0.0 if self.has_jumped else elapsed_s, now_s)
        return 0.5 + (self._position - 0.5) * self._length

    @property
    def due_s(self) -> float:
        return self._stepped_s + MOVE_TICK_S if self.is_moving else NEVER

    def _restart(self, value: float, now_s: float) -> Course:
        self._course = Course(value, now_s)
        self._position, self._speed, self._has_ridden = self._shortened(value), 0.0, False
        return self._course

    def _has_broken(self, course: Course, value: float, origin: object, now_s: float) -> bool:
        if origin != self._origin and abs(value - course.value) >= _BREAK_JUMP:
            # Smoothed here, the jump would be hidden from the driver, which must ease it.
            return True
        if value == course.value or not course.frame_s:
            return False
        if now_s - course.sampled_s < max(_BREAK_S, 2.5 * course.frame_s):
            return False
        jump = abs(self._shortened(value) - self._position)
        return jump >= (_REJOIN_JUMP if self._is_riding else _BREAK_JUMP)

    def _shortened(self, value: float) -> float:
        return self._centre + (value - self._centre) * self._gain

    def _shorten(self, course: Course, elapsed_s: float) -> None:
        """Growing back is no movement of the avatar's, so it is slow."""
        gain, step = 1.0, self._ease_per_s * elapsed_s
        if beat := course.beat:
            gain = min(1.0, _FULLNESS * self._pace.longest_reach(beat.radians_per_s) / beat.reach)
            self._centre += _within(beat.centre - self._centre, 1.0 if self._gain == 1 else step / 2)
        self._gain = min(max(gain, self._gain - _SHORTENING_PER_S * elapsed_s), self._gain + step)

    def _advance(self, course: Course, heard_s: float, elapsed_s: float, now_s: float) -> None:
        guess = course.at(now_s, heard_s)
        self._shorten(course, elapsed_s)
        self._is_riding = guess is not None
        self._has_ridden |= self._is_riding and now_s - course.sampled_s > 2 * course.frame_s
        motion, gain = guess or Motion(course.value), self._gain
        goal = self._shortened(min(max(motion.position, 0.0), 1.0))
        # The way back from a wrong guess is eased.
        top_speed = self._ease_per_s if guess is None and self._has_ridden else self._pace.speed_per_s
        closing_per_s, braking = _CLOSING_PER_S * self._briskness, _CLOSING_PER_S2 * self._briskness
        if course.beat is None:
            # Nothing foretells a lone thrust, so it is followed more sharply.
            closing_per_s, braking = 1.5 * closing_per_s, 2 * braking
        swing = course.beat.reach * course.beat.radians_per_s**2 * gain if course.beat else 0.0
        hardest = max(braking, 1.15 * swing + braking / 2)
        if guess is None and heard_s > course.sampled_s + course.frame_s:
            # The avatar has halted, and running on would take the stroke deeper than it went.
            hardest *= 4
        count = math.ceil(elapsed_s / _SUBSTEP_S)
        for left in range(count, 0, -1):
            step_s = elapsed_s / count
            speed = gain * (motion.speed - motion.acceleration * left * step_s)
            error = goal - (speed + gain * motion.speed) / 2 * left * step_s - self._position
            closing = _within(error * closing_per_s, math.sqrt(braking * abs(error)))
            wanted = _within(speed + closing, top_speed)
            room = 1 - self._position if wanted > 0 else self._position
            wanted = _within(wanted, math.sqrt(1.6 * hardest * room))
            pull = gain * motion.acceleration + (wanted - self._speed) * min(3 * closing_per_s, 1 / step_s)
            self._speed = _within(self._speed + _within(pull, hardest) * step_s, self._pace.speed_per_s)
            self._position += self._speed * step_s
            if not 0 <= self._position <= 1:
                self._position, self._speed = min(max(self._position, 0.0), 1.0), 0.0
        has_arrived = guess is None and abs(goal - self._position) < _ARRIVED and abs(self._speed) < 0.01
        if has_arrived:
            self._position, self._speed = goal, 0.0
        self.is_moving = not has_arrived or gain < 1


def _within(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)
