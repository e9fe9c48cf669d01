"""What OscGoesBrrr's settings say, whichever of its formats they were in."""

import re
from dataclasses import dataclass, field

from sensa_tray.signals.store import MAX_NAME_LENGTH

MAX_OUTPUTS = 200
MAX_LINKS = 50
# With two mappings for each link and each output, the result still fits in a profile.
MAX_TOTAL_LINKS = 300


@dataclass(frozen=True, kw_only=True)
class Link:
    """One reading that drives an output: contact features of some parts, or a parameter."""

    parameter: str = ""
    # socket, plug or zone.
    kind: str = ""
    features: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    by_speed: bool = False
    dead_zone: float = 0.0
    scale: float = 1.0
    # Whether a stroker follows it too.
    moves_strokers: bool = True

    @property
    def can_drive(self) -> bool:
        return self.scale > 0 and self.dead_zone < 1


@dataclass(kw_only=True)
class Output:
    """One motor or axis of one device."""

    # As it is called in OscGoesBrrr's file.
    id: str
    links: list[Link] = field(default_factory=list)
    linear: dict[str, float] = field(default_factory=dict)
    # It stands for every device.
    is_default: bool = False
    # The device's name on the Intiface server, and our name for its feature, where they are known.
    toy: str = ""
    feature: str = ""
    channels: tuple[str, ...] = ("vibrate",)

    @property
    def label(self) -> str:
        return "/".join(filter(None, (self.toy, self.feature))) or self.id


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


def idle_level_note(label: str) -> str:
    return f"{label}: a constant idle level is left out, because output stops when there is no input."


def audio_note(label: str) -> str:
    return f"{label}: system audio is not an input of Sensa Tray."
