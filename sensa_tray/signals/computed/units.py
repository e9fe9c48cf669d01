"""The tag of a result from the tags of its inputs. A clash raises SpecError, when the profile loads."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sensa_tray.errors import FieldError
from sensa_tray.messages import say
from sensa_tray.signals.tags import (
    ANGLE,
    BASIS,
    LOCAL,
    METERS,
    PROXIMITY_RATE,
    SCALE,
    VELOCITY,
    described,
    split,
)


class Operand(NamedTuple):
    """One number that goes into an operation, as the profile names it."""

    name: str
    tag: str
    constant: bool = False


Rule = Callable[[Sequence[Operand]], str]

_RATES = {VELOCITY: ":Acceleration", ANGLE: ":AngularVelocity", PROXIMITY_RATE: ":ProximityAcceleration"}


def same(operands: Sequence[Operand]) -> str:
    """Plain numbers join anything."""
    tagged = [operand for operand in operands if operand.tag]
    for other in tagged[1:]:
        if other.tag != tagged[0].tag:
            raise _clash(tagged[0], other)
    return tagged[0].tag if tagged else ""


def none(operands: Sequence[Operand]) -> str:
    return ""


def product(operands: Sequence[Operand]) -> str:
    variables = sorted(operand.tag for operand in operands if not operand.constant)
    return METERS if variables == [LOCAL, LOCAL + SCALE] else same(operands)


def ratio(operands: Sequence[Operand]) -> str:
    return LOCAL if [operand.tag for operand in operands] == [METERS, LOCAL + SCALE] else same(operands)


def rate(operands: Sequence[Operand]) -> str:
    frame, quantity = split(operands[0].tag)
    return frame and frame + _RATES.get(quantity, quantity + VELOCITY)


def geometry(roles: str, quantity: str = "") -> Rule:
    """`roles` has a letter for each x, y, z triple: p for a position, d for a direction."""

    def rule(operands: Sequence[Operand]) -> str:
        triples = [_triple(operands[3 * i : 3 * i + 3], role) for i, role in enumerate(roles)]
        # Lengths first: they decide the frame.
        tagged = sorted((each for each in triples if each.tag), key=lambda each: each.tag.endswith(BASIS))
        if not tagged:
            return ""
        frame = split(tagged[0].tag)[0]
        for other in tagged[1:]:
            other_frame, other_quantity = split(other.tag)
            suits_either = other_quantity == BASIS and {frame, other_frame} == {LOCAL, METERS}
            if other_frame != frame and not suits_either:
                raise _clash(tagged[0], other)
        return frame + quantity

    return rule


def _triple(operands: Sequence[Operand], role: str) -> Operand:
    tag = same(operands)
    first = next(operand for operand in operands if operand.tag == tag)
    if split(tag)[1] not in (("",) if role == "p" else ("", BASIS, VELOCITY)):
        wanted = say("signals.unit.position") if role == "p" else say("signals.unit.direction")
        raise FieldError(
            "inputs", say("signals.units.wrong_order", name=first.name, found=described(tag), wanted=wanted)
        )
    return first


def _clash(one: Operand, other: Operand) -> FieldError:
    if {one.tag, other.tag} == {LOCAL, METERS}:
        fix = say("signals.units.make_metres")
    else:
        fix = say("signals.units.use_the_same")
    return FieldError(
        "inputs",
        say(
            "signals.units.differ",
            first=one.name,
            first_unit=described(one.tag),
            second=other.name,
            second_unit=described(other.tag),
            hint=fix,
        ),
    )
