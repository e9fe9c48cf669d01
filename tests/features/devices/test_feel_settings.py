"""Choosing a feel: what is saved, what is reported, and what an outside edit may change."""

import pytest

from sensa_tray.devices.narrowest import narrowest_device, same_device
from sensa_tray.devices.settings import DeviceSettings, FeatureSettings
from sensa_tray.errors import BadInputError
from sensa_tray.features.devices import api as c
from tests.features.devices.test_commands import Program, write_settings
from tests.rigs.tcode_firmware import TcpFirmware

pytestmark = pytest.mark.portable


def feels(program, name="Toy"):
    return {feature.channel: feature.feel.name for feature in program.devices()[name].features}


@pytest.fixture
def program():
    with TcpFirmware() as board, Program() as program:
        program.send(c.PairDevice(board.spec, "Toy"))
        program.send(c.ConnectDevice("Toy"))
        yield program


def named(program, channel):
    return next(each.name for each in program.devices()["Toy"].features if each.channel == channel)


def test_a_feel_goes_to_the_features_that_it_fits_and_survives_a_rename(program):
    assert set(feels(program).values()) == {"direct"}
    program.send(c.SetFeel("Toy", "Natural", sliders={"accent": 0.2}))
    program.send(c.SetFeel("Toy", "auto"))
    program.send(c.RenameDevice("Toy", "New"))
    now = feels(program, "New")
    assert (now["vibrate"], now["stroke"], now["twist"]) == ("natural", "auto", "follow")
    assert program.devices()["New"].feel.sliders == {"movement": 0.5, "accent": 0.2, "smoothing": 0.5}
    program.send(c.SetFeel("New", "direct", kind="position"))
    assert (feels(program, "New")["vibrate"], feels(program, "New")["stroke"]) == ("natural", "direct")


def test_a_features_own_feel_lasts_until_the_device_gets_one(program):
    program.send(c.SetFeel("Toy", "pulse", named(program, "vibrate")))
    program.send(c.SetFeel("Toy", "lively", named(program, "stroke")))
    assert [feels(program)[each] for each in ("vibrate", "twist", "stroke")] == ["pulse", "lively", "lively"]
    program.send(c.SetFeel("Toy", "wave"))
    assert [feels(program)[each] for each in ("vibrate", "twist")] == ["wave", "lively"]
    program.send(c.SetFeel("Toy", reset=True))
    assert set(feels(program).values()) == {"direct"}


def test_bad_choices_are_refused_and_nothing_is_saved(program):
    before = program.home.settings.read_text()
    for command, text in [
        (c.SetFeel("Toy", "natral"), "Choose one of: direct, natural"),
        (c.SetFeel("Toy", "auto", named(program, "vibrate")), "cannot have the feel"),
        (c.SetFeel("Toy", "pulse", sliders={"tempi": 0.1}), "tempo"),
        (c.SetFeel("Toy", "pulse", idle=20), "at most 1"),
        (c.SetFeel("Toy", feature=named(program, "stroke"), idle=0.2), "no idle level"),
    ]:
        with pytest.raises(BadInputError, match=text):
            program.send(command)
    assert program.home.settings.read_text() == before


def test_a_stroker_feel_that_is_typed_as_the_devices_feel_is_understood():
    write_settings('[devices.Toy]\nspec = "virtual"\nfeel = "Follow"\n')
    with Program() as program:
        program.send(c.ConnectDevice("Toy"))
        program.send(c.SetFeel("Toy", "natural"))
        assert (feels(program)["stroke"], feels(program)["vibrate"]) == ("follow", "natural")


def test_an_outside_edit_applies_at_once_only_where_it_lowers_output():
    def device(motor=None, **values):
        features = {"motor1": FeatureSettings(**motor)} if motor else {}
        return DeviceSettings(spec="virtual", features=features, **values)

    for old, new in [
        (device(idle=0.3), device(idle=0.1, sleep=True, ease_frozen=True)),
        (device(idle=0.3), device()),
        (device(idle=0.3), device({"idle": 0.1}, idle=0.3)),
    ]:
        assert same_device(narrowest_device(old, new), new)
    for old, new in [
        (device(), device(idle=0.1, feel="natural", stroke_feel="auto", accent=1)),
        (device(sleep=True), device({"sleep": False}, sleep=True)),
        (device({"idle": 0.1}, idle=0.3), device(idle=0.3)),
    ]:
        assert same_device(narrowest_device(old, new), old)


def test_the_preview_shows_each_feel_and_follows_its_sliders(program):
    def lines(*arguments):
        return program.send(c.PreviewFeel(*arguments)).lines

    assert list(lines("lively", "position")) == ["contact", "stroke", "twist"]
    assert lines("pulse", "level", {"variation": 0})["vibrate"] == lines("pulse")["contact"]
    assert lines("pulse")["vibrate"] != lines("pulse")["contact"]
