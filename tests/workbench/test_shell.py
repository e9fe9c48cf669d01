"""What holds on every view, in a real browser: stopping, the keyboard, sizes, languages and names."""

import itertools
import re

import msgspec
import pytest
from playwright.sync_api import expect

from sensa_drivers.errors import StalledError
from sensa_tray.features.registry import Snapshot
from sensa_tray.features.vrchat.api import AvatarStatus, GameStatus
from sensa_tray.messages import as_data, say, worded
from tests.rigs.app import App
from tests.rigs.assessing import assessed
from tests.rigs.browser import POOR_CONTROLS, go_to, press, workbench

VIEWS = ("overview", "setup", "parameters", "profiles", "devices", "tiles", "settings")
MARKUP = "<img src=x><b>bold"
LEAST_TARGET_PX = 44
CHINESE = re.compile("[\u4e00-\u9fff]")
WORD = "async (json) => JSON.parse(json, (await import('/static/lib/text.js')).worded)"


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with App(tmp_path_factory.mktemp("home")) as running, running.game.alive():
        running.send("pair_device", spec="virtual", name=MARKUP)
        running.game.set({MARKUP: 0.5, f"VFH/Zone/Touch/{MARKUP}/Others": 0.5})
        running.wait_connected()
        yield running


@pytest.fixture(scope="module")
def page(browser, app):
    with workbench(browser, app) as opened:
        yield opened


def every_view(page):
    for view in VIEWS:
        go_to(page, view)
        yield view
        if view == "profiles":
            page.locator(".library .row:not(.file-actions) > button:enabled").first.click()
            expect(page.locator(".curve")).to_be_visible()
            yield "editor"


def test_esc_stops_from_a_field_in_a_dialog_and_only_resume_resumes(page, app):
    go_to(page, "profiles")
    press(page, "New profile")
    for _ in range(2):
        page.keyboard.press("Escape")
        expect(page.locator(".safety")).to_contain_text("Stopped by the workbench")
    press(page, "Stop")
    assert app.status()["stopped"]
    # It is refused until the page has shown the last of the three stops.
    resume = page.get_by_role("button", name="Resume", exact=True)
    app.wait_status(lambda status: not status["stopped"] or resume.click(force=True))
    press(page, "Cancel")
    for label, active in (("Activate spatial", True), ("Deactivate spatial", False)):
        press(page, label)
        app.wait_status(lambda status, active=active: status["spatial_active"] == active)


def test_the_keyboard_reaches_stop_first_and_then_shapes_a_curve(page, app):
    def tab_to(control):
        element = control.element_handle()
        for _ in range(60):
            page.keyboard.press("Tab")
            if element.evaluate("each => each === document.activeElement"):
                return
        pytest.fail(f"Tab does not reach {control}")

    go_to(page, "overview")
    page.reload()
    expect(page.locator(".chain")).to_be_visible()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    app.wait_status(lambda status: status["stopped"])
    app.send("resume")
    for control in (
        page.locator("nav").get_by_role("link", name="Profiles"),
        page.get_by_role("region", name="Standard").get_by_role("button", name="Edit"),
    ):
        tab_to(control)
        page.keyboard.press("Enter")
    point = page.get_by_role("slider", name="Point 3")
    tab_to(point)
    page.keyboard.press("ArrowUp")
    expect(point).to_have_attribute("aria-valuetext", "50%, 51%")
    press(page, "Discard")


@pytest.mark.parametrize("size", [(1360, 900), (480, 640)])
def test_stop_stays_in_view_and_every_control_suits_a_pointer(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    for view in every_view(page):
        page.locator("main").evaluate("main => main.scrollTo(0, main.scrollHeight)")
        for control in page.locator(".safety :is(button, p)").all():
            expect(control).to_be_in_viewport(ratio=1)
        assert page.evaluate(POOR_CONTROLS, LEAST_TARGET_PX) == [], view
        assert page.locator("main").evaluate("main => main.scrollWidth <= main.clientWidth"), view
    page.set_viewport_size({"width": 1360, "height": 900})


def test_a_release_stops_when_a_browsers_own_list_took_the_press(page, app):
    stop = page.locator("button.stop")
    for release in (lambda: page.keyboard.up("Escape"), lambda: stop.dispatch_event("pointerup")):
        release()
        expect(page.locator(".safety")).to_contain_text("Stopped by the workbench")
        press(page, "Resume")
        expect(page.locator(".safety")).not_to_contain_text("Stopped")


def test_resume_can_be_chosen_when_released_devices_wait_for_it(page, app):
    expect(page.locator(".safety").get_by_role("button", name="Resume")).to_be_disabled()
    app.send("release_devices")
    press(page, "Resume")
    app.wait_connected()


def test_names_stay_text(page):
    for view in ("overview", "parameters", "devices"):
        go_to(page, view)
        expect(page.locator("main")).to_contain_text(MARKUP)
        expect(page.locator("main img")).to_have_count(0)


def test_the_broken_link_is_shown_with_the_way_to_its_fix(page, app):
    go_to(page, "overview")
    (path := app.home / "profiles" / "default.toml").parent.mkdir(exist_ok=True)
    path.write_text("formt = 1")
    expect(page.get_by_role("region", name="Signals")).to_contain_text("Broken here")
    expect(page.locator(".safety")).to_contain_text('Did you mean "format"?')
    page.locator(".faults").get_by_role("link", name="Open Profiles").click()
    expect(page.get_by_role("region", name="Standard")).to_contain_text("formt")
    path.unlink()
    expect(page.locator(".safety")).to_contain_text("Running")


def faults_of_the_chain():
    avatars = [
        AvatarStatus(parts_needed=True, listed=True, sps_version=99, missing=("A",), unconfigured=("B",)),
        AvatarStatus(name="Fox", parts_needed=True, haptics_disabled=True),
    ]
    games = [
        GameStatus(running=False, osc="failed", busy_port=1, refused_address="192.0.2.1"),
        GameStatus(running=True, osc="off", busy_port=1, ports=[0], wrong_url="http://127.0.0.1:1"),
        GameStatus(running=True, traffic="overdue", ports=[1]),
        *(GameStatus(avatar=avatar) for avatar in avatars),
    ]
    for game, stopped in itertools.product(games, (False, True)):
        held = {
            "stopped": stopped,
            "stop_reason": say("desktop.by_stop_key"),
            "intensity": 0,
            "spatial_used": True,
        }
        checks = assessed(Snapshot(version="0", game=game, **held)).checks
        yield from (check.text for check in checks if check.state in ("broken", "waiting"))


def test_a_chinese_browser_in_light_gets_both_and_the_programs_sentences_too(browser, app):
    with workbench(browser, app, locale="zh-CN", theme="light") as page:
        expect(page.locator(".safety")).to_contain_text("正在使用配置 标准 运行。")
        expect(page.locator("body")).to_have_css("background-color", "rgb(243, 244, 249)")
        for view in every_view(page):
            assert CHINESE.search(page.get_by_role("heading", level=1).inner_text()), view

        texts = [*set(faults_of_the_chain()), say("core.about", name="it is shut", text=StalledError())]
        said = page.evaluate(WORD, msgspec.json.encode(texts, enc_hook=as_data).decode())
        assert said == [worded(text, "zh") for text in texts]
        assert [text for text in said[:-1] if re.search(r"\b(the|is|in|to|or|and)\b", text)] == []
        assert said[-1].startswith("it is shut")

        go_to(page, "profiles")
        expect(page.get_by_text("他人的触摸和深度驱动振动").first).to_be_visible()

        go_to(page, "settings")
        press(page, "深色")
        press(page, "English")
        expect(page.get_by_role("heading", level=1)).to_have_text("Settings")
        expect(page.locator("body")).to_have_css("background-color", "rgb(13, 15, 23)")


def test_the_page_says_when_it_can_no_longer_stop_anything(browser, home):
    with App(home) as app, workbench(browser, app) as page:
        app.send("quit")
        expect(page.locator(".safety")).to_contain_text("Stop cannot work from here")
        page.keyboard.press("Escape")
        expect(page.locator(".toast.bad", has_text="Switch your devices off").last).to_be_visible()
