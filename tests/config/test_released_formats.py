"""Files as each release saved them must open whole. The fixtures are never edited."""

import json
import shutil
import tomllib
from pathlib import Path

import msgspec
import pytest

from sensa_tray.config.home import Home
from sensa_tray.config.profile import load_profile
from sensa_tray.config.settings import SettingsFile
from sensa_tray.features.registry import Settings
from sensa_tray.features.remote import address
from sensa_tray.inputs.tiles.registration import parse_registration
from tests.rigs.app import sensa

pytestmark = pytest.mark.portable

FIXTURES = Path(__file__).parents[1] / "fixtures"
FORMAT_1 = FIXTURES / "format-1"
each_release = pytest.mark.parametrize("saved", [FORMAT_1, FIXTURES / "0.2.0"], ids=lambda path: path.name)


def leaves(value, path=()):
    if isinstance(value, msgspec.Struct):
        # Field by field too, because encoding can leave out those that hold their default.
        fields = {field.encode_name: getattr(value, field.name) for field in msgspec.structs.fields(value)}
        value = msgspec.to_builtins(value) | fields
    if not isinstance(value, dict | list | tuple):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {place: leaf for key, item in items for place, leaf in leaves(item, (*path, key)).items()}


def assert_whole(loaded, path):
    written = leaves(tomllib.loads(path.read_text(encoding="utf-8")))
    read = leaves(loaded)
    assert {place: read.get(place) for place in written} == written


@each_release
def test_a_profile_opens_whole(saved):
    assert_whole(load_profile(saved / "profile.toml").profile, saved / "profile.toml")


@each_release
def test_settings_and_pairings_open_whole_and_survive_a_save(saved, tmp_path):
    settings = SettingsFile(Path(shutil.copy(saved / "settings.toml", tmp_path)), Settings)
    assert_whole(settings.require(), saved / "settings.toml")
    settings.change({("devices", "New", "spec"): "virtual"})
    assert_whole(SettingsFile(settings.path, Settings).require(), saved / "settings.toml")


def test_a_registration_opens():
    assert parse_registration((FORMAT_1 / "registration.json").read_text()) == (7, (-1920, 40, 256, 256))


def test_the_remote_keeps_its_address(home):
    home.mkdir()
    shutil.copy(FIXTURES / "0.2.0/remote.json", home)
    assert address.read(Home(home)).url == "http://127.0.0.1:26526/?token=made-up-for-this-fixture-0000000"


@each_release
def test_a_recording_replays_as_it_did(saved, home):
    result = sensa(home, "replay", saved / "recording.jsonl", "--profile", saved / "profile.toml", "--json")
    then = leaves([json.loads(line) for line in (saved / "replayed.jsonl").read_text().splitlines()])
    now = leaves([json.loads(line) for line in result.stdout.splitlines()])
    assert {place: now[place] for place in then} == pytest.approx(then)
    assert {place[2] for place, value in then.items() if place[1] == "channels" and value} >= {
        "vibrate",
        "stroke",
    }
