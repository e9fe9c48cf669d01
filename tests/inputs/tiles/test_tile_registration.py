import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensa_tray.errors import BadInputError
from sensa_tray.inputs.tiles.regions import Rect
from sensa_tray.inputs.tiles.registration import (
    Registration,
    check_registrations,
    format_registration,
    parse_registration,
)

pytestmark = pytest.mark.portable

FILE = {
    "schema": "sensa.shader-capture.v1",
    "region": [-1900, 864, 480, 216],
    "producerId": 42,
    "coordinateFrame": "AvatarRootLocal",
    "center": [0.0, 1.0, 0.0],
    "halfRange": 2.0,
}


def test_both_ways():
    registration = parse_registration(json.dumps(FILE | {"center": [0, 1, 0], "halfRange": 2, "note": "x"}))
    assert registration == (42, (-1900, 864, 480, 216))
    assert json.loads(format_registration(registration)) == FILE


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"schema": "sensa.shader-capture.v2"}, "schema"),
        ({"halfRange": 1.5}, "halfRange"),
        ({"center": [0, 0, 0]}, "center"),
        ({"coordinateFrame": "World"}, "coordinateFrame"),
        *[({"producerId": bad}, "producerId") for bad in (0, 65536, True, 42.0, "42")],
        *[({"region": bad}, "four whole") for bad in ([0, 0, 196], [0, 0, 196.0, 196], [False, 0, 196, 196])],
        *[({"region": [0, 0, *bad]}, "from 196x196") for bad in ((195, 196), (196, 8193))],
        ({"region": [2**31 - 100, 0, 196, 196]}, "beyond"),
        ({"region": [0, 0, 2001, 2000]}, "4,000,000"),
    ],
)
def test_a_bad_value_is_named(change, words):
    with pytest.raises(BadInputError, match=words):
        parse_registration(json.dumps(FILE | change))


@pytest.mark.parametrize("key", FILE)
def test_every_key_is_required(key):
    with pytest.raises(BadInputError, match=f'"{key}" is missing'):
        parse_registration(json.dumps({name: value for name, value in FILE.items() if name != key}))


@pytest.mark.parametrize("text", ["", "[]", "{", "[" * 50_000, "1" * 5000], ids=lambda text: text[:3])
def test_other_text_is_refused(text):
    with pytest.raises(BadInputError):
        parse_registration(text)


def test_the_limits_of_a_set():
    sixteen = [Registration(n, Rect(n, 0, 500, 500)) for n in range(1, 17)]
    check_registrations(sixteen)
    for extra, words in [
        (sixteen, "At most 16"),
        ([Registration(99, Rect(5, 5, 196, 196))], "twice"),
        ([Registration(1, Rect(0, 0, 196, 196))], "same region"),
        ([Registration(1, Rect(0, 0, 2000, 2000))], "in all"),
        ([Registration(1, Rect(8000, 0, 196, 196))], "closer"),
        ([Registration(1, Rect(4000, 4000, 196, 196))], "closer"),
    ]:
        with pytest.raises(BadInputError, match=words):
            check_registrations([Registration(99, Rect(0, 0, 196, 196)), *extra])


_ANY = st.recursive(st.none() | st.booleans() | st.integers() | st.floats() | st.text(), st.lists)


@given(st.sampled_from(list(FILE)), _ANY)
def test_any_value_is_refused_or_survives_saving(key, value):
    with contextlib.suppress(BadInputError):
        registration = parse_registration(json.dumps(FILE | {key: value}))
        assert parse_registration(format_registration(registration)) == registration
