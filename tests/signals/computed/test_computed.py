"""Computed signals in a live engine, which steps only when something asks it to."""

import math
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensa_tray.config.profile import parse_profile
from sensa_tray.config.profile_warnings import warnings
from sensa_tray.errors import BadInputError
from sensa_tray.motion.events import Halt, Release
from sensa_tray.signals.computed.operations import OPERATIONS, OperationName
from sensa_tray.signals.events import Lost
from tests.rigs.trackers import (
    CONTACT,
    TILE,
    TIP,
    anchors,
    bench_of,
    computed,
    contact,
    parameter,
    profile,
    table,
    tile,
    track,
)

pytestmark = pytest.mark.portable


def of_x(op, **keys):
    return bench_of(x=parameter("X"), out=computed(op, "x", **keys))


def out(bench):
    return bench.signals["out"]


def test_the_table_and_the_keyword_agree():
    assert tuple(OPERATIONS) == get_args(OperationName)


@pytest.mark.parametrize(
    "op", sorted(name for name, each in OPERATIONS.items() if each.filter and name != "sine")
)
def test_a_filter_at_rest_asks_for_no_steps(op):
    bench = of_x(op).at(0, {"X": 0.0}).at(0.05, {"X": 1.0}).idle_until(10)
    assert bench.engine.graph.next_wake_s() > 50


@pytest.mark.parametrize(("op", "expected"), [("smooth", 1 - math.exp(-0.44)), ("envelope", 0.44)])
def test_a_long_rest_earns_no_jump(op, expected):
    bench = of_x(op).at(0, {"X": 0.0}).idle_until(20).at(20, {"X": 1.0})
    assert out(bench) < 0.05
    assert out(bench.idle_until(20.1)) == pytest.approx(expected, abs=0.001)


def test_a_smoothed_level_reaches_zero():
    assert out(of_x("smooth").at(0, {"X": 1.0}).at(0.01, {"X": 0.0}).idle_until(1.8)) == 0


def test_a_peak_that_lasted_is_held_from_its_end():
    bench = of_x("peak_hold").at(0, {"X": 0.8}).idle_until(20).at(20, {"X": 0.1})
    assert out(bench.idle_until(20.2)) == 0.8
    assert out(bench.idle_until(20.26)) == 0.1


def test_the_derivative_of_slow_samples_is_steady_and_ends():
    bench = of_x("derivative").at(0, {"X": 0.0})
    for n in range(1, 10):
        bench.at(n / 20, {"X": n / 10}).at(n / 20 + 0.0001, {"X": n / 10})
        assert out(bench.idle_until(n / 20 + 0.049)) == pytest.approx(2, rel=0.01)
    assert out(bench.idle_until(0.55)) == 0


@pytest.mark.parametrize(("op", "before", "after"), [("pulse", 1, 0), ("duration", 0, 1), ("delay", 0, 1)])
def test_deadlines_are_met_with_no_traffic(op, before, after):
    bench = of_x(op, time_ms=100).at(0, {"X": 0.0}).idle_until(1).at(1, {"X": 1.0})
    assert out(bench.idle_until(1.099)) == before
    assert out(bench.idle_until(1.1)) == after


def test_an_edge_ends_by_itself():
    bench = of_x("rising_edge").at(0, {"X": 0.0}).at(1, {"X": 1.0})
    assert (out(bench), out(bench.idle_until(1.01))) == (1, 0)


def test_a_value_that_rose_and_fell_in_one_batch_does_not_stick():
    bench = of_x("hysteresis").at(0, {"X": 0.0}).at(1, [("X", 1.0), ("X", 0.0)])
    assert (out(bench), out(bench.idle_until(1.01))) == (1, 0)


@pytest.mark.parametrize("op", ["smooth", "delay", "peak_hold", "envelope", "pulse", "sine"])
def test_nothing_outlasts_an_invalid_input(op):
    bench = of_x(op).at(0, {"X": 0.0}).at(0.1, {"X": 1.0}).idle_until(0.3)
    assert out(bench) is not None
    assert out(bench.at(0.3, None, Lost())) is None


def test_a_stop_clears_history():
    bench = of_x("delay").at(0, {"X": 1.0}).idle_until(1)
    assert out(bench.at(1, None, Halt()).at(1.1, None, Release())) is None


def test_another_target_clears_history():
    bench = bench_of(z=track("Sensa/SPS/*"), out=computed("smooth", "z")).at(0, anchors(0.1))
    bench.at(0.05, {f"{TIP}/Sample": 0.0} | anchors(0.5, prefix="Sensa/SPS/Hand"))
    assert out(bench) == pytest.approx(0.5)


def test_an_overfull_delay_gives_no_value():
    bench = of_x("delay", time_ms=1000)
    for n in range(4097):
        bench.at(n / 5000, {"X": n})
    assert "waiting" in bench.engine.wiring.signals["out"].reason


def test_an_input_grows_too_old_with_no_traffic():
    bench = of_x("sum", max_age_ms=200).at(0, {"X": 0.5})
    assert (out(bench.idle_until(0.2)), out(bench.idle_until(0.201))) == (0.5, None)


def test_a_computed_gate_may_be_stale():
    mapping = table(signal="x", channel="vibrate", gate="open")
    bench = bench_of(mapping, x=parameter("X"), g=parameter("G"), open=computed("difference", 1, "g"))
    bench.at(0, {"X": 0.5, "G": 0.0}).at(1, None, Lost()).at(2, {"X": 0.6})
    assert (bench.signals["open"], bench.channels["vibrate"]) == (None, 0.6)


@pytest.mark.parametrize(("sender", "expected"), [("tiles", 0.3), ("bridge", 0.3), ("game", 0.3)])
def test_the_shader_joins_the_game(sender, expected):
    bench = bench_of(
        a=track(TIP, "position"), b=track(TILE, "position"), out=computed("point_distance", "a", "b")
    )
    assert out(bench.at(0, anchors(0.1)).at(0.01, tile(0.4), source=sender)) == pytest.approx(expected)


def test_other_senders_do_not_join():
    bench = bench_of(a=parameter("A"), b=parameter("B"), out=computed("sum", "a", "b"))
    assert out(bench.at(0, {"A": 1.0}).at(0, {"B": 1.0}, source="other")) is None


def test_parts_and_differences_of_vectors():
    bench = bench_of(
        table(signal="gap.Z", channel="vibrate", response="speed"),
        a=track(TILE, "position"),
        b=track(TIP, "position"),
        gap=computed("difference", "a", "b"),
        scale=track(TILE, "avatar_scale"),
        metres=computed("product", "gap.z", "scale"),
        c=track(CONTACT),
        out=computed("sum", "metres", "c"),
    )
    assert out(bench.at(0, anchors(0.1) | contact(0.05) | tile(0.3))) == pytest.approx(0.35)


@pytest.mark.parametrize(
    ("signals", "message"),
    [
        ({"a": computed("sum", "b"), "b": computed("smooth", "a")}, r"signals.b.inputs\[1\].*a -> b -> a"),
        ({"a": computed("sum", "a.x")}, "depends on itself"),
        ({"a": computed("sum", 1, "tipp")}, r'signals.a.inputs\[2\].*Did you mean "tip"'),
        ({"a": computed("sum", "tip.w")}, 'no part "w"'),
        ({"a": computed("sum", "z.x")}, "has no parts"),
        ({"a": computed("smooth", "tip")}, 'one of them is "tip.x"'),
        ({"a": computed("plane_depth", "tip", "tip")}, r"\(9 numbers\), but these come to 6"),
        ({"a": computed("sum", "z", "tip.z")}, '"z" is a length in metres, "tip.z" a length in avatar units'),
        ({"a": computed("derivative", "z"), "b": computed("sum", "a", "z")}, '"a" is a velocity'),
        (
            {"f": track(TILE, "forward"), "a": computed("point_distance", "tip", "f")},
            "where a position belongs",
        ),
        ({"a": computed("weighted_average", 1, 2, weights=[1])}, "one for each"),
        ({"a": computed("weighted_average", 1, weights=[0])}, "above 0"),
        ({"a": computed("hysteresis", "z", release_threshold=0.6)}, "at most the threshold"),
        ({"a": computed("dead_zone", "z", threshold=-1)}, "at least 0"),
        ({"a": computed("sum", "z", max_age_ms=5)}, "at least 100"),
        ({"a": computed("smoth", "z")}, 'Did you mean "smooth"'),
        ({f"s{n}": computed("sum", f"s{n - 1}" if n else "z") for n in range(17)}, "over 16"),
    ],
)
def test_mistakes_are_named_when_the_profile_loads(signals, message):
    with pytest.raises(BadInputError, match=message):
        bench_of(tip=track(TIP, "position"), z=track(CONTACT), **signals)


@pytest.mark.parametrize("response", ["level", "speed"])
def test_a_mapping_cannot_follow_a_whole_vector(response):
    with pytest.raises(BadInputError, match=r"tip\.x, tip\.y, tip\.z"):
        bench_of(table(signal="tip", channel="stroke", response=response), tip=track(TIP, "position"))


def test_warnings():
    text = profile(
        table(signal="a", channel="stroke"), a=computed("sine", time_ms=5), b=track("Sensa/Shader/01")
    )
    unfed, unused, never_valid = map(str, warnings(parse_profile(text, Path("test.toml"))))
    assert "when the game has gone" in unfed
    assert unused == "signals.a.time_ms: sine does not use it."
    assert "never valid" in never_valid


@given(st.sampled_from(list(OPERATIONS)), st.data())
def test_any_numbers_give_a_finite_result_or_none(op, data):
    names = [f"in{n}" for n in range(data.draw(st.sampled_from(OPERATIONS[op].counts)))]
    time_ms = data.draw(st.floats(0, 60_000))
    bench = bench_of(out=computed(op, *names, time_ms=time_ms), **{name: parameter(name) for name in names})
    for gap_s in (0, 1e-9, 0.01):
        bench.at(bench.now_s + gap_s, {name: data.draw(st.floats(-3e38, 3e38)) for name in names})
        assert all(value is None or abs(value) < 3.5e38 for value in bench.signals.values())
