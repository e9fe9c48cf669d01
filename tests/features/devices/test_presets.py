"""A stroker's presets, and the fix that a check carries."""

import msgspec
import pytest

from sensa_tray.control.api import decode_command
from sensa_tray.errors import BadInputError
from sensa_tray.features.devices import api as c
from tests.features.devices.test_commands import Program

pytestmark = pytest.mark.portable


def test_a_preset_sets_range_and_speed_and_is_known_again():
    with Program("virtual") as program:
        assert program.wait("virtual").preset == "careful"
        program.send(c.LimitDevice("virtual", preset="full"))
        device = program.devices()["virtual"]
        assert (device.preset, device.features[0].range, device.features[0].speed) == ("full", (0, 1), 5)
        assert device.features[1].range == (0, 1)
        program.send(c.LimitDevice("virtual", preset="normal", speed=1.0))
        device = program.devices()["virtual"]
        assert (device.preset, device.features[0].range, device.features[0].speed) == (
            "custom",
            (0.1, 0.9),
            1,
        )
        with pytest.raises(BadInputError):
            program.send(c.LimitDevice("virtual", "motor1", preset="full"))


def test_the_fix_of_a_check_is_a_command_that_mends_it():
    with Program("virtual") as program:
        program.wait("virtual")
        program.send(c.ReleaseDevices())
        program.wait("virtual", "released")
        (fix,) = {check.fix for check in program.snapshot().checks if check.link == "device"}
        program.send(decode_command(msgspec.json.encode(fix.command)))
        program.wait("virtual")
