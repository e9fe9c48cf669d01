"""Calibration: measuring what a mapping reads, and saving its ends."""

from typing import Annotated

from msgspec import Meta, Struct

from sensa_tray.config.keys import Key
from sensa_tray.control.commands import Command
from sensa_tray.errors import SensaError
from sensa_tray.messages import say

LONGEST_MEASUREMENT_S = 60.0
LONGEST_COUNTDOWN_S = 30
# Ends closer than this are noise, which the mapping would turn into full travel.
SMALLEST_RANGE = 0.001

# Whether the profile in use has a `partner` signal.
FOLLOWS_PARTNER = Key("follows_partner", bool, bool)

Position = Annotated[int, Meta(ge=0)]


class Measured(Struct, frozen=True):
    low: float
    high: float
    median: float
    count: int


class MeasureMapping(Command[Measured]):
    """Watches a mapping's reading, and returns `Measured` when done. It needs no activation.

    `mapping` counts from 0. A countdown is audible, and so is the end of what follows it.
    """

    mapping: Position
    seconds: Annotated[float, Meta(ge=0, le=LONGEST_MEASUREMENT_S)] = 0.3
    countdown_s: Annotated[int, Meta(ge=0, le=LONGEST_COUNTDOWN_S)] = 0


class SaveCalibration(Command[tuple[float, float]]):
    """Saves a mapping's `input` in the profile in use, and returns it as rounded. Activation is kept."""

    mapping: Position
    input: tuple[float, float]
    # Reverse the two if the mapping is reversed now: a range of movement has no direction of its own.
    keep_direction: bool = False
    # If given, what the mapping must still be following.
    signal: str = ""


class MountStatus(Struct, frozen=True):
    rotation_deg: float
    # The roll and pitch that count as straight.
    centre_deg: tuple[float, float]


class ShowMount(Command[MountStatus | None]):
    """None if the profile in use has no `partner` signal."""


class CentrePartner(Command[MountStatus]):
    """Saves the partner's present direction as straight, in the profile in use. Activation is kept."""

    countdown_s: Annotated[int, Meta(ge=0, le=LONGEST_COUNTDOWN_S)] = 0


class ResetCentre(Command[MountStatus]):
    """Goes back to the avatar's own straight."""


class TurnMount(Command[MountStatus]):
    """Saves how far the sideways axes are turned about the stroke."""

    rotation_deg: Annotated[float, Meta(ge=-360, le=360)]


def ends_of(first: Measured, second: Measured) -> tuple[float, float]:
    """The readings at two places that were each held still."""
    if first.low <= second.high and second.low <= first.high:
        raise SensaError(say("calibration.ends_overlap"))
    return first.median, second.median
