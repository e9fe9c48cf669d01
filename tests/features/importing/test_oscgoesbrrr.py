"""Each import is judged by what its profile then does in the engine."""

import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sensa_tray.config import files
from sensa_tray.config.home import Home
from sensa_tray.config.library import ProfileLibrary
from sensa_tray.errors import BadInputError, SensaError
from sensa_tray.features.importing import oscgoesbrrr
from sensa_tray.features.importing.model import MAX_LINKS, MAX_OUTPUTS
from sensa_tray.features.registry import open_settings
from tests.rigs.bench import Bench
from tests.rigs.fuzzing import replace_any_value
from tests.rigs.oscgoesbrrr import HISTORY, TEXT, config, history_entry, socket_link

pytestmark = pytest.mark.portable

MOTOR_1, MOTOR_2 = "vibrate@Lovense Edge/motor1", "vibrate@Lovense Edge/motor2"
STROKE = "stroke@The Handy/stroke"


class Import:
    def __init__(self, folder, content, history=HISTORY, name="", encoding="utf-8"):
        source = folder / ("config.txt" if isinstance(content, str) else "config.json")
        source.write_text(content if isinstance(content, str) else json.dumps(content), encoding=encoding)
        (folder / "backendData.json").write_text(json.dumps(history), encoding="utf-8")
        home = Home(folder / "home")
        self.outcome = oscgoesbrrr.import_config(source, name, ProfileLibrary(home), open_settings(home))
        self.text = self.outcome.path.read_text(encoding="utf-8")
        self.settings = open_settings(home).require()
        self.skipped = "\n".join(self.outcome.skipped)

    def driven_by(self, values):
        channels = Bench(self.text).at(0, values).channels
        return {channel: round(value, 4) for channel, value in channels.items() if value}


def with_links(version, *links, output_id="intiface.0.0", **fields):
    return {"version": version, "outputs": [{"id": output_id, "links": list(links), **fields}]}


@pytest.mark.parametrize("version", range(1, 6))
def test_each_version_drives_the_same_features_of_the_same_toys(tmp_path, version):
    done = Import(tmp_path, config(version))
    assert done.driven_by({"OGB/Orf/Hip/PenOthers": 0.25}) == {MOTOR_1: 0.25, STROKE: 0.75}
    assert done.driven_by({"OGB/Orf/Mouth/PenOthers": 0.25}) == {STROKE: 0.75}
    assert done.driven_by({"OGB/Socket/Hip/TouchSelf": 0.5})[MOTOR_1] == 0.5
    assert (STROKE in done.driven_by({"OGB/Socket/Hip/TouchSelf": 0.5})) == (version < 5)
    unlinked = ("OGB/Socket/Hip/TouchOthers", "OGB/Orf/Hip/FrotOthers", "OGB/Pen/P/PenOthers")
    assert done.driven_by(dict.fromkeys(unlinked, 1.0)) == {}
    levels = [done.driven_by({"HeadPat": pat}) for pat in (0.19, 0.4, 0.9)]
    assert levels == [{}, {MOTOR_2: 0.5}, {MOTOR_2: 1}]

    devices, stroke = done.settings.devices, done.settings.devices["The Handy"].features["stroke"]
    assert [device.spec for device in devices.values()] == [
        f"buttplug:ws://127.0.0.1:23456#{toy}" for toy in ("Lovense Edge", "The Handy")
    ]
    assert (stroke.range, stroke.speed) == ((0.1, 0.6), 1)
    assert (done.settings.vrchat.forward, done.settings.avatar_menu.level) == (("127.0.0.1:9002",), "Level")
    assert devices["Lovense Edge"].features["motor2"].idle == 0.1 and "idle level" not in done.skipped
    for left_out in "system audio", "intiface.9.0", "pc:9003", "OSCQuery", "on the network":
        assert left_out in done.skipped and left_out in done.text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_text_file_with_its_defaults_and_a_device_that_is_off(tmp_path, encoding):
    done = Import(tmp_path, TEXT, encoding=encoding)
    assert done.driven_by({"OGB/Pen/P/PenOthers": 0.5}) == {MOTOR_1: 0.25}
    assert done.driven_by({"OGB/Socket/Left_Hand/TouchSelf": 0.4}) == {MOTOR_1: 0.2, MOTOR_2: 0.5}
    assert done.driven_by({"HeadPat": 0.4}) == {MOTOR_2: 0.5}
    assert list(done.settings.devices) == ["Lovense Edge"]
    assert done.settings.vrchat.forward == ("9002", "127.0.0.1:9003")


def test_movement_follows_the_reported_speed_and_a_resting_hand_is_off(tmp_path):
    zone = {"kind": "vrchat.sps.touch", "hands": {"mode": "movement", "others": True}}
    done, touch = Import(tmp_path, with_links(5, zone)), "OGB/Touch/Hip/Others"
    speeds = [done.driven_by({touch: 1.0, f"{touch}_SenderVelocityMagnitude": speed}) for speed in (0.0, 0.5)]
    assert speeds == [{}, {MOTOR_1: 0.5}]


def test_motion_based_is_five_depths_a_second(tmp_path):
    bench = Bench(Import(tmp_path, with_links(4, socket_link(4, mutators=[{"kind": "motionBased"}]))).text)
    for step in range(10):
        bench.at(step / 50, {"OGB/Orf/Hip/PenOthers": step / 20})
    assert bench.channels[MOTOR_1] == pytest.approx(0.5)


@pytest.mark.parametrize("name", ["👨\u200d🔧", "左\u3000手", "No\u00a0break"], ids=ascii)
def test_an_excluded_part_stays_excluded_however_it_is_spelt(tmp_path, name):
    done = Import(tmp_path, with_links(4, socket_link(4, filter={"exclude": [name]})))
    assert done.driven_by({f"OGB/Orf/{name}/PenOthers": 0.5}) == {}


def test_a_version_1_touch_link_means_other_hands(tmp_path):
    done = Import(tmp_path, with_links(1, {"kind": "vrchat.sps.touch"}))
    assert done.driven_by({"OGB/Touch/Hip/Self": 1.0, "OGB/Touch/Hip/Others": 0.5}) == {MOTOR_1: 0.5}


def test_what_is_switched_off_or_unknown_is_listed_and_drives_nothing(tmp_path):
    document = with_links(
        5, socket_link(5), socket_link(5, enabled=False), {"kind": "midi", "plugin": "midi"}
    )
    document["outputs"] += [
        {"id": "intiface.0.1", "enabled": False, "links": [socket_link(5)]},
        {"id": "shock.1", "plugin": "shock", "links": [socket_link(5)]},
    ]
    done = Import(tmp_path, document)
    assert (list(Bench(done.text).channels), len(done.outcome.skipped)) == ([MOTOR_1], 4)


def test_a_thrusting_feature_is_never_assigned_by_an_import(tmp_path):
    done = Import(tmp_path, with_links(4, socket_link(4), output_id="intiface.4.0"))
    assert done.settings.devices["Machine"].features == {} and "follows nothing" in done.skipped


def test_without_names_nothing_is_driven_and_the_missing_file_is_named(tmp_path):
    with pytest.raises(BadInputError, match=r"together with the backendData\.json"):
        Import(tmp_path, with_links(4, socket_link(4)), history=None)


def test_a_motor_whose_number_is_in_doubt_is_left_out(tmp_path):
    history = {"deviceHistory": {"intiface.0.1": history_entry("Lovense Edge", "Vibrate")}}
    with pytest.raises(BadInputError, match="toy or motor is not known"):
        Import(tmp_path, with_links(4, socket_link(4), output_id="intiface.0.1"), history)


def test_two_toys_of_one_name_get_what_they_had_in_common(tmp_path):
    history = {"deviceHistory": {f"intiface.{n}.0": history_entry("Lush", "Vibrate") for n in (2, 10)}}
    document = with_links(4, socket_link(4), output_id="intiface.10.0")
    halved = socket_link(4, mutators=[{"kind": "scale", "scale": 0.5}])
    document["outputs"].append({"id": "intiface.2.0", "links": [halved]})
    done = Import(tmp_path, document, history)
    assert done.driven_by({"OGB/Orf/Hip/PenOthers": 1.0}) == {
        "vibrate@Lush/motor1": 0.5,
        "vibrate@Lush (2)/motor1": 0.5,
    }
    assert "cannot be told apart" in done.skipped


def save_settings(folder, text):
    (folder / "home").mkdir()
    (folder / "home/settings.toml").write_text(text)


def test_the_suffix_is_the_motor_of_a_toy_that_was_paired_but_never_connected(tmp_path):
    save_settings(tmp_path, '[devices.Edge]\nspec = "buttplug:ws://127.0.0.1:1#Lovense Edge"\n')
    done = Import(tmp_path, "lovenseedge-0.scale=0\nlovenseedge-1.scale=1", history=None)
    assert done.driven_by({"OGB/Orf/Hip/PenOthers": 1.0}) == {"vibrate@Edge/motor2": 1.0}


def test_a_toy_that_is_not_known_holds_every_device_down_and_it_says_so(tmp_path):
    done = Import(tmp_path, "all.touchSelf=1\nlovensehush-0.scale=0.2", history=None)
    assert done.driven_by({"OGB/Socket/Hip/TouchSelf": 1.0})["vibrate"] == 0.2
    assert "lovensehush-0: no toy of this name" in done.skipped


def test_a_type_of_none_links_only_zones(tmp_path):
    done = Import(tmp_path, "all.type=none", history=None)
    assert done.driven_by({"OGB/Orf/Hip/PenOthers": 1.0, "OGB/Pen/P/PenOthers": 1.0}) == {}
    assert done.driven_by({"OGB/Touch/Hip/Others": 0.5})["vibrate"] == 0.5


def test_a_toy_that_is_limited_over_bluetooth_is_as_limited_through_intiface(tmp_path):
    mine = '[devices."Lovense Edge"]\nspec = "ble:AA:BB:CC:DD:EE:FF"\nstrength = 30\n'
    save_settings(tmp_path, mine + "features.motor2.range = [0.0, 0.5]\n")
    added = Import(tmp_path, config(4)).settings.devices["Lovense Edge 2"]
    assert (added.strength, added.features["motor2"].range, added.paired) == (30, (0, 0.5), False)
    assert "Intiface" not in Import(tmp_path, "all.scale=1", history=None).settings.devices


def test_a_toy_keeps_the_parts_that_it_has_over_bluetooth(tmp_path):
    mine = '[devices."Lovense Edge"]\nspec = "ble:AA:BB:CC:DD:EE:FF"\nreacts_to.parts = ["zone/Head"]\n'
    save_settings(tmp_path, mine + 'features.motor2.reacts_to.parts = ["plug/P"]\n')
    added = Import(tmp_path, config(4)).settings.devices["Lovense Edge 2"]
    assert (added.reacts_to.parts, added.features["motor2"].reacts_to.parts) == (("zone/Head",), ("plug/P",))


def test_motion_within_the_dead_zone_drives_nothing(tmp_path):
    mutators = [{"kind": "motionBased"}, {"kind": "deadZone", "level": 0.5}]
    bench = Bench(Import(tmp_path, with_links(4, socket_link(4, mutators=mutators))).text)
    levels = [bench.at(n / 50, {"OGB/Orf/Hip/PenOthers": n * 0.08}).channels[MOTOR_1] for n in range(12)]
    assert not any(levels[:7]) and levels[-1] == pytest.approx(0.8)


def test_limits_are_only_narrowed_and_no_profile_is_written_over(tmp_path):
    (tmp_path / "home").mkdir()
    mine = '# Mine\n[avatar_menu]\nlevel = "Own"\n'
    mine += '[devices.Stroker]\nspec = "buttplug:ws://127.0.0.1:1#The Handy"\n'
    mine += "features.stroke = { range = [0.3, 0.9], speed = 0.5 }\n"
    (tmp_path / "home/settings.toml").write_text(mine)
    first, second = Import(tmp_path, config(4)), Import(tmp_path, config(4))
    assert (first.outcome.path.stem, second.outcome.path.stem) == ("imported", "imported-2")
    stroker = first.settings.devices["Stroker"]
    assert stroker == second.settings.devices["Stroker"] and first.settings.avatar_menu.level == "Own"
    assert (stroker.features["stroke"].range, stroker.features["stroke"].speed) == ((0.3, 0.6), 0.5)
    assert "Stroker/stroke" in first.text and "# Mine" in (tmp_path / "home/settings.toml").read_text()
    with pytest.raises(BadInputError, match="already a profile"):
        Import(tmp_path, config(4), name="Default")


def test_settings_that_cannot_be_saved_leave_no_profile(tmp_path):
    (tmp_path / "home/settings.toml.bak").mkdir(parents=True)
    (tmp_path / "home/settings.toml").write_text("format = 1")
    with pytest.raises(SensaError, match="could not be saved"):
        Import(tmp_path, config(4))
    assert not list(tmp_path.glob("home/profiles/*"))


def many_links(outputs, links):
    pats = [{"kind": "vrchat.avatarParameter", "parameter": f"P{n}"} for n in range(outputs * links)]
    listed = [{"id": f"intiface.0.{n}", "links": pats[n * links : (n + 1) * links]} for n in range(outputs)]
    return {"version": 4, "outputs": listed}


REFUSALS = {
    "Update Sensa Tray": {"version": 6},
    "version 6": {"version": "6", "outputs": []},
    "Choose OscGoesBrrr's config.json": HISTORY,
    "no link that can be carried over": with_links(4, {"kind": "systemAudio"}),
    "a scale has no value": with_links(4, socket_link(4, mutators=[{"kind": "scale", "scale": None}])),
    "mutator Scale is not known": with_links(4, socket_link(4, mutators=[{"kind": "Scale", "scale": 0.1}])),
    "output 1.*scale": with_links(4, socket_link(4, mutators=[{"kind": "scale", "scale": "big"}])),
    f"<= {MAX_OUTPUTS}": many_links(MAX_OUTPUTS + 1, 1),
    f"<= {MAX_LINKS}": many_links(1, MAX_LINKS + 1),
    "config.json has 350 links; the limit is 300": many_links(7, MAX_LINKS),
    "not valid JSON.*line 1": '{"version": 4,',
    "nested too deeply": "[" * 100_000,
    "over the limit": "#" * (files.MAX_FILE_BYTES + 1),
    "holds no OscGoesBrrr setting": "hello",
    'line 2: all.scale must be a number such as 0.5, not "0,5"': "\nall.scale=0,5",
    "all.penSelf must be true or false": "all.penSelf=maybe",
    f"limit is {MAX_OUTPUTS}": "".join(f"toy{n}.scale=1\n" for n in range(MAX_OUTPUTS + 1)),
}


@pytest.mark.parametrize("message", REFUSALS, ids=range(len(REFUSALS)))
def test_a_bad_file_is_refused_with_its_fault_and_nothing_is_saved(tmp_path, message):
    with pytest.raises(BadInputError, match=message):
        Import(tmp_path, REFUSALS[message])
    assert not (tmp_path / "home").exists()


def assert_imported_or_refused(content, history=HISTORY):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        try:
            done = Import(folder, content, history)
        except BadInputError as error:
            # The message is about the user's file, and not about one that we tried to make from it.
            assert str(error).startswith(str(folder / "config.")) and not (folder / "home").exists()
        else:
            assert done.driven_by({"VelocityX": 1.0, "HeadPat": 0.0, "OGB/Orf/Hip/PenOthers": 0.0}) == {}


@settings(max_examples=120)
@given(st.sampled_from([1, 4, 5]), st.data())
def test_damaged_json_is_refused_or_gives_a_profile_that_is_off_at_rest(version, data):
    both = json.loads(json.dumps([config(version), HISTORY]))
    replace_any_value(both[data.draw(st.sampled_from([0, 0, 0, 1]))], data)
    assert_imported_or_refused(*both)


KEYS = ["bio.port", "osc.proxy", "maxLevelParam", "vrcConfigDir", "audio"] + [
    f"{device}.{option}"
    for device in ("all", "thehandy-0", "lovenseedge-1", "unknown")
    for option in ("id", "key", "scale", "idle", "linear", "min", "max", "maxv", "restingTime")
]
WORDS = (
    st.text(max_size=6)
    | st.floats().map(str)
    | st.sampled_from(["*", "a/b", ";", "false", "/avatar/parameters/"])
)


@settings(max_examples=60)
@given(st.dictionaries(st.sampled_from(KEYS), WORDS, max_size=3))
def test_any_text_is_refused_or_gives_a_profile_that_is_off_at_rest(options):
    assert_imported_or_refused("".join(f"{key}={value}\n" for key, value in options.items()))
