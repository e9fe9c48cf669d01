"""What a face can ask for. Commands of one part of the program are in that part's module, beside this one."""

import re
from typing import Any, ClassVar, Literal, Self

from msgspec import Struct, structs


def _snake_case(class_name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", class_name).lower()


class Command(Struct, tag_field="command", tag=_snake_case, forbid_unknown_fields=True):
    """On the wire, UseProfile("gentle") is {"command": "use_profile", "name": "gentle"}."""

    # Over the API, a command waits for a worker only behind others of its own lane.
    lane: ClassVar[Literal["stop", "start", "other"]] = "other"

    def asked_at(self, moment_s: float) -> Self:
        """The command as it should be sent on, by whoever takes it from the user at that moment."""
        return self


class Start(Command, kw_only=True):
    """Base of the commands that can set a device going. A stop made after `seen` refuses them."""

    # The status's `stop_id`, or the `time.perf_counter` at which the user asked.
    seen: float | None = None

    @property
    def starts_output(self) -> bool:
        return True

    def asked_at(self, moment_s: float) -> Self:
        return self if self.seen is not None else structs.replace(self, seen=moment_s)


class Stop(Command):
    """The emergency stop. `reason` completes "Stopped by ..."."""

    lane = "stop"

    reason: str = "a stop command"


class Resume(Start):
    lane = "start"


class Activate(Start):
    lane = "start"


class Deactivate(Command):
    lane = "stop"


class Quit(Command):
    lane = "stop"


class UseProfile(Command):
    name: str
    # Whether the next start uses it too.
    remember: bool = True


class Suspend(Command):
    """The computer sleeps or the user logs off. Returns when the devices have been told to stop."""

    lane = "stop"


class Wake(Command):
    pass


class ChangeSettings(Command):
    """Each change is a key path and its value; None removes the key."""

    changes: list[tuple[list[str], Any]]


class ReportProblem(Command):
    """A face shows a problem of its own, such as a hotkey that is taken. Empty text withdraws it."""

    topic: Literal["hotkey", "tray"]
    text: str = ""


class ReportNoDisplay(Command):
    """This run has no tray and no stop key. That is no fault, but the doctor must not vouch for the key."""


class Show(Command):
    """A second launch asks the running program to make itself seen."""


class ListParameters(Command):
    """Returns a list of `Parameter`."""


class WorkbenchUrl(Command):
    """Returns the address to open, which holds this run's token."""
