"""What a profile says about a signal, before it is built into a node."""

import enum
from collections.abc import Callable
from typing import Annotated, Protocol, TypeVar

from msgspec import Meta, Struct

from sensa_tray.signals.node import Node, Signal

DEFAULT_MAX_HOLD_S = 60.0
MaxHoldSeconds = Annotated[
    float, Meta(ge=0, description="Leave out a non-zero value that has not changed for this long. 0 is off.")
]

SharedNode = TypeVar("SharedNode", bound=Node)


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
