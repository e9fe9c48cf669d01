"""The feels of a motor. A contact from 0 to 1 goes in, and a level from 0 to 1 comes out.

No contact is off at once. A pattern only lowers a level, and starts at its top.
"""

import math

from sensa_tray.motion.feels.spec import Feel, pattern_hz
from sensa_tray.signals.speed import FULL_SPEED_PER_S, SpeedMeter

# Times are exponential constants, with every slider at a half.
_FULL_SPEED_PER_S = 2.0
_SPEED_DECAY_S = 0.25
# Slow enough to outlast the turn of the slowest stroke.
_TURN_DECAY_S = 0.4
_RISE_S, _FALL_S = 0.04, 0.18
_LEAST_THRUST_PER_S, _FULL_THRUST_PER_S = 0.5, 3.0
# A motor needs about this long to reach a level.
_ACCENT_HOLD_S = 0.15
_ACCENT_DECAY_S = 0.12
_PULSE_DEPTH, _WAVE_DEPTH, _WAVE_HZ = 0.7, 0.4, 0.5
# Tracking trembles by less than this.
_LEAST_STEP = 0.005
_NEGLIGIBLE = 0.01


class Vibration:
    def __init__(self, feel: Feel, wave_delay: float = 0.0) -> None:
        """`wave_delay` is the share of a wave by which this motor follows the first."""
        self.is_moving = False
        self._feel = feel
        self._sensitivity = 4 ** (2 * feel.sensitivity - 1) if feel.name == "motion" else 1.0
        self._wave_delay = wave_delay
        self._meter: SpeedMeter | None = None
        self._origin: object = None
        self._noted = self._stepped_s = self._accented_s = 0.0
        self._speed = self._accent = self._level = self._phase = 0.0
        self._is_on = False

    def step(self, contact: float | None, origin: object, now_s: float) -> float:
        """`origin` differs whenever `contact` does not continue the one before, which is no speed."""
        feel = self._feel
        elapsed_s = now_s - self._stepped_s if self.is_moving else 0.0
        self._stepped_s = now_s
        self._measure(contact, origin, elapsed_s, now_s)
        was_on, self._is_on = self._is_on, bool(contact)
        if not contact:
            self._speed = self._accent = self._level = self._phase = 0.0
            self.is_moving = False
            return 0.0
        if feel.name == "pulse":
            self.is_moving = True
            return contact * (
                1 - self._dip(1 + 2 * contact, elapsed_s) * _scaled(_PULSE_DEPTH, feel.variation)
            )
        share = 1.0 if feel.name == "motion" else feel.movement
        goal = (1 - share) * contact + share * self._speed
        # Smoothing must not delay the start of a contact.
        self._level = self._smoothed(goal, elapsed_s) if was_on else goal
        level = max(self._level, self._accent)
        self.is_moving = feel.name == "wave" or bool(self._speed or self._accent) or self._level != goal
        if feel.name == "wave":
            level *= 1 - self._dip(_WAVE_HZ, elapsed_s) * _scaled(_WAVE_DEPTH, feel.variation) * (
                1 - self._speed
            )
        return level

    def follow_speed(self, speed: float, is_touched: bool, now_s: float) -> float:
        """For a profile that gives speed, which falls to 0 at each turn. Its own speed would be a jolt."""
        elapsed_s = now_s - self._stepped_s if self.is_moving else 0.0
        self._stepped_s, self._meter = now_s, None
        speed = min(speed * self._sensitivity, 1.0)
        fading = _decayed(self._level, elapsed_s / (_TURN_DECAY_S * (0.5 + self._feel.smoothing)))
        self._level = max(speed, fading) if is_touched else speed
        self.is_moving = bool(self._level)
        return self._level

    def _measure(self, contact: float | None, origin: object, elapsed_s: float, now_s: float) -> None:
        self._speed = _decayed(self._speed, elapsed_s / _SPEED_DECAY_S)
        fading_s = min(elapsed_s, max(now_s - self._accented_s - _ACCENT_HOLD_S, 0.0))
        self._accent = _decayed(self._accent, fading_s / _ACCENT_DECAY_S)
        if contact is None or self._meter is None or origin != self._origin:
            self._meter = None if contact is None else SpeedMeter(contact, now_s)
            self._origin, self._noted = origin, contact or 0.0
        elif abs(contact - self._noted) >= _LEAST_STEP:
            self._meter.note(contact, now_s)
            per_s = self._meter.speed_at(now_s) * FULL_SPEED_PER_S
            self._speed = max(self._speed, min(per_s * self._sensitivity / _FULL_SPEED_PER_S, 1.0))
            accent = min(per_s / _FULL_THRUST_PER_S * 2 * self._feel.accent, 1.0)
            if contact > self._noted and per_s >= _LEAST_THRUST_PER_S and accent > self._accent:
                self._accent, self._accented_s = accent, now_s
            self._noted = contact

    def _smoothed(self, goal: float, elapsed_s: float) -> float:
        time_s = (_RISE_S if goal > self._level else _FALL_S) * 2 * self._feel.smoothing
        return goal + _decayed(self._level - goal, elapsed_s / time_s) if time_s else goal

    def _dip(self, usual_hz: float, elapsed_s: float) -> float:
        """From 0 to 1 and back. The phase accumulates, so that a change of rate makes no jump."""
        self._phase += pattern_hz(usual_hz, self._feel) * elapsed_s
        delay = self._wave_delay if self._feel.name == "wave" else 0.0
        return math.sin(math.pi * max(self._phase - delay, 0.0)) ** 2


def _decayed(value: float, time_constants: float) -> float:
    value *= math.exp(-time_constants)
    return value if abs(value) >= _NEGLIGIBLE else 0.0


def _scaled(usual: float, slider: float) -> float:
    """0 at the slider's bottom, `usual` in its middle, and nearly all at its top."""
    return 2 * slider * usual if slider <= 0.5 else usual + (0.95 - usual) * (2 * slider - 1)
