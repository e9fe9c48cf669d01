import contextlib
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation, Slerp

from sensa_tray.inputs.posy import frames, quaternions
from sensa_tray.inputs.posy.hands import FINGER_BONES, curls_of, finger_rotation
from sensa_tray.signals import posy_names as names
from tests.rigs.posy import frame, turn

pytestmark = pytest.mark.portable

rotations = st.integers(0, 2**32 - 1).map(quaternions.unpack)


def decode(data, counts=None):
    return frames.decode(data, lambda _: counts)


def with_flags(data, flags):
    return data[:1] + bytes([data[1] | flags]) + data[2:]


def degrees_between(a, b):
    return math.degrees((Rotation.from_quat(a) * Rotation.from_quat(b).inv()).magnitude())


def test_every_block_is_read_in_order_and_written_back():
    data = frame(7, 9, {0: 1, 24: 2}, h=5, hands=bytes(range(24)), jaw=200, extra=b"\3\0\0\0\xff")
    found = decode(data, (1, 1))
    assert (found.seq, found.timestamp_ms, found.bones) == (7, 9, {0: 1, 24: 2})
    assert (found.root, found.hands[1][0], found.face[24]) == ((65535, 0, -1500, 5), 12, 200)
    assert found.extras == ((3,), (255,))
    assert frames.encode(found) == data
    for length in range(len(data)):
        with pytest.raises(frames.FrameError):
            decode(data[:length], (1, 1))


def test_surplus_bytes_need_a_later_block_or_unknown_extras():
    data = frame(1, 1, {0: 1})
    with pytest.raises(frames.FrameError, match="longer"):
        decode(data + b"x")
    for flag in (0x20, 0x40, 0x80):
        assert decode(with_flags(data, flag) + b"xyz") == decode(data)
    assert decode(with_flags(data, 0x11)) == decode(data)
    with pytest.raises(frames.FrameError, match="1100"):
        decode(with_flags(data, 0x40) + bytes(1100))


@pytest.mark.parametrize("length", [16, 18])
def test_an_old_face_block_is_recognised(length):
    with pytest.raises(frames.OldSenderError):
        decode(frame(1, 1, face=bytes(length), version=4))


@pytest.mark.parametrize("message", [b"", b"\0abc", b"\5abc", b"\2\xff\xfeframe"])
def test_a_bad_prefix_is_refused(message):
    with pytest.raises(frames.FrameError):
        frames.split_prefix(message)


@given(
    st.binary(max_size=200), st.integers(0, 255), st.none() | st.tuples(st.integers(0, 3), st.integers(0, 3))
)
def test_any_bytes_decode_or_are_refused(data, flags, counts):
    for attempt in (data, bytes([5, flags]) + bytes(14) + data):
        with contextlib.suppress(frames.FrameError):
            assert decode(attempt, counts).version <= 15


def test_names_are_in_the_order_of_their_bits_and_bytes():
    assert [names.BONES.index(bone) for bone in ("head", "rightToes", "rightHand", "leftIndexDistal")] == [
        5, 16, 24, 30,
    ]  # fmt: skip
    assert (len(names.BONES), len(names.VRM_WEIGHTS), len(names.ARKIT_WEIGHTS)) == (55, 13, 52)
    assert list(names.ARKIT_WEIGHTS) == sorted(names.ARKIT_WEIGHTS)
    assert [names.ARKIT_WEIGHTS[i] for i in (8, 24, 37, 51)] == [
        "eyeBlinkLeft", "jawOpen", "mouthPucker", "tongueOut",
    ]  # fmt: skip


@given(rotations)
def test_packing_costs_at_most_a_quarter_of_a_degree(q):
    assert degrees_between(quaternions.unpack(quaternions.pack(q)), q) < 0.26


@given(rotations, rotations, st.floats(0, 1))
def test_the_arithmetic_agrees_with_scipy(a, b, share):
    first, second = Rotation.from_quat(a), Rotation.from_quat(b)
    assert degrees_between(quaternions.product(a, b), (first * second).as_quat()) < 1e-4
    assert quaternions.rotated(a, (1, 2, 3)) == pytest.approx(first.apply([1, 2, 3]), abs=1e-9)
    if degrees_between(a, b) < 179.9:
        between = Slerp([0, 1], Rotation.from_quat([a, b]))(share).as_quat()
        assert degrees_between(quaternions.turned(a, a, b, share), between) < 1e-4


def test_the_rig_and_the_product_agree_on_a_rotation():
    assert degrees_between(quaternions.unpack(turn("y", -40)), quaternions.about(quaternions.Y, -40)) < 0.2


@given(st.floats(0, 1), st.floats(-1, 0))
def test_a_curl_is_recovered_from_its_joints(curl, splay):
    values = dict.fromkeys(names.CURLS, curl) | dict.fromkeys(names.SPLAYS, splay)
    found = curls_of({bone: finger_rotation(bone, values) for bone in FINGER_BONES})
    assert found == pytest.approx(dict.fromkeys(names.CURLS, curl), abs=1e-9)
