import pytest

from sensa_tray.signals.events import Listed
from sensa_tray.signals.name_index import NameIndex
from sensa_tray.signals.patterns import Pattern, game_spelling, lasting, real_name
from tests.rigs.bench import Bench
from tests.rigs.vrchat import spelt

pytestmark = pytest.mark.portable


@pytest.mark.parametrize(
    ("pattern", "name", "matches"),
    [
        ("/avatar/parameters/Pat", "Pat", True),
        ("Pat", "pat", False),
        ("Left Hand", "Left_Hand", True),
        ("A[1]", "A[1]", True),
        ("A[1]", "A1", False),
        ("Pen*", "PenSelf", True),
        ("Pen*", "Pen/Self", False),
        ("VF*_Pat", "VF112_Pat", True),
        ("VF*_Pat", "VF112_Pats", False),
        ("ab*ba", "aba", False),
        ("**/a*b*c/*", "x/y/a-b-c/z", True),
        ("*a" * 40 + "b", "a" * 400, False),
        ("なで", r"\u306a\u3067", True),
        (r"\u306A*", "なで", True),
        ("A/*", "A/b", True),
        ("A/*", "A/b/c", False),
        ("A/**", "A", True),
        ("A/**/z", "A/b/c/z", True),
        ("A/**/z", "A/b/c", False),
        ("x ; A/*\ny", "y", True),
        ("**", "/".join("a" * 65), False),
        ("/".join(["**"] * 40) + "/z", "/".join("a" * 60), False),
    ],
)
def test_matching(pattern, name, matches):
    assert Pattern(pattern).matches(name) is matches
    index = NameIndex([Pattern(pattern).alternatives, ["P*n/x"]])
    assert (index.matching(name) == (0,) and Pattern(pattern).admits(name)) is matches


@pytest.mark.parametrize("name", ["なで/頭", "Pät 1", "a😀b", "plain"])
def test_the_games_spelling_is_read_and_written(name):
    assert (real_name(spelt(name)), game_spelling(name)) == (name, spelt(name))


@pytest.mark.parametrize("name", [r"\u002f", r"\ud83d", r"\ude00\ud83d", r"\u30", r"C:\users"])
def test_what_the_game_would_not_have_escaped_stays_as_it_is(name):
    assert real_name(name) == name


def test_only_vrcfurys_number_is_left_open():
    assert [lasting(name) for name in ("VF73_Pat", "MyVF73_Pat")] == ["VF*_Pat", "MyVF73_Pat"]


def reading(path, kind="parameter"):
    return Bench(
        f'[signals.s]\nkind = "{kind}"\npath = "{path}"\n[[mappings]]\nsignal = "s"\nchannel = "vibrate"'
    )


@pytest.mark.parametrize("kind", ["parameter", "contact"])
def test_a_path_that_is_a_parameters_name_means_that_one_alone(kind):
    bench = reading("Pat*", kind)
    assert bench.at(0, {"Pat2": 0.75}).channels["vibrate"] == 0.75
    assert bench.at(0.1, {"Pat*": 0.25}).channels["vibrate"] == 0.25
    assert bench.at(0.2, {"Pat2": 1.0}).channels["vibrate"] == 0.25


def test_that_holds_for_a_parameter_that_is_only_listed():
    bench = reading("Pat*").at(0, None, Listed("game", {}, "", ("Pat*",)))
    assert bench.at(0.1, {"Pat2": 0.75}).channels["vibrate"] is None
