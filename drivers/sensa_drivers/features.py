"""What a device can do, how fast it may be told, and the limits that its user has set."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

MIN_SPEED_PER_S = 0.1
THRUST_RISE_S = 0.5
MAX_NAME_LENGTH = 60


class Kind(StrEnum):
    POSITION = "position"
    LEVEL = "level"


@dataclass(frozen=True, slots=True)
class Feature:
    """One motor or axis. On the wire it takes a whole number from 0 to `steps`."""

    name: str
    kind: Kind
    steps: int
    default_channel: str | None
    label: str = ""
    thrusts: bool = False
    # The range stored in the device itself, which its firmware does not enforce.
    preferred_range: tuple[float, float] = (0.0, 1.0)
    # Those of a device that have this all run at the highest of their levels.
    shares_speed: bool = False


# For each role: the stem of the feature's name, its kind, its default channel and its label.
_ROLES: dict[str, tuple[str, Kind, str | None, str]] = {
    "vibrate": ("motor", Kind.LEVEL, "vibrate", "Vibration"),
    "rotate": ("rotate", Kind.LEVEL, "rotate", "Rotation"),
    "constrict": ("constrict", Kind.LEVEL, "constrict", "Constriction"),
    "suck": ("suck", Kind.LEVEL, "suck", "Suction"),
    "inflate": ("inflate", Kind.LEVEL, None, "Inflation"),
    "pump": ("pump", Kind.LEVEL, None, "Pump"),
    # Rotation on a model that a release drove without it, so that an upgrade does not start it.
    "rotor": ("rotor", Kind.LEVEL, None, "Rotation"),
    "thrust": ("thrust", Kind.LEVEL, None, "Thrust speed"),
    "stroke": ("stroke", Kind.POSITION, "stroke", "Stroke"),
}


def features_for(roles: Sequence[tuple[str, int]]) -> tuple[Feature, ...]:
    """Turn (role, steps) pairs into features, in order, named alike whatever the driver.

    The roles are vibrate, rotate, constrict, suck, inflate, pump, rotor, thrust and stroke.
    """
    features = []
    for index, (role, steps) in enumerate(roles):
        stem, kind, channel, label = _ROLES[role]
        number = 1 + sum(earlier == role for earlier, _ in roles[:index])
        name = f"{stem}{number}" if role == "vibrate" or number > 1 else stem
        if sum(other == role for other, _ in roles) > 1:
            label = f"{label} {number}"
        features.append(Feature(name, kind, steps, channel, label, thrusts=role == "thrust"))
    return tuple(features)


@dataclass(frozen=True, slots=True)
class Timing:
    # The time between writes. Stops do not wait for it.
    gap_s: float = 0.075
    # How far a rising level may run ahead of that pace; the average rate stays the same.
    early_s: float = 0.0
    # Non-zero levels are repeated this often.
    refresh_s: float = math.inf
    # After this long without a write, every level is repeated, zero or not.
    keep_alive_s: float = math.inf
    # After this long without a write, the link is asked to check that the device is still there.
    idle_check_s: float = math.inf
    # Whether a stop ends a move in progress. If not, the move runs to its end.
    stop_freezes: bool = False
    # Whether a move can be given a duration. If not, its speed is set by the size of each step.
    timed_moves: bool = True


@dataclass(frozen=True, slots=True)
class Description:
    """What a link has found at its other end."""

    model: str
    features: tuple[Feature, ...]
    timing: Timing = Timing()
    # Facts to be saved with the device and handed back as options, such as its USB identity.
    options: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Limits:
    """Bounds on one feature, in whole device travels or full power."""

    low: float = 0.0
    high: float = 1.0
    speed_per_s: float = 2.0
    acceleration_per_s2: float | None = None
    # Where a position goes (0 to 1 within its range) once it has had no value for `park_after_s`.
    park: float | None = None
    park_after_s: float = 10.0
    # A level takes at least this long to rise from zero.
    rise_s: float = 0.0

    def __post_init__(self) -> None:
        if not 0 <= self.low <= self.high <= 1:
            raise ValueError("the range must lie within 0 to 1, lowest first")
        if not self.speed_per_s >= MIN_SPEED_PER_S:
            raise ValueError(f"the speed must be at least {MIN_SPEED_PER_S}")
        if self.acceleration_per_s2 is not None and not self.acceleration_per_s2 > 0:
            raise ValueError("the acceleration must be above 0")
        if self.park is not None and not 0 <= self.park <= 1:
            raise ValueError("the parking position must lie within 0 to 1")


def default_limits(kind: Kind) -> Limits:
    return Limits(0.2, 0.8) if kind is Kind.POSITION else Limits()


def with_shared_speeds(features: Sequence[Feature], limits: Mapping[str, Limits]) -> Mapping[str, Limits]:
    """Motors that share one speed each get the lowest ceiling and the slowest rise among them."""
    sharing = {f.name: limits.get(f.name) or default_limits(f.kind) for f in features if f.shares_speed}
    if not sharing:
        return limits
    high, rise_s = min(each.high for each in sharing.values()), max(each.rise_s for each in sharing.values())
    lowered = {
        name: replace(own, low=min(own.low, high), high=high, rise_s=rise_s) for name, own in sharing.items()
    }
    return {**limits, **lowered}


def usable_range(feature: Feature, limits: Limits) -> tuple[float, float]:
    """What both the user and the device allow. If they share nothing, the lower of their ceilings."""
    lowest, highest = feature.preferred_range
    high = min(limits.high, highest)
    return min(max(limits.low, lowest), high), high


def has_no_room(feature: Feature, limits: Limits) -> bool:
    """Whether a position is allowed nowhere. Unlike a level, it has no safe side to fall back on."""
    lowest, highest = feature.preferred_range
    return feature.kind is Kind.POSITION and max(limits.low, lowest) > min(limits.high, highest)


def plain_text(text: str) -> str:
    """Make a name that a device gave itself safe to show and to save."""
    printable = "".join(character if character.isprintable() else " " for character in text[:400])
    return " ".join(printable.split())[:MAX_NAME_LENGTH].strip()
