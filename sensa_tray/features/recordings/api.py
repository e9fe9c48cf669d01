"""The commands of the workbench's Recordings view. They are private to the page."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from sensa_tray.config.keys import Key
from sensa_tray.control.commands import Command, Session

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


class Progress(Struct):
    # Differs whenever the replay was run afresh, as after an edit to its profile.
    run: int
    done: bool
    share: float
    duration_s: float
    # Why it ended early. What came before can still be seen and exported.
    problem: str
    # For each channel that never had a value, why it had none at the last step.
    unused: dict[str, str]
    signals_left_out: int


# The file that is being written.
RECORDING: Key[str | None] = Key("recording", str | None, lambda: None)


class ListRecordings(Command[RecordingList]):
    pass


class StartRecording(Command[str]):
    """Returns its name."""


class EndRecording(Command[None]):
    pass


class SaveRecording(Command[None]):
    """Saves the text of a recording that was made in another way."""

    name: str
    text: str


class RenameRecording(Command[None]):
    name: str
    new_name: str


class DeleteRecording(Command[None]):
    name: str


class ReplayRecording(Command[Progress]):
    """Does a little more of the replay, and says how far it is. Ask until it is done."""

    session: Session
    name: str
    profile: str
    activate: bool = False


class PlotReplay(Command[dict[str, Any]]):
    """Returns the points to draw for this stretch of the session's replay."""

    session: Session
    from_s: Seconds
    to_s: Seconds


class ExportChannel(Command[str]):
    """Returns the text of a file."""

    session: Session
    channel: str
    format: Literal["csv", "funscript"]
