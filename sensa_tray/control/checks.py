"""What each part says of its own health. The status's problems and the doctor both come from these."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any, Literal, Self

from msgspec import Struct, to_builtins

CheckState = Literal["ok", "broken", "waiting", "unknown"]


class Stage(StrEnum):
    """The chain from game to device, in the order in which faults are best fixed."""

    PROGRAM = "program"
    SETTINGS = "settings"
    PROFILE = "profile"
    RUN = "run"
    GAME = "game"
    INPUT = "input"
    PERMISSION = "permission"
    DEVICE = "device"
    DESKTOP = "desktop"


class Fix(Struct, frozen=True):
    """The one click that mends a check: a command to send or, if there is none, a view to open."""

    label: str
    # As on the wire, such as {"command": "connect_devices"}. Whoever sends a `Start` stamps it.
    command: dict[str, Any] | None = None
    # What follows "#" in the workbench's address, such as "profiles?name=default".
    view: str = ""

    @classmethod
    def sending(cls, label: str, command: Struct) -> Self:
        return cls(label, to_builtins(command))

    def __hash__(self) -> int:
        return hash((self.label, self.view))


class Check(Struct, frozen=True):
    """One link of the chain. A link that is "waiting" is down, but no problem."""

    stage: Stage
    link: str
    state: CheckState
    text: str
    # Names it among the status's `faults`, for a view that shows this one alone.
    topic: str = ""
    fix: Fix | None = None


def fault(topic: str, text: str, stage: Stage = Stage.RUN) -> list[Check]:
    """A broken check, or none if there is no text."""
    return [Check(stage, "other" if stage is Stage.RUN else topic, "broken", text, topic)] if text else []


def in_order(checks: Iterable[Check]) -> list[Check]:
    stages = list(Stage)
    return sorted(dict.fromkeys(checks), key=lambda check: stages.index(check.stage))


def first_break(checks: Iterable[Check]) -> Check | None:
    return next((check for check in checks if check.state in ("broken", "waiting")), None)
