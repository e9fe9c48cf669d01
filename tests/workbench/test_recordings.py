"""The Recordings view, in a real browser."""

import csv
import json
import os
import re

import pytest
from playwright.sync_api import expect

from tests.rigs.app import App
from tests.rigs.browser import workbench

TOUCH = "OGB/Touch/Head/Others"
HALF = """
signals.touch = { kind = "ogb" }
mappings = [{ signal = "touch", channel = "suck", output = [0, 0.5] }]
"""


@pytest.fixture
def app(home):
    (home / "profiles").mkdir(parents=True)
    (home / "profiles" / "half.toml").write_text(HALF)
    with App(home) as running:
        yield running


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def exported(page, channel, kind):
    with page.expect_download() as download:
        press(page.get_by_role("group", name=channel), kind)
    return download.value.suggested_filename, download.value.path().read_text()


def touch(app, level):
    app.game.send(TOUCH, level)
    app.wait_status(lambda status: status["channels"]["vibrate"] == level)


def test_record_in_mid_run_replay_with_another_profile_export_and_delete(browser, app):
    with workbench(browser, app, "recordings") as page:
        expect(page.get_by_text("No recordings yet")).to_be_visible()
        with app.game.alive():
            # Heard only before the recording starts.
            touch(app, 0.5)
            press(page, "Record")
            expect(page.locator(".take")).to_be_disabled()
            assert app.status()["recording"].endswith(".jsonl")
            touch(app, 1.0)
            press(page, "End recording")
            expect(page.locator(".take")).to_have_attribute("aria-pressed", "true")
        assert app.status()["recording"] is None
        expect(page.locator(".notice")).to_contain_text("Stroke never has a value")

        press(page, "Rename")
        page.get_by_role("textbox", name="Name").fill("Pat 1")
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="Pat 1", exact=True)).to_be_visible()
        page.get_by_role("combobox", name="Replay with the profile").select_option("half")
        name, text = exported(page, "Suction", "CSV")
        assert name == "Pat 1.suck.csv"
        assert [float(row["value"]) for row in csv.DictReader(text.splitlines())] == [0.25, 0.5, 0.5]
        actions = json.loads(exported(page, "Suction", "funscript")[1])["actions"]
        assert (actions[0], actions[-1]["pos"]) == ({"at": 0, "pos": 25}, 50)

        (app.home / "profiles" / "half.toml").write_text(HALF.replace("suck", "rotate"))
        expect(page.locator(".legend").first).to_have_text("Rotate")
        press(page, "Zoom in")
        press(page, "Delete")
        press(page.get_by_role("dialog"), "Delete")
        expect(page.get_by_text("No recordings yet")).to_be_visible()
        assert list((app.home / "recordings").iterdir()) == []


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_a_failed_write_ends_the_recording_and_the_problem_can_be_closed(browser, home, tmp_path):
    os.mkfifo(pipe := tmp_path / "take.jsonl")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    with App(home, "--record", pipe) as app, workbench(browser, app, "recordings") as page:
        os.close(reader)
        expect(page.locator(".notice.bad")).to_contain_text("Free some disk space")
        press(page.locator(".notice.bad"), "Close")
        status = app.wait_status(lambda status: "recording" not in status["faults"])
        assert (status["stopped"], status["recording"]) == (False, None)


def test_a_damaged_file_is_explained_and_names_stay_text(browser, app):
    (app.home / "recordings").mkdir()
    lines = [json.dumps({"t": t, "set": {TOUCH: 0.5}}) for t in (0, 1)]
    (app.home / "recordings" / "<b>x.jsonl").write_text("\n".join([*lines, "<img>\n"]))
    with workbench(browser, app, "recordings", locale="zh-CN", theme="light") as page:
        expect(page.locator(".take strong")).to_have_text("<b>x")
        expect(page.locator(".notice.bad")).to_contain_text(re.compile("第 3 行.不是 JSON"))
        assert exported(page, "振动", "CSV")[1] == "time_s,value\n0.0000,0.500000\n1.0000,0.500000\n"
        assert not app.status()["stopped"]
