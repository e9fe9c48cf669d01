"""A new user, from an empty home to a calibrated profile of their own, with nothing but a pointer."""

import sys
import time
import tomllib

import pytest
from playwright.sync_api import expect

from tests.rigs.app import App, with_one_port
from tests.rigs.browser import choose, enter, go_to, point_in, press, workbench
from tests.rigs.tcode_firmware import PtyFirmware
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs pseudo-terminals")

LEASH = "Leash_Stretch"


def set_up(page, app, board):
    enter(page, "Port or address", board.path)
    expect(page.get_by_role("main")).to_contain_text("can restart the board")
    press(page, "Next")

    press(page, "Test")
    press(page, "Yes")
    assert board.sent_to("L0") and any(command.value for command in board.sent_to("V0"))
    page.get_by_role("link", name="Limits").click()

    page.get_by_text("set your own top and bottom").click()
    stroke = page.get_by_role("group", name="Stroke")
    for _ in range(5):
        press(stroke, "Decrease Highest position, %, as a number")
    app.wait_status(lambda status: status["devices"][0]["features"][0]["range"] == [0.2, 0.75])
    page.mouse.move(*point_in(stroke.get_by_role("slider", name="Jog"), 0.995))
    page.mouse.down()
    wait_for(lambda: board.level("L0") == 7499, "the jog to reach the new limit")
    page.mouse.up()
    press(page, "Next")
    press(page.get_by_role("main"), "Resume")
    press(page, "Try it later")
    expect(page.locator(".chain")).to_be_visible()


def make_a_profile(page, app):
    go_to(page, "profiles")
    press(page, "New profile")
    press(page.get_by_role("dialog"), "Create")
    page.get_by_role("link", name="Touch it now").click()
    expect(page.get_by_text("Listening…")).to_be_visible()
    found, pulls = page.locator(".movement", has_text=LEASH), iter(range(10_000))
    wait_for(lambda: app.game.send(LEASH, next(pulls) % 2 / 2) or found.is_visible(), "the leash to be found")
    press(found, "Make a mapping")
    choose(page, "Channel", "Stroke")

    for reading, label in ((0.25, "Set 0% here"), (0.75, "Set 100% here")):
        app.game.send(LEASH, reading)
        expect(page.locator("output.reading")).to_have_text(f"{reading:.3f}")
        press(page, label)

    # The curve's middle, from a half up to three quarters.
    app.game.send(LEASH, 0.5)
    result = page.get_by_role("meter", name="Result")
    expect(result).to_contain_text("50%")
    _, higher = point_in(page.get_by_role("slider", name="Point 4"))
    across, down = point_in(page.get_by_role("slider", name="Point 3"))
    assert point_in(page.locator(".curve .live")) == pytest.approx((across, down), abs=2)
    page.mouse.move(across, down)
    page.mouse.down()
    page.mouse.move(across, higher, steps=3)
    page.mouse.up()
    expect(result).to_contain_text("75%")


def test_from_an_empty_home_to_a_calibrated_profile_by_clicks_alone(browser, home):
    assert not home.exists()
    with (
        PtyFirmware() as board,
        App(home, command=with_one_port(board.path)) as app,
        workbench(browser, app) as page,
    ):
        page.get_by_role("link", name="Start the set-up").click()
        with app.game.alive():
            set_up(page, app, board)
            wait_for(lambda: not board.motion(time.perf_counter() - 0.6), "the jog to end")
            editing_s = time.perf_counter()
            make_a_profile(page, app)
            press(page, "Save")
            expect(page.get_by_role("button", name="Use this profile")).to_be_enabled()
            assert board.motion(editing_s) == []

            press(page, "Use this profile")
            for reading, share in ((0.75, 1), (0.25, 0), (0.5, 0.75)):
                app.game.send(LEASH, reading)
                wanted = pytest.approx(2000 + share * 5500, abs=40)
                wait_for(lambda wanted=wanted: board.level("L0") == wanted, lambda: board.level("L0"))

            stopped_s = time.perf_counter()
            press(page, "Stop")
            wait_for(lambda: board.stops(stopped_s), "the stop on the wire")
    [mapping] = tomllib.loads((home / "profiles" / "My profile.toml").read_text())["mappings"]
    assert (mapping["channel"], mapping["input"], len(mapping["curve"])) == ("stroke", [0.25, 0.75], 5)
