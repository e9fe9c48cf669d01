"""The table of operations: what each takes, what it does, and a line of help for forms."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from sensa_tray.messages import say
from sensa_tray.signals import geometry
from sensa_tray.signals.computed import filters, units
from sensa_tray.signals.computed.settings import Settings
from sensa_tray.signals.geometry import DegenerateError, Frame, Triple, minus, normal_of, scaled
from sensa_tray.signals.tags import ANGLE

OperationName = Literal[
    "average", "weighted_average", "sum", "difference", "product", "ratio", "minimum", "maximum",
    "magnitude", "dead_zone", "point_distance", "plane_depth", "plane_offset", "plane_depth_from_axes",
    "plane_offset_from_axes", "vector_angle", "plane_angle", "pose", "smooth", "hysteresis", "delay",
    "derivative", "peak_hold", "rising_edge", "falling_edge", "pulse", "cooldown", "duration", "sine",
    "envelope",
]  # fmt: skip

MAX_TERMS = 16
Formula = Callable[[Sequence[float], Settings], float]


@dataclass(frozen=True)
class Operation:
    help: str
    # The inputs in words, and how many numbers they may come to.
    inputs: str
    counts: Sequence[int]
    # The keys that it reads besides `inputs` and `max_age_ms`.
    parameters: tuple[str, ...] = ()
    unit_rule: units.Rule = units.same
    # One of these, except for `pose`, which gives several numbers.
    formula: Formula | None = None
    filter: type[filters.Filter] | None = None


def triples(numbers: Sequence[float]) -> list[Triple]:
    return [(numbers[i], numbers[i + 1], numbers[i + 2]) for i in range(0, len(numbers), 3)]


def pose(numbers: Sequence[float], settings: Settings) -> tuple[float, ...]:
    point, *axes, origin, right, forward = triples(numbers)
    reference = Frame(right, forward)
    travel = reference.travel(minus(point, origin))
    if not axes:
        return travel
    sign = -1 if settings.opposed else 1
    return (*travel, *reference.turn(scaled(axes[0], sign), scaled(axes[1], sign)))


def _weighted_average(numbers: Sequence[float], settings: Settings) -> float:
    total = sum(settings.weights)
    return sum(weight / total * number for weight, number in zip(settings.weights, numbers, strict=True))


def _ratio(numbers: Sequence[float], settings: Settings) -> float:
    if not numbers[1]:
        raise DegenerateError(say("signals.computed.divides_by_zero"))
    return numbers[0] / numbers[1]


def _of_many(
    text: str, formula: Callable[[Sequence[float]], float], rule: units.Rule = units.same
) -> Operation:
    counts = range(1, MAX_TERMS + 1)
    return Operation(
        text,
        say("signals.takes.numbers", limit=MAX_TERMS),
        counts,
        (),
        rule,
        lambda numbers, _: formula(numbers),
    )


def _geometric(
    text: str, inputs: str, roles: str, formula: Callable[..., float], unit: str = ""
) -> Operation:
    rule = units.geometry(roles, unit)
    return Operation(text, inputs, (3 * len(roles),), (), rule, lambda numbers, _: formula(*triples(numbers)))


def _timed(
    text: str, kind: type[filters.Filter], *parameters: str, rule: units.Rule = units.same
) -> Operation:
    return Operation(text, say("signals.takes.one_number"), (1,), parameters, rule, filter=kind)


def _switch(text: str, kind: type[filters.Filter], *parameters: str) -> Operation:
    return _timed(text, kind, "threshold", *parameters, rule=units.none)


_PLANE = say("signals.takes.point_and_plane")
_AXES = say("signals.takes.point_and_axes")

OPERATIONS: dict[OperationName, Operation] = {
    "average": _of_many("The mean.", lambda numbers: sum(numbers) / len(numbers)),
    "weighted_average": Operation(
        "The mean, with a weight for each input. An input of weight 0 may have no value.",
        say("signals.takes.numbers", limit=MAX_TERMS),
        range(1, MAX_TERMS + 1),
        ("weights",),
        formula=_weighted_average,
    ),
    "sum": _of_many("The sum.", sum),
    "difference": Operation(
        "The first minus the second. Two vectors give a vector.",
        say("signals.takes.two_of_a_kind"),
        (2,),
        formula=lambda numbers, _: numbers[0] - numbers[1],
    ),
    "product": _of_many("The product. Avatar units times avatar_scale are metres.", math.prod, units.product),
    "ratio": Operation(
        "The first over the second.", say("signals.takes.two_numbers"), (2,), (), units.ratio, _ratio
    ),
    "minimum": _of_many("The smallest.", min),
    "maximum": _of_many("The largest.", max),
    "magnitude": _of_many(
        "The length of a vector, or a number's size.", lambda numbers: math.hypot(*numbers)
    ),
    "dead_zone": Operation(
        "0 while the size is at most the threshold; otherwise the input.",
        say("signals.takes.one_number"),
        (1,),
        ("threshold",),
        formula=lambda numbers, settings: 0.0 if abs(numbers[0]) <= settings.threshold else numbers[0],
    ),
    "point_distance": _geometric(
        "The distance between two points.", say("signals.takes.two_points"), "pp", math.dist
    ),
    "plane_depth": _geometric(
        "How far a point is from a plane; positive on the normal's side.", _PLANE, "ppd", geometry.plane_depth
    ),
    "plane_offset": _geometric(
        "How far a point is from the line of a plane's normal.", _PLANE, "ppd", geometry.plane_offset
    ),
    "plane_depth_from_axes": _geometric(
        "As plane_depth, with the first axis crossed with the second as the normal.",
        _AXES,
        "ppdd",
        lambda point, origin, u, v: geometry.plane_depth(point, origin, normal_of(u, v)),
    ),
    "plane_offset_from_axes": _geometric(
        "As plane_offset, with the plane given by two axes.",
        _AXES,
        "ppdd",
        lambda point, origin, u, v: geometry.plane_offset(point, origin, normal_of(u, v)),
    ),
    "vector_angle": _geometric(
        "The angle between two directions, 0 to 180 degrees.",
        say("signals.takes.two_directions"),
        "dd",
        geometry.vector_angle,
        ANGLE,
    ),
    "plane_angle": _geometric(
        "The angle from a plane to a direction, -90 to 90 degrees.",
        say("signals.takes.direction_and_normal"),
        "dd",
        geometry.plane_angle,
        ANGLE,
    ),
    "pose": Operation(
        "A target in a reference's frame: depth, sway and surge, and for a pose also twist, roll and pitch.",
        say("signals.takes.target_and_reference"),
        (12, 18),
        ("opposed",),
        lambda operands: units.geometry("pddpdd" if len(operands) == 18 else "ppdd")(operands),
    ),
    "smooth": _timed("Follows the input, covering 63% of a step in time_ms.", filters.Smooth, "time_ms"),
    "hysteresis": _switch(
        "1 from the threshold up, until the input falls to release_threshold.",
        filters.Hysteresis,
        "release_threshold",
    ),
    "delay": _timed("The input as it was time_ms ago.", filters.Delay, "time_ms"),
    "derivative": _timed("The change per second.", filters.Derivative, rule=units.rate),
    "peak_hold": _timed("Holds each peak for time_ms.", filters.PeakHold, "time_ms"),
    "rising_edge": _switch("1 for a moment when the input reaches the threshold.", filters.Edge),
    "falling_edge": _switch("1 for a moment when the input falls below the threshold.", filters.FallingEdge),
    "pulse": _switch("1 for time_ms after each rising edge.", filters.Pulse, "time_ms"),
    "cooldown": _switch("As rising_edge, but at most once in time_ms.", filters.Cooldown, "time_ms"),
    "duration": _switch("1 once the input has been high for time_ms.", filters.Duration, "time_ms"),
    "sine": Operation(
        "A wave about the offset. The input, if there is one, scales its amplitude.",
        say("signals.takes.optional_number"),
        (0, 1),
        ("frequency_hz", "amplitude", "offset"),
        filter=filters.Sine,
    ),
    "envelope": _switch(
        "Rises from 0 to 1 over time_ms while the input is high, and falls likewise.",
        filters.Envelope,
        "time_ms",
    ),
}
