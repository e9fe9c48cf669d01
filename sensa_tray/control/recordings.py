"""The commands of the workbench's Recordings view. They are private to the page."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from sensa_tray.control.commands import Command

Session = Annotated[str, Meta(max_length=64)]
Seconds = Annotated[float, Meta(ge=0, le=1e9)]


class RecordingSummary(Struct, frozen=True):
    name: str
    size_bytes: int
    # Seconds since 1970.
    saved_at: float
    # None if the file's ends do not say.
    duration_s: float | None
    simulated: bool
    # Whether it is being written.
    live: bool


class RecordingList(Struct, frozen=True):
    folder: str
    recordings: list[RecordingSummary]
    # How long the present recording has run, wherever its file is.
    elapsed_s: float | None


class ListRecordings(Command):
    pass


class StartRecording(Command):
    """Returns its name."""


class EndRecording(Command):
    pass


class RenameRecording(Command):
    name: str
    new_name: str


class DeleteRecording(Command):
    name: str


class ReplayRecording(Command):
    """Does a little more of the replay, and says how far it is. Ask until it is done."""

    session: Session
    name: str
    profile: str
    activate: bool = False


class PlotReplay(Command):
    """Returns the points to draw for this stretch of the session's replay."""

    session: Session
    from_s: Seconds
    to_s: Seconds


class ExportChannel(Command):
    """Returns the text of a file."""

    session: Session
    channel: str
    format: Literal["csv", "funscript"]
