"""Looking through the parameters, and finding the one that moved."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from sensa_tray.control.commands import Command
from sensa_tray.control.editing import Session
from sensa_tray.control.snapshot import Parameter

MAX_ROWS = 200


class ParameterRows(Struct, frozen=True):
    # How many are stored, and how many of those match.
    stored: int
    matching: int
    rows: list[Parameter]
    chosen: Parameter | None


class QueryParameters(Command):
    """Returns `ParameterRows`: only the rows in view, so that the cost does not grow with the avatar."""

    # Words that must all be in the name, in any letter case.
    search: Annotated[str, Meta(max_length=512)] = ""
    show: Literal["all", "moving", "used"] = "all"
    first: Annotated[int, Meta(ge=0)] = 0
    count: Annotated[int, Meta(ge=0, le=MAX_ROWS)] = 50
    # The source and name of one more parameter to report, in view or not.
    chosen: tuple[str, str] = ("", "")


class FindMovement(Command):
    """Returns a list of `signals.movement.Movement`: what has moved since this session first asked."""

    session: Session


class SuggestSignal(Command):
    """Returns `config.suggestions.Suggestion`: the usual way to read this parameter."""

    parameter: Annotated[str, Meta(min_length=1, max_length=512)]
