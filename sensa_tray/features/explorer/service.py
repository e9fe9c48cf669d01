"""Runs the workbench's explorer, and plays its scenes into the live engine.

Rules that this file keeps:
- A play is an input like any other, so the latch, the limits and activation apply to it.
- Only `PlayScene` starts one. Once ended, by whatever cause, it never starts again by itself.
- It lasts only while its page keeps asking.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from sensa_tray.control.checks import fault
from sensa_tray.control.snapshot import Snapshot
from sensa_tray.errors import SensaError
from sensa_tray.features.explorer import api as explorer
from sensa_tray.features.explorer import scene_run as scenes
from sensa_tray.features.explorer.api import SceneView
from sensa_tray.features.explorer.scene_run import SceneRun
from sensa_tray.features.recordings.api import SaveRecording
from sensa_tray.inputs.recording import plain_text
from sensa_tray.messages import say
from sensa_tray.runtime.page_sessions import PageSessions
from sensa_tray.runtime.service import Context, Handlers, Report, Service
from sensa_tray.signals.events import Event, Lost
from sensa_tray.simulation.actor import SOURCE
from sensa_tray.simulation.scene import FRAME_S

PLAY_TIMEOUT_S = 1.0
SIMULATED = say("explorer.is_playing")


@dataclass
class _Play:
    session: str
    scene_run: SceneRun
    until_s: float


class ExplorerService(Service):
    def __init__(self, context: Context, clock: Callable[[], float] = time.perf_counter) -> None:
        super().__init__(context)
        self._clock = clock
        self._sessions: PageSessions[SceneRun] = PageSessions(clock)
        self._play: _Play | None = None
        self._ended: dict[str, str] = {}
        # Keeps a frame from following its play's end. Held for no slow work, as the engine takes it too.
        self._posting = threading.Lock()

    def handlers(self) -> Handlers:
        return {
            explorer.ListScenes: lambda _: scenes.describe_scenes(),
            explorer.ViewScene: self._view,
            explorer.SurveyScene: scenes.survey,
            explorer.PlayScene: self._start,
            explorer.EndScene: self._end_own,
            explorer.ExportScene: self._export,
        }

    def tick(self, now_s: float) -> None:
        # Here too, in case the play's own thread is held up.
        self._check(self._play)
        self._sessions.expire()

    def resumed(self) -> None:
        self._end(self._play, "stop")

    def stop_outputs(self, reason: str, wait_s: float) -> None:
        self._end(self._play, "interruption")

    def report(self, core: Snapshot) -> Report:
        return Report(checks=fault("simulation", SIMULATED if self._play else ""))

    def _view(self, command: explorer.ViewScene) -> SceneView:
        session, arrangement = command.session, command.arrangement
        with self._sessions.lock:
            self._check(self._play)
            play = self._play if self._play and self._play.session == session else None
            scene_run = play.scene_run if play else self._sessions.get(session)
            if scene_run is None or scene_run.cast != scenes.cast_of(arrangement):
                self._end(play, "scene")
                play, scene_run = None, SceneRun(arrangement, self._clock())
            self._sessions.put(session, scene_run).arrange(arrangement)
            if play:
                play.until_s = self._clock() + PLAY_TIMEOUT_S
            else:
                scene_run.catch_up(self._clock())
            view = scene_run.view()
        view.playing, view.ended_by = play is not None, self._ended.get(session, "")
        return view

    def _start(self, command: explorer.PlayScene) -> None:
        if self.context.latch.is_closed:
            raise SensaError(say("explorer.resume_first"))
        with self._sessions.lock:
            # A new one, because the live engine must be told every parameter.
            scene_run = SceneRun(command.arrangement, self._clock())
            opening = scene_run.advance(self._clock())
            self._end(self._play, "other_page")
            self._ended.pop(command.session, None)
            self._play = play = _Play(command.session, scene_run, self._clock() + PLAY_TIMEOUT_S)
            self._post(play, opening)
        threading.Thread(target=self._perform, args=(play,), name="explorer", daemon=True).start()

    def _end_own(self, command: explorer.EndScene) -> None:
        if (play := self._play) and command.session in ("", play.session):
            self._end(play)

    def _perform(self, play: _Play) -> None:
        try:
            while self._play is play:
                time.sleep(FRAME_S)
                with self._sessions.lock:
                    self._post(play, play.scene_run.advance(self._clock()))
        finally:
            self._end(play, "interruption")

    def _post(self, play: _Play, events: list[Event]) -> None:
        self._check(play)
        with self._posting:
            if self._play is play:
                self.context.engine.post(events)

    def _check(self, play: _Play | None) -> None:
        if self.context.latch.is_set:
            self._end(play, "stop")
        elif play and self._clock() > play.until_s:
            self._end(play, "silence")

    def _end(self, play: _Play | None, cause: str = "") -> None:
        with self._posting:
            if play and self._play is play:
                self._play, self._ended = None, {play.session: cause}
                # As a batch, so that it follows the last frame and precedes the first of another play.
                self.context.engine.post([Lost(SOURCE)])

    def _export(self, command: explorer.ExportScene) -> None:
        text = plain_text(scenes.perform(command.arrangement, command.seconds), SOURCE)
        self.context.controller.send(SaveRecording(command.name, text))
