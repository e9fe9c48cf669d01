"""Looking through the parameters, and finding the one that moved."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from sensa_tray.config.drafts import Values
from sensa_tray.control.commands import Command, Session
from sensa_tray.signals.movement import Movement

MAX_ROWS = 200


class Parameter(Struct, frozen=True):
    name: str
    value: float | int | bool
    type: Literal["float", "int", "bool"]
    source: str
    # Since it last changed.
    age_s: float
    stale: bool
    # Whether the profile reads it.
    used: bool


class Suggestion(Struct, frozen=True):
    name: str
    signal: Values
    # The mapping's keys besides its signal and channel.
    mapping: Values


class ListParameters(Command[list[Parameter]]):
    pass


class ParameterRows(Struct, frozen=True):
    # How many are stored, and how many of those match.
    stored: int
    matching: int
    rows: list[Parameter]
    chosen: Parameter | None


class QueryParameters(Command[ParameterRows]):
    """Returns `ParameterRows`: only the rows in view, so that the cost does not grow with the avatar."""

    # Words that must all be in the name, in any letter case.
    search: Annotated[str, Meta(max_length=512)] = ""
    show: Literal["all", "moving", "used"] = "all"
    first: Annotated[int, Meta(ge=0)] = 0
    count: Annotated[int, Meta(ge=0, le=MAX_ROWS)] = 50
    # The source and name of one more parameter to report, in view or not.
    chosen: tuple[str, str] = ("", "")


class FindMovement(Command[list[Movement]]):
    """Returns a list of `signals.movement.Movement`: what has moved since this session first asked."""

    session: Session


class EndSearch(Command[None]):
    """Ends a session of `FindMovement`, which otherwise goes on while its page is hidden."""

    session: Session


class SuggestSignal(Command[Suggestion]):
    """Returns `Suggestion`: the usual way to read this parameter."""

    parameter: Annotated[str, Meta(min_length=1, max_length=512)]
    # The lowest and highest value that it was seen to have. Without them, its present one counts.
    seen: tuple[float, float] | None = None
