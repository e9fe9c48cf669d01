import pytest

from sensa_tray.config import document
from sensa_tray.config.settings_schema import SETTINGS_FORMAT
from sensa_tray.errors import BadInputError
from sensa_tray.features.registry import Settings

pytestmark = pytest.mark.portable


def parsed(text):
    return document.parse(text, Settings, SETTINGS_FORMAT, "settings.toml")


def test_only_the_stop_is_on_by_default_and_names_may_be_whole_addresses():
    assert parsed("").avatar_menu.parameters() == {"stop": "Sensa/Stop"}
    renamed = parsed('[avatar_menu]\nstop = " /avatar/parameters/Halt"\nlevel = "L"')
    assert renamed.avatar_menu.parameters() == {"stop": "Halt", "level": "L"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('avatar_menu.stop = " "', "the stop is always on"),
        ('avatar_menu.stopped = "Sensa/Stop"', "stopped: names the same parameter as stop"),
        ('avatar_menu.profile = "P"', "profiles: must list"),
        ('vrchat.allowed_addresses = ["quest"]', "not an IPv4 address"),
        ("vrchat.forward = [70000]", "not a port or address"),
        ('vrchat.forward = ["0.0.0.0:9002"]', "not a port or address"),
        ('vrchat.stop_gesture = "peice"', "peace"),
    ],
)
def test_a_fault_is_named(text, message):
    with pytest.raises(BadInputError, match=message):
        parsed(text)
