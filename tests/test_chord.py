import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensa_tray.chord import DEFAULT_CHORD, KEYS, MODIFIERS, parse_chord
from sensa_tray.config.desktop_settings import DesktopSettings
from sensa_tray.errors import BadInputError

pytestmark = pytest.mark.portable


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" shift + CONTROL + f9 ", "Ctrl+Shift+F9"),
        ("scroll lock", "ScrollLock"),
        ("super+Page_Down", "Win+PageDown"),
        ("alt+x", "Alt+X"),
        (" None", "None"),
    ],
)
def test_case_order_and_spaces_do_not_matter(typed, meant):
    assert str(parse_chord(typed)) == meant


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("Ctrl+Shfit+F9", "Did you mean Shift"),
        ("Ctrl+Shift", "exactly one key"),
        ("F8+F9", "exactly one key"),
        ("Shift+A", "needed for typing"),
        ("", "Write it like"),
    ],
)
def test_a_bad_key_is_explained(typed, advice):
    with pytest.raises(BadInputError, match=advice):
        parse_chord(typed)


def test_the_default_comes_first_among_its_extra_modifiers():
    assert parse_chord(DesktopSettings().hotkey) == DEFAULT_CHORD
    extras = [set(modifiers) - {"Ctrl", "Shift"} for modifiers in DEFAULT_CHORD.with_extra_modifiers()]
    assert extras == [set(), {"Alt"}, {"Win"}, {"Alt", "Win"}]


@given(st.lists(st.sampled_from(MODIFIERS) | st.sampled_from(list(KEYS)) | st.text(), max_size=4))
def test_any_text_is_refused_or_reads_back_the_same(words):
    try:
        chord = parse_chord("+".join(words))
    except BadInputError as error:
        assert str(error).isprintable()
    else:
        assert parse_chord(str(chord)) == chord
