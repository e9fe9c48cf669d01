"""Recordings: JSON Lines, one line for each engine step."""

import json
import math
import queue
import re
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import msgspec

from sensa_tray.errors import BadInputError, SensaError
from sensa_tray.signals.events import AvatarChange, Event, Traffic, Write
from sensa_tray.signals.patterns import bare
from sensa_tray.signals.spec import suggestion

RECORDING_FORMAT = 1
MAX_LINE_CHARACTERS = 8_000_000
_MAX_UNWRITTEN_STEPS = 50_000
_KEYS = ("t", "set", "avatar", "source", "events", "format")
_DEFAULT_SOURCE = "game"
# A line as the recorder writes it, or any beginning of one.
_RECORDED_START = re.compile(r'\{("t?"?)?$|\{"t":[\d.e-]*(,("[a-z]*"?:?)?$|,"events":\[|$)')


class Step(NamedTuple):
    t_s: float
    events: list[Event]


class Recorder:
    """Writes on a thread of its own, so that a slow or full disk cannot hold up the engine."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.problem = ""
        self._origin_s: float | None = None
        self._steps: queue.SimpleQueue[tuple[float, Sequence[Event]] | None] = queue.SimpleQueue()
        try:
            self._file = path.open("wb")
        except OSError as error:
            raise SensaError(f"Cannot record to {path}: {error.strerror}. Choose another file.") from error
        self._thread = threading.Thread(target=self._write_all, name="recorder", daemon=True)
        self._thread.start()

    def record(self, events: Sequence[Event], now_s: float) -> None:
        if self._origin_s is None:
            self._origin_s = now_s
        if self._steps.qsize() > _MAX_UNWRITTEN_STEPS:
            self.problem = f"The recording {self.path} has ended: the disk is too slow."
        if not self.problem:
            self._steps.put((now_s - self._origin_s, events))

    def close(self) -> None:
        self._steps.put(None)
        self._thread.join(5)

    def _write_all(self) -> None:
        encode = msgspec.json.Encoder().encode
        try:
            with self._file as file:
                file.write(encode({"format": RECORDING_FORMAT}) + b"\n")
                file.flush()
                while step := self._steps.get():
                    file.write(encode({"t": step[0], "events": step[1]}) + b"\n")
                    if self._steps.empty():
                        file.flush()
        except OSError as error:
            self.problem = f"The recording {self.path} has ended: {error.strerror}. Free some disk space."


def read_steps(file: TextIO, label: str, event_type: Any) -> Iterator[Step]:
    """`event_type` is the union of the events that a line can hold."""
    last_s = -math.inf
    number = 0
    while True:
        number += 1
        try:
            line = file.readline(MAX_LINE_CHARACTERS + 1)
            if not line:
                return
            step = _step(line, event_type)
            if step and step.t_s < last_s:
                raise ValueError(f'"t" goes back from {last_s:g} to {step.t_s:g}. Put the lines in order')
        except UnicodeError as error:
            raise BadInputError(f"{label} is not UTF-8 text. Save it as UTF-8.") from error
        except (ValueError, OverflowError, RecursionError) as error:
            raise BadInputError(f"{label}: line {number}: {error}.") from error
        if step:
            last_s = step.t_s
            yield step


def _step(line: str, event_type: Any) -> Step | None:
    if len(line) > MAX_LINE_CHARACTERS:
        raise ValueError(f"it is over {MAX_LINE_CHARACTERS:,} characters long")
    if not line.strip():
        return None
    try:
        # Objects are read as pairs, so that a name given twice in "set" is applied twice.
        fields = json.loads(line, object_pairs_hook=_Pairs)
    except json.JSONDecodeError as error:
        # The program can be killed in the middle of its last line.
        if not line.endswith("\n") and _RECORDED_START.match(line):
            return None
        raise ValueError(
            f"it is not JSON ({error.msg}, column {error.colno}). Use one object a line"
        ) from error
    if not isinstance(fields, dict):
        raise ValueError('it must be an object, such as {"t": 0, "set": {"HeadPat": 0.5}}')
    fields = {key.lower(): value for key, value in fields.items()}
    if "format" in fields:
        if fields["format"] != RECORDING_FORMAT:
            raise ValueError(f"format {fields['format']} is not known here. Update Sensa Tray")
        if "t" not in fields:
            return None
    for key in fields:
        if key not in _KEYS:
            raise ValueError(f'"{key}" is not a known key. {suggestion(key, _KEYS).rstrip(".")}')
    t_s = fields.get("t")
    if isinstance(t_s, bool) or not isinstance(t_s, int | float) or not math.isfinite(t_s):
        raise ValueError('"t" must be a number of seconds')
    return Step(t_s, _written_events(fields) + msgspec.convert(fields.get("events", []), list[event_type]))


class _Pairs(dict[str, Any]):
    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


def _written_events(fields: dict[str, Any]) -> list[Event]:
    source, avatar, values = fields.get("source") or _DEFAULT_SOURCE, fields.get("avatar"), fields.get("set")
    if not isinstance(source, str) or not isinstance(avatar, str | None):
        raise ValueError('"source" and "avatar" must be text')
    events: list[Event] = [] if avatar is None else [AvatarChange(source, avatar)]
    if values is None:
        return events
    if not isinstance(values, _Pairs):
        raise ValueError('"set" must be an object of parameters and their values')
    events.append(Traffic(source))
    for name, value in values.pairs:
        if not isinstance(value, int | float):
            raise ValueError(f'the value of "{name}" must be a number, true or false, without quotes')
        events.append(Write(source, bare(name), value))
    return events
