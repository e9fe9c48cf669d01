"""Each import is judged by what its profile then does in the engine."""

import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sensa_tray.config import files
from sensa_tray.config.home import Home
from sensa_tray.config.importers import oscgoesbrrr
from sensa_tray.config.importers.model import MAX_LINKS, MAX_OUTPUTS
from sensa_tray.config.library import ProfileLibrary
from sensa_tray.config.settings import SettingsFile
from sensa_tray.errors import BadInputError, SensaError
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
        self.outcome = oscgoesbrrr.import_config(
            source, name, ProfileLibrary(home), SettingsFile(home.settings)
        )
        self.text = self.outcome.path.read_text(encoding="utf-8")
        self.settings = SettingsFile(home.settings).require()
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
    for left_out in "idle level", "system audio", "intiface.9.0", "pc:9003", "OSCQuery", "on the network":
        assert left_out in done.skipped and left_out in done.text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_text_file_with_its_defaults_and_a_device_that_is_off(tmp_path, encoding):
    done = Import(tmp_path, TEXT, encoding=encoding)
    edge = "vibrate@Lovense Edge"
    assert done.driven_by({"OGB/Pen/P/PenOthers": 0.5}) == {"vibrate": 0.25, "stroke": 0.75}
    assert done.driven_by({"OGB/Socket/Left_Hand/TouchSelf": 0.4})[edge] == 0.5
    assert done.driven_by({"HeadPat": 0.4})[edge] == 0.5
    assert "stroke@The Handy" in Bench(done.text).channels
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


def test_without_names_the_links_drive_every_device_and_it_says_so(tmp_path):
    done = Import(tmp_path, with_links(4, socket_link(4)), history=None)
    assert done.driven_by({"OGB/Orf/Hip/PenOthers": 0.5}) == {"vibrate": 0.5}
    assert "every device" in done.skipped
    assert [device.spec for device in done.settings.devices.values()] == ["buttplug:ws://127.0.0.1:12345"]


def test_two_toys_of_one_name_are_kept_apart(tmp_path):
    history = {"deviceHistory": {f"intiface.{n}.0": history_entry("Lush", "Vibrate") for n in (2, 10)}}
    done = Import(tmp_path, with_links(4, socket_link(4), output_id="intiface.10.0"), history)
    assert list(done.settings.devices) == ["Lush (2)"]


def test_nothing_that_the_user_has_set_is_changed_and_no_profile_is_written_over(tmp_path):
    (tmp_path / "home").mkdir()
    mine = '# Mine\n[avatar_menu]\nlevel = "Own"\n'
    mine += '[devices.Stroker]\nspec = "buttplug:ws://127.0.0.1:1#The Handy"\n'
    (tmp_path / "home/settings.toml").write_text(mine)
    first, second = Import(tmp_path, config(4)), Import(tmp_path, config(4))
    assert (first.outcome.path.stem, second.outcome.path.stem) == ("imported", "imported-2")
    assert first.settings == second.settings and first.settings.avatar_menu.level == "Own"
    assert first.settings.devices["Stroker"].features == {} and "Stroker/stroke" in first.text
    assert (
        "sensa devices limit" in first.skipped and "# Mine" in (tmp_path / "home/settings.toml").read_text()
    )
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
    "output 1.*scale": with_links(4, socket_link(4, mutators=[{"kind": "scale", "scale": "big"}])),
    f"<= {MAX_OUTPUTS}": many_links(MAX_OUTPUTS + 1, 1),
    f"<= {MAX_LINKS}": many_links(1, MAX_LINKS + 1),
    "config.json has 350 links; the limit is 300": many_links(7, MAX_LINKS),
    "not valid JSON.*line 1": '{"version": 4,',
    "nested too deeply": "[" * 100_000,
    "over the limit": "#" * (files.MAX_FILE_BYTES + 1),
    "holds no OscGoesBrrr setting": "hello",
    'line 2: all.scale must be a number such as 0.5, not "0,5"': "\nall.scale=0,5",
    "all.type must be all, pen or orf": "all.type=hole",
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
    for device in ("all", "the-handy", "unknown")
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
