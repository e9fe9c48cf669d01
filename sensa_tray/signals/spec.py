"""What a profile says about a signal, before it is built into a node."""

import difflib
import enum
from collections.abc import Callable, Iterable
from typing import Annotated, Protocol, TypeVar

from msgspec import Meta, Struct

from sensa_tray.signals.node import Node, Signal

_MAX_COMPARED_CHARACTERS = 48
_MAX_COMPARED_CHOICES = 1000
_MAX_LISTED_CHARACTERS = 2000

DEFAULT_MAX_HOLD_S = 60.0
MaxHoldSeconds = Annotated[
    float, Meta(ge=0, description="Leave out a non-zero value that has not changed for this long. 0 is off.")
]

SharedNode = TypeVar("SharedNode", bound=Node)


class SpecError(ValueError):
    """A key's value is wrong. `key` is relative to the table that is being checked."""

    def __init__(self, key: str, fault: str) -> None:
        super().__init__(f"{key}: {fault}")
        self.key = key
        self.fault = fault


class LocatedError(SpecError):
    """Its key is complete, so the signals that led to it add nothing."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest right spelling, or else all of them."""
    by_folded = {choice.lower(): choice for choice in choices}
    # Comparing two words can take time by the cube of their length.
    short = [choice for choice in by_folded if len(choice) <= _MAX_COMPARED_CHARACTERS]
    typed = word[: 3 * _MAX_COMPARED_CHARACTERS].lower()
    if nearest := difflib.get_close_matches(typed, short[:_MAX_COMPARED_CHOICES], n=1):
        return f'Did you mean "{by_folded[nearest[0]]}"?'
    listed = ", ".join(by_folded.values())
    if len(listed) > _MAX_LISTED_CHARACTERS:
        listed = listed[:_MAX_LISTED_CHARACTERS] + ".."
    return f"Choose from: {listed}." if by_folded else "None is defined."


class View(enum.Enum):
    """One signal is built once for each way in which it is used."""

    READING = enum.auto()
    # The game does not repeat an unchanged gate, so a stale or held value counts while its source lives.
    GATE = enum.auto()
    SPEED = enum.auto()


class Builder(Protocol):
    """What a spec may ask for while it builds its node."""

    def signal(self, name: str, view: View) -> Signal:
        """Another signal of the same profile."""

    def shared(self, factory: Callable[[], SharedNode]) -> SharedNode:
        """The one node from this factory. It outlives a profile change, and with it what it has learned."""


class SignalSpec(Struct, tag_field="kind", frozen=True, kw_only=True):
    def build(self, builder: Builder, view: View) -> Signal:
        """Make the node. It is asked for `View.SPEED` only if `has_own_speed` says so."""
        raise NotImplementedError

    def can_be_shared(self) -> bool:
        """Whether equal specs may be one node, so that what they match is read once."""
        return True

    def has_own_speed(self) -> bool:
        return False
