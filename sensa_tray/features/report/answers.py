"""The answers of the hardware check. They are saved, so that a report made after a crash has them."""

import datetime

import msgspec

from sensa_tray import __version__
from sensa_tray.config.home import Home
from sensa_tray.errors import SensaError
from sensa_tray.features.devices.api import DeviceRecord
from sensa_tray.features.report.api import AnswerCheck
from sensa_tray.features.report.privacy import identification
from sensa_tray.messages import say

FILE = "hardware-check.jsonl"


def save(home: Home, device: DeviceRecord, answer: AnswerCheck) -> None:
    entry = {
        "at": datetime.datetime.now().isoformat(" ", "seconds"),
        "version": __version__,
        **identification(device),
        "step": answer.step,
        "feature": answer.feature,
        "outcome": answer.outcome,
        "noticed": answer.noticed,
    }
    try:
        home.logs.mkdir(parents=True, exist_ok=True)
        with (home.logs / FILE).open("ab") as file:
            file.write(msgspec.json.encode(entry) + b"\n")
    except OSError as error:
        raise SensaError(say("report.not_saved", path=home.logs / FILE, cause=error.strerror)) from error
