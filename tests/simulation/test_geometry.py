"""From a true pose, through the simulator and the solvers, and back."""

import math

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from sensa_tray.motion.events import SetActivation
from sensa_tray.signals.tracking.four_anchor import ANCHORS
from sensa_tray.simulation import geometry
from sensa_tray.simulation.catalogue import SCENES, make_scene
from sensa_tray.simulation.geometry import Pose
from sensa_tray.simulation.scene import FRAME_S, Sender
from tests.rigs.bench import Bench
from tests.rigs.trackers import CONTACT, TILE, TIP, bench_of, computed, tile, track

pytestmark = pytest.mark.portable


def around(size, centre=(0, 0, 0)):
    return st.tuples(*(st.floats(middle - size, middle + size) for middle in centre))


def sent(bench, parameters):
    return list(bench.at(0, None, *Sender().events(parameters)).signals.values())


def test_the_proximity_rule_gives_the_known_readings():
    readings = list(geometry.four_anchor(TIP, (0.12, 0.8, -0.23), 1.0).values())[:4]
    assert readings == pytest.approx([0.74662995, 0.67964178, 0.69644409, 0.53687298], abs=1e-7)


@given(around(1.7, (0, 1, 0)))
def test_four_anchors_give_the_true_point_or_none(point):
    distances = [math.dist(point, anchor) for anchor in ANCHORS.values()]
    assume(all(abs(distance - edge) > 1e-5 for distance in distances for edge in (0.003, 1.999)))
    covered = min(distances) > 0.003 and max(distances) < 1.999
    found = sent(bench_of(p=track(TIP, "position")), geometry.four_anchor(TIP, point, 0.5))
    assert found == (pytest.approx(point, abs=1e-5) if covered else [None] * 3)


@given(around(2), around(5), st.floats(0.3, 1.5))
def test_contact_direct_gives_the_true_point_or_none(point, velocity, scale):
    bench = bench_of(p=track(CONTACT, "position"), v=track(CONTACT, "velocity"))
    found = sent(bench, geometry.contact_direct(CONTACT, point, velocity, 0.5, scale))
    inside = math.hypot(*point) < 2 * scale + 0.001
    assert found == (pytest.approx([*point, *velocity], abs=1e-5) if inside else [None] * 6)


@given(around(0.3, (0, 1, 0)), around(180), around(0.2), st.floats(-170, 170), around(75), st.booleans())
def test_six_numbers_come_back_in_any_reference(place, turn, travel, twist, leans, opposed):
    right, _, forward = Rotation.from_euler("xyz", turn, degrees=True).as_matrix().T.tolist()
    reference = Pose(place, tuple(right), tuple(forward))
    truth = (*travel, twist, *leans[:2])
    target = reference.moved(*truth)
    if opposed:
        target = target.moved(roll=180)
    parameters = geometry.marker_frame(TIP, target, 0.5) | geometry.marker_frame(
        "Sensa/SPS/R", reference, 0.5
    )
    assume(max(parameters.values()) < 0.998)
    pose = computed("pose", "t", "r", opposed=opposed)
    bench = bench_of(pose=pose, t=track(TIP, "pose"), r=track("Sensa/SPS/R", "pose"))
    found = sent(bench, parameters)
    assert found[:3] == pytest.approx(truth[:3], abs=1e-4)
    assert found[3:6] == pytest.approx(truth[3:], abs=0.01)


@pytest.mark.parametrize(
    ("axes", "expected"),
    [
        ({"RightY": 1}, {"twist": 45, "roll": 0, "pitch": 0}),
        ({"ForwardX": 1}, {"twist": 0, "roll": 45, "pitch": 0}),
        ({"ForwardY": 1, "RightX": 3}, {"twist": 0, "roll": 0, "pitch": 45}),
        ({"X": 0.15, "Y": 1.0}, {"depth": 0.2, "sway": 0.05, "surge": 0.1}),
        ({"ForwardZ": -1}, {"depth": None, "twist": None}),
    ],
)
def test_the_signs_of_a_pose(axes, expected):
    bench = bench_of(t=track(TILE, "pose"), r=track("Sensa/Shader/2", "pose"), p=computed("pose", "t", "r"))
    bench.at(0, tile(0.3, **axes) | tile(0.1, prefix="Sensa/Shader/2"))
    assert {name: bench.signals[f"p.{name}"] for name in expected} == pytest.approx(expected)


def test_a_bare_position_has_no_angles():
    bench = bench_of(p=computed("pose", "t", "r"), t=track(TIP, "position"), r=track(TILE, "pose"))
    assert sent(bench, geometry.four_anchor(TIP, (0.1, 1, 0.3), 0.5) | tile(0.1))[:3] == pytest.approx(
        [0.2, 0, 0.1], abs=1e-5
    )
    assert "p.twist" not in bench.signals


@given(st.floats(-0.1, 0.1), st.floats(0.06, 0.5))
def test_a_ray_hits_the_surface_of_the_ball(x, z):
    report = geometry.raycast("Ray", Pose(), 0.3, (x, 0.0, z), 0.05)
    if report["Ray_Hit"]:
        assert math.dist((0, report["Ray_Distance"]), (x, z)) == pytest.approx(0.05)
        assert report["Ray_Ratio"] == pytest.approx(report["Ray_Distance"] / 0.3)
    else:
        assert abs(x) > 0.05 or z > 0.3


@pytest.mark.parametrize("name", [name for name, where in SCENES.items() if where.startswith("spatial:")])
def test_each_scene_moves_every_channel_of_its_profile(name):
    scene, sender = make_scene(name), Sender()
    bench = Bench(scene.profile).at(0, None, SetActivation(True))
    seen = {channel: [] for channel in bench.channels}
    for frame in range(350):
        now_s = frame * FRAME_S
        bench.idle_until(now_s).at(now_s, None, *sender.events(scene.values_at(now_s)))
        for channel, value in bench.channels.items():
            seen[channel].append(value)
    for channel, values in seen.items():
        assert None not in values, channel
        assert max(values) - min(values) > 0.15, channel
