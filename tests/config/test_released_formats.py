"""Files as each release saved them must open whole. The fixtures are never edited."""

import json
import shutil
import tomllib
from pathlib import Path

import msgspec
import pytest

from sensa_tray.config.profile import load_profile
from sensa_tray.config.settings import SettingsFile
from sensa_tray.features.registry import Settings
from sensa_tray.inputs.tiles.registration import parse_registration
from tests.rigs.app import sensa

pytestmark = pytest.mark.portable

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1"


def leaves(value, path=()):
    if not isinstance(value, dict | list | tuple):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {place: leaf for key, item in items for place, leaf in leaves(item, (*path, key)).items()}


def assert_whole(loaded, name):
    written = leaves(tomllib.loads((FORMAT_1 / name).read_text(encoding="utf-8")))
    read = leaves(msgspec.to_builtins(loaded))
    assert {place: read.get(place) for place in written} == written


def test_a_profile_opens_whole():
    assert_whole(load_profile(FORMAT_1 / "profile.toml").profile, "profile.toml")


def test_settings_and_pairings_open_whole_and_survive_a_save(tmp_path):
    settings = SettingsFile(Path(shutil.copy(FORMAT_1 / "settings.toml", tmp_path)), Settings)
    assert_whole(settings.require(), "settings.toml")
    settings.change({("devices", "New", "spec"): "virtual"})
    assert_whole(SettingsFile(settings.path, Settings).require(), "settings.toml")


def test_a_registration_opens():
    assert parse_registration((FORMAT_1 / "registration.json").read_text()) == (7, (-1920, 40, 256, 256))


def test_a_recording_replays_as_it_did(home):
    result = sensa(
        home, "replay", FORMAT_1 / "recording.jsonl", "--profile", FORMAT_1 / "profile.toml", "--json"
    )
    then = leaves([json.loads(line) for line in (FORMAT_1 / "replayed.jsonl").read_text().splitlines()])
    now = leaves([json.loads(line) for line in result.stdout.splitlines()])
    assert {place: now[place] for place in then} == pytest.approx(then)
    assert {place[2] for place, value in then.items() if place[1] == "channels" and value} >= {
        "vibrate",
        "stroke",
    }
