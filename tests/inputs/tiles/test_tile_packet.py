import math
import random

import numpy as np
import pytest
import qrcode
from hypothesis import given
from hypothesis import strategies as st

from sensa_tray.inputs.tiles.packet import Measurement, NoTarget, pack, sealed, unpack
from sensa_tray.simulation.tile_picture import modules_of

pytestmark = pytest.mark.portable

EXAMPLE = bytes.fromhex("534E010300010080008000802A0000100000000000000000001000203E569803")


def changed(offset, replacement):
    body = bytearray(EXAMPLE[:28])
    body[offset : offset + len(replacement)] = replacement
    return sealed(bytes(body))


def test_the_published_example_both_ways():
    assert pack(Measurement(42, 256)) == EXAMPLE
    assert unpack(EXAMPLE).values() == pytest.approx((256, 0, 1, 0, 1, 0, 0, 0, 0, 1, 1, 1), abs=4e-5)
    assert np.array_equal(modules_of(EXAMPLE), modules_of(EXAMPLE, mask=1))


@pytest.mark.parametrize(
    "packet",
    [
        pytest.param(EXAMPLE[:31], id="short"),
        pytest.param(sealed(EXAMPLE[:28] + b"\0"), id="long"),
        pytest.param(EXAMPLE[:31] + b"\x02", id="crc"),
        pytest.param(changed(0, b"SM"), id="magic"),
        pytest.param(changed(2, b"\x02"), id="format"),
        pytest.param(changed(3, b"\x01"), id="no root frame"),
        pytest.param(changed(3, b"\x07"), id="unknown flag"),
        pytest.param(changed(12, b"\0\0"), id="producer 0"),
        pytest.param(changed(22, b"\0\x80"), id="axis minimum"),
        pytest.param(changed(14, b"\0\0"), id="zero axis"),
        pytest.param(changed(20, b"\0\x20\0\0\0\0"), id="parallel axes"),
        pytest.param(changed(26, b"\0\0"), id="scale 0"),
    ],
)
def test_refused(packet):
    assert unpack(packet) is None


@pytest.mark.parametrize("fault", [{"x": 2.1}, {"y": math.nan}, {"avatar_scale": 0}, {"right": (0, 0, 1)}])
def test_what_cannot_be_stored_is_drawn_as_no_target(fault):
    assert unpack(pack(Measurement(42, 7, **fault))) == NoTarget(42, 7)


@given(st.binary(min_size=24, max_size=24))
def test_any_accepted_packet_is_in_range_and_packs_back(rest):
    packet = sealed(b"SN\x01\x03" + rest)
    if report := unpack(packet):
        assert pack(report) == packet
        assert max(abs(report.x), abs(report.y - 1), abs(report.z)) <= 2
        assert 0 < report.avatar_scale <= 8


@pytest.mark.parametrize("mask", range(8))
def test_the_symbol_equals_another_encoders(mask):
    packet = random.Random(mask).randbytes(32)
    code = qrcode.QRCode(4, qrcode.ERROR_CORRECT_H, border=0, mask_pattern=mask)
    code.add_data(packet, optimize=0)
    assert np.array_equal(modules_of(packet, mask), code.get_matrix())
