from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensa_tray.motion.curves import make_curve
from sensa_tray.motion.events import Halt, Pause, Release, SetIntensity
from sensa_tray.signals.events import AvatarChange, Received
from tests.rigs.bench import Bench

pytestmark = pytest.mark.portable

SIGNALS = "".join(f'[signals.{name}]\nkind = "parameter"\npath = "{name}"\n' for name in "abg")


def mapping(keys="", channel="vibrate", signal="a"):
    return f'[[mappings]]\nsignal = "{signal}"\nchannel = "{channel}"\n{keys}\n'


def bench_of(*mappings):
    return Bench(SIGNALS + "".join(mappings))


@pytest.mark.parametrize(
    ("keys", "reading", "expected"),
    [
        ("", 0.3, 0.3),
        ("", 7, 1),
        ("", -1, 0),
        ("", True, 1),
        ("input = [0.2, 0.6]", 0.3, 0.25),
        ("input = [1, 0]", 0.25, 0.75),
        ("dead_zone = 0.2", 0.2, 0),
        ("dead_zone = 0.2", 0.6, 0.5),
        ('curve = "ease_in"', 0.5, 0.25),
        ('curve = "ease_out"', 0.5, 0.75),
        ('curve = "s_curve"', 0.25, 0.125),
        ('curve = "s_curve"', 0.75, 0.875),
        ("curve = [[0, 0], [0.5, 0.2], [1, 1]]", 0.5, 0.2),
        ("curve = [[0, 0.5], [1, 1]]", 0, 0),
        ("output = [0.2, 0.6]", 0.5, 0.4),
        ("output = [0.2, 0.6]", 0, 0),
    ],
)
def test_a_level(keys, reading, expected):
    assert bench_of(mapping(keys)).at(0, {"a": reading}).channels["vibrate"] == pytest.approx(expected)


def test_a_position_at_zero_is_the_start_of_its_range():
    assert bench_of(mapping("output = [0.8, 0.3]", "stroke")).at(0, {"a": 0}).channels["stroke"] == 0.8


@given(st.lists(st.integers(0, 100), min_size=2, max_size=8, unique=True), st.data())
def test_rising_points_make_a_rising_curve_through_them(xs, data):
    ys = sorted(data.draw(st.lists(st.floats(0, 1), min_size=len(xs), max_size=len(xs))))
    points = tuple(zip(sorted(x / 100 for x in xs), (round(y, 6) for y in ys), strict=True))
    curve = make_curve(points)
    assert [curve(x) for x, _ in points] == pytest.approx([y for _, y in points])
    assert all(b >= a - 1e-9 for a, b in pairwise(curve(n / 200) for n in range(201)))


def test_attack_and_release_are_ramps_that_the_engine_wakes_for():
    bench = bench_of(mapping("attack_ms = 100\nrelease_ms = 400")).at(0, {"a": 0}).at(1, {"a": 1})
    assert bench.channels["vibrate"] == 0
    assert bench.idle_until(1.0501).channels["vibrate"] == pytest.approx(0.5)
    assert bench.at(1.5, {"a": 0}).channels["vibrate"] == 1
    assert bench.idle_until(1.6001).channels["vibrate"] == pytest.approx(0.75)
    assert bench.idle_until(2).channels["vibrate"] == 0
    assert bench.engine.next_deadline_s() > 3


def test_a_release_does_not_smooth_over_a_stop():
    bench = bench_of(mapping('release_ms = 5000\ngate = "g"')).at(0, {"a": 1, "g": True})
    assert bench.at(0.1, {"g": False}).channels["vibrate"] is None
    assert bench.at(0.2, {"a": 0, "g": True}).channels["vibrate"] == 0


def test_max_speed_earns_no_credit_from_rest_or_from_a_gap():
    bench = bench_of(mapping('max_speed = 0.5\ngate = "g"', "stroke")).at(0, {"a": 0, "g": 1})
    assert bench.at(1.5, {"a": 1}).channels["stroke"] == 0
    assert bench.at(2.5, {}).channels["stroke"] == 0.5
    assert bench.at(2.5, {"g": 0}).at(4, {"g": 1}).channels["stroke"] == 0.5


def test_idle_gives_no_value_at_first_and_again_after_its_time():
    bench = bench_of(mapping("idle_s = 1", "stroke"))
    assert bench.at(0, {"a": 0}).channels["stroke"] is None
    assert bench.at(0.1, {"a": 0.5}).at(0.2, {"a": 0}).idle_until(1.19).channels["stroke"] == 0
    assert bench.idle_until(1.2).channels["stroke"] is None


def test_a_gate_is_exempt_from_the_hold_limit_and_may_be_stale_while_its_source_lives():
    bench = bench_of(mapping('gate = "g"')).at(0, {"g": True}).idle_until(100)
    assert bench.at(100, {"a": 0.4}).channels["vibrate"] == 0.4
    assert bench.signals["g"] is None


def test_the_gate_of_a_game_that_has_gone_opens_nothing_for_its_successor():
    bench = bench_of(mapping('gate = "g"')).at(0, {"g": True}).idle_until(10)
    assert bench.at(10, {"a": 0.4}, source="restarted").channels["vibrate"] is None


def test_the_largest_level_and_the_first_position_win():
    rows = [mapping("", channel, signal) for channel in ("vibrate", "stroke") for signal in "ab"]
    bench = bench_of(*rows).at(0, {"b": 0.7})
    assert bench.channels == {"vibrate": 0.7, "stroke": 0.7}
    assert bench.at(0.1, {"a": 0.2}).idle_until(1.2).channels == {"vibrate": 0.7, "stroke": 0.2}


def test_a_mapping_aimed_at_a_device_has_a_route_of_its_own():
    bench = bench_of(mapping(), mapping('device = "Lush"', signal="b")).at(0, {"a": 0.2, "b": 0.9})
    assert bench.output.values == {(None, "vibrate"): 0.2, ("Lush", "vibrate"): 0.9}


@pytest.mark.parametrize("copies", [1, 3])
def test_speed_is_the_same_with_duplicated_datagrams(copies):
    bench = bench_of(mapping('response = "speed"'))
    for frame in range(30):
        for copy in range(copies):
            bench.at(frame / 90 + copy / 1000, {"a": frame / 45})
    assert bench.channels["vibrate"] == pytest.approx(0.4)
    assert bench.idle_until(0.45).channels["vibrate"] == 0


def test_bunched_datagrams_make_no_spike_of_speed():
    bench = bench_of(mapping('response = "speed"'))
    highest = 0
    for frame in range(40):
        bench.at(frame // 2 * 0.022 + frame % 2 * 0.0001, {"a": frame * 0.011})
        highest = max(highest, bench.channels["vibrate"])
    assert 0.15 < highest < 0.3


def test_a_tap_within_one_batch_is_kept():
    output = bench_of(mapping()).at(0, {"a": 0.0}).at(1, [("a", 0.3), ("a", 0.8), ("a", 0.0)]).output
    assert (output.taps, output.values) == ({(None, "vibrate"): 0.8}, {(None, "vibrate"): 0})


def test_a_first_ever_tap_is_kept_too():
    assert bench_of(mapping()).at(1, [("a", 0.8), ("a", 0.0)]).output.taps == {(None, "vibrate"): 0.8}


@pytest.mark.parametrize("stop", [Halt(), Pause("you are AFK"), AvatarChange("game", "avtr_a")])
def test_a_stop_later_in_the_batch_cancels_the_tap(stop):
    bench = bench_of(mapping()).at(1, None, Received("game", "a", 0.8), Received("game", "a", 0.1), stop)
    assert (bench.output.taps, bench.channels) == ({}, {"vibrate": None})


def test_halts_and_pauses_hold_until_each_is_lifted():
    bench = bench_of(mapping()).at(0, {"a": 0.5}, Halt(), Pause("you are AFK"))
    assert bench.at(0.1, None, Release()).channels["vibrate"] is None
    assert bench.engine.wiring.mixers[0].reason == "you are AFK"
    assert bench.at(0.2, None, Pause("you are AFK", False)).channels["vibrate"] == 0.5


def test_intensity_scales_levels_and_shortens_strokes():
    bench = bench_of(mapping(), mapping("", "stroke")).at(0, {"a": 1.0}, SetIntensity(0.5))
    assert bench.channels == {"vibrate": 0.5, "stroke": 0.75}
    assert bench.at(0.1, None, SetIntensity(0.0)).channels == {"vibrate": None, "stroke": None}


def test_a_step_updates_only_what_changed():
    text = "".join(
        f'[signals.s{n}]\nkind = "parameter"\npath = "p{n}"\n' + mapping(f'device = "d{n}"', signal=f"s{n}")
        for n in range(50)
    )
    bench = Bench(text).at(0, {f"p{n}": 0.5 for n in range(50)})
    updated = []
    for node in bench.engine.graph.nodes:
        node.update = lambda now_s, update=node.update: updated.append(update) or update(now_s)
    assert bench.at(0.1, {"Unused": 1.0}).output is None
    assert not updated
    bench.at(0.2, {"p7": 0.6})
    assert len(updated) == 3
