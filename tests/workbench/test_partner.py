"""The partner profile through the installed command and the page: real UDP in, TCode out."""

import tomllib

import pytest
from playwright.sync_api import expect

from sensa_tray.simulation.geometry import sps3_plug
from tests.rigs.app import App
from tests.rigs.browser import choose, press, workbench
from tests.rigs.tcode_firmware import PtyFirmware
from tests.rigs.waiting import wait_for


def put(app, place):
    app.game.set(sps3_plug("OGB/Plug/A", 0.18, place))


def wait_channel(app, name, value):
    app.wait_status(lambda status: status["channels"][name] == pytest.approx(value, abs=0.005))


def refusal(app):
    result = app.cli("centre")
    assert result.returncode
    return result.stderr


def test_centring_and_turning_from_the_page_and_the_command(browser, home):
    with PtyFirmware() as board, App(home, "--device", board.spec) as app, app.game.alive():
        app.wait_connected()
        assert "does not follow a partner" in refusal(app)
        assert not app.status()["follows_partner"]
        app.send("use_profile", name="partner")
        assert app.status()["follows_partner"]
        assert "no depth contact" in refusal(app)
        app.send("activate")
        put(app, (0.02, 0.0, 0.09))
        wait_channel(app, "sway", 0.7)
        wait_for(lambda: (board.level("R1") or 0) > 5500)

        with workbench(browser, app) as page:
            press(page, "Centre here")
            wait_channel(app, "sway", 0.5)
            expect(page.get_by_role("button", name="Clear the centre")).to_be_enabled()
            choose(page, "Mount rotation", "90°")
            path = home / "profiles" / "partner.toml"
            saved = {"kind": "partner", "contact": "depth", "rotation": 90, "centre": [12.5, 0]}
            wait_for(lambda: tomllib.loads(path.read_text())["signals"]["partner"] == saved)

        assert "roll 0 and pitch 0, rotation 90" in app.cli("centre", "--reset").stdout
        wait_channel(app, "surge", 0.7)
        assert "roll 12.5 and pitch 0" in app.cli("centre").stdout
        assert app.status()["spatial_active"]

        put(app, (0.02, 0.0, 0.02))
        assert "direction is unclear" in refusal(app)
        put(app, (0.09, 0.0, 0.02))
        assert "to one side" in refusal(app)
        app.game.send("OGB/Plug/A/DepthOthers_SenderLocalPositionX", 0.0)
        status = app.wait_status(lambda status: "Following depth alone" in status["summary"])
        assert status["channels"]["sway"] is None and status["channels"]["stroke"] is not None
