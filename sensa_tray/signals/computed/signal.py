"""The `computed` signal: what a profile says, checked and built."""

import functools
from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta

from sensa_tray.errors import FieldError, LocatedError
from sensa_tray.messages import say
from sensa_tray.signals.computed import units
from sensa_tray.signals.computed.nodes import Computed, ComputedVector, Filtered, Inputs, Term
from sensa_tray.signals.computed.operations import OPERATIONS, OperationName, pose, triples
from sensa_tray.signals.computed.settings import Settings
from sensa_tray.signals.computed.units import Operand
from sensa_tray.signals.geometry import minus
from sensa_tray.signals.node import Signal
from sensa_tray.signals.spec import Builder, SignalSpec, View
from sensa_tray.signals.store import MAX_MAGNITUDE
from sensa_tray.signals.tags import ANGLE
from sensa_tray.signals.vector import Vector

_DEFAULT_RELEASE_THRESHOLD = 0.4
_SHORTEST_MAX_AGE_MS = 100
_MAX_INPUTS = 18
Number = Annotated[float, Meta(ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)]


class ComputedSpec(SignalSpec, tag="computed", frozen=True, kw_only=True):
    op: Annotated[OperationName, Meta(description="The operation.")]
    inputs: Annotated[
        tuple[str | Number, ...],
        Meta(max_length=_MAX_INPUTS, description="Signals or numbers. A vector stands for all its parts."),
    ] = ()
    time_ms: Annotated[float, Meta(ge=0, le=60_000, description="The operation's time.")] = 250.0
    threshold: Annotated[Number, Meta(description="From here up, the input counts as high.")] = 0.5
    release_threshold: Annotated[
        Number | None, Meta(description="Hysteresis turns off at or below this. Default: 0.4.")
    ] = None
    frequency_hz: Annotated[float, Meta(ge=0, le=100, description="Waves a second.")] = 1.0
    amplitude: Annotated[Number, Meta(description="How far the wave swings from its offset.")] = 1.0
    offset: Annotated[Number, Meta(description="The middle of the wave.")] = 0.0
    weights: Annotated[
        tuple[Annotated[float, Meta(ge=0, le=MAX_MAGNITUDE)], ...],
        Meta(description="One for each input. Default: all 1."),
    ] = ()
    opposed: Annotated[bool, Meta(description="The target faces the reference, not the same way.")] = False
    max_age_ms: Annotated[
        float, Meta(ge=0, le=60_000, description="Give no value if an input is older than this. 0 is off.")
    ] = 0.0

    def __post_init__(self) -> None:
        if 0 < self.max_age_ms < _SHORTEST_MAX_AGE_MS:
            raise FieldError("max_age_ms", say("signals.computed.max_age", limit=_SHORTEST_MAX_AGE_MS))
        if self.op == "dead_zone" and self.threshold < 0:
            raise FieldError("threshold", say("signals.computed.negative_dead_zone"))
        if self.op == "hysteresis" and self._release_threshold > self.threshold:
            raise FieldError(
                "release_threshold", say("signals.computed.above_threshold", threshold=f"{self.threshold:g}")
            )

    @property
    def _release_threshold(self) -> float:
        if self.release_threshold is None:
            return min(_DEFAULT_RELEASE_THRESHOLD, self.threshold)
        return self.release_threshold

    def can_be_shared(self) -> bool:
        # The builder measures each one's chain of inputs while building it.
        return False

    def build(self, builder: Builder, view: View) -> Signal:
        terms = [_term(builder, view, given, number) for number, given in enumerate(self.inputs, 1)]
        spatial = any(term[1].spatial for term in terms if isinstance(term, tuple))
        if self.op == "difference" and [len(_parts(term)) for term in terms] == [3, 3]:
            return _vector_difference(Inputs(terms, self.max_age_ms / 1000, spatial), terms)
        self._check_count(terms)
        weights: tuple[float, ...] = ()
        if self.op == "weighted_average":
            terms, weights = self._weighted(terms)
        operation, settings = OPERATIONS[self.op], self._settings(weights)
        operands = [_operand(part) for term in terms for part in _parts(term)]
        inputs, tag = Inputs(terms, self.max_age_ms / 1000, spatial), operation.unit_rule(operands)
        if formula := operation.formula:
            return Computed(inputs, tag, lambda numbers: formula(numbers, settings))
        if kind := operation.filter:
            return Filtered(inputs, tag, lambda: kind(settings))
        tags = dict.fromkeys(("depth", "sway", "surge"), tag)
        if len(operands) == max(operation.counts):
            tags |= dict.fromkeys(("twist", "roll", "pitch"), tag and tag + ANGLE)
        return ComputedVector(inputs, tags, lambda numbers: pose(numbers, settings))

    def _settings(self, weights: tuple[float, ...]) -> Settings:
        return Settings(
            time_s=self.time_ms / 1000,
            threshold=self.threshold,
            release_threshold=self._release_threshold,
            frequency_hz=self.frequency_hz,
            amplitude=self.amplitude,
            offset=self.offset,
            weights=weights,
            opposed=self.opposed,
        )

    def _check_count(self, terms: Sequence[Term]) -> None:
        operation = OPERATIONS[self.op]
        count = sum(len(_parts(term)) for term in terms)
        if count in operation.counts:
            return
        wanted = operation.inputs
        if min(operation.counts) > 2:
            counts = functools.reduce(
                lambda one, other: say("core.either", first=one, second=other), map(str, operation.counts)
            )
            wanted = say("signals.takes.counted", inputs=wanted, counts=counts)
        fault = say("signals.computed.wrong_count", operation=self.op, wanted=wanted, count=count)
        for term in terms:
            if isinstance(term, tuple) and term[1].components and count > max(operation.counts):
                name, (first, *others) = term[0], term[1].components
                fault = say(
                    "signals.computed.stands_for", text=fault, name=name, count=len(others) + 1, part=first
                )
                break
        raise FieldError("inputs", fault)

    def _weighted(self, terms: Sequence[Term]) -> tuple[list[Term], tuple[float, ...]]:
        """Without the inputs of weight 0, which then need no value."""
        parts = [part for term in terms for part in _parts(term)]
        weights = self.weights or (1.0,) * len(parts)
        if len(weights) != len(parts):
            raise FieldError(
                "weights", say("signals.computed.weights", count=len(weights), wanted=len(parts))
            )
        if not any(weights):
            raise FieldError("weights", say("signals.computed.no_weight"))
        kept = [part for part, weight in zip(parts, weights, strict=True) if weight]
        return kept, tuple(filter(None, weights))


def _term(builder: Builder, view: View, given: str | float, number: int) -> Term:
    if not isinstance(given, str):
        return float(given)
    try:
        return given, builder.signal(given, view)
    except LocatedError:
        raise
    except FieldError as error:
        raise FieldError(f"inputs[{number}]", error.fault) from error


def _parts(term: Term) -> list[Term]:
    if isinstance(term, tuple) and isinstance(term[1], Vector):
        name, vector = term[0], term[1]
        return [(f"{name}.{component}", vector.part(component)) for component in vector.components]
    return [term]


def _operand(term: Term) -> Operand:
    return Operand(term[0], term[1].tag) if isinstance(term, tuple) else Operand(f"{term:g}", "", True)


def _vector_difference(inputs: Inputs, terms: Sequence[Term]) -> Signal:
    pairs = zip("xyz", _parts(terms[0]), _parts(terms[1]), strict=True)
    tags = {name: units.same([_operand(one), _operand(other)]) for name, one, other in pairs}
    return ComputedVector(inputs, tags, lambda numbers: minus(*triples(numbers)))
