import contextlib
from pathlib import Path

import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

from sensa_tray.config import files
from sensa_tray.config.home import Home
from sensa_tray.config.library import BUILT_IN, ProfileLibrary
from sensa_tray.config.profile import load_profile, parse_profile
from sensa_tray.config.profile_warnings import warnings
from sensa_tray.errors import BadInputError
from tests.rigs.bench import Bench
from tests.rigs.fuzzing import replace_any_value

pytestmark = pytest.mark.portable

GOOD = """# Mine
format = 1
allow_spatial = true
description = "なでなで = TRUE"

[signals.pat]
kind = "parameter"  # a comment
path = "HeadPat"

[[mappings]]
signal = "pat"
channel = "vibrate"
curve = "ease_in"   # feels best
"""


def parsed(text):
    return parse_profile(text, Path("mine.toml"))


@pytest.mark.parametrize("path", sorted(BUILT_IN.glob("*.toml")), ids=lambda path: path.stem)
def test_built_in_profiles_load_without_warnings(path):
    loaded = load_profile(path)
    assert loaded.profile.description
    assert warnings(loaded) == []


def test_the_default_profile_moves_nothing_before_contact_and_ignores_the_self():
    bench = Bench("default").at(0, {"OGB/Pen/P/PenOthers": 0.0, "OGB/Pen/P/PenSelf": 0.9})
    assert bench.channels == {"vibrate": 0, "stroke": None}
    assert bench.at(0.1, {"OGB/Pen/P/PenOthers": 0.75}).channels == {"vibrate": 0.75, "stroke": 0.25}


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("curve =", "curv =", ["mappings[1].curv", 'Did you mean "curve"']),
        ('"vibrate"', '"vibrat"', ["mappings[1].channel", 'Did you mean "vibrate"']),
        ('"parameter"', '"paramter"', ["signals.pat.kind", 'Did you mean "parameter"']),
        ('signal = "pat"', 'signal = "pats"', ["mappings[1].signal", 'Did you mean "pat"']),
        ('curve = "ease_in"', 'gate = "nope"', ["mappings[1].gate", "no signal"]),
        ('curve = "ease_in"', "input = [1, 1]", ["mappings[1].input", "must differ"]),
        ('curve = "ease_in"', "input = [0, 0,5]", ["mappings[1].input", "2 values, not 3"]),
        ('curve = "ease_in"', "output = [0, 100]", ["mappings[1].output[2]", "at most 1"]),
        ('curve = "ease_in"', "dead_zone = nan", ["dead_zone", "finite"]),
        ('curve = "ease_in"', 'attack_ms = "5"', ["attack_ms", "must be a number"]),
        ('curve = "ease_in"', "dead_zone = 0,5", ["line 13", "with a point"]),
        ('"ease_in"', "[[0.5, 0], [0.2, 1]]", ["mappings[1].curve", "must rise"]),
        ('"ease_in"', "\u201cease_in\u201d", ["line 13", "straight quotes"]),
        ('"ease_in"', "[" * 5000, ["nested too deeply"]),
        ('path = "HeadPat"', "", ["signals.pat.path", "missing"]),
        ('path = "HeadPat"', 'path = " "', ["signals.pat.path", "empty"]),
        ("format = 1", "format = 2\nnovelty = 1", ["format 2", "newer"]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_names_the_file_the_key_and_the_fix(old, new, words):
    with pytest.raises(BadInputError) as caught:
        parsed(GOOD.replace(old, new))
    assert all(word in str(caught.value) for word in ["mine.toml", *words]), caught.value


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_files_as_notepad_saves_them(tmp_path, encoding, newline):
    path = tmp_path / "mine.toml"
    path.write_bytes(GOOD.replace("\n", newline).encode(encoding))
    assert load_profile(path).profile == parsed(GOOD).profile


def test_the_case_of_keys_and_keywords_makes_no_difference():
    text = GOOD
    for word in ("kind", '"parameter"', "mappings", "channel", '"vibrate"', "true"):
        text = text.replace(word, word.upper())
    assert parsed(text.replace("ease_in", "EaseIn")).profile == parsed(GOOD).profile
    assert parsed(text).profile.description.endswith("= TRUE")


def test_a_legacy_code_page_and_a_huge_file_are_refused_with_the_fix(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_bytes(GOOD.encode("shift-jis"))
    with pytest.raises(BadInputError, match=r"line 4.*Save the file as UTF-8"):
        load_profile(path)
    path.write_bytes(b"#" * (files.MAX_FILE_BYTES + 1))
    with pytest.raises(BadInputError, match="over the limit"):
        load_profile(path)


def test_a_level_that_is_on_at_rest_is_a_warning():
    assert "on at rest" in warnings(parsed(GOOD + "input = [1, 0]"))[0].text


def test_an_edit_keeps_comments_and_a_backup(home):
    library = ProfileLibrary(Home(home))
    path = library.save(library.user_path("mine"), GOOD).path
    loaded = library.edit("MINE", {("mappings", 0, "input"): [0.1, 0.5], ("allow_spatial",): None})
    assert (loaded.profile.mappings[0].input, loaded.profile.allow_spatial) == ((0.1, 0.5), False)
    assert all(comment in files.read_text(path) for comment in ("# Mine", "# a comment", "# feels best"))
    assert files.read_text(files.backup_of(path)) == GOOD


def test_an_edit_that_would_break_the_file_changes_nothing(home):
    library = ProfileLibrary(Home(home))
    path = library.save(library.user_path("mine"), GOOD).path
    with pytest.raises(BadInputError, match="channel"):
        library.edit("mine", {("mappings", 0, "channel"): "nothing"})
    assert files.read_text(path) == GOOD


def test_editing_a_built_in_makes_a_file_that_hides_it(home):
    library = ProfileLibrary(Home(home))
    library.edit("gentle", {("mappings", 2): {"signal": "depth", "channel": "twist"}})
    assert library.find("gentle").parent == library.folder
    assert (
        len(library.load("gentle").profile.mappings),
        len(load_profile(BUILT_IN / "gentle.toml").plan.mappings),
    ) == (3, 2)


@pytest.mark.parametrize("name", ["", "../up", "a/b", "con", "NUL.x", ".hidden", "a:b", "x" * 81])
def test_a_name_cannot_leave_the_folder_or_upset_windows(home, name):
    with pytest.raises(BadInputError):
        ProfileLibrary(Home(home)).user_path(name)


@settings(max_examples=300)
@given(st.sampled_from(sorted(BUILT_IN.glob("*.toml"))), st.data())
def test_any_value_under_any_key_loads_and_runs_or_is_refused(path, data):
    raw = tomlkit.parse(files.read_text(path)).unwrap()
    replace_any_value(raw, data)
    try:
        bench = Bench(tomlkit.dumps(raw))
    except BadInputError as error:
        assert "test.toml" in str(error)
    else:
        bench.at(0, {"HeadPat": 0.5, "OGB/Pen/P/PenOthers": 0.5}).idle_until(0.2)
        assert all(value is None or 0 <= value <= 1 for value in bench.channels.values())


@given(st.integers(0, len(GOOD)), st.integers(0, 10), st.text(max_size=6))
def test_any_typing_mistake_loads_or_is_refused(start, length, typed):
    with contextlib.suppress(BadInputError):
        assert parsed(GOOD[:start] + typed + GOOD[start + length :]).name == "mine"
