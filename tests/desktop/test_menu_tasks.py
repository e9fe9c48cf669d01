from unittest.mock import Mock

import pytest

from sensa_tray.control.language import chosen_language
from sensa_tray.desktop.answers import KEPT_S, Answers
from sensa_tray.desktop.menu_tasks import MenuTasks
from sensa_tray.desktop.tray_face import is_first_run
from sensa_tray.devices.settings import DeviceSettings
from sensa_tray.features.devices import api as devices
from sensa_tray.features.importing import api as importing
from sensa_tray.features.registry import Settings
from sensa_tray.messages import say
from tests.rigs.fake_controller import FakeController

pytestmark = pytest.mark.portable


def test_only_a_user_with_no_device_is_welcomed():
    assert is_first_run(FakeController().current)
    assert not is_first_run(
        FakeController(settings=Settings(devices={"a": DeviceSettings(spec="virtual")})).current
    )


def test_an_import_says_what_was_left_out_and_pairing_runs_nothing():
    controller, answers = FakeController(), Answers(Mock())
    controller.answers = {
        importing.FindImport: lambda _: "config.json",
        importing.ImportProfile: lambda _: importing.Imported("ogb", "", ["Paired a toy."], ["Audio."] * 7),
        devices.PairDevice: lambda _: devices.Paired("Board", "It moves."),
    }
    tasks = MenuTasks(controller, Mock(), answers, Mock(), Mock())
    tasks.pair(devices.FoundDevice(spec="tcode:COM7", name="Board"))
    assert controller.sent == [devices.PairDevice("tcode:COM7")] and "It moves." in answers.recent
    tasks.import_settings()
    assert {"Paired a toy.", "Not carried over:", "And 3 more."} <= set(answers.recent)


def test_an_answer_that_names_something_is_only_in_the_menu_and_only_for_a_while():
    notified, clock = [], Mock(return_value=0)
    answers = Answers(notified.append, clock)
    answers.tell(say("devices.disabled", name="Secret"))
    assert "Secret" in answers.recent[0] and notified == [say("desktop.answer.see_menu")]
    clock.return_value = KEPT_S
    assert answers.recent == ()


@pytest.mark.parametrize(
    ("setting", "tags", "language"),
    [
        ("auto", ["ja_JP.UTF-8"], "ja"),
        ("auto", ["de", "zh-Hans-CN", "en"], "zh"),
        ("auto", ["C.UTF-8", "", "jam_JM"], "en"),
        ("en", ["ja_JP"], "en"),
    ],
)
def test_the_language_is_the_setting_or_the_systems(setting, tags, language):
    assert chosen_language(setting, tags) == language
