import errno
import os
import tomllib
from pathlib import Path

import pytest
import tomlkit
from hypothesis import given
from hypothesis import strategies as st

from sensa_tray.config import document
from sensa_tray.config.home import Home
from sensa_tray.config.saved_stop import SavedStop
from sensa_tray.config.settings import SettingsFile
from sensa_tray.config.settings_schema import SETTINGS_FORMAT
from sensa_tray.errors import BadInputError, SensaError
from sensa_tray.features.registry import Settings
from tests.rigs.fuzzing import replace_any_value

pytestmark = pytest.mark.portable

EVERY_KEY = (Path(__file__).parents[1] / "fixtures" / "format-1" / "settings.toml").read_text(
    encoding="utf-8"
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "settings.toml"


def test_a_change_keeps_comments_and_an_edit_made_meanwhile(path):
    settings = SettingsFile(path, Settings)
    path.write_text("# Mine\nSource_Timeout_S = 3  # slow PC\nprofile = 'movement'\n")
    settings.change({("source_timeout_s",): 4, ("devices", "My toy", "spec"): "virtual"})
    again = SettingsFile(path, Settings).current
    assert (again.source_timeout_s, again.profile, again.devices["My toy"].spec) == (4, "movement", "virtual")
    assert "# slow PC" in path.read_text()


def test_removing_a_device_never_removes_one_with_a_similar_name(path):
    settings = SettingsFile(path, Settings)
    settings.change({("devices", "lush-2", "spec"): "virtual"})
    settings.change({("devices", "Lush2", "spec"): "virtual"})
    settings.change({("devices", "LUSH 2"): None})
    assert list(settings.current.devices) == ["lush-2", "Lush2"]


@pytest.mark.parametrize("text", ["profile = ", "format = 9\nnew = 1", "profil = 'x'", "\0\0\0\0", ""])
def test_a_bad_file_is_reported_and_never_written_over(path, text):
    settings = SettingsFile(path, Settings)
    settings.change({("profile",): "movement"})
    settings.change({("profile",): "gentle"})
    path.write_text(text)
    settings.refresh()
    assert settings.current.profile == "gentle"
    assert "settings.toml.bak" in settings.problem
    with pytest.raises(BadInputError):
        settings.change({("profile",): "default"})
    assert path.read_text() == text
    assert not SettingsFile(path, Settings).loaded


@pytest.mark.parametrize("change", [{("profile", "x", "y"): 1}, {("vrchat",): [None]}, {("a", 3): 1}])
def test_a_change_that_fits_nowhere_is_bad_input(path, change):
    settings = SettingsFile(path, Settings)
    settings.change({("profile",): "gentle"})
    with pytest.raises(BadInputError):
        settings.change(change)


def test_a_failed_save_leaves_the_file_whole_and_no_litter(path, monkeypatch):
    settings = SettingsFile(path, Settings)
    settings.change({("profile",): "gentle"})

    def full(handle):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(SensaError, match="No space left"):
        settings.change({("profile",): "movement"})
    assert SettingsFile(path, Settings).current.profile == settings.current.profile == "gentle"
    left = {each.name for each in path.parent.iterdir()} - {".settings.toml.lock"}
    assert left == {"settings.toml", "settings.toml.last"}


def test_a_saved_stop_lasts_until_cleared(home):
    saved = SavedStop(Home(home))
    assert saved.reason() is None
    saved.save("the hotkey")
    assert SavedStop(Home(home)).reason() == "the hotkey"
    saved.clear()
    assert saved.reason() is None


@pytest.mark.parametrize("content", [b"", b"\xff\xfe\0", None])
def test_an_unreadable_saved_stop_means_stopped_and_can_be_cleared(home, content):
    saved = SavedStop(Home(home))
    saved.prepare()
    latch = home / "run" / "latch"
    latch.mkdir() if content is None else latch.write_bytes(content)
    assert "could not be read" in saved.reason()
    saved.clear()
    assert saved.reason() is None


@given(st.data())
def test_any_value_under_any_key_loads_or_is_refused(data):
    raw = tomllib.loads(EVERY_KEY)
    replace_any_value(raw, data)
    try:
        loaded = document.parse(tomlkit.dumps(raw), Settings, SETTINGS_FORMAT, "settings.toml")
    except BadInputError as error:
        assert str(error).startswith("settings.toml: ")
    else:
        assert 0.1 <= loaded.source_timeout_s <= 600
        assert all(1 <= device.strength <= 100 for device in loaded.devices.values())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_a_file_as_notepad_saves_it_reads_the_same(path, encoding):
    path.write_bytes(EVERY_KEY.replace("= true", "= True").replace("\n", "\r\n").encode(encoding))
    assert SettingsFile(path, Settings).require() == document.parse(EVERY_KEY, Settings, SETTINGS_FORMAT, "")
