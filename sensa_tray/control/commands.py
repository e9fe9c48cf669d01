"""What a face can ask for. A feature's commands are in its `api`."""

import re
from typing import Annotated, Any, ClassVar, Generic, Literal, Self, TypeVar

from msgspec import Meta, Struct, structs

from sensa_tray.control.checks import Check
from sensa_tray.messages import constant_or

Result = TypeVar("Result")
# Made up by a page, so that two pages do not share the work that is done for them.
Session = Annotated[str, Meta(max_length=64)]


def _snake_case(class_name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", class_name).lower()


class Command(Struct, Generic[Result], tag_field="command", tag=_snake_case, forbid_unknown_fields=True):
    """On the wire, UseProfile("gentle") is {"command": "use_profile", "name": "gentle"}.

    Its parameter is the type of its result.
    """

    # Over the API, a command waits for a worker only behind others of its own lane.
    lane: ClassVar[Literal["stop", "start", "other"]] = "other"

    def asked_at(self, moment_s: float) -> Self:
        """The command as it should be sent on, by whoever takes it from the user at that moment."""
        return self


class Start(Command[Result], kw_only=True):
    """Base of the commands that can set a device going. A stop made after `seen` refuses them."""

    # The status's `stop_id`, or the `time.perf_counter` at which the user asked.
    seen: float | None = None

    @property
    def starts_output(self) -> bool:
        return True

    def asked_at(self, moment_s: float) -> Self:
        return self if self.seen is not None else structs.replace(self, seen=moment_s)


class Stop(Command[None]):
    """The emergency stop. `reason` completes "Stopped by ..."."""

    lane = "stop"

    reason: str = ""
    # For a face that cannot send a message: the code of one with no arguments, in place of `reason`.
    code: str = ""

    @property
    def worded_reason(self) -> str:
        return constant_or(self.code, self.reason)


class Resume(Start[None]):
    lane = "start"


class Activate(Start[None]):
    lane = "start"


class Deactivate(Command[None]):
    lane = "stop"


class PauseOutput(Command[None], tag="pause"):
    """Rests what the avatar drives, and ends a test or a jog, until Resume. It is not saved."""

    lane = "stop"


class SetMasterIntensity(Command[None], tag="intensity"):
    """For this run. It scales what the avatar drives, within each device's limits."""

    lane = "start"

    percent: Annotated[float, Meta(ge=0, le=100)]


class Quit(Command[None]):
    lane = "stop"


class UseProfile(Command[None]):
    name: str
    # Whether the next start uses it too.
    remember: bool = True


class Suspend(Command[None]):
    """The computer sleeps or the user logs off. Returns when the devices have been told to stop."""

    lane = "stop"


class Wake(Command[None]):
    pass


class ChangeSettings(Command[None]):
    """Each change is a key path and its value; None removes the key."""

    changes: list[tuple[list[str], Any]]


class ReportProblem(Command[None]):
    """A face shows a problem of its own, such as a hotkey that is taken. Empty text withdraws it."""

    topic: Literal["hotkey", "tray"]
    text: str = ""


class ReportNoDisplay(Command[None]):
    """This run has no tray and no stop key. That is no fault, but the doctor must not vouch for the key."""


class ReportLanguages(Command[None]):
    """The system's languages, most wanted first, as tags such as "ja_JP". Only a face can ask for them."""

    tags: list[str]


class Show(Command[None]):
    """A second launch asks the running program to make itself seen."""


class Diagnose(Command[list[Check]]):
    """Returns the checks, in the order of the chain from game to device."""


class LogFile(Command[str]):
    """Returns the path of the log."""


class WorkbenchUrl(Command[str]):
    """Returns the address to open, which holds this run's token."""
