import math
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensa_tray.inputs.vrchat.osc import MAX_BUNDLE_DEPTH, TILE_PREFIXES, OscDecoder
from sensa_tray.signals.events import AvatarChange, Received, Traffic
from sensa_tray.signals.store import MAX_NAME_LENGTH
from sensa_tray.signals.tags import TILES_SOURCE
from tests.rigs.app import datagram

pytestmark = pytest.mark.portable

NAMES = st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1, max_size=30).filter(
    lambda name: not name.startswith(("/", *TILE_PREFIXES))
)
VALUES = st.booleans() | st.integers(-(2**31) + 1, 2**31 - 1) | st.floats(-1e6, 1e6, width=32)


def bundle(*elements):
    far_future = b"\xff" * 8
    return b"#bundle\0" + far_future + b"".join(struct.pack(">i", len(each)) + each for each in elements)


def decoded(*datagrams):
    decoder, events = OscDecoder(), []
    for each in datagrams:
        decoder.decode([each], "game", events)
    return events


@given(NAMES, VALUES)
def test_it_reads_what_another_library_writes_and_the_same_from_its_cache(name, value):
    events = decoded(datagram(name, value), datagram(name, value), bundle(datagram(name, value)))
    assert events == [Received("game", name, value)] * 3
    assert {type(event.value) for event in events} == {type(value)}


@given(st.data())
def test_damaged_datagrams_give_only_sound_events(data):
    touch = datagram("OGB/Touch/Hip/Others", 0.5)
    change = datagram("/avatar/change", "avtr_1")
    damaged = bytearray(data.draw(st.sampled_from([touch, change, bundle(touch, bundle(change, touch))])))
    for _ in range(data.draw(st.integers(1, 4))):
        at = data.draw(st.integers(0, len(damaged)))
        damaged[at : at + data.draw(st.integers(0, 8))] = data.draw(st.binary(max_size=8))
    events = decoded(touch, bytes(damaged), touch)
    assert events[-1] == events[0]
    assert events[1:-1] == decoded(bytes(damaged))
    for event in events:
        if isinstance(event, Received):
            assert math.isfinite(event.value) and event.name.encode() is not None


@pytest.mark.parametrize("value", [math.nan, math.inf, "text"])
def test_a_value_that_is_no_number_is_only_traffic(value):
    assert decoded(datagram("A", 1.0), datagram("A", value))[1:] == [Traffic("game")]


def test_a_missing_payload_is_not_zero_and_other_protocols_are_not_even_traffic():
    assert decoded(datagram("A", 1.0)[:-4]) == [Traffic("game")]
    assert decoded(b"", b"GET / HTTP/1.1\r\n", b"\0\0\0\0") == []


def test_a_name_that_is_not_utf8_can_be_written_in_a_profile():
    raw = datagram("abc", 1.0).replace(b"abc", b"\xe5\x2c\x9e")
    assert decoded(raw) == [Received("game", r"\xe5,\x9e", 1.0)]


def test_the_limits_on_names_and_nesting():
    longest = "n" * MAX_NAME_LENGTH
    assert decoded(datagram(longest, 1), datagram(longest + "n", 1)) == [
        Received("game", longest, 1),
        Traffic("game"),
    ]
    nested = datagram("A", 1)
    for _ in range(MAX_BUNDLE_DEPTH):
        nested = bundle(nested)
    assert (decoded(nested), decoded(bundle(nested))) == ([Received("game", "A", 1)], [])


def test_values_bundled_with_an_avatar_change_belong_to_the_new_avatar():
    events = decoded(bundle(datagram("A", 1), datagram("/avatar/change", "avtr_1")))
    assert events == [AvatarChange("game", "avtr_1"), Received("game", "A", 1)]


def test_tiles_are_their_own_source_and_echoes_of_our_status_are_no_input():
    decoder, events = OscDecoder(), []
    decoder.decode([datagram("My Level", 0.5)], "game", [])
    decoder.single_out({"AFK"}, {"My_Level"})
    for name, value in ("My Level", 0.5), ("Sensa/Shader/X", 0.5), ("AFK", True):
        decoder.decode([datagram(name, value)], "game", events)
    assert events == [
        Traffic("game"),
        Received(TILES_SOURCE, "Sensa/Shader/X", 0.5),
        Received("game", "AFK", True),
    ]
    assert decoder.noticed == events[2:]
