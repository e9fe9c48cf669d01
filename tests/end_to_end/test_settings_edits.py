"""The settings file is damaged and edited under a running motor."""

import time

import pytest

from tests.rigs.app import App
from tests.rigs.tcode_firmware import TcpFirmware
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.portable

TOUCH = "OGB/Touch/Head/Others"


def test_a_running_motor_gets_stronger_only_when_confirmed_or_after_a_rest(home):
    def wait_level(level):
        wait_for(
            lambda: abs((board.level() or 0) - level * 9999) <= 2, lambda: f"{level}, not {board.level()}"
        )

    def wait_edit(key):
        app.wait_status(lambda status: status["settings_edit"][key])
        time.sleep(0.5)
        assert board.level() == pytest.approx(3000, abs=2)

    home.mkdir()
    path = home / "settings.toml"
    with TcpFirmware() as board:
        start = f'[devices.Toy]\nspec = "{board.spec}"\n'
        path.write_text(f"{start}strength = 30\n")
        with App(home) as app, app.game.alive():
            app.wait_connected()
            app.game.send(TOUCH, 1.0)
            wait_level(0.3)

            path.write_text(start)
            wait_edit("cut_short")
            path.unlink()
            wait_edit("can_restore")
            assert app.cli("devices", "set", "Toy", "--strength", 90).returncode != 0
            assert app.cli("settings", "restore").returncode == 0

            path.write_text(f"{start}strength = 60\n")
            wait_edit("waiting")
            assert any("held back" in notice["text"] for notice in app.status()["notices"])
            assert app.cli("settings", "confirm").returncode == 0
            wait_level(0.6)

            path.write_text(f"{start}strength = 80\n")
            app.game.send(TOUCH, 0.0)
            app.wait_status(lambda status: status["devices"][0]["strength"] == 80)
            app.game.send(TOUCH, 1.0)
            wait_level(0.8)
