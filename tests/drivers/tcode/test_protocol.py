import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensa_drivers import Kind
from sensa_drivers.link import Move, Write
from sensa_drivers.tcode import protocol

pytestmark = pytest.mark.portable


def test_a_write_is_one_line():
    write = Write({"V0": 50}, {"L0": Move(9999, 20), "R1": Move(0, 150)}, {})
    assert protocol.encode_write(write) == [b"V00050I1 L09999I20 R10000I150\n"]


def test_dstop_has_a_line_to_itself():
    assert protocol.encode_stop(["V0", "V1"]) == [b"\nDSTOP\n", b"V00000I1 V10000I1\n"]


@given(
    st.dictionaries(st.sampled_from(protocol.USUAL_AXES), st.tuples(st.integers(), st.integers())),
    st.integers(12, 250),
)
def test_every_command_has_four_digits_and_a_time(moves, max_bytes):
    lines = protocol.encode_write(
        Write({}, {axis: Move(*move) for axis, move in moves.items()}, {}), max_bytes
    )
    assert all(len(line) <= max_bytes and line.endswith(b"\n") for line in lines)
    commands = b"".join(lines).split()
    assert len(commands) == len(moves)
    assert all(re.fullmatch(rb"[LRVA]\d\d{4}I[1-9]\d{0,3}", command) for command in commands)


def test_an_axis_line_gives_the_owners_range():
    assert protocol.parse_axis("L0 1000 9999 Up and down").preferred_range == (1000 / 9999, 1)
    assert protocol.parse_axis("L0 0 0 Up").preferred_range == (0, 1)
    assert protocol.parse_axis("D2 not implemented yet") is None


def test_a_pump_follows_nothing():
    old = {feature.name: feature for feature in protocol.usual_features((0, 2))}
    assert (old["V1"].default_channel, old["L3"].default_channel, old["L3"].kind) == (
        None,
        "suck",
        Kind.LEVEL,
    )
    assert protocol.axis_feature("A2").default_channel is None
    assert [f.name for f in protocol.usual_features() if f.default_channel == "vibrate"] == ["V0"]
