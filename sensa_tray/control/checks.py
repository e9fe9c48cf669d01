"""What each part says of its own health. The status's problems and the doctor both come from these."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Literal

from msgspec import Struct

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


class Check(Struct, frozen=True):
    """One link of the chain. A link that is "waiting" is down, but no problem."""

    stage: Stage
    link: str
    state: CheckState
    text: str
    # Names it among the status's `faults`, for a view that shows this one alone.
    topic: str = ""


def fault(topic: str, text: str, stage: Stage = Stage.RUN) -> list[Check]:
    """A broken check, or none if there is no text."""
    return [Check(stage, "other" if stage is Stage.RUN else topic, "broken", text, topic)] if text else []


def in_order(checks: Iterable[Check]) -> list[Check]:
    stages = list(Stage)
    return sorted(dict.fromkeys(checks), key=lambda check: stages.index(check.stage))


def first_break(checks: Iterable[Check]) -> Check | None:
    return next((check for check in checks if check.state in ("broken", "waiting")), None)
