from pathlib import Path

import pytest
from msgspec.structs import replace

from sensa_tray.config.profile import parse_profile
from sensa_tray.control.checks import first_break
from sensa_tray.features.devices.api import DeviceStatus
from sensa_tray.features.registry import Snapshot
from sensa_tray.features.vrchat.api import AvatarStatus, GameStatus
from sensa_tray.features.vrchat.avatar_fit import HAPTICS_DISABLED, assess_avatar, needs_switches
from tests.rigs import assessing

pytestmark = pytest.mark.portable

TOUCH = "OGB/Socket/Hip/TouchOthers"
CONTACTS = '[signals.contact]\nkind = "ogb"\n'
AVATAR = AvatarStatus(id="avtr_1", name="Fox", listed=True, parts=("socket/Hip",), parts_needed=True)
GAME = GameStatus(running=True, osc="on", traffic="heard", ports=[19001], spare_port=19001, game_port=9100)
LOST = DeviceStatus(name="Toy", spec="virtual", connected=False, problem="Toy was lost. Switch it on.")

# In the order of the chain: the link, what breaks it, and words of the fix.
BREAKS = [
    ("game", {"game.wrong_url": "http://127.0.0.1:5"}, "Correct --vrchat"),
    ("osc", {"game.osc": "off"}, "Options > OSC > Enabled"),
    ("osc", {"game.osc": "failed"}, "UDP port 9100"),
    ("port", {"game.busy_port": 9001}, "or add --osc=9100:127.0.0.1:19001 to"),
    ("traffic", {"game.traffic": "overdue"}, "--osc=9100:127.0.0.1:19001"),
    ("traffic", {"game.traffic": "overdue", "game.refused_address": "10.0.0.2"}, "admit it"),
    ("contacts", {"avatar.parts": ()}, '"Fox" has no SPS'),
    ("contacts", {"avatar.haptics_disabled": True}, "upload it again"),
    ("sps version", {"avatar.sps_version": 12}, "Update Sensa Tray"),
    ("parameters", {"avatar.missing": tuple("ABCDEF")}, "A, B, C, D and 2 more"),
    ("avatar config", {"avatar.unconfigured": ("Pat",)}, "Reset Config"),
    ("latch", {"stopped": True, "stop_reason": "the hotkey"}, "sensa resume"),
    ("activation", {"spatial_used": True}, "sensa activate"),
    ("device", {"devices": []}, "sensa devices scan"),
    ("device", {"devices": [LOST]}, "Switch it on"),
    ("hotkey", {"faults": {"hotkey": "The key is taken."}}, "taken"),
]


def snapshot_with(changes):
    def under(prefix):
        return {key.rpartition(".")[2]: v for key, v in changes.items() if key.rpartition(".")[0] == prefix}

    game = replace(GAME, avatar=replace(AVATAR, **under("avatar")), **under("game"))
    devices = [DeviceStatus(name="Toy", spec="virtual", connected=True)]
    snapshot = replace(Snapshot(version="1", hearing=True, game=game, devices=devices), **under(""))
    return assessing.assessed(snapshot)


@pytest.mark.parametrize("index", range(len(BREAKS)), ids=[link for link, _, _ in BREAKS])
def test_the_first_broken_link_is_named_with_its_fix_in_the_words_of_the_status(index):
    link, changes, fix = BREAKS[index]
    later = {key: value for other, each, _ in BREAKS[index:] if other != link for key, value in each.items()}
    for snapshot in snapshot_with(changes), snapshot_with(later | changes):
        checks = snapshot.checks
        first = first_break(checks)
        assert (first.link, first.text) == (link, snapshot.problems[0]) and fix in first.text
        assert set(snapshot.problems) <= {check.text for check in checks if check.state == "broken"}


def test_a_sound_chain_shows_the_avatars_id_and_a_narrow_interaction_setting_is_no_fault():
    checks = snapshot_with({"game.everyone_may_touch": False, "game.self_touch": False}).checks
    texts = {check.link: check.text for check in checks}
    assert first_break(checks) is None
    assert "avtr_1" in texts["avatar"] and "only some people" in texts["interaction"]


@pytest.mark.parametrize(
    ("changes", "link"),
    [
        ({"game.running": False, "game.osc": "off", "game.traffic": "none", "hearing": False}, "game"),
        ({"game.traffic": "none", "hearing": False}, "traffic"),
        ({"paused": ["you are AFK"]}, "pause"),
        ({"intensity": 0.0}, "intensity"),
    ],
)
def test_waiting_is_told_by_the_doctor_but_is_no_problem_in_the_tray(changes, link):
    snapshot = snapshot_with(changes)
    assert (first_break(snapshot.checks).link, snapshot.problems) == (link, [])


def reading(path):
    return f'[signals.pat]\nkind = "parameter"\npath = "{path}"\n'


def assessed(text, in_tree=None, in_file=None, heard=(), values=None):
    loaded = parse_profile(text, Path("test.toml"))
    return assess_avatar(loaded, in_tree=in_tree, in_file=in_file, heard=heard, values=values or {})


def test_nothing_is_called_missing_without_a_whole_list():
    assert assessed(reading("Pat"), heard=["Other"]).missing == ()
    assert assessed(reading("Pat"), in_file=["Other"]).missing == ("Pat",)
    assert assessed(reading("Pat"), in_file=["Other"], heard=["Pat"]).missing == ()
    assert assessed(reading("Head Pat/*"), in_tree=["Head_Pat/Left"]).missing == ()


def test_a_stale_config_is_one_that_leaves_out_what_the_profile_reads():
    tree = ["Pat", "Unused", TOUCH]
    assert assessed(reading("Pat") + CONTACTS, tree, ["Old"]).unconfigured == (TOUCH, "Pat")
    assert assessed(reading("Pat"), tree, ["Old"], heard=["Pat"]).unconfigured == ()


def test_the_markers_count_by_their_presence_whatever_the_tree_reads():
    status = assessed(CONTACTS, [HAPTICS_DISABLED, "OGB/Version/12"], values={HAPTICS_DISABLED: False})
    assert (status.haptics_disabled, status.sps_version, status.parts) == (True, 12, ())
    assert not assessed(CONTACTS, [HAPTICS_DISABLED, TOUCH]).haptics_disabled


@pytest.mark.parametrize(
    ("text", "needed"), [(CONTACTS, True), (reading(TOUCH), True), (reading("Pat"), False)]
)
def test_the_switches_are_needed_however_the_contacts_are_read(text, needed):
    assert needs_switches(parse_profile(text, Path("test.toml"))) == needed
