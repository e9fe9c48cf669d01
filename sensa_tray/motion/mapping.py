"""One mapping: a signal in, a channel value or none out."""

import math
from collections.abc import Callable
from functools import cached_property

from sensa_tray.messages import say
from sensa_tray.motion.curves import Curve
from sensa_tray.motion.mapping_spec import MappingSpec
from sensa_tray.motion.permit import Permit
from sensa_tray.motion.prediction import Predictor
from sensa_tray.motion.slew import Slew
from sensa_tray.signals.node import NEVER, TICK_S, Node, Reading, Signal

GATE_OPEN = 0.5


class Mapping(Node):
    def __init__(
        self, spec: MappingSpec, curve: Curve, signal: Signal, gate: Signal | None, permit: Permit
    ) -> None:
        self.spec = spec
        self.signal = signal
        self.inputs = (signal, gate) if gate else (signal,)
        self.spatial = any(node.spatial for node in self.inputs)
        self.value: float | None = None
        self.reason = ""
        # Where its smoothing is heading.
        self.goal = 0.0
        # Rises whenever its value does not continue the one before.
        self.breaks = 0
        self._signal_breaks = 0
        # Set by its channel's mixer, and given each new value.
        self.offer: Callable[[float | None], None] = lambda value: None
        self._curve = curve
        self._gate = gate
        self._permit = permit
        self._drives_level = spec.drives_level
        self._slew = _slew_for(spec)
        travel = abs(spec.input[1] - spec.input[0])
        self._predictor = Predictor(spec.predict_ms / 1000, travel) if spec.predict_ms else None
        self.reset()

    def following(self, signal: Signal) -> "Mapping":
        return Mapping(self.spec, self._curve, signal, self._gate, self._permit)

    def reset(self) -> None:
        # No smoothing across a gap: a level starts again from off, a position from where it was left.
        self._slew.rest_at(0.0 if self._drives_level else self._slew.value)
        self._idle_from_s = -NEVER
        self.breaks += 1
        if self._predictor:
            self._predictor.reset()

    def update(self, now_s: float) -> bool:
        before = self.value
        self.wake_s = NEVER
        self.reason = self._permit.refusal(self.spatial) or self._gate_refusal()
        reading = self.signal.reading
        if not self.reason and reading is None:
            self.reason = say("motion.no_signal", name=self.spec.signal, reason=self.signal.reason)
        self.value = None if self.reason or reading is None else self._follow(reading, now_s)
        if self.value is None:
            self.reset()
        broke = reading is not None and reading.breaks != self._signal_breaks
        if reading and broke:
            self._signal_breaks = reading.breaks
            self.breaks += 1
        if self.value == before and not broke:
            return False
        self.offer(self.value)
        return True

    @property
    def is_allowed(self) -> bool:
        """Whether it would drive, if its signal had a value."""
        return not (self._permit.refusal(self.spatial) or self._gate_refusal())

    @cached_property
    def ceiling(self) -> float:
        """The most that it can give."""
        low, high = self.spec.output
        return max(low + self._curve(step / 20) * (high - low) for step in range(21))

    def _gate_refusal(self) -> str:
        if self._gate is None:
            return ""
        if self._gate.reading is None:
            return say("motion.no_gate", name=self.spec.gate, reason=self._gate.reason)
        return "" if self._gate.reading.value >= GATE_OPEN else say("motion.gate_shut", name=self.spec.gate)

    def _follow(self, reading: Reading, now_s: float) -> float | None:
        spec = self.spec
        share = spec.calibrated(reading.value)
        if spec.idle_s is not None:
            self._idle_from_s = NEVER if share else min(self._idle_from_s, now_s + spec.idle_s)
            if now_s >= self._idle_from_s:
                self.reason = say("motion.at_rest", name=spec.signal)
                return None
            self.wake_s = self._idle_from_s
        if self._predictor:
            guess = self._predictor.value_at(reading, now_s)
            # A level that the signal has switched off is not kept on by a guess.
            share = spec.calibrated(guess) if share or not self._drives_level else 0.0
        low, high = spec.output
        target = low + self._curve(share) * (high - low) if share or not self._drives_level else 0.0
        self.goal = target
        value = self._slew.follow(target, now_s)
        if self._slew.moving or (self._predictor and self._predictor.moving):
            self.wake_s = min(self.wake_s, now_s + TICK_S)
        return value


def _slew_for(spec: MappingSpec) -> Slew:
    low, high = spec.output
    span = max(low, high) if spec.drives_level else abs(high - low)

    def rate_per_s(time_ms: float) -> float:
        return min(1000 * span / time_ms if time_ms and span else math.inf, spec.max_speed or math.inf)

    attack, release = rate_per_s(spec.attack_ms), rate_per_s(spec.release_ms)
    return Slew(attack, release) if spec.drives_level or high >= low else Slew(release, attack)
