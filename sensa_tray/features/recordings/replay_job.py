"""A replay for a page, done a little at a time by the page's own requests. A closed page costs nothing."""

import itertools
import math
import os
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from sensa_tray.errors import BadInputError, SensaError, suggestion
from sensa_tray.features.recordings import traces
from sensa_tray.features.recordings.api import Progress
from sensa_tray.features.recordings.replay import Frame, RecordedEvent, frames_of, open_recording
from sensa_tray.features.recordings.traces import Point, Trace
from sensa_tray.inputs.recording import Step, read_steps
from sensa_tray.messages import say
from sensa_tray.motion.channels import LEVEL_CHANNELS
from sensa_tray.motion.engine import Engine
from sensa_tray.motion.plan import Plan
from sensa_tray.runtime.pacing import politely
from sensa_tray.signals.node import TICK_S

MAX_DURATION_S = 12 * 3600
MAX_POINTS = 10_000_000
MAX_PLOTTED_SIGNALS = 16
_TURN_S = 0.15
_PLOT_COLUMNS = 500
_RUNS = itertools.count()


class ReplayJob:
    def __init__(self, path: Path, plan: Plan, *, activate: bool, source_timeout_s: float) -> None:
        self._run = next(_RUNS)
        self._path = path
        self._file = open_recording(path)
        self._size_bytes = path.stat().st_size
        self._engine = Engine(plan, source_timeout_s)
        steps = self._with_timers(read_steps(self._file, path.name, RecordedEvent))
        self._frames = frames_of(steps, self._engine, activate=activate)
        self._channels: dict[str, Trace] = defaultdict(Trace)
        self._signals: dict[str, Trace] = defaultdict(Trace)
        self._unused = dict.fromkeys(self._engine.channel_values())
        self._start_s: float | None = None
        self._duration_s = 0.0
        self._points = 0
        self._problem = ""

    @property
    def is_done(self) -> bool:
        return self._file.closed

    def advance(self) -> Progress:
        try:
            if not self._file.closed and self._take_turn():
                self.close()
        except BadInputError as error:
            self._problem = str(error)
            self.close()
        engine, done = self._engine, self._file.closed
        reasons = zip(engine.channel_values(), (mixer.reason for mixer in engine.wiring.mixers), strict=True)
        return Progress(
            run=self._run,
            done=done,
            share=1.0
            if done
            else min(os.lseek(self._file.fileno(), 0, os.SEEK_CUR) / (self._size_bytes or 1), 1.0),
            duration_s=self._duration_s,
            problem=self._problem,
            unused={name: reason for name, reason in reasons if name in self._unused},
            signals_left_out=max(len(engine.signal_values()) - MAX_PLOTTED_SIGNALS, 0),
        )

    def plots(self, from_s: float, to_s: float) -> dict[str, dict[str, list[Point]]]:
        to_s = min(to_s, self._duration_s)
        return {
            kind: {name: trace.outline(from_s, to_s, _PLOT_COLUMNS) for name, trace in named.items()}
            for kind, named in {"channels": self._channels, "signals": self._signals}.items()
        }

    def export(self, channel: str, file_format: str) -> str:
        if not self._file.closed:
            raise SensaError(say("recordings.replay_unfinished"))
        if channel not in self._channels:
            hint = suggestion(channel[:60], self._channels)
            raise BadInputError(say("recordings.no_such_channel", channel=channel[:60], hint=hint))
        points = self._channels[channel].points(self._duration_s)
        if file_format == "csv":
            return traces.as_csv(points)
        return traces.as_funscript(points, is_level=channel.partition("@")[0] in LEVEL_CHANNELS)

    def close(self) -> None:
        self._file.close()

    def _take_turn(self) -> bool:
        """Whether the end was reached."""
        until_s = time.perf_counter() + _TURN_S
        for frame in politely(self._frames):
            if frame.t >= 0:
                self._keep(frame)
            if time.perf_counter() > until_s:
                return False
        return True

    def _keep(self, frame: Frame) -> None:
        if self._start_s is None:
            self._start_s = frame.t
        t_s = frame.t - self._start_s
        if t_s > MAX_DURATION_S or self._points > MAX_POINTS:
            raise BadInputError(say("recordings.too_long_to_plot", name=self._path.name))
        self._duration_s = t_s
        for name, value in itertools.chain((frame.taps or {}).items(), frame.channels.items()):
            self._points += self._channels[name].add(t_s, value)
            if value is not None:
                self._unused.pop(name, None)
        for name, value in itertools.islice(frame.signals.items(), MAX_PLOTTED_SIGNALS):
            self._points += self._signals[name].add(t_s, value)

    def _with_timers(self, steps: Iterable[Step]) -> Iterator[Step]:
        """The lines are the steps that the recorded profile needed. Another one's ramps need their own."""
        now_s = math.inf
        for step in steps:
            # Far in the past, a prologue needs none.
            now_s = max(now_s, -1.0)
            while (now_s := max(self._engine.next_deadline_s(), now_s + TICK_S / 2)) < step.t_s - TICK_S:
                yield Step(now_s, [])
            now_s = step.t_s
            yield step
