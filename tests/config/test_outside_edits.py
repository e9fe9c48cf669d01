"""Whatever happens to the settings file, only a deliberate act allows more."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensa_drivers import Kind
from sensa_drivers.features import features_for
from sensa_drivers.tcode.protocol import usual_features
from sensa_tray.config.settings import SETTLE_S, SettingsFile
from sensa_tray.devices import wiring
from sensa_tray.devices.narrowest import is_position, narrowest_device
from sensa_tray.devices.settings import DeviceSettings, FeatureSettings
from sensa_tray.errors import BadInputError
from sensa_tray.features.registry import Settings

pytestmark = pytest.mark.portable

WHOLE = """\
format = 1
profile = "gentle"
source_timeout_s = 1

[vrchat]
stop_gesture = "fist"

[avatar_menu]
stop = "Mine/Stop"

[devices.Toy]
spec = "virtual"
strength = 30
reacts_to = { parts = ["zone/Head"] }

[devices.Toy.features.motor1]
range = [0, 0.2]

[devices.Toy.features.motor2]
channel = "none"
"""


class Watched:
    def __init__(self, path):
        self.path, self.now_s, self.rested = path, 0.0, False
        path.write_text(WHOLE)
        self.start()

    def start(self):
        self.file = SettingsFile(self.path, Settings, lambda: self.now_s, self.wait)
        self.file.has_rested = lambda spec: self.rested
        self.file.refresh()

    def wait(self, seconds):
        self.now_s += seconds

    def write(self, text, then_s=0.0):
        self.path.unlink(missing_ok=True)
        if text is not None:
            self.path.write_text(text)
        self.file.refresh()
        self.wait(then_s)
        self.file.refresh()
        return self.file.current

    def limits(self):
        now = self.file.current
        toy = now.devices["Toy"]
        general = now.profile, now.source_timeout_s, now.vrchat.stop_gesture, now.avatar_menu.stop
        return general, toy.strength, toy.features


@pytest.fixture
def watched(tmp_path):
    return Watched(tmp_path / "settings.toml")


def test_a_file_cut_at_any_byte_widens_nothing_however_long_it_stays_and_across_a_start(watched):
    watched.rested = True
    general, strength, features = watched.limits()
    for length in range(len(WHOLE) - 1):
        watched.write(WHOLE[:length], then_s=60)
        for _ in range(2):
            now = watched.limits()
            assert (now[0], now[2]) == (general, features) and now[1] <= strength, WHOLE[:length]
            assert watched.file.problem or watched.file.held_back()
            watched.start()
        watched.write(WHOLE, then_s=SETTLE_S)
        assert (watched.limits(), watched.file.held_back()) == ((general, strength, features), "")


def test_a_save_in_two_writes_changes_nothing_and_leaves_nothing_waiting(watched):
    before = watched.file.current
    assert watched.write(WHOLE[: WHOLE.index("[devices")], then_s=0.6) == before
    assert (watched.write(WHOLE), watched.file.held_back()) == (before, "")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("strength = 30", "strength = 90"),
        ("strength = 30", ""),
        ('["zone/Head"]', '"Zone"'),
        ('Head"] }', 'Head"], own = true }'),
        ('reacts_to = { parts = ["zone/Head"] }', ""),
        ("[0, 0.2]", '[0, 0.2]\nreacts_to.parts = "*"'),
        ("0.2]", "0.9]"),
        ("[0, ", "[0.1, "),
        ('"none"', '"vibrate"'),
        ("timeout_s = 1", "timeout_s = 60"),
        ('"gentle"', '"default"'),
        ('"fist"', '"off"'),
        ("[vrchat]", "[vrchat]\nstop_on_mute = false"),
        ("[vrchat]", "[vrchat]\npause_when_afk = false"),
        ("[vrchat]", '[vrchat]\nallowed_addresses = ["192.0.2.1"]'),
        ("[vrchat]", '[desktop]\nhotkey = "None"\n[vrchat]'),
        ("[avatar_menu]", '[avatar_menu]\nresume = "Go"'),
    ],
)
def test_a_widening_waits_for_the_file_to_settle_and_for_rest(watched, old, new):
    before = watched.file.current
    assert watched.write(WHOLE.replace(old, new), then_s=60) == before
    assert "sensa settings confirm" in watched.file.held_back()
    watched.rested = True
    assert watched.write(WHOLE.replace(old, new) + "\n", then_s=SETTLE_S - 0.1) == before
    watched.wait(0.2)
    watched.file.refresh()
    assert watched.file.current == SettingsFile(watched.path, Settings).current != before


def test_of_one_edit_the_narrowing_applies_at_once_and_the_widening_when_confirmed(watched):
    now = watched.write(WHOLE.replace("= 30", "= 90").replace("0.2]", "0.1]") + "[desktop]\nvolume = 0.1\n")
    toy = now.devices["Toy"]
    assert (toy.strength, toy.features["motor1"].range, now.desktop.volume) == (30, (0, 0.1), 0.1)
    seen = watched.file.revision
    watched.write(WHOLE.replace("= 30", "= 100"))
    with pytest.raises(BadInputError, match="changed again"):
        watched.file.confirm(seen)
    watched.file.confirm(watched.file.revision)
    assert watched.limits()[1] == 100


def test_a_command_widens_its_own_key_and_no_other(watched):
    watched.write(WHOLE.replace("= 30", "= 90"))
    now = watched.file.change({("source_timeout_s",): 5})
    assert (now.source_timeout_s, now.devices["Toy"].strength) == (5, 30)
    assert "strength = 90" in watched.path.read_text()


@pytest.mark.parametrize("damaged", [None, "", WHOLE[: WHOLE.index("strength")], "[devices"])
def test_a_command_saves_nothing_over_damage_but_what_it_narrows_applies(watched, damaged):
    watched.file.change({("desktop", "volume"): 0.1})
    backup = watched.path.with_name("settings.toml.bak")
    watched.write(damaged)
    for strength in (10, 80):
        with pytest.raises(BadInputError):
            watched.file.change({("devices", "Toy", "strength"): strength})
        with pytest.raises(BadInputError):
            SettingsFile(watched.path, Settings).change({("profile",): "default"})
    assert watched.limits()[1] == 10
    assert backup.read_text() == WHOLE
    assert (watched.path.read_text() if watched.path.exists() else None) == damaged
    watched.file.restore()
    assert SettingsFile(watched.path, Settings).require().desktop.volume == 0.1


def test_a_command_waits_for_the_second_write(watched):
    def finish(seconds):
        watched.path.write_text(WHOLE)

    file = SettingsFile(watched.path, Settings, lambda: 0.0, finish)
    watched.path.write_text(WHOLE[: WHOLE.index("strength")])
    file.change({("source_timeout_s",): 3})
    assert watched.path.read_text() == WHOLE.replace("timeout_s = 1", "timeout_s = 3")


def test_starting_afresh_is_confirmed_and_keeps_the_old_settings_aside(watched):
    watched.write(None)
    watched.start()
    assert not watched.file.loaded
    watched.file.confirm()
    assert (watched.file.loaded, watched.file.require().devices) == (True, {})
    assert watched.path.with_name("settings.toml.old").read_text() == WHOLE


def test_the_kind_of_a_feature_follows_from_its_name():
    roles = ["vibrate", "rotate", "constrict", "suck", "inflate", "pump", "rotor", "thrust", "stroke"] * 2
    for feature in (*usual_features(), *features_for([(role, 20) for role in roles])):
        assert is_position(feature.name) == (feature.kind is Kind.POSITION), feature.name


_ranges = st.none() | st.lists(st.integers(0, 20), min_size=2, max_size=2).map(
    lambda ends: (min(ends) / 20, max(ends) / 20)
)
_feature = st.builds(FeatureSettings, range=_ranges, speed=st.sampled_from([0.5, 2.0, 5.0]))
_device = st.builds(
    DeviceSettings,
    spec=st.just("virtual"),
    strength=st.integers(1, 100),
    features=st.dictionaries(st.sampled_from(["stroke", "motor1"]), _feature),
)


@given(_device, _device)
def test_the_narrowest_of_two_devices_is_within_both(one, other):
    merged = narrowest_device(one, other)
    for feature in features_for([("stroke", 100), ("vibrate", 20)]):
        if wiring.channel_of(feature, merged) is None:
            continue
        limits = wiring.limits_of(feature, merged)
        for bound in (wiring.limits_of(feature, one), wiring.limits_of(feature, other)):
            assert limits.high <= bound.high + 1e-6 and limits.speed_per_s <= bound.speed_per_s
            assert limits.low <= bound.low if feature.kind is Kind.LEVEL else limits.low >= bound.low - 1e-6


def test_a_damaged_copy_is_ignored_and_replaced(watched):
    copy = watched.path.with_name("settings.toml.last")
    copy.write_text("noise = [")
    watched.start()
    assert (watched.file.held_back(), copy.read_text()) == ("", WHOLE)
