"""Records every step to a file."""

from sensa_tray.control.snapshot import Snapshot
from sensa_tray.inputs.recording import Recorder
from sensa_tray.runtime.service import Service


class RecordingService(Service):
    _recorder: Recorder | None = None

    def start(self) -> None:
        if path := self.context.options.record:
            self._recorder = Recorder(path)
            self.context.loop.add_listener(self._recorder.record)

    def report(self, snapshot: Snapshot) -> None:
        if recorder := self._recorder:
            if recorder.problem:
                snapshot.faults["recording"] = recorder.problem
            else:
                snapshot.recording = str(recorder.path)

    def close(self) -> None:
        if self._recorder:
            self._recorder.close()
