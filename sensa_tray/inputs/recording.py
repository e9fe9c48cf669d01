"""Recordings: JSON Lines, one line for each engine step."""

import json
import math
import os
import queue
import re
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TextIO

import msgspec
from msgspec import Meta

from sensa_tray import bounded_json
from sensa_tray.errors import BadInputError, SensaError, suggestion
from sensa_tray.messages import as_english, say
from sensa_tray.signals.events import AvatarChange, Event, Received, Traffic
from sensa_tray.signals.patterns import bare

RECORDING_FORMAT = 1
MAX_LINE_CHARACTERS = 8_000_000
# Room for times that count from 1970.
MAX_SECONDS = 1e10
MAX_RECORDING_BYTES = 2_000_000_000
_MAX_UNWRITTEN_STEPS = 50_000
_MAX_QUOTED = 60
_KEYS = ("t", "set", "avatar", "source", "events", "format")
_DEFAULT_SOURCE = "game"
# A line as the recorder writes it, or any beginning of one.
_RECORDED_START = re.compile(r'\{("t?"?)?$|\{"t":[\d.e-]*(,("[a-z]*"?:?)?$|,"events":\[|$)')


class Step(NamedTuple):
    t_s: float
    events: list[Event]


class Recorder:
    """Writes on a thread of its own, so that a slow or full disk cannot hold up the engine."""

    def __init__(self, path: Path, max_bytes: int = MAX_RECORDING_BYTES) -> None:
        self.path = path
        self.problem = ""
        self.elapsed_s = 0.0
        self._room_bytes = max_bytes
        self._origin_s: float | None = None
        self._steps: queue.SimpleQueue[tuple[float, Sequence[Event]] | None] = queue.SimpleQueue()
        try:
            # Only its owner may read what touched them.
            self._file = open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600))  # noqa: SIM115
        except OSError as error:
            raise SensaError(say("inputs.cannot_record", path=path, cause=error.strerror)) from error
        self._thread = threading.Thread(target=self._write_all, name="recorder", daemon=True)
        self._thread.start()

    def begin(self, earlier: Iterable[Step], now_s: float) -> None:
        """Start the clock at `now_s`. The earlier steps get negative times."""
        self._origin_s = now_s
        for t_s, events in earlier:
            self._steps.put((t_s - now_s, events))

    def record(self, events: Sequence[Event], now_s: float) -> None:
        if self._origin_s is None:
            self._origin_s = now_s
        if self._steps.qsize() > _MAX_UNWRITTEN_STEPS:
            self.problem = say("inputs.disk_too_slow", path=self.path)
        if not self.problem:
            self.elapsed_s = now_s - self._origin_s
            self._steps.put((self.elapsed_s, events))

    def close(self) -> None:
        self._steps.put(None)
        self._thread.join(5)

    def _write_all(self) -> None:
        try:
            with self._file as file:
                file.write(msgspec.json.encode({"format": RECORDING_FORMAT}) + b"\n")
                file.flush()
                while step := self._steps.get():
                    self._room_bytes -= file.write(
                        msgspec.json.encode({"t": step[0], "events": step[1]}, enc_hook=as_english) + b"\n"
                    )
                    if self._room_bytes < 0:
                        self.problem = say("inputs.size_limit", path=self.path)
                        return
                    if self._steps.empty():
                        file.flush()
        except OSError as error:
            self.problem = say("inputs.recording_failed", path=self.path, cause=error.strerror)


def plain_text(steps: Iterable[Step], source: str) -> str:
    """One source's writes, in the form that people write by hand."""
    lines: list[object] = [{"format": RECORDING_FORMAT}]
    for t_s, events in steps:
        values = {event.name: event.value for event in events if isinstance(event, Received)}
        lines.append({"t": t_s, "source": source, "set": values})
    return msgspec.json.Encoder(enc_hook=as_english).encode_lines(lines).decode()


def read_steps(file: TextIO, label: str, event_type: Any) -> Iterator[Step]:
    """`event_type` is the union of the events that a line can hold."""
    last_s = -math.inf
    number = 0
    quickly = _quick_reader(event_type)
    while True:
        number += 1
        try:
            line = file.readline(MAX_LINE_CHARACTERS + 1)
            if not line:
                return
            step = quickly(line) or _step(line, event_type)
            if step and step.t_s < last_s:
                raise ValueError(say("inputs.line.time_goes_back", last=f"{last_s:g}", time=f"{step.t_s:g}"))
        except UnicodeError as error:
            raise BadInputError(say("inputs.not_utf8", label=label)) from error
        except (ValueError, OverflowError, RecursionError) as error:
            fault = say("inputs.line.too_deep") if isinstance(error, RecursionError) else str(error)
            raise BadInputError(say("core.at_line", label=label, line=number, fault=fault)) from error
        if step:
            last_s = step.t_s
            yield step


def _quick_reader(event_type: Any) -> Callable[[str], Step | None]:
    """For lines as the recorder writes them. It leaves all others, and every refusal, to `_step`."""
    fields = [("t", Annotated[float, Meta(ge=-MAX_SECONDS, le=MAX_SECONDS)]), ("events", list[event_type])]
    decode = msgspec.json.Decoder(msgspec.defstruct("Line", fields, forbid_unknown_fields=True)).decode

    def read(line: str) -> Step | None:
        if len(line) > MAX_LINE_CHARACTERS or line.count('"t"') != 1 or line.count('"events"') != 1:
            return None
        try:
            decoded: Any = decode(line)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            return None
        return Step(decoded.t, _in_range(decoded.events))

    return read


def _step(line: str, event_type: Any) -> Step | None:
    if len(line) > MAX_LINE_CHARACTERS:
        raise ValueError(say("inputs.line.too_long", limit=f"{MAX_LINE_CHARACTERS:,}"))
    if not line.strip():
        return None
    try:
        # Objects are read as pairs, so that a name given twice in "set" is applied twice.
        fields = bounded_json.loads(line, object_pairs_hook=_Pairs)
    except json.JSONDecodeError as error:
        # The program can be killed in the middle of its last line.
        if not line.endswith("\n") and _RECORDED_START.match(line):
            return None
        raise ValueError(say("inputs.line.not_json", cause=error.msg, column=error.colno)) from error
    except bounded_json.TooManyValuesError:
        raise
    except ValueError as error:
        raise ValueError(say("inputs.line.long_number")) from error
    if not isinstance(fields, _Pairs):
        raise ValueError(say("inputs.line.not_an_object"))
    keys = [key.lower() for key, _ in fields.pairs]
    fields = dict(zip(keys, (value for _, value in fields.pairs), strict=True))
    if fields.get("format", RECORDING_FORMAT) != RECORDING_FORMAT:
        raise ValueError(say("inputs.line.unknown_format", format=_quoted(fields["format"])))
    if "format" in fields and fields.keys().isdisjoint(("t", "set", "avatar", "events")):
        return None
    for key in fields:
        if key not in _KEYS:
            hint = suggestion(key[:_MAX_QUOTED], _KEYS)
            raise ValueError(say("inputs.line.unknown_key", key=_quoted(key), hint=hint))
        if keys.count(key) > 1:
            raise ValueError(say("inputs.line.given_twice", key=key))
    t_s = fields.get("t")
    if isinstance(t_s, bool) or not isinstance(t_s, int | float) or not abs(t_s) <= MAX_SECONDS:
        raise ValueError(say("inputs.line.bad_time", limit=f"{MAX_SECONDS:,.0f}"))
    return Step(t_s, _written_events(fields) + _recorded_events(fields.get("events", []), event_type))


def _quoted(value: object) -> str:
    """Short, and with nothing in it that a terminal would obey."""
    text = json.dumps(value, ensure_ascii=False)[:_MAX_QUOTED]
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def _recorded_events(listed: object, event_type: Any) -> list[Event]:
    try:
        events: list[Event] = msgspec.convert(listed, list[event_type])
    except (msgspec.ValidationError, UnicodeError) as error:
        fault = str(error) if len(str(error)) < 2 * _MAX_QUOTED else say("inputs.line.unknown_event")
        raise ValueError(say("inputs.line.bad_events", fault=fault)) from error
    return _in_range(events)


def _in_range(events: list[Event]) -> list[Event]:
    for event in events:
        numbers = (event.age_s,) if type(event) is Received else msgspec.structs.astuple(event)
        for number in numbers:
            if isinstance(number, float) and not abs(number) <= MAX_SECONDS:
                raise ValueError(say("inputs.line.out_of_range", number=f"{number:g}"))
    return events


class _Pairs(dict[str, Any]):
    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


def _written_events(fields: dict[str, Any]) -> list[Event]:
    source, avatar, values = fields.get("source") or _DEFAULT_SOURCE, fields.get("avatar"), fields.get("set")
    if not isinstance(source, str) or not isinstance(avatar, str | None):
        raise ValueError(say("inputs.line.not_text"))
    # Or "Game" would silently be a second sender, whose values open none of the first's gates.
    source = _DEFAULT_SOURCE if source.strip().lower() == _DEFAULT_SOURCE else source.strip()
    events: list[Event] = [] if avatar is None else [AvatarChange(source, avatar)]
    if values is None:
        return events
    if not isinstance(values, _Pairs):
        raise ValueError(say("inputs.line.bad_set"))
    events.append(Traffic(source))
    for name, value in values.pairs:
        if not isinstance(value, int | float):
            raise ValueError(say("inputs.line.bad_value", name=_quoted(name)))
        events.append(Received(source, bare(name), value))
    return events
