"""What inputs report. An event has no time of its own: it happens at the step that takes it."""

from msgspec import Struct

Value = float | int | bool

PARAMETER_PREFIX = "/avatar/parameters/"


class Event(Struct, array_like=True, gc=False):
    """Each kind has a tag and a field order, which are part of the recording format."""


class Received(Event, tag="write"):
    """A parameter was heard. `name` has no `/avatar/parameters/`."""

    source: str
    name: str
    value: Value
    # How long before the step it was measured, where the input knows.
    age_s: float = 0.0


class Traffic(Event, tag="traffic"):
    """A datagram that held no parameter."""

    source: str


class Alive(Event, tag="alive"):
    """The source answered a question, so its silence means "held still"."""

    source: str


class Listed(Event, tag="listed"):
    """Values that were asked for. They fill gaps, and never replace or revive what was heard."""

    source: str
    values: dict[str, Value]
    avatar_id: str = ""
    # Names that exist, though their values cannot be trusted.
    valueless: tuple[str, ...] = ()


class Unconfirmed(Event, tag="unconfirmed"):
    """These were listed too long ago. Those that have not been heard since are forgotten."""

    source: str
    names: tuple[str, ...]


class Learned(Event, tag="learned"):
    """What another engine had worked out of a plug's length. It replaces what this one has."""

    source: str
    # Such as OGB/Orf/ID/PenOthers.
    receiver: str
    # The length; in an SPS2 socket, the guess that stands until there are enough votes.
    metres: float | None
    votes_m: tuple[float, ...] = ()


class AvatarChange(Event, tag="avatar"):
    source: str
    avatar_id: str


class Lost(Event, tag="lost"):
    """The values of this source, or of every source, are stale from now on."""

    source: str | None = None
