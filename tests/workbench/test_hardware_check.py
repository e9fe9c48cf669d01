"""The hardware check, from the first tick to the saved report."""

import json
import sys
import zipfile

import pytest
from playwright.sync_api import expect

from tests.rigs.app import App
from tests.rigs.browser import workbench


@pytest.mark.skipif(sys.platform != "linux", reason="the browser tests run on Linux")
def test_the_check_runs_each_kind_of_step_and_its_answers_reach_the_report(browser, home, tmp_path):
    def is_on(status):
        return any(f["output"] for d in status["devices"] for f in d["features"] if f["kind"] == "level")

    def click(place, name):
        place.get_by_role("button", name=name, exact=True).click()

    def answer(step, name):
        click(step, name)
        expect(step).to_contain_text("Added to the report.")

    with App(home, "--device", "virtual") as app:
        name = app.wait_connected()["devices"][0]["name"]
        app.send("assign_feature", name=name, feature="stroke", channel="none")
        with workbench(browser, app, "report?check") as page:
            motor, stop, loss = (
                page.get_by_role("group", name=title, exact=True)
                for title in ("Vibration 1", "Emergency stop", "Lost connection")
            )
            expect(motor).to_be_hidden()
            page.get_by_text("Every device is off my body").click()
            click(motor, "Start")
            answer(motor, "As described")

            click(stop, "Start")
            app.wait_status(is_on)
            click(page, "Stop")
            answer(stop, "It stopped at once")
            page.screenshot(path=tmp_path / "check.png")
            click(page, "Resume")
            assert not is_on(app.wait_status(lambda status: not status["stopped"]))

            click(loss, "Start")
            app.wait_status(is_on)
            page.evaluate("Object.defineProperty(document, 'hidden', { value: true, configurable: true })")
            app.wait_status(lambda status: not is_on(status))
            page.evaluate("delete document.hidden")
            answer(loss, "It kept running")
            expect(loss).to_contain_text("Switch the device off now.")

            page.get_by_role("link", name="Make a report").click()
            page.get_by_text("devices.txt").click()
            expect(page.get_by_text("motor1 level 25")).to_be_visible()
            page.screenshot(path=tmp_path / "report.png")
            with page.expect_download() as saving:
                click(page, "Save the report")
            with zipfile.ZipFile(saving.value.path()) as archive:
                saved = map(json.loads, archive.read("hardware-check.txt").splitlines())
    assert [(each["step"], each["outcome"], each["noticed"]) for each in saved] == [
        ("feature", "as_described", None),
        ("stop", "stopped", True),
        ("link_loss", "kept_running", False),
    ]
