"""Makes the report of a running program, and takes the hardware check's answers."""

import threading

from sensa_tray.control.checks import Check, Stage
from sensa_tray.errors import BadInputError
from sensa_tray.features.devices.api import ListDeviceRecords
from sensa_tray.features.report import answers, contents
from sensa_tray.features.report.api import AnswerCheck, MadeReport, MakeReport
from sensa_tray.messages import say
from sensa_tray.runtime.service import Context, Handlers, Service


class ReportService(Service):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._saving = threading.Lock()

    def handlers(self) -> Handlers:
        return {MakeReport: self._make, AnswerCheck: self._answer}

    def _make(self, _: MakeReport) -> MadeReport:
        controller = self.context.controller
        checks = [Check(Stage.PROGRAM, "program", "ok", say("report.running")), *controller.snapshot().checks]
        return contents.make(self.context.home, checks, controller.send(ListDeviceRecords()))

    def _answer(self, answer: AnswerCheck) -> None:
        devices = self.context.controller.send(ListDeviceRecords())
        device = next((each for each in devices if each.name == answer.name), None)
        if device is None or answer.feature not in device.features:
            raise BadInputError(say("report.no_such_feature"))
        with self._saving:
            answers.save(self.context.home, device, answer)
