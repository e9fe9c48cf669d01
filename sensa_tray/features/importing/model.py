"""What OscGoesBrrr's settings say, whichever of its formats they were in."""

import re
from dataclasses import dataclass, field
from typing import Literal

from sensa_tray.messages import say
from sensa_tray.signals.store import MAX_NAME_LENGTH

MAX_OUTPUTS = 200
MAX_LINKS = 50
MAX_IDS = 200
# With two mappings for each link and each output, the result still fits in a profile.
MAX_TOTAL_LINKS = 300
# The id whose options hold for every feature that has none of its own.
DEFAULT_ID = "all"
# The linear options that limit a stroker, with OscGoesBrrr's defaults.
LINEAR_LIMITS = {"min": 0.0, "max": 1.0, "maxv": 3.0, "maxa": 20.0}
# A larger dead zone leaves no room between 0% and 100%.
_MAX_DEAD_ZONE = 0.999

# "movement" is a speed, to which the dead zone applies; "motion" is the speed of what passes the dead zone.
Response = Literal["level", "movement", "motion"]


@dataclass(frozen=True, kw_only=True)
class Link:
    """One reading that drives an output: contact features of some parts, or a parameter."""

    parameter: str = ""
    # socket, plug or zone.
    kind: str = ""
    features: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    response: Response = "level"
    dead_zone: float = 0.0
    scale: float = 1.0
    # Whether a stroker follows it too.
    moves_strokers: bool = True

    @property
    def can_drive(self) -> bool:
        return self.scale > 0 and self.dead_zone <= _MAX_DEAD_ZONE


@dataclass(kw_only=True)
class Output:
    """One motor or axis of one device."""

    # As it is called in OscGoesBrrr's file.
    id: str
    links: list[Link] = field(default_factory=list)
    linear: dict[str, float] = field(default_factory=dict)
    # The level of its constant link.
    idle: float = 0.0
    # The id is a name, as in config.txt, and not a pair of indices.
    has_old_id: bool = False
    prefers_linear: bool = False

    @property
    def has_limits(self) -> bool:
        return not self.linear.keys().isdisjoint(LINEAR_LIMITS)


@dataclass(frozen=True, kw_only=True)
class Toy:
    # Its name on the Intiface server, and in the settings. Either may be empty.
    name: str
    saved_as: str = ""
    # Where they are known: its model, and our names for its features in the device's own order.
    model: str = ""
    features: tuple[str, ...] | None = None

    @property
    def label(self) -> str:
        return self.saved_as or self.name


@dataclass(frozen=True)
class Aim:
    """Who follows an output: every device, one toy, or one feature of it."""

    output: Output
    toy: Toy | None
    feature: str
    channels: tuple[str, ...]

    @property
    def label(self) -> str:
        return "/".join(filter(None, (self.toy.label, self.feature))) if self.toy else DEFAULT_ID


@dataclass(kw_only=True)
class Setup:
    outputs: list[Output] = field(default_factory=list)
    server: str = ""
    forward: list[str] = field(default_factory=list)
    level_parameter: str = ""
    data_folder: str = ""
    # A sentence for each thing that has no counterpart here.
    skipped: list[str] = field(default_factory=list)


def plain(text: str, length: int = 200) -> str:
    """Text from the file, made safe to show and to save."""
    return "".join(c if c.isprintable() or c == "\u3000" else " " for c in text[:length]).strip()


def as_named(name: str) -> str:
    """A name on the avatar, which must still match, so joiners and odd spaces stay."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", name[:MAX_NAME_LENGTH]).strip()


def audio_note(label: str) -> str:
    return say("importing.no_audio", label=label)
