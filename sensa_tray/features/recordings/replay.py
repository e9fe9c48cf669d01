"""Runs a recording through the engine on a virtual clock, with no devices."""

import io
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from sensa_tray.errors import BadInputError
from sensa_tray.inputs.recording import Step, read_steps
from sensa_tray.messages import say
from sensa_tray.motion import events as told
from sensa_tray.motion.channels import route_label
from sensa_tray.motion.engine import Engine
from sensa_tray.motion.plan import Plan
from sensa_tray.signals import events as heard

RecordedEvent = (
    heard.Received | heard.Traffic | heard.Alive | heard.Listed | heard.Unconfirmed
    | heard.Learned | heard.AvatarChange | heard.Lost
    | told.Halt | told.Release | told.Pause | told.SetActivation | told.SetIntensity
    | told.SetSourceTimeout | told.Reload
)  # fmt: skip


class Frame(Struct, omit_defaults=True):
    t: float
    signals: dict[str, float | None]
    channels: dict[str, float | None]
    taps: dict[str, float] | None = None


def open_recording(path: Path) -> io.TextIOWrapper:
    try:
        data = path.open("rb")
        return io.TextIOWrapper(data, json.detect_encoding(data.peek(4)))
    except OSError as error:
        raise BadInputError(say("config.unreadable", path=path, cause=error.strerror)) from error


def replay(
    path: Path, plan: Plan, *, activate: bool = False, source_timeout_s: float = 2.0
) -> Iterator[Frame]:
    """One frame for each line."""
    with open_recording(path) as file:
        steps = read_steps(file, str(path), RecordedEvent)
        yield from frames_of(steps, Engine(plan, source_timeout_s), activate=activate)


def frames_of(steps: Iterable[Step], engine: Engine, *, activate: bool) -> Iterator[Frame]:
    opening: list[heard.Event] = [told.SetActivation(True)] if activate else []
    for t_s, events in steps:
        output = engine.step(opening + events, t_s)
        # Steps before 0 can be long before, and activation would have lapsed since.
        if t_s >= 0:
            opening = []
        taps = {route_label(route): peak for route, peak in output.taps.items()} if output else {}
        yield Frame(t_s, engine.signal_values(), engine.channel_values(), taps or None)
