"""The JSON messages that a relay sends. Fields that are not listed here are ignored."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

MAX_MESSAGE_BYTES = 1 << 20
MAX_EXTRAS = 255

Name = Annotated[str, Meta(min_length=1, max_length=255)]
Names = Annotated[tuple[Name, ...], Meta(max_length=MAX_EXTRAS)]
Milliseconds = Annotated[float, Meta(ge=-1e15, le=1e15)]


class ExtraLists(Struct, frozen=True):
    bones: Names = ()
    values: Names = ()
    since: Milliseconds = 0


class Listing(Struct):
    uid: Name
    sends: tuple[str, ...] = ()
    extra: ExtraLists | None = None


class Message(Struct, tag_field="t", tag=str.lower):
    pass


class Session(Message):
    transport: str = "sctp"
    multiplexed: bool | None = False


class Pong(Message):
    t1: Milliseconds
    ts: Milliseconds


class Peers(Message):
    # Read one by one, so that a faulty entry cannot hide a removal.
    add: list[Any] | None = None
    remove: list[Any] | None = None

    def listings(self) -> list[Listing]:
        """An entry that cannot be read declares nothing, if it has a uid at all."""
        found = []
        for entry in self.add or ():
            for attempt in (entry, {"uid": entry.get("uid")} if isinstance(entry, dict) else None):
                try:
                    found.append(msgspec.convert(attempt, Listing))
                    break
                except msgspec.ValidationError:
                    continue
        return found


class Silence(Message):
    uid: str
    reason: Any = "other"


class Error(Message):
    code: Any = ""
    detail: Any = ""


_DECODER = msgspec.json.Decoder(Session | Pong | Peers | Silence | Error)


def parse(text: str) -> Message | None:
    """None for what is unknown or malformed, which the protocol says to ignore."""
    try:
        message: Message = _DECODER.decode(text)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None
    return message


def compose(kind: str, **fields: object) -> str:
    return msgspec.json.encode({"t": kind, **fields}).decode()
