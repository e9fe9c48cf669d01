"""Point, Handle and Pose. Readings are made here from the proximity rule, not by the simulator."""

import math
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sensa_tray.errors import BadInputError
from sensa_tray.motion.events import SetActivation
from sensa_tray.signals.events import Listed, Lost
from sensa_tray.signals.tracking.paired_pose import solve_marker
from sensa_tray.simulation.geometry import Pose
from sensa_tray.simulation.references import plug_markers
from tests.rigs.bench import Bench
from tests.rigs.trackers import bench_of, computed, parameter, table, track

pytestmark = pytest.mark.portable

POINT, HANDLE, POSE = "Sensa/Point/v1/a/Self", "Sensa/Handle/v1/a/Self", "Sensa/Pose/v1/a/Others"
HELD = {f"{HANDLE}/Handle_IsGrabbed": True}
STRAIGHT = (0, 0, -0.1), (0, 0, 0.1), (0.03, 0, -0.1)


def corner(number):
    return [0.35 if number >> bit & 1 else -0.35 for bit in range(3)]


def reading(place, number, radius=0.001):
    nearness = 1 - max(math.dist(place, corner(number)) - radius, 0) / 2
    return struct.unpack("f", struct.pack("f", max(nearness, 0)))[0]


def point(place, prefix=POINT):
    return {f"{prefix}/Root/A{n}": reading(place, number) for n, number in enumerate((0, 3, 5, 6))}


def pose(markers, radius=0.001):
    named = zip(("Root", "Tip", "Side"), markers, strict=True)
    return {f"{POSE}/{name}/A{n}": reading(place, n, radius) for name, place in named for n in range(8)}


def shifted(markers, x=0.0, z=0.0):
    return [(a + x, b, c + z) for a, b, c in markers]


def read(bench):
    values = list(bench.signals.values())
    return bench.engine.wiring.signals["s"].reason if None in values else values


def points(path=POINT, **keys):
    return bench_of(s=track(path, "position", **keys))


def poses():
    return bench_of(s=track("Sensa/Pose/v1/*/*", "pose"))


@pytest.mark.parametrize(
    ("readings", "result"),
    [
        ([0.69739109] * 4, [0, 0, 0]),
        ([0.65057147, 0.66591072, 0.74960160, 0.70478052], [0.05, -0.02, 0.12]),
        ([0.65557147, 0.66591072, 0.74960160, 0.70478052], [0.045037, -0.024963, 0.115037]),
        ([0.65757147, 0.66591072, 0.74960160, 0.70478052], "its distances fit no one point"),
        ([0.06709227, 0.06709227, 0.39738309, 0.39738309], "the target is out of range"),
        ([0.7, 0.7, 0.7, 0], "the target is out of range"),
        ([1, 0.5, 0.5, 0.5], "the target is on top of an anchor"),
        ([0.69739109] * 3, "Root/A3 has not been heard"),
        ([0.69739109] * 5, "it has more than four anchors; build the avatar with current components"),
    ],
)
def test_a_points_readings(readings, result):
    values = {f"{POINT}/Root/A{n}": value for n, value in enumerate(readings)}
    assert read(points().at(0, values).idle_until(0.02)) == pytest.approx(result, abs=1e-6)


@pytest.mark.parametrize(
    ("markers", "result"),
    [
        (STRAIGHT, [0.5, 0, 0, 0, 0, 0]),
        (
            ((-0.02, 0.01, -0.12), (0.03, -0.01, 0.06), (0, 0.03, -0.12)),
            [0.3333, 0.0133, -0.0033, 46.710, 15.524, -6.111],
        ),
        (shifted(STRAIGHT, z=0.15), [1, 0, 0, 0, 0, 0]),
        (shifted(STRAIGHT, x=0.05), "the plug is not in the opening"),
        (shifted(STRAIGHT, z=-0.15), "the plug is not in the opening"),
        (((0, 0, 0.1), (0, 0, 0.05), (0.03, 0, 0.1)), "the plug is tilted by over 65 degrees"),
        (((-0.1, 0, -0.04), (0.1, 0, 0.04), (0, 0.03, 0)), "the plug is tilted by over 65 degrees"),
        (((0, 0, 0), (0, 0, 0.015), (0.03, 0, 0)), "its Root and Tip are not 0.02 to 0.5 apart"),
        (((0, 0, -0.45), (0, 0, 0.1), (0.03, 0, 0)), "its Root and Tip are not 0.02 to 0.5 apart"),
        (((0, 0, -0.1), (0, 0, 0.1), (0.004, 0, 0)), "its Side marker lies on the plug's axis"),
        (((0, 0, -0.1), (0, 0, 0.1), (1.45, 0, 0)), "the target is out of range"),
    ],
)
def test_a_poses_markers(markers, result):
    assert read(poses().at(0, pose(markers))) == pytest.approx(result, abs=2e-3)


def test_a_marker_larger_than_the_limit_is_refused():
    assert read(poses().at(0, pose(STRAIGHT, radius=0.03))) == "its distances fit no one point"


@given(
    st.tuples(*[st.floats(-0.8, 0.8)] * 3),
    st.floats(0, 0.02),
    st.lists(st.floats(-0.001, 0.001), min_size=8, max_size=8),
)
@settings(max_examples=40)
def test_the_radius_is_as_good_as_a_search_of_its_whole_range(place, radius, noise):
    readings = [min(reading(place, n, radius) + noise[n], 0.99) for n in range(8)]
    gaps = [2 * (1 - each) for each in readings]

    def error(q):
        at = [-sum(corner(n)[i] * (gaps[n] + q) ** 2 for n in range(8)) / 1.96 for i in range(3)]
        return math.hypot(*(math.dist(at, corner(n)) - gaps[n] - q for n in range(8))) / math.sqrt(8)

    _, found, residual = solve_marker(readings)
    assert residual == pytest.approx(error(found), abs=1e-9)
    assert residual <= min(error(step * 0.00025) for step in range(81)) + 1e-6


def one_by_one(bench, start_s, pairs):
    """What the signal held after each field, and after the quiet that follows."""
    seen = [read(bench.at(start_s + n * 0.0002, [pair])) for n, pair in enumerate(pairs)]
    return [*seen, read(bench.idle_until(start_s + 0.02))]


_PLACES = st.tuples(*[st.floats(-0.3, 0.3)] * 3)
# In the order of the metrics: depth, the two offsets, and the three angles.
_POSES = st.tuples(
    st.floats(0.05, 0.95), *[st.floats(-0.025, 0.025)] * 2, st.floats(-175, 175), *[st.floats(-40, 40)] * 2
)


def pose_of(truth, radius):
    depth, x, y, *angles = truth
    tip = Pose().moved(0, x, y, *angles).moved(depth * 0.2)
    return pose(plug_markers(tip, 0.2), radius)


def changed(before, after, random):
    pairs = [pair for pair in after.items() if before.get(pair[0]) != pair[1]]
    random.shuffle(pairs)
    return pairs


@given(st.sampled_from([POINT, HANDLE]), _PLACES, _PLACES, st.randoms(use_true_random=True))
@settings(max_examples=60)
def test_shuffled_fields_give_only_true_points(prefix, first, second, random):
    bench = points(prefix).at(0, HELD | point(first, prefix))
    seen = one_by_one(bench, 0.05, changed(point(first, prefix), point(second, prefix), random))
    old, new = (pytest.approx(list(place), abs=1e-5) for place in (first, second))
    assert all(each in (old, new) for each in seen)
    assert seen[-1] == new


@given(_POSES, _POSES, st.floats(0, 0.02), st.randoms(use_true_random=True))
@settings(max_examples=60)
def test_shuffled_fields_give_only_true_poses(first, second, radius, random):
    before, after = pose_of(first, radius), pose_of(second, radius)
    seen = one_by_one(poses().at(0, before), 0.05, changed(before, after, random))
    old, new = (pytest.approx(list(truth), rel=1e-3, abs=2e-3) for truth in (first, second))
    assert all(each in (old, new) for each in seen)
    assert seen[-1] == new


@given(_POSES, _POSES, st.randoms(use_true_random=True))
@settings(max_examples=60)
def test_a_lost_field_gives_no_pose_or_a_near_depth_and_the_next_sample_mends_it(first, second, random):
    before, after = pose_of(first, 0.001), pose_of(second, 0.001)
    bench = poses().at(0, before)
    result = one_by_one(bench, 0.05, changed(before, after, random)[1:])[-1]
    assert isinstance(result, str) or result[0] == pytest.approx(second[0], abs=0.05)
    assert one_by_one(bench, 0.1, after.items())[-1] == pytest.approx(list(second), rel=1e-3, abs=2e-3)


@given(_PLACES, _PLACES, st.randoms(use_true_random=True))
@settings(max_examples=60)
def test_a_lost_field_gives_no_point_or_a_near_one(first, second, random):
    bench = points().at(0, point(first))
    result = one_by_one(bench, 0.05, changed(point(first), point(second), random)[1:])[-1]
    assert isinstance(result, str) or math.dist(result, second) < 0.1


def test_a_still_point_lasts_until_it_counts_as_stuck():
    bench = points().at(0, point((0, 0, 0.1)))
    assert read(bench.idle_until(59.9).at(59.9, point((0, 0, 0.1))))[2] == pytest.approx(0.1, abs=1e-6)
    assert read(bench.idle_until(60.1)) == "it has not changed for 60 s, so it may be stuck"
    assert read(bench.at(61, point((0, 0, 0.2))))[2] == pytest.approx(0.2, abs=1e-6)
    assert isinstance(read(points(timeout_ms=200).at(0, point((0, 0, 0))).idle_until(0.21)), str)


def test_after_a_silence_every_reading_must_be_heard_again_but_not_the_grab():
    bench = points(HANDLE).at(0, HELD | point((0, 0, 0.1), HANDLE)).at(1, None, Lost())
    *some, last = point((0, 0, 0.1001), HANDLE).items()
    assert "silent" in read(bench)
    assert "silent" in read(bench.at(2, some).idle_until(2.1))
    assert read(bench.at(2.1, [last]).idle_until(2.2))[2] == pytest.approx(0.1001, abs=1e-6)


def test_readings_that_were_only_listed_are_no_sample():
    assert "nothing has been heard" in read(
        points().at(0, None, Listed("game", point((0, 0, 0)))).idle_until(1)
    )


def test_a_handle_needs_its_own_sources_grab_and_ends_at_once_when_let_go():
    bench = points(HANDLE).at(0, point((0, 0, 0.1), HANDLE)).at(0, HELD, source="other").idle_until(0.1)
    assert isinstance(read(bench), str)
    assert read(bench.at(0.1, HELD).idle_until(5))[2] == pytest.approx(0.1, abs=1e-6)
    assert read(bench.at(5, dict.fromkeys(HELD, False))) == "the handle is not held"


def test_a_point_of_others_never_matches():
    bench = points("Sensa/Point/v1/**").at(0, point((0, 0, 0), "Sensa/Point/v1/a/Others"))
    assert read(bench.idle_until(1)) == "nothing has been heard for it"


@pytest.mark.parametrize(
    "path",
    ["Sensa/Point/v1/a", "Sensa/Point/v1/a/self/", f"/avatar/parameters/{POINT}/Root/A0", f"{POINT}/**"],
)
def test_a_path_as_people_type_it(path):
    assert read(points(path).at(0, point((0, 0, 0.1))))[2] == pytest.approx(0.1, abs=1e-6)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        (track("Sensa/Point/v1/a/Others"), "Sensa/Point/v1/ID/Self$"),
        (track("Sensa/Point/a"), "Sensa/Point/v1/ID/Self"),
        (track("Sensa/Pose/v1/a", "depth"), "ID/Self, Sensa/Pose/v1/ID/Others"),
        (track(POSE, "z"), "Choose from: depth, offset_x"),
        (track(POINT, "pose"), "Choose from: x, y, z, distance, position"),
        (computed("difference", "a", "b"), "units differ"),
    ],
)
def test_mistakes_are_named(keys, words):
    with pytest.raises(BadInputError, match=words):
        bench_of(s=keys, a=track(POINT), b=track("Sensa/Point/v1/b/Self"))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("point", point((0, 0, 0.1))),
        ("handle", HELD | point((0, 0, 0.1), HANDLE)),
        ("paired-pose", pose(STRAIGHT)),
    ],
)
def test_the_built_in_profiles_need_activation(name, values):
    bench = Bench(name).at(0, values)
    assert set(bench.channels.values()) == {None}
    assert bench.at(0.1, None, SetActivation(True)).channels == pytest.approx(
        dict.fromkeys(bench.channels, 0.5), abs=1e-3
    )


@pytest.mark.parametrize("path", [f"{POINT}/Root/A0", "**"])
def test_a_plain_parameter_is_no_way_round_activation(path):
    bench = bench_of(table(signal="s", channel="vibrate"), s=parameter(path)).at(0, point((0, 0, 0)))
    assert bench.channels == {"vibrate": None}


def test_twist_eases_across_the_half_turn_while_the_stroke_goes_on():
    bench = Bench("paired-pose").at(0, pose_of((0.5, 0, 0, 179, 0, 0), 0.001), SetActivation(True))
    bench.at(0.02, pose_of((0.7, 0, 0, -179, 0, 0), 0.001)).idle_until(0.1)
    assert bench.channels["twist"] > 0.9
    assert bench.channels["stroke"] == pytest.approx(0.3, abs=1e-3)
