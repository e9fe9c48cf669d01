"""Choosing a feel on the page, and what the running program then does with no change in any channel."""

from playwright.sync_api import expect

from tests.rigs.app import App
from tests.rigs.browser import workbench
from tests.rigs.waiting import wait_for


def test_a_feel_that_is_picked_is_saved_and_an_idle_level_runs_until_a_pause(browser, home):
    with (
        App(home, "--device", "virtual") as app,
        app.game.alive(),
        workbench(browser, app, "devices") as page,
    ):
        app.wait_connected()
        page.get_by_text("Natural", exact=True).first.click()
        expect(page.get_by_text("From movement").first).to_be_visible()
        expect(page.get_by_text("An example contact").first).to_be_visible()
        device = app.status()["devices"][0]
        assert device["feel"]["name"] == "natural"

        def level():
            return next(
                f["output"] for f in app.status()["devices"][0]["features"] if f["channel"] == "vibrate"
            )

        app.game.send("Upright", 1.0)
        app.send("set_feel", name=device["name"], idle=0.3)
        wait_for(lambda: level() >= 0.29)
        app.send("pause")
        wait_for(lambda: level() == 0)
