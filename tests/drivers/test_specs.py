import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensa_drivers import Latch, SpecError
from sensa_drivers.specs import Drivers, parse_spec

pytestmark = pytest.mark.portable


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("TCode:com3", "tcode:COM3"),
        (" Virtual ", "virtual"),
        ("ble:aa:bb:cc:dd:ee:01", "ble:AA:BB:CC:DD:EE:01"),
        ("buttplug:localhost", "buttplug:ws://127.0.0.1:12345"),
        ("buttplug:ws://[::1]:99/#Lovense Edge", "buttplug:ws://[::1]:99#Lovense Edge"),
    ],
)
def test_one_device_has_one_spec(written, meant):
    assert str(parse_spec(written)) == meant


@pytest.mark.parametrize(
    ("spec", "options", "message"),
    [
        ("COM3", {}, "Write it like tcode:COM3"),
        ("tcode:", {}, "does not name a device"),
        ("tcode:tcp://board", {}, "has no port"),
        ("tcode:udp://board:99999", {}, "not a usable address"),
        ("tcode:http://board", {}, "Choose from: udp, tcp, ws"),
        ("buttplug:http://phone", {}, "not a WebSocket address"),
        ("tcode:COM3", {"dtr": "maybe"}, "must be on or off"),
        ("tcode:COM3", {"baud": "fast"}, "must be a rate"),
        ("tcode:COM3", {"axes": "up"}, "L0,R1,V0"),
        ("tcode:udp://board", {"dtr": "off"}, "not an option of this device"),
    ],
)
def test_a_bad_spec_or_option_says_how_to_write_it(spec, options, message):
    with pytest.raises(SpecError, match=message):
        Drivers(Latch()).link(parse_spec(spec), options)


@given(
    st.sampled_from(["", "tcode:", "tcode:udp://", "tcode:ws://", "buttplug:", "buttplug:ws://"]), st.text()
)
def test_any_text_is_a_spec_or_is_refused(start, rest):
    with contextlib.suppress(SpecError):
        spec = parse_spec(start + rest)
        # Making a link opens nothing.
        Drivers(Latch()).link(spec, {})
        assert parse_spec(str(spec)) == spec
