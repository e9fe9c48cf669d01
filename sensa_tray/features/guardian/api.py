"""The guardian: status and checks."""

from typing import Literal

from msgspec import Struct

from sensa_tray.config.keys import Key
from sensa_tray.control.checks import Check, fault


class GuardianStatus(Struct, kw_only=True):
    # It is "idle" while no device is connected, and "off" with SENSA_GUARDIAN=off.
    state: Literal["off", "idle", "starting", "watching", "failed"] = "idle"
    pid: int | None = None
    problem: str = ""


GUARDIAN_STATUS = Key("guardian", GuardianStatus, GuardianStatus)


def checks(status: GuardianStatus) -> list[Check]:
    return fault("guardian", status.problem)
