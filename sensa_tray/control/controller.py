"""The one interface between the faces and the running program."""

from collections.abc import Callable
from typing import Protocol

from sensa_tray.control.commands import Command, Result
from sensa_tray.control.snapshot import Snapshot


class Controller(Protocol):
    """Every call is safe from any thread."""

    def send(self, command: Command[Result]) -> Result:
        """Carry the command out on the caller's thread and return its result. Raises SensaError.

        `Stop` sets the latch before anything else and waits for no other command. Others can take a while.
        """

    def snapshot(self) -> Snapshot: ...

    def moment_s(self) -> float:
        """For `Command.asked_at`: the earliest time at which what is arriving now may have been asked for."""

    def when_stirred(self, wake: Callable[[], None]) -> None:
        """Call `wake`, which must not block, as soon as a snapshot would no longer be `quiet`."""
