"""No accident to a profile's file makes output stronger."""

import itertools
import shutil

import pytest

from sensa_tray.config.active_profile import NEW_MAPPING_WAIT_S, ActiveProfile
from sensa_tray.config.home import Home
from sensa_tray.config.library import BUILT_IN, ProfileLibrary
from sensa_tray.errors import BadInputError, SensaError
from sensa_tray.features.vrchat.avatar_profiles import AvatarFollower
from tests.rigs.app import App

pytestmark = pytest.mark.portable

GENTLE = """format = 1
avatars = ["avtr_fox"]
[signals.pat]
kind = "parameter"
path = "Pat"
[[mappings]]
signal = "pat"
channel = "vibrate"
output = [0, 0.3]
[[mappings]]
signal = "pat"
channel = "stroke"
max_speed = 0.25
[[mappings]]
signal = "pat"
channel = "vibrate"
device = "Edge"
output = [0, 0.1]
attack_ms = 500
"""
_clock = itertools.count()


def start(choice="default"):
    return ActiveProfile(ProfileLibrary(Home()), choice, lambda _: None)


def settle(active):
    for _ in range(5):
        active.refresh(next(_clock))
    return active.current


@pytest.fixture
def own(home):
    path = home / "profiles" / "default.toml"
    path.parent.mkdir(parents=True)
    path.write_text(GENTLE)
    return path


def test_an_edit_asks_for_a_second_look_and_then_for_no_more(own):
    active = start()
    settle(active)
    own.write_text(GENTLE.replace("0.3", "0.25"))
    active.refresh(next(_clock))
    assert active.is_changing
    assert "0.25]" in settle(active).text and not active.is_changing


ACCIDENTS = {
    "deleted": lambda path: path.unlink(),
    "renamed": lambda path: path.rename(path.with_name("away.txt")),
    "folder gone": lambda path: shutil.rmtree(path.parent),
    "empty": lambda path: path.write_text(""),
    "cut": lambda path: path.write_text(GENTLE.partition("output")[0]),
    "cut before the avatars": lambda path: path.write_text("format = 1\n"),
    "edited and cut": lambda path: path.write_text(GENTLE.replace("0.3", "0.2").rpartition("output")[0]),
    "edited and cut in a number": lambda path: path.write_text(GENTLE.replace("0.3", "0.2")[:-2]),
}


@pytest.mark.parametrize("accident", ACCIDENTS)
def test_after_an_accident_it_stays_the_same_and_a_restart_drives_nothing(own, accident):
    active = start()
    ACCIDENTS[accident](own)
    assert (settle(active).text, bool(active.problem)) == (GENTLE, True)
    with pytest.raises(BadInputError):
        active.edit({("description",): "x"})
    restarted = start()
    assert (settle(restarted).profile.mappings, bool(restarted.problem)) == ((), True)
    own.parent.mkdir(exist_ok=True)
    own.write_text(GENTLE)
    assert [(settle(each).text, each.problem) for each in (active, restarted)] == [(GENTLE, "")] * 2


def test_a_file_that_arrives_byte_by_byte_runs_whole_or_not_at_all(own):
    active = start()
    whole = active.current.profile.mappings
    for length in range(len(GENTLE) + 1):
        own.write_text(GENTLE[:length])
        assert settle(active).profile.mappings in ((), whole), GENTLE[:length]


def test_ordinary_edits_apply_and_a_new_last_mapping_waits_for_its_limits(own):
    active = start()
    edited = GENTLE.replace("0.3", "0.9").replace("max_speed = 0.25\n", "")
    own.write_text(edited)
    assert settle(active).text == edited
    own.write_text(longer := edited + '[[mappings]]\nsignal = "pat"\nchannel = "suck"\n')
    for now_s in (0, 0.25, NEW_MAPPING_WAIT_S - 0.1):
        active.refresh(now_s)
    assert active.current.text == edited
    active.refresh(NEW_MAPPING_WAIT_S)
    assert active.current.text == longer


@pytest.mark.parametrize("accident", ["deleted", "cut"])
def test_choosing_it_again_confirms_the_change_for_good(own, accident):
    active = start()
    ACCIDENTS[accident](own)
    settle(active)
    with pytest.raises(BadInputError):
        active.switch("default")
    text = active.switch("default", confirmed=True).text
    assert (text != GENTLE, start().current.text, active.problem) == (True, text, "")


def test_a_built_in_replaces_a_missing_file_only_after_a_warning(own):
    active = start("gentle")
    active.library.note_new_files()
    own.unlink()
    with pytest.raises(BadInputError, match="is missing"):
        active.switch("default", confirmed=True)
    assert active.switch("default", confirmed=True).path.parent == BUILT_IN


@pytest.mark.parametrize("accident", ACCIDENTS)
def test_an_avatar_whose_profile_had_an_accident_drives_nothing(own, accident):
    fox = own.rename(own.with_name("Fox.toml"))
    start().library.note_new_files()
    ACCIDENTS[accident](fox)
    active = start()
    active.follow(AvatarFollower(active.library).choose("avtr_fox", "default", active.current.profile))
    assert (settle(active).profile.mappings, bool(active.problem)) == ((), True)
    fox.parent.mkdir(exist_ok=True)
    fox.write_text(GENTLE)
    assert settle(active).text == GENTLE


ODD_NAMES = ["~gentle", "~a\0", "a\0b", "x" * 300, "x" * 100_000, "con", "NUL.toml", "", "\udc80", "a\nb"]


@pytest.mark.parametrize("name", ODD_NAMES, ids=lambda name: ascii(name[:9]))
def test_an_odd_name_is_bad_input(own, name):
    with pytest.raises(BadInputError):
        start().switch(name, confirmed=True)
    odd = start(name)
    assert (settle(odd).text, bool(odd.problem)) == ("", True)


def test_only_the_command_line_names_a_file_by_its_path(home, tmp_path):
    outside = tmp_path / "outside.toml"
    outside.write_text(GENTLE)
    with App(home) as app:
        for name in (str(outside), "../../outside.toml", "~gentle", "x" * 300):
            with pytest.raises(SensaError):
                app.send("use_profile", name=name)
            with pytest.raises(SensaError):
                app.send("change_settings", changes=[[["Profile"], name]])
        with pytest.raises(SensaError):
            app.send("save_profile", name="outside", base=GENTLE, edit="format = 1")
        assert (outside.read_text(), app.status()["stopped"]) == (GENTLE, False)
        assert app.cli("profile", "use", outside).returncode == 0
        assert app.status()["profile"] == "outside"

        app.game.send("/avatar/change", "avtr_x\nProfile: forged")
        app.wait_status(lambda status: status["game"]["avatar"]["id"])
        lines = app.cli("status").stdout.splitlines()
        assert [line for line in lines if line.startswith("Profile:")] == ["Profile: outside"]
