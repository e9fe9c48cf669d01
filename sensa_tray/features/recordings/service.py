"""Records the engine's steps, and carries out the commands of the Recordings view."""

import threading
from pathlib import Path
from typing import NamedTuple

from sensa_tray.config import files
from sensa_tray.control.checks import fault
from sensa_tray.control.snapshot import Snapshot
from sensa_tray.errors import SensaError
from sensa_tray.features.recordings import api as recordings
from sensa_tray.features.recordings.initial_state import initial_state
from sensa_tray.features.recordings.replay_job import ReplayJob
from sensa_tray.features.recordings.shelf import Shelf
from sensa_tray.inputs.recording import Recorder
from sensa_tray.messages import say
from sensa_tray.runtime.page_sessions import PageSessions
from sensa_tray.runtime.service import Context, Handlers, Report, Service
from sensa_tray.signals.events import Event


class _Replay(NamedTuple):
    # All that its result depends on.
    recipe: tuple[object, ...]
    job: ReplayJob

    def close(self) -> None:
        self.job.close()


class RecordingService(Service):
    status_keys = (recordings.RECORDING,)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._shelf = Shelf(context.home)
        self._recorder: Recorder | None = None
        self._lock = threading.Lock()
        self._replays: PageSessions[_Replay] = PageSessions(outlasts_hiding=lambda each: each.job.is_done)

    def handlers(self) -> Handlers:
        return {
            recordings.ListRecordings: self._list,
            recordings.StartRecording: self._record,
            recordings.EndRecording: lambda _: self._end(),
            recordings.SaveRecording: lambda command: self._shelf.save(command.name, command.text),
            recordings.RenameRecording: self._rename,
            recordings.DeleteRecording: self._delete,
            recordings.ReplayRecording: self._replay,
            recordings.PlotReplay: self._plot,
            recordings.ExportChannel: self._export,
        }

    def start(self) -> None:
        if path := self.context.options.record:
            self._recorder = Recorder(path.absolute())
            self.context.engine.add_listener(self._recorder.record)

    def tick(self, now_s: float) -> None:
        self._replays.expire()

    def report(self, core: Snapshot) -> Report:
        recorder, running = self._recorder, self._running
        return Report(
            {recordings.RECORDING: str(running.path) if running else None},
            fault("recording", recorder.problem if recorder else ""),
        )

    def close(self) -> None:
        self._end()

    @property
    def _running(self) -> Recorder | None:
        recorder = self._recorder
        return recorder if recorder and not recorder.problem else None

    def _list(self, command: recordings.ListRecordings) -> recordings.RecordingList:
        running = self._running
        summaries = self._shelf.summaries(running.path if running else None)
        elapsed_s = running.elapsed_s if running else None
        return recordings.RecordingList(str(self._shelf.folder), summaries, elapsed_s)

    def _record(self, command: recordings.StartRecording) -> str:
        engine, view = self.context.engine, self.context.view
        with self._lock:
            if self._running:
                raise SensaError(say("recordings.already_running"))
            self._let_go()
            recorder = self._recorder = Recorder(self._shelf.dated_path())

        def join_in(events: list[Event], now_s: float) -> None:
            # Between two steps, so that no event is missed or counted twice.
            if self._recorder is recorder:
                recorder.begin(initial_state(view), view.stepped_s)
                engine.add_listener(recorder.record)

        engine.post(join_in)
        engine.settle()
        return recorder.path.stem

    def _end(self) -> None:
        with self._lock:
            self._let_go()

    def _let_go(self) -> None:
        recorder, self._recorder = self._recorder, None
        if recorder:
            # First, so that this follows `join_in`, and a last step marks the end.
            self.context.engine.settle()
            self.context.engine.remove_listener(recorder.record)
            recorder.close()

    def _finished(self, name: str) -> Path:
        path, running = self._shelf.find(name), self._running
        if running and running.path == path:
            raise SensaError(say("recordings.still_running"))
        return path

    def _rename(self, command: recordings.RenameRecording) -> None:
        self._shelf.rename(self._finished(command.name), command.new_name)

    def _delete(self, command: recordings.DeleteRecording) -> None:
        self._shelf.delete(self._finished(command.name))

    def _replay(self, command: recordings.ReplayRecording) -> recordings.Progress:
        path, library = self._finished(command.name), self.context.profile.library
        library.require_offered(command.profile)
        profile = library.find(command.profile)
        recipe = path, files.stamp(path), profile, files.stamp(profile), command.activate
        with self._replays.lock:
            replay = self._replays.get(command.session)
            if replay is None or replay.recipe != recipe:
                plan, timeout_s = (
                    library.load(command.profile).plan,
                    self.context.settings.current.source_timeout_s,
                )
                job = ReplayJob(path, plan, activate=command.activate, source_timeout_s=timeout_s)
                if replay:
                    replay.close()
                replay = self._replays.put(command.session, _Replay(recipe, job))
            return replay.job.advance()

    def _plot(self, command: recordings.PlotReplay) -> object:
        with self._replays.lock:
            plots = self._job(command.session).plots(command.from_s, command.to_s)
            # Long work must not let the session time out.
            self._replays.get(command.session)
        return plots

    def _export(self, command: recordings.ExportChannel) -> str:
        with self._replays.lock:
            text = self._job(command.session).export(command.channel, command.format)
            self._replays.get(command.session)
        return text

    def _job(self, session: str) -> ReplayJob:
        replay = self._replays.get(session)
        if replay is None:
            raise SensaError(say("recordings.replay_gone"))
        return replay.job
