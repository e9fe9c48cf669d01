"""A new user, from an empty home to two toys and a stroker on different parts, in the set-up alone."""

import itertools
import sys

import pytest
from playwright.sync_api import expect

from tests.rigs import ble_toys
from tests.rigs.app import App, with_one_port
from tests.rigs.bluez import BlueZ
from tests.rigs.browser import POOR_CONTROLS, enter, point_in, press, workbench
from tests.rigs.tcode_firmware import PtyFirmware
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs pseudo-terminals and D-Bus")

HEAD, CHEST = "VFH/Zone/Touch/Head/Others", "VFH/Zone/Touch/Chest/Others"
SOCKET = "OGB/Orf/Hand/PenOthers"
HIDE = "hidden => Object.defineProperty(document, 'hidden', { value: hidden, configurable: true })"


def look(page, step):
    expect(page.locator(".steps [aria-current]")).to_have_attribute("href", f"#setup?step={step}")
    expect(page.get_by_role("button", name="Stop", exact=True)).to_be_in_viewport(ratio=1)
    assert page.evaluate(POOR_CONTROLS, 44) == []


def card(page, name):
    return page.get_by_role("region", name=name, exact=True)


def touch(app, parameter, until):
    depths = itertools.cycle((0.6, 0.7, 0.8, 0.9, 0.8, 0.7))
    wait_for(lambda: app.game.send(parameter, next(depths)) or until(), f"an answer to {parameter}", 30)
    app.game.send(parameter, 0.0)


def find(page, near, far, board):
    page.get_by_role("link", name="Start the set-up").click()
    expect(page.get_by_role("button", name="Next")).to_be_disabled()
    enter(page, "Port or address", "no such thing")
    expect(page.get_by_role("alert")).to_contain_text("does not name a device")
    page.get_by_role("textbox").clear()
    press(page, "Search")
    rows = [page.locator(".candidate", has_text=text) for text in (near.address, far.address, board.path)]
    expect(rows[0]).to_contain_text("Strong signal")
    expect(rows[1]).to_contain_text("Weak signal")
    expect(rows[2]).to_contain_text("can restart the board")
    press(rows[1], "Buzz")
    wait_for(lambda: any(write.running for write in far.writes) and not far.running, "the buzz")
    assert near.writes == [] and board.lines == []
    for row in rows:
        row.get_by_role("checkbox").press("Space")
    look(page, "find")
    page.get_by_role("button", name="Pair 3 and go on").press("Enter")


def try_each(page, app, near):
    expect(page.get_by_role("heading", name="Test each one")).to_be_focused()
    first, second, board = (
        device["name"] for device in app.wait_status(lambda s: s["devices"][2:])["devices"]
    )
    for name in (first, second, board):
        press(card(page, name), "Test")
    press(card(page, second), "No")
    expect(card(page, second)).to_contain_text("Close the maker's app")
    for name in (first, "OSR2"):
        press(card(page, name), "Yes")
    press(card(page, first), "Make it stop by itself")
    expect(card(page, first)).to_contain_text("will stop by itself")
    assert near.stored["AutoSwith"][0] == 1
    look(page, "test")
    press(card(page, second), "Yes")
    press(page, "Resume")
    expect(page.get_by_text("Touch in the game is paused")).to_be_hidden()
    press(page, "Next")
    app.wait_status(lambda status: status["paused"])
    return first, second


def choose_parts(page, app, first, second):
    app.game.set({HEAD: 0.0, CHEST: 0.0, SOCKET: 0.0})
    card(page, first).get_by_role("checkbox", name="Touch zone: Head").check()
    card(page, "OSR2").get_by_role("checkbox", name="Socket: Hand").check()
    expect(card(page, "OSR2").get_by_role("checkbox", name="Touch zone")).to_have_count(0)
    # The page is behind the game, and a hand already rests on another part.
    app.game.send(HEAD, 1.0)
    expect(card(page, second).locator(".touched")).to_contain_text("Head")
    with page.expect_response(lambda answer: "list_avatar_parts" in (answer.request.post_data or "")):
        page.evaluate(HIDE, True)
        press(card(page, second), "Touch it now")
    page.wait_for_timeout(500)
    touch(app, CHEST, card(page, second).get_by_text("Found and saved. Touch zone: Chest").is_visible)
    app.game.send(HEAD, 0.0)
    page.evaluate(HIDE, False)
    look(page, "parts")
    press(page, "Next")


def set_ends_by_jogging(page, app, board):
    stroker = card(page, "OSR2").get_by_role("group", name="Stroke", exact=True)

    def stroke():
        return next(feature for feature in app.status()["devices"][2]["features"] if feature["name"] == "L0")

    def jog(across):
        slider, (low, high) = stroker.get_by_role("slider", name="Jog"), stroke()["range"]
        page.mouse.move(*point_in(slider, across))
        page.mouse.down()
        place = low + float(slider.input_value()) * (high - low)
        wait_for(lambda: abs(board.level("L0") / 9999 - place) < 0.001, "the jog to arrive")
        page.mouse.up()
        # The page asks for one status at a time, so by the third it has shown one with that place.
        for _ in range(3):
            page.wait_for_event("request", lambda request: "/api/status" in request.url)
        return place

    card(page, "OSR2").get_by_text("set your own top and bottom").click()
    top = jog(0.8)
    press(stroker, "Set top here")
    wait_for(lambda: stroke()["range"] == pytest.approx([0.2, top], abs=0.011), stroke)
    press(stroker, "Set bottom here")
    expect(page.get_by_text("almost no stroke")).to_be_visible()
    bottom = jog(0.3)
    press(stroker, "Set bottom here")
    wait_for(lambda: stroke()["range"] == pytest.approx([bottom, top], abs=0.011), stroke)


def set_limits(page, app, first):
    press(card(page, "OSR2"), "Normal")
    enter(card(page, first), "Most power, %, as a number", "half")
    page.locator(".view-setup footer button").click()
    expect(card(page, first).get_by_role("textbox", name="Most power")).to_be_focused()
    enter(card(page, first), "Most power, %, as a number", 50)
    expect(card(page, first)).to_contain_text("Feel: Natural")
    app.wait_status(lambda status: status["devices"][0]["features"][0]["range"] == [0, 0.5])
    look(page, "limits")
    press(page, "Next")


def play(page, app, names, near, far):
    expect(page.get_by_text("No reaction yet")).to_have_count(3)
    # Tests have moved them all, and touches none.
    assert [device["reaction_count"] for device in app.status()["devices"]] == [0, 0, 0]
    press(page.get_by_role("main"), "Resume")
    written = len(near.writes), len(far.writes)
    for done, (name, parameter) in enumerate(zip(names, (HEAD, CHEST, SOCKET), strict=True), 1):
        expect(page.get_by_text("All set")).to_be_hidden()
        touch(
            app, parameter, page.get_by_role("group", name=name, exact=True).get_by_text("Reacted").is_visible
        )
        expect(page.get_by_text("No reaction yet")).to_have_count(3 - done)
        if done == 1:
            assert any(write.running for write in near.writes[written[0] :])
            assert not any(write.running for write in far.writes[written[1] :])
    expect(page.get_by_text("All set")).to_be_visible()
    expect(page.locator(".safety")).to_contain_text("Running with the profile Standard.")
    look(page, "play")
    for muted in (False, True) * 4:
        app.game.send("MuteSelf", muted)
    expect(page.get_by_role("main")).to_contain_text("Stopped by")
    with page.context.expect_page() as remote:
        press(page, "Open the remote")
    expect(remote.value.get_by_role("button", name="Stop").first).to_be_visible()
    remote.value.close()
    press(page, "Finish")
    expect(page.locator(".chain")).to_be_visible()


def test_from_an_empty_home_to_two_toys_and_a_stroker_on_different_parts(browser, home):
    assert not home.exists()
    with BlueZ() as bluez, PtyFirmware() as board:
        near = bluez.add(ble_toys.lovense(signal_dbm=-45, stored={"AutoSwith": (0, 0)}))
        far = bluez.add(ble_toys.lovense(signal_dbm=-80))
        with (
            App(home, command=with_one_port(board.path), env=bluez.env) as app,
            workbench(browser, app) as page,
        ):
            find(page, near, far, board)
            first, second = try_each(page, app, near)
            expect(page.get_by_role("main")).to_contain_text("Options > OSC > Enabled")
            with app.game.alive():
                choose_parts(page, app, first, second)
                set_ends_by_jogging(page, app, board)
                set_limits(page, app, first)
                play(page, app, (first, second, "OSR2"), near, far)
            devices = app.status()["devices"]
    assert [(d["reacts_to"]["parts"], d["reacts_to"]["own"], d["preset"]) for d in devices] == [
        (["zone/Head"], False, ""),
        (["zone/Chest"], False, ""),
        (["socket/Hand"], False, "normal"),
    ]
