"""The clicks that set a device going, in a real browser."""

from playwright.sync_api import expect

from tests.features.devices.test_diagnosis import AIMED
from tests.rigs.app import App
from tests.rigs.browser import go_to, press, workbench


def test_a_fix_is_one_click_on_the_overview_and_on_the_device(browser, home, tmp_path):
    shared = tmp_path / "shared.toml"
    shared.write_text(AIMED.format("Theirs"))
    with App(home) as app, app.game.alive(), workbench(browser, app, "devices") as page:
        app.send("pair_device", spec="virtual", name="Toy")
        expect(page.get_by_text("A touch would move it now.")).to_be_visible()
        press(page, "Widen to Normal")
        expect(page.get_by_text("80% of the whole travel")).to_be_visible()
        go_to(page, "profiles")
        with page.expect_file_chooser() as chooser:
            press(page, "Import")
        chooser.value.set_files(shared)
        press(page, "Use Toy as Theirs")
        expect(page.get_by_text("Which device is meant?")).to_be_hidden()
        assert 'device = "Toy"' in (home / "profiles" / "shared.toml").read_text()
        page.get_by_role("dialog").get_by_role("button").last.click()
        app.send("release_devices")
        go_to(page, "overview")
        press(page.locator(".faults"), "Connect now")
        app.wait_connected()
