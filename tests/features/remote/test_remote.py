import json
import socket
from urllib.parse import urlsplit

import pytest

from sensa_tray.config.home import Home
from sensa_tray.control.panel import Press
from sensa_tray.features.devices.api import DeviceStatus
from sensa_tray.features.remote import address
from sensa_tray.features.remote.api import obey, panel_of
from tests.rigs.app import App, sensa
from tests.rigs.fake_controller import FakeController
from tests.rigs.remote import ask

pytestmark = pytest.mark.portable


def test_the_address_is_off_until_asked_for_lasts_does_little_and_can_be_revoked(home):
    with App(home) as app:
        assert not app.status()["remote"]["on"] and not address.file_of(Home(home)).exists()
        url = app.cli("remote", "--print-url").stdout.strip()
        assert urlsplit(url).query.removeprefix("token=") not in json.dumps(app.status())
    with socket.create_server(("127.0.0.1", urlsplit(url).port)) as other, App(home) as app:
        app.wait_status(lambda status: "another program" in status["faults"].get("remote", ""))
        other.close()
        assert app.send("remote_url") == url
        assert ask(url, "/press", {"control": "stop"})[0] == 200
        shown = json.loads(ask(url, "/panel")[1])["panel"]["resume"]["press"]
        app.send("stop")
        refused = [
            (409, ask(url, "/press", shown)),
            (400, ask(url, "/press", {"control": "resume"})),
            (400, ask(url, "/press", {"control": "resume", "seen": 1e18})),
            (400, ask(url, "/press", {"command": "quit"})),
            (400, ask(url, "/press", {"control": "activate", "seen": shown["seen"]})),
            (400, ask(url, "/press", {"control": "profile", "choice": str(home / "any.toml")})),
            (404, ask(url, "/api/command", {"command": "resume"})),
            (401, ask(url + "x", "/panel")),
            (403, ask(url, "/panel", Origin="http://example.invalid")),
            (403, ask(url, "/panel", Host="example.invalid")),
            (401, ask(f"{app.send('workbench_url').partition('?')[0]}?{urlsplit(url).query}", "/api/status")),
        ]
        assert [status for _, (status, _) in refused] == [expected for expected, _ in refused]
        assert app.status()["stopped"]
        app.send("revoke_remote")
        assert not app.status()["remote"]["on"]
        # Nothing listens there any more.
        socket.create_server(("127.0.0.1", urlsplit(url).port)).close()
        renewed = app.send("remote_url")
        assert ask(f"{renewed.partition('?')[0]}?{urlsplit(url).query}", "/panel")[0] == 401
    assert sensa(home, "remote", "--revoke").returncode == 0
    assert not address.file_of(Home(home)).exists()


@pytest.mark.parametrize(("now", "step", "then"), [(30, -1, 25), (30, 1, 50), (10, -1, 10), (100, 1, 100)])
def test_a_step_goes_from_the_present_value_and_never_the_wrong_way(now, step, then):
    controller = FakeController(devices=[DeviceStatus(name="Toy", spec="", connected=True, strength=now)])
    obey(controller, Press("strength", "Toy", step), "")
    assert [command.strength for command in controller.sent] == [then]


def test_limits_of_the_users_own_have_no_step_that_could_widen_them():
    controller = FakeController(devices=[DeviceStatus(name="S", spec="", connected=True, preset="custom")])
    stroke = panel_of(controller.snapshot(), "en").devices[0].settings[1]
    assert (stroke.less, stroke.more, len(stroke.choices)) == (None, None, 3)
