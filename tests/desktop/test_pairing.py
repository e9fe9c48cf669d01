from unittest.mock import Mock

import pytest

from sensa_tray.control import commands
from sensa_tray.desktop import dialogs
from sensa_tray.desktop.actions import Actions
from sensa_tray.desktop.pairing import Pairing, is_first_run
from sensa_tray.devices.settings import DeviceSettings
from sensa_tray.features.devices import api as devices
from sensa_tray.features.devices.api import FoundDevice, PairingStatus
from sensa_tray.features.importing import api as importing
from sensa_tray.features.registry import Settings
from tests.rigs.fake_controller import FakeController

pytestmark = pytest.mark.portable

BOARD = FoundDevice(spec="tcode:COM7", name="Board", warning="It moves when it is connected.")


class User(dialogs.Dialogs):
    """Presses the buttons with these labels, in turn."""

    def __init__(self, *labels):
        self.labels, self.read = list(labels), []

    def _show(self, text, layout, progress=None):
        self.read.append(text)
        if progress:
            return None
        label = self.labels.pop(0)
        return None if label == layout["dismiss"] else layout["choices"].index(label)


def welcome(user, ogb_settings=None):
    controller = FakeController(pairing=PairingStatus(found=[BOARD], notes=["Bluetooth is off."]))
    controller.answers = {
        importing.FindImport: lambda _: ogb_settings,
        importing.ImportProfile: lambda _: importing.Imported(
            "ogb", "ogb.toml", ["Paired a toy."], ["Audio."] * 7
        ),
        devices.PairDevice: lambda _: devices.Paired("Board", BOARD.warning),
    }
    Pairing(Actions(controller, Mock(), Mock()), user).welcome()
    return controller.sent[1:]


def test_only_a_user_with_no_device_is_welcomed():
    assert is_first_run(FakeController().current)
    assert not is_first_run(
        FakeController(settings=Settings(devices={"a": DeviceSettings(spec="virtual")})).current
    )


def test_nothing_is_searched_without_consent():
    assert welcome(User("Not now")) == []
    assert welcome(User("Do not ask again")) == [commands.ChangeSettings([(["desktop", "welcome"], False)])]


def test_a_warning_is_read_before_pairing_and_nothing_runs_unasked():
    assert devices.PairDevice(BOARD.spec) not in welcome(User("Search for devices", "Board", "Cancel"))
    user = User("Search for devices", "Board", "Pair Board", "Done")
    assert welcome(user)[-1] == devices.PairDevice(BOARD.spec)
    assert "Bluetooth is off." in user.read[2] and user.read[3] == BOARD.warning


def test_settings_of_oscgoesbrrr_are_offered_and_what_was_left_out_is_shown():
    user = User("Import OscGoesBrrr's settings", "Done")
    assert welcome(user, ogb_settings="config.json") == [importing.ImportProfile(use=True)]
    assert all(text in user.read[-1] for text in ("Paired a toy.", "Not carried over:", "And 2 more."))


def test_with_no_windows_a_notification_points_to_the_tray(monkeypatch):
    command = dialogs.launch_command("no_such_module")
    monkeypatch.setattr(dialogs, "launch_command", lambda _: command)
    notified = []
    assert welcome(dialogs.Dialogs(notified.append)) == []
    assert notified == ["No device is paired yet. In the tray, choose Devices, Add a device."]
