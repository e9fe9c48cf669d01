"""The explorer, in a real browser, with a serial board on the other side."""

import pytest
from playwright.sync_api import expect

from sensa_tray.simulation.exhibits import EXHIBITS
from tests.rigs.app import App
from tests.rigs.browser import go_to, workbench
from tests.rigs.tcode_firmware import PtyFirmware
from tests.rigs.waiting import wait_for


@pytest.fixture(scope="module")
def board():
    with PtyFirmware() as firmware:
        yield firmware


@pytest.fixture(scope="module")
def app(tmp_path_factory, board):
    with App(tmp_path_factory.mktemp("home"), "--device", board.spec) as running:
        running.wait_connected()
        yield running


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def exact(page, name):
    return page.get_by_role("textbox", name=f"{name}, as a number")


def enter(page, name, value):
    exact(page, name).fill(str(value))
    exact(page, name).press("Enter")


def middle(page, view):
    box = page.locator(f'.stage[data-view="{view}"] canvas').bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, box["height"]


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=6)
    page.mouse.up()


def test_every_scene_gives_a_value_in_chinese(browser, app):
    with workbench(browser, app, "explorer", locale="zh-CN", theme="light", size=(1000, 700)) as page:
        scenes = page.locator(".picker button")
        expect(scenes).to_have_count(16)
        for index in range(len(EXHIBITS)):
            scenes.nth(index).click()
            expect(page.locator(".usable .badge")).to_have_text("有效")
        scenes.nth(list(EXHIBITS).index("shader")).click()
        page.get_by_role("switch", name="冻结追踪器").check()
        expect(page.locator(".usable")).to_contain_text("输出会停止：其采样已中断。")  # noqa: RUF001
        assert not app.status()["hearing"]


def test_the_target_follows_the_pointer_the_keys_and_typed_numbers(browser, app):
    with workbench(browser, app, "explorer?scene=touch_zone") as page:
        level, raw = page.locator(".usable output"), page.get_by_role("meter", name="Others", exact=True)
        enter(page, "Z, forward", 0)
        enter(page, "Y, up", 0.062)
        expect(level).to_have_text("0.500")
        expect(raw).to_contain_text("0.5000")
        enter(page, "Y, up", 99)
        expect(exact(page, "Y, up")).to_have_js_property("validationMessage", "must be at most 0.4, not 99.")
        enter(page, "Y, up", "40 cm")
        expect(exact(page, "Y, up")).to_have_value("0.4")
        expect(page.locator(".usable .badge")).to_have_text("Valid, no contact")

        press(page, "Side")
        x, y, height = middle(page, "side")
        page.mouse.click(x, y)
        expect(level).to_have_text("1.000")
        # Half the view's height is 14 cm.
        drag(page, (x, y), (x + height / 4, y))
        wait_for(lambda: float(exact(page, "Z, forward").input_value()) == pytest.approx(0.07, abs=0.002))
        page.keyboard.press("Shift+ArrowDown")
        wait_for(lambda: float(exact(page, "Y, up").input_value()) < -0.01)
        expect(page.locator(".stage[data-surveyed]")).to_have_count(3)

        page.mouse.click(x, y)
        expect(level).to_have_text("1.000")
        press(page, "3D")
        orbit = page.locator('.stage[data-view="orbit"] canvas')
        before = orbit.evaluate("canvas => canvas.toDataURL()")
        # Turned to look along +Z, so that the screen's right is +X.
        drag(page, (x - 200, y + 100), (x + 105, y + 45))
        assert level.inner_text() == "1.000"
        wait_for(lambda: orbit.evaluate("canvas => canvas.toDataURL()") != before)
        drag(page, (x, y), (x + height / 4, y))
        wait_for(
            lambda: float(exact(page, "X, to the right").input_value()) == pytest.approx(0.07, abs=0.003)
        )


def test_a_play_moves_the_board_until_it_is_stopped_ended_or_its_page_is_lost(browser, app, board):
    def play():
        # On a loaded machine the page can miss its lease, and then a user would press again.
        def felt():
            if "simulation" not in app.status()["faults"] and not banner.is_visible():
                press(page, "Play into devices")
                expect(banner).to_be_visible()
            return abs((board.level() or 0) - 5499) < 3

        wait_for(felt, "the board to vibrate", 60)

    def assert_still():
        wait_for(lambda: board.level() == 0 and "simulation" not in app.status()["faults"], "the play to end")

    with workbench(browser, app, "explorer?scene=touch_zone", size=(1000, 700)) as page:
        banner = page.get_by_role("region", name="Simulated")
        play()
        expect(page.locator(".safety")).to_contain_text("Simulated input is playing")
        page.keyboard.press("Escape")
        assert_still()
        expect(page.get_by_role("button", name="Play into devices")).to_be_disabled()
        expect(banner).to_be_hidden()
        press(page, "Resume")
        app.wait_status(lambda status: not status["stopped"])
        assert_still()

        play()
        press(page, "End simulation")
        assert_still()
        expect(banner).to_be_hidden()

        play()
        go_to(page, "settings")
        assert_still()

        page.evaluate("location.hash = 'explorer?scene=touch_zone'")
        play()
        # No farewell gets through, so only the lease can end it.
        page.context.set_offline(True)
        assert_still()
        page.context.set_offline(False)
        expect(banner).to_be_hidden()
        play()
        page.close()
        assert_still()


def test_a_drawn_path_is_saved_as_a_recording(browser, app):
    with workbench(browser, app, "explorer?scene=touch_zone") as page:
        press(page, "Side")
        press(page, "Draw")
        x, y, height = middle(page, "side")
        page.mouse.move(x, y)
        page.mouse.down()
        page.wait_for_timeout(100)
        page.mouse.move(x + height / 2, y)
        page.mouse.up()
        expect(page.get_by_role("button", name="Draw again")).to_be_visible()
        press(page, "Save as a recording")
        dialog = page.get_by_role("dialog")
        dialog.get_by_role("textbox", name="Name").fill("a/b")
        dialog.get_by_role("button", name="Save").click()
        expect(dialog).to_contain_text("cannot name a recording")
        dialog.get_by_role("textbox", name="Name").fill("Swipe")
        dialog.get_by_role("button", name="Save").click()
        expect(page.locator(".toast", has_text="Swipe is saved").last).to_be_visible()
    printed = app.cli("replay", app.home / "recordings" / "Swipe.jsonl", "--profile", "vibrate-only").stdout
    levels = [float(line.split()[-1]) for line in printed.splitlines()[40:]]
    assert min(levels) == 0 and max(levels) > 0.7
