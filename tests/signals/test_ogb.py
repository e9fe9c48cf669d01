import json
import re

import pytest

from sensa_tray.motion.events import Reload
from sensa_tray.signals.events import AvatarChange, Listed, Received
from tests.rigs import needs
from tests.rigs.bench import Bench, plan_of

pytestmark = pytest.mark.portable

DEPTH = '[signals.s]\nkind = "ogb"\nfeatures = ["pen_others"]\n'
ANY = '[signals.s]\nkind = "ogb"\n'
SPEED = ANY + '[[mappings]]\nsignal = "s"\nchannel = "vibrate"\nresponse = "speed"\n'
ROOT, TIP = "OGB/Orf/A/PenOthersNewRoot", "OGB/Orf/A/PenOthersNewTip"


def profile_for(keys):
    """A signal for each <kind>/<id>/<feature>, and a mapping that shows its speed."""
    text = ""
    for key in keys:
        path, _, feature = key.rpartition("/")
        feature = re.sub("[A-Z]", lambda letter: "_" + letter[0].lower(), feature)
        text += f'[signals."{key}"]\nkind = "ogb"\npath = "{path}"\nfeatures = ["{feature}"]\n'
        text += f'[[mappings]]\nsignal = "{key}"\nchannel = "vibrate"\nresponse = "speed"\n'
    return text or ANY


@pytest.mark.parametrize("copies", [1, 2], ids=["once", "duplicated"])
@pytest.mark.parametrize("file", ["ogb.json", "sps3.json"])
def test_every_conformance_case(file, copies):
    for case in json.loads(needs.vectors(file).read_text(encoding="utf-8"))["cases"]:
        keys = sorted({key for step in case["steps"] for key in step["expect"]})
        bench = Bench(profile_for(keys))
        for number, step in enumerate(case["steps"]):
            floats = [(n, v if isinstance(v, bool) else float(v)) for n, v in step["set"].items()]
            bench.at(number / 100, [pair for pair in floats for _ in range(copies)])
            where = f"{case['name']}, step {number}"
            expected = {key: min(max(value, 0), 1) for key, value in step["expect"].items()}
            found = {key: value for key, value in bench.signals.items() if value is not None}
            assert found == pytest.approx(expected, abs=1e-6), where
            speeds = {m.spec.signal: m.signal.reading for m in bench.engine.wiring.mappings}
            for key, speed in step.get("speed", {}).items():
                assert speeds[key].value == pytest.approx(speed, abs=1e-6), f"{where}, {key}"


def approach(bench, length_m=0.2, copies=1):
    """An SPS2 plug comes near at an uneven speed, and ends half way in."""
    for number, distance_m in enumerate([0.8, 0.71, 0.66, 0.53, 0.42, 0.35, 0.22, 0.105]):
        pair = [(ROOT, 1 - (distance_m - 0.01)), (TIP, min(1.0, 1 - (distance_m - length_m)))]
        bench.at(number / 50, [write for write in pair for _ in range(copies)])
    return bench


@pytest.mark.parametrize("copies", [1, 2, 3])
def test_a_socket_learns_an_sps2_length_however_often_datagrams_repeat(copies):
    assert approach(Bench(DEPTH), copies=copies).signals["s"] == pytest.approx(0.5)


def test_a_learned_length_outlives_a_profile_change():
    bench = approach(Bench(ANY))
    bench.engine.plan = plan_of(DEPTH)
    assert bench.at(0.2, None, Reload()).signals["s"] == pytest.approx(0.5)


@pytest.mark.parametrize(("silence_s", "depth"), [(5, 0.6), (20, 0.0)])
def test_a_long_silence_forgets_the_length(silence_s, depth):
    bench = approach(Bench(DEPTH)).idle_until(silence_s)
    assert bench.signals["s"] is None
    assert bench.at(silence_s, {ROOT: 1 - 0.19 * 0.4}).signals["s"] == pytest.approx(depth)


def test_an_avatar_change_drops_parts_and_lengths():
    bench = approach(Bench(DEPTH)).at(0.3, None, AvatarChange("game", "avtr_b"))
    assert bench.signals["s"] is None
    assert bench.at(0.4, {TIP: 1.0, ROOT: 0.99}).signals["s"] == 0


def test_an_sps3_plug_takes_its_length_from_listed_settings():
    settings = Listed("game", {"OGB/Plug/P/LengthMult1": 0.01, "OGB/Plug/P/LengthMult2": 20.0})
    depth = {"OGB/Plug/P/DepthOthers": 0.5, "OGB/Plug/P/DepthOthers_PointSeparation": 0.05}
    assert Bench(DEPTH).at(0, depth).signals["s"] == pytest.approx(0.2)
    assert Bench(DEPTH).at(0, depth, settings).signals["s"] == pytest.approx(0.75)


def test_a_separation_left_at_zero_is_not_full_depth():
    leaf = "OGB/Socket/A/DepthOthers"
    idle = {f"{leaf}_PointSeparation": 0.0, f"{leaf}_SenderLossyScaleZ": 1.0}
    bench = Bench(DEPTH).at(0, idle | {f"{leaf}_CollisionTag_SPS/Plug/_public": True, leaf: 0.3})
    assert bench.signals["s"] == 0


def test_a_stale_close_flag_accompanies_a_fresh_touch_but_does_not_revive_one():
    touch = "OGB/Pen/P/TouchOthers"
    bench = Bench(ANY).at(0, {touch: 0.5, touch + "Close": True}).idle_until(3)
    assert bench.at(3, {touch + "Close": True}).signals["s"] is None
    assert bench.idle_until(6).at(6, {touch: 0.6}).signals["s"] == 0.6


def test_a_stuck_feature_is_left_out_before_the_maximum():
    bench = Bench(ANY + "max_hold_s = 1\n").at(0, {"OGB/Touch/A/Others": 0.9})
    bench.at(0.9, {"OGB/Touch/A/Others": 0.9, "OGB/Touch/B/Others": 0.2})
    assert bench.signals["s"] == 0.9
    assert bench.idle_until(1.0).signals["s"] == 0.2
    assert bench.at(1.1, {"OGB/Touch/A/Others": 0.8}).signals["s"] == 0.8


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ('path = "zone/Left Hand"', 0.3),
        ('path = ["Socket/*", "*/Left_Hand"]', 0.5),
        ('exclude = "plug"', 0.5),
        ('path = "zone/Absent"', None),
    ],
)
def test_paths_choose_parts(keys, expected):
    values = {"OGB/Touch/Left_Hand/Others": 0.3, "OGB/Orf/A/FrotOthers": 0.5, "OGB/Pen/P/PenOthers": 0.7}
    assert Bench(ANY + keys).at(0, values).signals["s"] == expected


def test_two_sources_never_make_one_pair():
    bench = Bench(ANY).at(0, {"OGB/Pen/P/TouchOthers": 0.5})
    assert bench.at(0, None, Received("other", "OGB/Pen/P/TouchOthersClose", True)).signals["s"] == 0


def test_speed_is_the_reported_one_scaled_by_eye_height_and_only_in_contact():
    touch = "OGB/Touch/A/Others"
    bench = Bench(SPEED).at(0, {"EyeHeightAsMeters": 3.0, f"{touch}_SenderVelocityMagnitude": 0.8})
    assert bench.channels["vibrate"] == 0
    assert bench.at(0.1, {touch: 0.1}).channels["vibrate"] == pytest.approx(0.4)
    assert bench.at(0.2, {"EyeHeightAsMeters": 1.5}).channels["vibrate"] == pytest.approx(0.8)


def test_speed_of_an_older_avatar_comes_from_sample_times_and_ends_in_stillness():
    bench = Bench(SPEED)
    for frame in range(20):
        bench.at(frame / 50, {"OGB/Pen/P/PenOthers": frame / 50})
    assert bench.channels["vibrate"] == pytest.approx(0.2)
    assert bench.idle_until(0.5).channels["vibrate"] == 0


def test_a_contact_that_the_profile_ignores_is_named_as_the_reason():
    bench = Bench("default").at(0, {"OGB/Socket/A/TouchOthers": 0.5})
    signal = bench.engine.wiring.signals["contact"]
    bench.at(5, {"OGB/Socket/A/TouchSelf": 0.5})
    assert signal.reason.startswith("it ignores your own contacts")
    bench.at(6, {"OGB/Socket/A/TouchSelf": 0.0})
    assert "went silent" in signal.reason
    bench.at(7, {"OGB/Socket/A/TouchSelf": 0.5}).at(12)
    assert "went silent" in signal.reason
