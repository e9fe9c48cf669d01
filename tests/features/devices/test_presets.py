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


def test_one_end_of_a_range_moves_and_the_other_never_widens():
    with Program("virtual") as program:
        program.wait("virtual")

        def move(index, *arguments):
            feature = program.devices()["virtual"].features[index]
            program.send(c.MoveRangeEnd("virtual", feature.name, *arguments))
            return program.devices()["virtual"].features[index].range

        assert move(0, "high", 0.7) == (0.2, 0.7) and move(0, "low", 0.65, 0.05) == (0.65, 0.7)
        assert move(1, "low", 0.4) == (0.4, 1) and move(1, "high", 0.3) == (0.3, 0.3)
        for refused in [(0, "low", 0.66, 0.05), (0, "high", 0.6), (0, "high", 1.5), (1, "low", 0.5)]:
            with pytest.raises(BadInputError):
                move(*refused)
        assert [each.range for each in program.devices()["virtual"].features[:2]] == [(0.65, 0.7), (0.3, 0.3)]
