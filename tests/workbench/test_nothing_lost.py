"""The page claims no save that did not happen, and loses no edit. One program and one page serve all."""

import itertools
import tomllib

import pytest
from playwright.sync_api import expect

from sensa_tray.runtime.page_sessions import SESSION_TIMEOUT_S
from tests.rigs.app import App
from tests.rigs.browser import enter, go_to, press, workbench
from tests.rigs.waiting import wait_for

PATS = """\
format = 1

[signals.pat]
kind = "parameter"
path = "HeadPat"

[signals.other]
kind = "ogb"

[[mappings]]
signal = "pat"
channel = "vibrate"
attack_ms = 20
"""
THEIRS = PATS.replace("20", "22")


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with App(tmp_path_factory.mktemp("home")) as running, running.game.alive():
        yield running


@pytest.fixture(scope="module")
def page(browser, app):
    with workbench(browser, app, "profiles") as opened:
        yield opened


@pytest.fixture
def file(page, app, request):
    path = app.home / "profiles" / f"{request.node.name[5:30]}.toml"
    path.write_text(PATS)
    page.evaluate("name => { location.hash = `profiles?name=${name}` }", path.stem)
    expect(page.get_by_role("heading", level=1)).to_contain_text(path.stem)
    expect(page.locator(".curve")).to_be_visible()
    return path


def box(scope, label):
    return scope.get_by_role("textbox", name=label, exact=True)


def hide(page, hidden):
    page.evaluate(
        "value => { Object.defineProperty(document, 'hidden', { value, configurable: true }) }", hidden
    )


def test_a_field_reads_its_unit_and_other_text_blocks_the_save(page, file):
    enter(page, "Attack, ms", "0,5 s")
    for typed, reason in {
        "150%": "at most 100%, not 150%",
        "1,000": "1000 or 1.000",
        "5 s": "a number",
    }.items():
        enter(page, "Dead zone, as a number", typed)
        expect(page.locator("[data-key=dead_zone] .error")).to_contain_text(reason)
    enter(page, "Dead zone, as a number", "\uff11\uff10\uff05")
    enter(page, "Reading at 100%", "half")
    press(page, "Save")
    expect(box(page, "Reading at 100%")).to_be_focused()
    assert file.read_text() == PATS
    enter(page, "Reading at 100%", "0,5")
    page.locator(".entry", has_text="Parameter").click()
    enter(page, "Name", "other")
    press(page, "Save")
    expect(box(page, "Name")).to_be_focused()
    assert file.read_text() == PATS
    enter(page, "Name", "pat")
    for kind in ("Computed", "Parameter"):
        page.get_by_role("combobox", name="Kind").select_option(label=kind)
    press(page, "Save")
    wait_for(lambda: file.read_text() != PATS, "the save")
    saved = tomllib.loads(file.read_text())
    assert [saved["mappings"][0][key] for key in ("attack_ms", "dead_zone", "input")] == [500, 0.1, [0, 0.5]]
    assert saved["signals"] == tomllib.loads(PATS)["signals"]


def test_typing_outlasts_an_outside_save_and_a_rename(page, file):
    box(page, "Release, ms").fill("77")
    file.write_text(THEIRS)
    expect(page.get_by_text("The file was changed elsewhere.")).to_be_visible()
    expect(box(page, "Release, ms")).to_have_value("77")
    file.rename(file.with_stem("moved"))
    go_to(page, "profiles")
    press(page.get_by_role("region", name=file.stem, exact=True), "Edit")
    press(page, "Save")
    enter(page.get_by_role("dialog"), "Name", file.stem)
    expect(page.get_by_role("button", name="Save", exact=True)).to_be_disabled()
    assert "release_ms = 77" in file.read_text()


def test_edited_text_outlasts_cancel_back_and_a_conflict(page, file):
    mine, dialog = PATS + "# mine\n", page.get_by_role("dialog")
    page.locator(".entry", has_text="General").click()
    press(page, "Edit as text")
    dialog.get_by_role("textbox").fill(mine)
    press(dialog, "Cancel")
    press(page.get_by_role("dialog", name="Discard your changes"), "Cancel")
    page.go_back()
    expect(dialog).to_have_count(0)
    expect(page.locator("[inert]")).to_have_count(0)
    file.write_text(THEIRS)
    page.go_forward()
    expect(dialog.get_by_role("textbox")).to_have_value(mine)
    press(dialog, "Save")
    press(page, "Replace the other version with mine")
    expect(dialog).to_have_count(0)
    assert (file.read_text(), file.with_suffix(".toml.bak").read_text()) == (mine, THEIRS)


def test_a_dialog_refuses_text_by_keyboard_alone(page, app):
    go_to(page, "tiles")
    page.get_by_role("button", name="Register by hand").press("Enter")
    page.keyboard.press("Control+A")
    page.keyboard.type("abc")
    page.keyboard.press("Tab")
    page.keyboard.type("300px\n")
    expect(page.get_by_role("dialog").locator(".invalid")).to_contain_text("whole number")
    expect(box(page, "Producer")).to_be_focused()
    assert app.status()["tiles"]["tiles"] == []
    page.keyboard.press("Control+A")
    page.keyboard.type("7\n")
    [tile] = app.wait_status(lambda status: status["tiles"]["tiles"])["tiles"]["tiles"]
    assert (tile["producer"], tile["region"][0]) == (7, 300)


def test_unusable_settings_are_refused_and_two_windows_agree(page, app):
    go_to(page, "settings")
    before = app.status()["settings"]
    for key, text in {"hotkey": "Ctrl+Banana", "intiface": "not a url", "profiles": "nosuch"}.items():
        field = page.locator(f"[data-key={key}]")
        field.get_by_role("textbox").fill(text)
        page.keyboard.press("Enter")
        expect(field.locator(".error")).to_contain_text(text.removeprefix("Ctrl+"))
    assert app.status()["settings"] == before
    key = page.locator("[data-key=hotkey] input")
    key.focus()
    with page.context.new_page() as other:
        other.goto(page.url)
        other.locator("[data-key=hotkey] input").fill("Pause")
        other.keyboard.press("Enter")
        expect(key).to_have_value("Pause")


def test_a_misspelt_stop_key_still_opens_and_a_lost_file_is_restored(page, app):
    path = app.home / "settings.toml"
    go_to(page, "settings")
    app.send("change_settings", changes=[[["desktop", "hotkey"], "Pause"]])
    path.write_text(path.read_text().replace("Pause", "Paws"))
    expect(page.locator("[data-key=hotkey] input")).to_have_value("Paws")
    app.send("change_settings", changes=[[["desktop", "volume"], 0.25]])
    whole = path.read_text()
    path.unlink()
    press(page.locator("main"), "Restore the settings")
    wait_for(lambda: path.exists() and path.read_text() == whole, "the file to be back")
    path.write_text(whole.replace("volume = 0.25", ""))
    press(page.locator("main"), "Apply the edited settings")
    press(page.get_by_role("dialog"), "Apply the edited settings")
    app.wait_status(lambda status: "settings" not in status["faults"])


def test_a_deleted_profile_outlasts_its_namesakes(app):
    for text in (PATS, THEIRS):
        opened = app.send("save_profile", name="X", base="", edit="format = 1\n", as_new=True)
        app.send("save_profile", name="X", base=opened["text"], edit=text)
        app.send("delete_profile", name="X")
    assert [path.read_text() for path in sorted(app.home.glob("profiles/X.toml.deleted*"))] == [PATS, THEIRS]


def test_a_touch_is_found_while_the_page_is_hidden_and_faces_are_not(page, app):
    go_to(page, "parameters")
    press(page, "Touch it now")
    levels = itertools.cycle((0.25, 0.5))
    wait_for(lambda: app.game.send("MouthTouch", next(levels)) or page.locator(".movement").count(), "a row")
    hide(page, True)
    page.wait_for_timeout((SESSION_TIMEOUT_S + 1.5) * 1000)
    for name in ("FT/v2/JawOpen", "v2/EyeLidLeft", "MouthSmileLeft", "LeftEyeLid2", "NoseBoop"):
        app.game.send(name, 1.0)
        app.game.send(name, 0.0)
    hide(page, False)
    expect(page.locator(".movement strong")).to_have_text(["NoseBoop", "MouthTouch"])


def test_a_slow_double_click_ends_a_recording_and_its_replay_outlasts_hiding(page, app):
    go_to(page, "recordings")
    press(page, "Record")
    app.game.send("OGB/Touch/Head/Others", 0.5)
    with page.expect_response(lambda reply: '"plot_replay"' in (reply.request.post_data or "")) as plotted:
        press(page, "End recording")
        expect(page.get_by_role("button", name="Record", exact=True)).not_to_have_attribute(
            "aria-busy", "true"
        )
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
    hide(page, True)
    page.wait_for_timeout((SESSION_TIMEOUT_S + 1.5) * 1000)
    assert app.status()["recording"] is None
    asked = plotted.value.request.post_data_json
    assert app.send(asked.pop("command"), **asked) == plotted.value.json()["result"]
    hide(page, False)
