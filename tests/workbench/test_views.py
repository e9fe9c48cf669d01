"""The Parameters, Devices, Tiles and Settings views, in a real browser."""

import itertools
import time
import tomllib

import pytest
from playwright.sync_api import expect

from tests.rigs.app import App
from tests.rigs.browser import choose, enter, go_to, point_in, press, workbench
from tests.rigs.buttplug_faulty import FaultyButtplug, record
from tests.rigs.waiting import wait_for

NAMES = 4000


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with App(tmp_path_factory.mktemp("home")) as running, running.game.alive():
        yield running


@pytest.fixture(scope="module")
def page(browser, app):
    with workbench(browser, app, "tiles") as opened:
        yield opened


@pytest.fixture(scope="module")
def server(page, app):
    """A toy with two motors, paired by its address."""
    with FaultyButtplug(record(0, "Edge", ("Vibrate", "Vibrate"))) as running:
        go_to(page, "setup")
        enter(page, "Port or address", "nonsense")
        expect(page.get_by_role("alert")).to_contain_text("does not name a device")
        enter(page, "Port or address", f"{running.spec}#Edge")
        app.wait_connected()
        app.send("resume")
        go_to(page, "devices")
        yield running


def settings_of(app):
    return tomllib.loads((app.home / "settings.toml").read_text(encoding="utf-8"))


def test_four_thousand_names_cost_only_the_rows_in_view(page, app):
    for start in range(0, NAMES, 100):
        batch = {f"Face/Shape{number:04}": 0.0 for number in range(start, start + 100)}
        # In step with the program, as a full socket drops datagrams.
        wait_for(
            lambda batch=batch: (
                app.game.set(batch)
                or app.send("query_parameters", count=0, search=max(batch)[:-2])["matching"] == 100
            )
        )
    go_to(page, "parameters")
    rows, search = page.locator(".rows [role=row]"), page.get_by_role("searchbox")
    search.fill("face")
    expect(page.locator(".count")).to_contain_text(f"{NAMES} of")
    page.get_by_role("grid").press("End")
    expect(rows.last).to_contain_text("Face/Shape3999")
    expect(rows.last).to_be_in_viewport()
    assert rows.count() < 50
    app.game.send("Face/Shape3999", 0.25)
    expect(rows.last).to_contain_text("0.250float127.0.0.1")
    search.fill("1234 SHAPE")
    expect(rows).to_have_count(1)
    page.get_by_role("grid").press("ArrowDown")
    expect(page.locator("aside")).to_contain_text("Face/Shape1234")


def test_a_touched_part_is_explained_found_and_mapped(page, app):
    app.game.send("OGB/Orf/Hand/TouchOthers", 0.0)
    go_to(page, "parameters")
    page.get_by_role("searchbox").fill("orf")
    page.get_by_role("row").filter(has_text="Hand/TouchOthers").first.click()
    for words in ("Touch on a socket", "Unit", "0 to 1", "Good use", "github.com/VRCFury"):
        expect(page.locator("aside")).to_contain_text(words)

    press(page, "Touch it now")
    best, levels = page.locator(".movement").first, itertools.cycle((0.3, 0.6))
    app.game.send("OGB/Orf/Hand/TouchOthersClose", True)
    wait_for(lambda: app.game.send("OGB/Orf/Hand/TouchOthers", next(levels)) or best.is_visible())
    expect(best).to_contain_text("Socket: Hand")
    press(best, "Make a mapping")
    expect(page.locator(".entry[aria-current=true]")).to_contain_text("follows hand_touch_others")
    press(page, "Discard")
    app.game.send("OGB/Orf/Hand/TouchOthers", 0.0)


def test_each_motor_reacts_to_the_parts_that_are_ticked(page, app, server):
    app.game.set({"VFH/Zone/Touch/Head/Others": 0.25, "VFH/Zone/Touch/Back/Others": 0.5})
    app.game.send("VFH/Zone/Touch/Head/Self", 1.0)
    go_to(page, "devices")
    motor = page.locator(".feature").first
    press(motor, "Chosen body parts")
    motor.get_by_role("checkbox", name="Touch zone: Head").click()
    wait_for(lambda: (server.level(0, 0), server.level(0, 1)) == (0.25, 0.5))
    motor.get_by_role("checkbox", name="Myself").click()
    wait_for(lambda: (server.level(0, 0), server.level(0, 1)) == (1, 0.5))
    enter(motor, "Most power, %, as a number", 75)
    wait_for(lambda: server.level(0, 0) == 0.75)
    press(motor, "As its device does")
    choose(motor, "Channel to follow", "None: never driven")
    wait_for(lambda: (server.level(0, 0), server.level(0, 1)) == (0, 0.5))
    app.game.set({"VFH/Zone/Touch/Head/Others": 0.0, "VFH/Zone/Touch/Back/Others": 0.0})
    wait_for(lambda: server.level(0, 1) == 0)


def test_a_jog_ends_on_release_and_on_esc_and_does_not_come_back(page, app, server):
    go_to(page, "devices")
    motor = page.locator(".feature").last
    motor.locator("summary").first.click()
    page.mouse.move(*point_in(motor.get_by_role("slider", name="Jog"), 0.995))
    for let_go in (page.mouse.up, lambda: page.keyboard.press("Escape")):
        page.mouse.down()
        wait_for(lambda: server.level(0, 1) == 1, "the jog")
        let_go()
        wait_for(lambda: server.level(0, 1) == 0, "the jog to end")
        expect(motor.get_by_role("slider", name="Jog")).to_have_value("0")
    # The pointer is still down.
    assert app.wait_status(lambda status: status["stopped"])
    app.send("resume")
    expect(motor.get_by_role("slider", name="Jog")).to_be_enabled()
    time.sleep(0.3)
    assert server.level(0, 1) == 0
    page.mouse.up()


def test_a_refused_limit_goes_back_to_the_one_in_force(page, app, server):
    go_to(page, "devices")
    motor = page.locator(".feature").first
    limit = motor.get_by_role("textbox", name="Least power when on, %, as a number")
    enter(motor, "Least power when on, %, as a number", -5)
    expect(motor.locator(".invalid .error")).to_have_text("Must be at least 0, not -5.")
    expect(motor.get_by_role("slider", name="Least power when on")).to_have_value("0")
    enter(motor, "Most power, %, as a number", "40%")
    app.wait_status(lambda status: status["devices"][0]["features"][0]["range"] == [0, 0.4])
    enter(motor, "Least power when on, %, as a number", 70)
    expect(page.locator(".toast.bad", has_text="nothing was changed").last).to_be_visible()
    expect(limit).to_have_value("0")
    assert app.status()["devices"][0]["features"][0]["range"] == [0, 0.4]


def test_a_device_is_renamed_and_forgotten(page, app, server):
    go_to(page, "devices")
    page.get_by_text("Name, options and removal").click()
    press(page, "Rename")
    enter(page.get_by_role("dialog"), "Name", "Left")
    page.get_by_role("region", name="Left").get_by_text("Name, options and removal").click()
    press(page, "Forget")
    press(page.get_by_role("dialog"), "Forget")
    app.wait_status(lambda status: not status["devices"])


def test_a_tile_is_registered_shown_and_forgotten(page, app):
    go_to(page, "tiles")
    press(page, "Find tiles")
    expect(page.locator(".view-tiles .notice")).to_contain_text("screen")
    press(page, "Register by hand")
    dialog = page.get_by_role("dialog")
    for label, value in {"Producer": 42, "Width": 3}.items():
        dialog.get_by_role("textbox", name=label).fill(str(value))
    press(dialog, "Save")
    expect(dialog).to_contain_text("A region must be from")
    enter(dialog, "Width", 200)
    card = page.get_by_role("region", name="Producer 42")
    for words in ("200 \N{MULTIPLICATION SIGN} 196 pixels", "Not in use", "0 Hz"):
        expect(card).to_contain_text(words)
    press(card, "Forget")
    app.wait_status(lambda status: not status["tiles"]["tiles"])


def test_a_setting_is_saved_or_refused_at_its_field(page, app):
    go_to(page, "settings")
    page.get_by_role("switch", name="Pause while away").click()
    enter(page, "Stop after silence, s", 3)
    app.wait_status(lambda status: status["settings"]["source_timeout_s"] == 3)
    assert settings_of(app)["vrchat"]["pause_when_afk"] is False
    enter(page, "Stop after silence, s", -1)
    field = page.locator("[data-key=source_timeout_s]")
    expect(field.locator(".error")).to_contain_text("Must be at least")
    expect(field.get_by_role("textbox")).to_have_attribute("aria-invalid", "true")
    assert settings_of(app)["source_timeout_s"] == 3
