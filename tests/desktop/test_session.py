import contextlib
import threading
from unittest.mock import Mock, call

import pytest

from sensa_tray.chord import DEFAULT_CHORD
from sensa_tray.config.desktop_settings import DesktopSettings
from sensa_tray.control.commands import ReportProblem, Stop
from sensa_tray.desktop import session
from sensa_tray.features.devices.api import DeviceStatus
from sensa_tray.features.registry import Settings
from tests.rigs.fake_controller import FakeController
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.portable


@pytest.fixture
def host(monkeypatch):
    host = Mock(max_wait_s=3600)
    host.languages.return_value = []
    monkeypatch.setattr(session, "IDLE_REFRESH_S", 3600)
    host.open_hotkey.return_value.problem = ""
    monkeypatch.setattr(session, "current_host", lambda events: host)
    return host


def headless(controller):
    return session.Session(controller, contextlib.ExitStack(), headless=True)


def test_it_returns_when_done_without_waiting_for_a_refresh(host):
    done = threading.Event()
    threading.Timer(0.05, done.set).start()
    session.run(FakeController(), done, headless=True)
    assert host.close.called and not host.open_tray.called


def test_the_timer_is_raised_only_while_a_channel_has_a_value(host):
    controller = FakeController(channels={"vibrate": None})
    running = headless(controller)
    for now_s, value, calls in ((0, None, 0), (1, 0.0, 1), (2, 0.5, 1), (3, None, 1), (7.1, None, 2)):
        controller.current.channels["vibrate"] = value
        running.refresh(now_s)
        assert host.set_output_live.mock_calls == [call(True), call(False)][:calls]
        assert host.open_hotkey.return_value.vigilant == (calls == 1)


def test_a_device_test_counts_as_live_output(host):
    device = DeviceStatus(name="toy", spec="virtual", connected=True, testing=True)
    headless(FakeController(devices=[device])).refresh(0)
    assert host.set_output_live.mock_calls == [call(True)] and host.open_hotkey.return_value.vigilant is True


def test_a_problem_with_the_key_is_reported_once_and_withdrawn(host):
    controller = FakeController()
    running = headless(controller)
    for problem in ("", "Taken.", "Taken.", ""):
        host.open_hotkey.return_value.problem = problem
        running.refresh(0)
    assert controller.sent == [ReportProblem("hotkey", "Taken."), ReportProblem("hotkey", "")]


def test_a_misspelt_key_leaves_the_default_working_and_none_removes_it(host):
    controller = FakeController(settings=Settings(desktop=DesktopSettings(hotkey="Ctrl+")))
    running = headless(controller)
    running.refresh(0)
    chord, press = host.open_hotkey.call_args.args
    assert chord == DEFAULT_CHORD and "desktop.hotkey is wrong" in controller.sent[0].text
    press()
    wait_for(lambda: Stop("the stop key") in controller.sent, "the stop")
    controller.current.settings = Settings(desktop=DesktopSettings(hotkey="none"))
    running.refresh(1)
    assert host.open_hotkey.return_value.close.called and host.open_hotkey.call_count == 1
    assert controller.sent[-1] == ReportProblem("hotkey", "")
