"""What a profile says about a mapping."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from sensa_tray.errors import FieldError
from sensa_tray.messages import say
from sensa_tray.motion.channels import LEVEL_CHANNELS, Channel, Route
from sensa_tray.motion.curves import CurveName, Points, check_points

Fraction = Annotated[float, Meta(ge=0, le=1)]
Milliseconds = Annotated[float, Meta(ge=0, le=60_000)]


class MappingSpec(Struct, frozen=True, kw_only=True):
    signal: Annotated[str, Meta(description="The signal to follow.")]
    channel: Annotated[Channel, Meta(description="The channel to drive.")]
    device: Annotated[str | None, Meta(description="Drive only this device, or DEVICE/FEATURE.")] = None
    gate: Annotated[str | None, Meta(description="A signal that must be at least 0.5.")] = None
    response: Annotated[
        Literal["level", "speed"], Meta(description="Follow the signal itself, or how fast it moves.")
    ] = "level"
    input: Annotated[tuple[float, float], Meta(description="The readings at 0% and 100%.")] = (0.0, 1.0)
    dead_zone: Annotated[float, Meta(ge=0, lt=1, description="This much of the input counts as 0%.")] = 0.0
    curve: Annotated[
        CurveName | Annotated[Points, Meta(min_length=2, max_length=64)],
        Meta(description="A named curve, or points to pass through."),
    ] = "linear"
    output: Annotated[tuple[Fraction, Fraction], Meta(description="The channel at 0% and 100%.")] = (0.0, 1.0)
    attack_ms: Annotated[Milliseconds, Meta(description="The least time from 0% to 100%.")] = 0.0
    release_ms: Annotated[Milliseconds, Meta(description="The least time from 100% to 0%.")] = 0.0
    max_speed: Annotated[float, Meta(ge=0, description="Channel travels a second. 0 is no limit.")] = 0.0
    predict_ms: Annotated[
        float,
        Meta(ge=0, le=200, description="Run this far ahead of the samples, between them too. 0 is off."),
    ] = 0.0
    idle_s: Annotated[
        Annotated[float, Meta(ge=0)] | None,
        Meta(description="Let go of the device until the first touch, and after this long at 0%."),
    ] = None

    def __post_init__(self) -> None:
        if abs(self.input[1] - self.input[0]) < 1e-9:
            raise FieldError("input", say("motion.same_ends"))
        if not isinstance(self.curve, str):
            check_points(self.curve)

    @property
    def route(self) -> Route:
        return self.device or None, self.channel

    @property
    def drives_level(self) -> bool:
        return self.channel in LEVEL_CHANNELS

    def calibrated(self, reading: float) -> float:
        """Where a reading lies from 0% (0) to 100% (1), after the dead zone."""
        low, high = self.input
        share = ((reading - low) / (high - low) - self.dead_zone) / (1 - self.dead_zone)
        return 0.0 if share <= 0 else min(share, 1.0)
