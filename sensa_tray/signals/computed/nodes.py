"""Computed signals at work: the rules on time and source that all operations share."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from sensa_tray.messages import say
from sensa_tray.signals.computed.filters import Filter
from sensa_tray.signals.geometry import DegenerateError
from sensa_tray.signals.node import NEVER, SLACK_S, TICK_S, Reading, Signal
from sensa_tray.signals.posy_names import SOURCE_PREFIX as POSY_SOURCE_PREFIX
from sensa_tray.signals.store import MAX_MAGNITUDE
from sensa_tray.signals.tags import TILES_SOURCE
from sensa_tray.signals.vector import Vector

# A constant, or a signal and its name in the profile.
Term = float | tuple[str, Signal]


class Inputs:
    def __init__(self, terms: Sequence[Term], max_age_s: float, spatial: bool) -> None:
        self.signals = [term[1] for term in terms if isinstance(term, tuple)]
        self.spatial = spatial
        # When the oldest input will be too old.
        self.expires_s = NEVER
        self._terms = terms
        self._max_age_s = max_age_s or NEVER

    def read(self, now_s: float) -> tuple[list[float], Reading]:
        """The numbers, and a reading with their joint time and source. Raises DegenerateError."""
        numbers: list[float] = []
        oldest_s, source, breaks = NEVER, "", 0
        self.expires_s = NEVER
        for term in self._terms:
            if not isinstance(term, tuple):
                numbers.append(term)
                continue
            name, signal = term
            reading = signal.reading
            if reading is None:
                raise DegenerateError(say("signals.computed.no_input", name=name, reason=signal.reason))
            if reading.time_s > now_s + SLACK_S:
                raise DegenerateError(say("signals.computed.future_input", name=name))
            numbers += signal.values if isinstance(signal, Vector) else (reading.value,)
            breaks += reading.breaks
            if reading.source:
                oldest_s = min(oldest_s, reading.time_s)
                source = source if source == reading.source else _joined(source, reading.source)
        expires_s = oldest_s + self._max_age_s + SLACK_S
        if now_s >= expires_s:
            raise DegenerateError(say("signals.computed.old_input"))
        self.expires_s = expires_s
        return numbers, Reading(0.0, min(oldest_s, now_s), source, "", breaks)


def _joined(one: str, other: str) -> str:
    if not one:
        return other
    game = other if one == TILES_SOURCE else one
    if TILES_SOURCE in (one, other) and not game.startswith(POSY_SOURCE_PREFIX):
        return game
    raise DegenerateError(say("signals.computed.mixed_senders"))


def _checked(value: float) -> float:
    if not -MAX_MAGNITUDE <= value <= MAX_MAGNITUDE:
        raise DegenerateError(say("signals.computed.too_large"))
    return value


class Computed(Signal):
    def __init__(self, inputs: Inputs, tag: str, formula: Callable[[Sequence[float]], float]) -> None:
        self.inputs, self.spatial, self.tag = inputs.signals, inputs.spatial, tag
        self._inputs = inputs
        self._formula = formula

    def update(self, now_s: float) -> bool:
        self.wake_s = NEVER
        try:
            numbers, joint = self._inputs.read(now_s)
            value = _checked(self._formula(numbers))
        except DegenerateError as error:
            return self.publish(None, str(error))
        self.wake_s = self._inputs.expires_s
        return self.publish(Reading(value, joint.time_s, joint.source, self.tag, joint.breaks))


class ComputedVector(Vector):
    def __init__(
        self, inputs: Inputs, tags: dict[str, str], formula: Callable[[Sequence[float]], Sequence[float]]
    ) -> None:
        super().__init__(tags)
        self.inputs, self.spatial = inputs.signals, inputs.spatial
        self._inputs = inputs
        self._formula = formula

    def update(self, now_s: float) -> bool:
        self.wake_s = NEVER
        try:
            numbers, joint = self._inputs.read(now_s)
            values = tuple(map(_checked, self._formula(numbers)))
        except DegenerateError as error:
            return self.publish(None, str(error))
        self.wake_s = self._inputs.expires_s
        return self.publish_values(values, joint.time_s, joint.source, joint.breaks)


class Filtered(Signal):
    """Its history ends with an invalid input, another sender or target, a stop or an avatar change."""

    def __init__(self, inputs: Inputs, tag: str, make_filter: Callable[[], Filter]) -> None:
        self.inputs, self.spatial, self.tag = inputs.signals, inputs.spatial, tag
        self._inputs = inputs
        self._make_filter = make_filter
        self._filter: Filter | None = None
        self._origin = ("", 0)
        self._fed_s = -NEVER

    def reset(self) -> None:
        self._filter = None

    def update(self, now_s: float) -> bool:
        try:
            return self._evaluate(now_s)
        except DegenerateError as error:
            self._filter, self.wake_s = None, NEVER
            return self.publish(None, str(error))

    def _evaluate(self, now_s: float) -> bool:
        numbers, joint = self._inputs.read(now_s)
        origin = joint.source, joint.breaks
        if self._filter is None or origin != self._origin or now_s < self._fed_s:
            self._filter, self._origin = self._make_filter(), origin
        elif now_s == self._fed_s:
            # No time has passed, so the first result stands; the next tick takes the newer input.
            self.wake_s = min(self.wake_s, now_s + TICK_S - SLACK_S)
            return False
        self._fed_s = now_s
        result = self._filter.feed(replace(joint, value=numbers[0] if numbers else 1.0, tag=self.tag), now_s)
        self.wake_s = min(self._filter.wake_s, self._inputs.expires_s)
        if result is None:
            return self.publish(None, say("signals.computed.delayed"))
        _checked(result.value)
        return self.publish(result)
