"""The report: commands."""

from typing import Literal

from msgspec import Struct

from sensa_tray.control.commands import Command

Step = Literal["feature", "stop", "link_loss"]
Outcome = Literal["as_described", "nothing", "other_motor", "too_strong", "stopped", "late", "kept_running"]


class MadeReport(Struct, frozen=True):
    # The text of each file in the archive.
    files: dict[str, str]
    archive: bytes


class MakeReport(Command[MadeReport]):
    """It saves and sends nothing."""


class AnswerCheck(Command[None]):
    """Saves what the user saw in one step of the hardware check. It takes no free text."""

    name: str
    step: Step
    feature: str
    outcome: Outcome
    # Whether the program itself saw the stop, or the loss of the link.
    noticed: bool | None = None
