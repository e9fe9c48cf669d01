"""Records the engine's steps, and carries out the commands of the Recordings view."""

import threading
from pathlib import Path
from typing import NamedTuple

from sensa_tray.config import files
from sensa_tray.control import recordings
from sensa_tray.control.snapshot import Snapshot
from sensa_tray.errors import SensaError
from sensa_tray.inputs.recording import Recorder
from sensa_tray.runtime.prologue import prologue
from sensa_tray.runtime.recording_shelf import Shelf
from sensa_tray.runtime.replay_job import Progress, ReplayJob
from sensa_tray.runtime.service import Context, Handlers, Service
from sensa_tray.runtime.shadow import Leases


class _Replay(NamedTuple):
    # All that its result depends on.
    recipe: tuple[object, ...]
    job: ReplayJob

    def close(self) -> None:
        self.job.close()


class RecordingService(Service):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._shelf = Shelf(context.home)
        self._recorder: Recorder | None = None
        self._lock = threading.Lock()
        self._replays: Leases[_Replay] = Leases()

    def handlers(self) -> Handlers:
        return {
            recordings.ListRecordings: self._list,
            recordings.StartRecording: self._record,
            recordings.EndRecording: lambda _: self._end(),
            recordings.RenameRecording: self._rename,
            recordings.DeleteRecording: self._delete,
            recordings.ReplayRecording: self._replay,
            recordings.PlotReplay: self._plot,
            recordings.ExportChannel: self._export,
        }

    def start(self) -> None:
        if path := self.context.options.record:
            self._recorder = Recorder(path.absolute())
            self.context.loop.add_listener(self._recorder.record)

    def tick(self, now_s: float) -> None:
        self._replays.expire()

    def report(self, snapshot: Snapshot) -> None:
        if recorder := self._recorder:
            if recorder.problem:
                snapshot.faults["recording"] = recorder.problem
            else:
                snapshot.recording = str(recorder.path)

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
        loop = self.context.loop
        with self._lock:
            if self._running:
                raise SensaError("A recording is already running. End it first.")
            self._let_go()
            recorder = self._recorder = Recorder(self._shelf.dated_path())

        def join_in() -> None:
            # Between two steps, so that no event is missed or counted twice.
            if self._recorder is recorder:
                recorder.begin(prologue(loop.engine, loop.stepped_s), loop.stepped_s)
                loop.add_listener(recorder.record)

        loop.call(join_in)
        loop.settle()
        return recorder.path.stem

    def _end(self) -> None:
        with self._lock:
            self._let_go()

    def _let_go(self) -> None:
        recorder, self._recorder = self._recorder, None
        if recorder:
            loop = self.context.loop
            # On the engine's thread, so that it follows `join_in`, and a last step marks the end.
            loop.call(lambda: loop.remove_listener(recorder.record))
            loop.settle()
            recorder.close()

    def _finished(self, name: str) -> Path:
        path, running = self._shelf.find(name), self._running
        if running and running.path == path:
            raise SensaError("This recording is still running. End it first.")
        return path

    def _rename(self, command: recordings.RenameRecording) -> None:
        self._shelf.rename(self._finished(command.name), command.new_name)

    def _delete(self, command: recordings.DeleteRecording) -> None:
        self._shelf.delete(self._finished(command.name))

    def _replay(self, command: recordings.ReplayRecording) -> Progress:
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
            # Long work must not use up the lease.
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
            raise SensaError("The replay has been let go. Wait for it to run again.")
        return replay.job
