"""The TCode text: axes, commands and replies. Pure.

Firmware turns malformed numbers into motion, so every command has one form: four digits and a time.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

from sensa_drivers.errors import SpecError
from sensa_drivers.features import Feature, Kind
from sensa_drivers.link import Write
from sensa_drivers.messages import say

STEPS = 9999
MAX_DURATION_MS = 9999
# The line break in front ends any command that was cut short.
HALT = b"\nDSTOP\n"
ASK_VERSION = b"D1\n"
ASK_AXES = b"D2\n"
# Firmware fades a vibration out after 2 s, and cuts the pump off after 500 ms.
REFRESH_S = 0.4
MAX_REPLY_BYTES = 512
MAX_LINE_BYTES = 250

_VERSION = re.compile(r"TCode v(\d{1,2})\.(\d{1,2})", re.IGNORECASE | re.ASCII)
_AXIS = re.compile(r"([LRVA]\d) (\d{1,4}) (\d{1,4})(?: .*)?", re.ASCII)
_AXIS_NAME = re.compile(r"[LRVA]\d", re.ASCII)

_KNOWN_AXES: dict[str, tuple[Kind, str | None, str]] = {
    "L0": (Kind.POSITION, "stroke", "Stroke"),
    "L1": (Kind.POSITION, "surge", "Surge"),
    "L2": (Kind.POSITION, "sway", "Sway"),
    "R0": (Kind.POSITION, "twist", "Twist"),
    "R1": (Kind.POSITION, "roll", "Roll"),
    "R2": (Kind.POSITION, "pitch", "Pitch"),
    "V0": (Kind.LEVEL, "vibrate", "Vibration 1"),
    "V1": (Kind.LEVEL, "vibrate2", "Vibration 2"),
    "V2": (Kind.LEVEL, "vibrate3", "Vibration 3"),
    "V3": (Kind.LEVEL, None, "Vibration 4"),
    "A0": (Kind.POSITION, "valve", "Valve"),
    "A1": (Kind.LEVEL, "suck", "Suction"),
    "A2": (Kind.LEVEL, None, "Pump"),
    "A3": (Kind.POSITION, None, "Squeeze"),
}
_V02_AXES: dict[str, tuple[Kind, str | None, str]] = {
    "L3": (Kind.LEVEL, "suck", "Suction"),
    "V1": (Kind.LEVEL, None, "Pump"),
}
# Firmware ignores axes that it lacks, so a device that lists none is given the usual ones.
USUAL_AXES = ("L0", "L1", "L2", "R0", "R1", "R2", "V0", "V1", "V2", "A0", "A1")
USUAL_V02_AXES = ("L0", "L1", "L2", "L3", "R0", "R1", "R2", "V0", "V1")

Version = tuple[int, int]


def is_v02(version: Version | None) -> bool:
    return version is not None and version < (0, 3)


def axis_feature(axis: str, version: Version | None = None) -> Feature:
    known = _KNOWN_AXES | _V02_AXES if is_v02(version) else _KNOWN_AXES
    kind, channel, label = known.get(axis, (Kind.LEVEL if axis[0] == "V" else Kind.POSITION, None, axis))
    return Feature(axis, kind, STEPS, channel, label)


def usual_features(version: Version | None = None) -> tuple[Feature, ...]:
    return tuple(axis_feature(axis, version) for axis in (USUAL_V02_AXES if is_v02(version) else USUAL_AXES))


def parse_axis_names(text: str) -> tuple[str, ...]:
    """Read a user's list of axes, such as "L0 R1,V0"."""
    names = text.upper().replace(",", " ").split()
    if not names or not all(_AXIS_NAME.fullmatch(name) for name in names):
        raise SpecError(say("drivers.tcode.bad_axes", text=f"{text!r}"))
    return tuple(dict.fromkeys(names))


def parse_version(line: str) -> Version | None:
    match = _VERSION.match(line)
    return (int(match[1]), int(match[2])) if match else None


def parse_axis(line: str, version: Version | None = None) -> Feature | None:
    """Read one line of the reply to D2."""
    if not (match := _AXIS.fullmatch(line)):
        return None
    feature = axis_feature(match[1], version)
    low, high = sorted((int(match[2]), int(match[3])))
    return replace(feature, preferred_range=(low / STEPS, high / STEPS)) if low < high else feature


def encode_command(axis: str, step: int, duration_ms: int) -> str:
    return f"{axis}{min(STEPS, max(0, step)):04d}I{min(MAX_DURATION_MS, max(1, duration_ms))}"


def encode_write(write: Write, max_bytes: int = MAX_LINE_BYTES) -> list[bytes]:
    """Whole lines of at most `max_bytes`, split between commands. Usually there is one."""
    commands = [encode_command(axis, step, 1) for axis, step in write.levels.items()]
    commands += [encode_command(axis, *move) for axis, move in write.moves.items()]
    return _lines(commands, max_bytes)


def encode_zeros(level_axes: Iterable[str], max_bytes: int = MAX_LINE_BYTES) -> list[bytes]:
    return _lines([encode_command(axis, 0, 1) for axis in level_axes], max_bytes)


def encode_stop(level_axes: Iterable[str], max_bytes: int = MAX_LINE_BYTES) -> list[bytes]:
    """DSTOP stands alone, since v0.4 makes any move that shares its line. v0.2 obeys only the zeros."""
    return [HALT, *encode_zeros(level_axes, max_bytes)]


def _lines(commands: list[str], max_bytes: int) -> list[bytes]:
    lines: list[str] = []
    for command in commands:
        if lines and len(lines[-1]) + len(command) + 2 <= max_bytes:
            lines[-1] += " " + command
        else:
            lines.append(command)
    return [f"{line}\n".encode("ascii") for line in lines]


class Padder:
    """Covers each line's predecessor with spaces.

    TCodeESP32 never clears its serial line buffer, and runs whatever a longer line left in it.
    """

    def __init__(self) -> None:
        # Another program may have left anything.
        self._to_cover = MAX_LINE_BYTES - 1
        self._longest = 0

    def pad(self, data: bytes) -> bytes:
        padded = b""
        for line in data.splitlines():
            # A blank line begins a stop, before which any line may have been dropped or cut short.
            width = self._to_cover if line else max(self._to_cover, self._longest)
            padded += line.ljust(width) + b"\n"
            self._to_cover, self._longest = len(line), max(self._longest, len(line))
        return padded


class LineSplitter:
    """Cuts what a device says into lines. Boot noise is harmless, and an endless line is cut short."""

    def __init__(self) -> None:
        self._unfinished = b""

    def feed(self, data: bytes) -> list[str]:
        *lines, unfinished = (self._unfinished + data).split(b"\n")
        self._unfinished = unfinished[:MAX_REPLY_BYTES]
        texts = (line[:MAX_REPLY_BYTES].decode("ascii", "replace").strip() for line in lines)
        return [text for text in texts if text]
