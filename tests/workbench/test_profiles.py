"""The Profiles view, in a real browser."""

import tomllib

import pytest
from playwright.sync_api import expect

from sensa_tray.config.library import BUILT_IN
from sensa_tray.features.profiles import forms
from sensa_tray.features.registry import Settings
from tests.rigs.app import App
from tests.rigs.browser import enter, go_to, press, workbench
from tests.rigs.waiting import wait_for

PATS = """\
# Made by hand.
format = 1

# The top of the head.
[signals.pat]
kind = "parameter"
path = "HeadPat"

[[mappings]]
signal = "pat"
channel = "vibrate"
attack_ms = 20  # or it clicks
"""
SHAPES = {field["key"]: field for field in forms.describe(Settings)["profile"]["fields"]}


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
    """A profile of the test's own, open in the editor."""
    path = app.home / "profiles" / f"{request.node.name[5:40]}.toml"
    path.parent.mkdir(exist_ok=True)
    path.write_text(PATS)
    go_to(page, "profiles")
    press(page.get_by_role("region", name=path.stem, exact=True), "Edit")
    expect(page.locator(".curve")).to_be_visible()
    return path


def save(page):
    press(page, "Save")
    expect(page.get_by_role("button", name="Save", exact=True)).to_be_disabled()


def pick(page, label, option):
    page.get_by_role("combobox", name=label, exact=True).select_option(label=option)


def keys_shown(page):
    return set(page.locator(".detail [data-key]").evaluate_all("all => all.map(each => each.dataset.key)"))


def test_every_key_of_a_mapping_is_edited_and_the_comments_stay(page, app, file):
    app.send("pair_device", spec="virtual", name="Toy")
    expect(page.get_by_role("option", name="Toy", exact=True)).to_be_attached()
    for label, option in {"Channel": "Twist", "Device": "Toy", "Gate": "pat"}.items():
        pick(page, label, option)
    for label in ("Its speed", "S-curve"):
        press(page, label)
    typed = {"Reading at 100%": 4, "Output, at 0%, as a number": "0,1", "Dead zone, as a number": 0.05}
    typed |= {"Attack, ms": 30, "Release, ms": 40, "Top speed": 3, "Prediction, ms": 50, "Let go after, s": 6}
    for label, value in typed.items():
        enter(page, label, value)
    press(page, "Invert")
    save(page)
    [mapping] = tomllib.loads(file.read_text())["mappings"]
    assert mapping == {
        "signal": "pat", "channel": "twist", "device": "Toy", "gate": "pat", "response": "speed",
        "curve": "s_curve", "input": [4, 0], "output": [0.1, 1], "dead_zone": 0.05, "attack_ms": 30,
        "release_ms": 40, "max_speed": 3, "predict_ms": 50, "idle_s": 6,
    }  # fmt: skip
    assert set(mapping) == {field["key"] for field in SHAPES["mappings"]["item"]["fields"]}
    assert all(words in file.read_text() for words in ("# Made by", "# The top of", "# or it clicks"))


def test_every_kind_of_signal_offers_every_key(page, file):
    press(page, "Add a signal")
    kinds, offered = page.get_by_role("combobox", name="Kind"), {}
    for index in range(kinds.get_by_role("option").count()):
        kinds.select_option(index=index)
        keys = keys_shown(page)
        for operation in range(page.locator("[data-key=op] option").count()):
            page.locator("[data-key=op] select").select_option(index=operation)
            keys |= keys_shown(page)
        offered[index] = sorted(keys)
    wanted = [
        sorted(field["key"] for field in kind["fields"]) for kind in SHAPES["signals"]["item"]["options"]
    ]
    assert sorted(offered.values()) == sorted(wanted)
    press(page, "Discard")
    expect(page.locator(".entry")).to_have_count(3)


def test_a_computed_signal_is_built_by_picking_and_follows_a_rename(page, app, file):
    press(page, "Add a signal")
    pick(page, "Kind", "Computed")
    pick(page, "Operation", "Product")
    press(page, "Choose…")
    press(page.get_by_role("dialog"), "pat")
    enter(page, "Inputs, in order", 0.5)
    app.game.send("HeadPat", 0.5)
    expect(page.locator(".entry", has_text="Computed")).to_contain_text("0.25")
    page.locator(".entry", has_text="Parameter").click()
    enter(page, "Name", "头顶 pat")
    save(page)
    saved = tomllib.loads(file.read_text(encoding="utf-8"))
    assert saved["signals"]["signal"] == {"kind": "computed", "op": "product", "inputs": ["头顶 pat", 0.5]}
    assert saved["mappings"][0]["signal"] == "头顶 pat"


def test_an_error_is_shown_at_its_field_and_nothing_is_saved(page, file):
    enter(page, "Prediction, ms", 900)
    error = page.locator("[data-key=predict_ms] .error")
    expect(error).to_have_text("Must be at most 200, not 900.")
    page.locator(".entry", has_text="General").click()
    press(page, "Save")
    expect(error).to_be_in_viewport()
    assert file.read_text() == PATS
    press(page, "Discard")
    expect(error).to_be_hidden()


def test_text_that_is_still_being_typed_is_saved_by_one_click(page, file):
    page.get_by_role("textbox", name="Attack, ms").fill("70")
    save(page)
    wait_for(lambda: "attack_ms = 70" in file.read_text(), file.read_text)


def test_a_pointer_can_set_and_unset_an_optional_number(page, file):
    box = page.get_by_role("textbox", name="Let go after, s")
    for side, shown in (("In", "0"), ("In", "0.5"), ("De", "0"), ("De", "")):
        press(page, f"{side}crease Let go after, s")
        expect(box).to_have_value(shown)


def test_an_edit_made_elsewhere_is_taken_up_and_never_overwritten(page, file):
    file.write_text(PATS.replace("20", "21"))
    expect(page.get_by_role("textbox", name="Attack, ms")).to_have_value("21")
    enter(page, "Release, ms", 500)
    file.write_text(theirs := PATS.replace("20", "22"))
    press(page, "Save")
    enter(page.get_by_role("dialog"), "Name", "Mine")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Mine")
    [mine] = tomllib.loads(file.with_stem("Mine").read_text())["mappings"]
    assert (file.read_text(), mine["attack_ms"], mine["release_ms"]) == (theirs, 21, 500)


def test_a_broken_file_is_repaired_as_text(page, file):
    file.write_text(PATS.replace('"vibrate"', '"vibrat"'))
    expect(page.locator(".notice.bad")).to_contain_text('Did you mean "vibrate"?')
    press(page, "Edit as text")
    page.get_by_role("dialog").get_by_role("textbox").fill(PATS)
    press(page.get_by_role("dialog"), "Save")
    expect(page.locator(".entry", has_text="follows pat")).to_be_visible()
    assert file.read_text() == PATS


def test_a_whole_movement_calibrates_both_ends(page, app, file):
    app.game.send("HeadPat", 0.5)
    expect(page.locator("output.reading")).to_have_text("0.500")
    press(page, "Capture a movement")
    ends = page.get_by_role("textbox", name="Reading at")

    def move():
        for reading in (0.125, 0.875, 0.5):
            app.game.send("HeadPat", reading)
            page.wait_for_timeout(30)
        return ends.first.input_value() != "0"

    wait_for(move, "the movement to be captured", 60)
    assert [box.input_value() for box in ends.all()] == ["0.125", "0.875"]
    press(page, "Discard")


def test_a_tracker_is_allowed_from_its_warning(page, file):
    file.write_text(PATS.replace('"parameter"', '"track"\nmetric = "z"').replace("HeadPat", "Sensa/SPS/Tip"))
    press(page, "Allow spatial input")
    expect(page.locator(".detail .notice")).to_have_count(0)
    save(page)
    assert tomllib.loads(file.read_text())["allow_spatial"] is True


def test_a_profile_is_copied_renamed_exported_imported_and_deleted(page, app, tmp_path):
    def card(name):
        return page.get_by_role("region", name=name, exact=True)

    dialog = page.get_by_role("dialog")
    go_to(page, "profiles")
    press(card("Gentle"), "Copy")
    enter(dialog, "Name", "Default")
    expect(dialog).to_contain_text("There is already a profile")
    enter(dialog, "Name", "Soft")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Soft")
    go_to(page, "profiles")
    press(card("Soft"), "Rename")
    enter(dialog, "Name", "Softer")
    with page.expect_download() as download:
        press(card("Softer"), "Export")
    download.value.save_as(exported := tmp_path / download.value.suggested_filename)
    assert exported.read_text() == (BUILT_IN / "gentle.toml").read_text()
    with page.expect_file_chooser() as chooser:
        press(page, "Import")
    chooser.value.set_files(exported)
    press(card("Softer 2"), "Use")
    app.wait_status(lambda status: status["profile"] == "Softer 2")
    press(card("Softer"), "Delete")
    press(dialog, "Delete")
    expect(card("Softer")).to_have_count(0)
    assert (app.home / "profiles" / "Softer.toml.deleted").read_text() == exported.read_text()
