from playwright.sync_api import expect

from tests.rigs.app import App
from tests.rigs.browser import chromium, press


def test_every_control_of_the_page_works_and_it_says_when_it_cannot(home):
    with chromium() as browser, App(home) as app:
        app.send("pair_device", spec="virtual", name="<b>Toy")
        app.send("connect_devices")
        app.wait_connected()
        page, faults = browser.new_page(viewport={"width": 420, "height": 800}), []
        page.on("pageerror", faults.append)
        page.goto(app.send("remote_url"))
        expect(page.get_by_role("heading", name="<b>Toy")).to_be_visible()
        press(page, "Stop")
        expect(page.get_by_role("status")).to_contain_text("Stopped by the remote.")
        press(page, "Resume")
        app.wait_status(lambda status: not status["stopped"])
        for label in ("Pause", "Intensity: Less", "Intensity: Less", "Strength: Less", "Stroke: More"):
            press(page, label)
        for label in ("Profile: Standard", "Gentle", "Feel: Direct / Direct", "Motors: Pulse"):
            press(page, label)
        status = app.wait_status(lambda status: status["devices"][0]["feel"]["name"] == "pulse")
        (device,) = status["devices"]
        assert (status["intensity"], status["profile"], len(status["paused"])) == (0.8, "gentle", 1)
        assert (device["strength"], device["preset"], device["stroke_feel"]["name"]) == (
            75,
            "normal",
            "direct",
        )
        expect(page.get_by_role("button", name="Feel: Direct / Pulse")).to_be_visible()
        sizes = page.get_by_role("button").evaluate_all(
            "all => all.map(b => [b.offsetWidth, b.offsetHeight])"
        )
        assert min(map(min, sizes)) >= 60
        app.send("report_languages", tags=["ja_JP"])
        expect(page.get_by_role("button", name="再開")).to_be_enabled()
        app.send("change_settings", changes=[[["desktop", "language"], "en"]])
        expect(page.get_by_role("button", name="Resume")).to_be_enabled()
        app.send("revoke_remote")
        expect(page.get_by_role("status")).to_contain_text("does not answer")
        expect(page.get_by_role("button", name="Pause")).to_be_disabled()
        assert not faults
