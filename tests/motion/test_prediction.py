import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensa_tray.motion.events import SetActivation
from tests.rigs import stroke_model as model
from tests.rigs.trackers import TIP, anchors, bench_of, parameter, table, track

pytestmark = pytest.mark.portable


def rising(**keys):
    """A tracked value that has risen at 0.4 a second, to 0.3 at 0.5 s."""
    bench = bench_of(table(signal="z", channel="stroke", predict_ms=20, **keys), z=track("Sensa/SPS/*"))
    bench.at(0, None, SetActivation(True))
    for n in range(11):
        bench.idle_until(n / 20).at(n / 20, anchors(0.1 + n / 50, n))
    return bench


def stroke(bench):
    return bench.channels["stroke"]


@pytest.mark.parametrize("limits", [model.NEW_DEVICE, model.FAST_DEVICE])
def test_the_modelled_axis_has_half_the_error_and_little_overshoot(limits):
    assert model.error_ratio(20, limits) <= 0.5
    assert 0 < max(model.overshoot(20, limits, 3 + n * 0.013, seed=n) for n in range(5)) <= 0.1


def test_it_runs_ahead_between_samples_then_returns_to_the_last():
    bench = rising()
    assert stroke(bench.idle_until(0.54)) == pytest.approx(0.3 + 0.4 * 0.07, abs=0.002)
    assert stroke(bench.idle_until(0.7)) == pytest.approx(0.3)
    assert bench.engine.graph.next_wake_s() > 0.9


def test_an_invalid_sample_stops_it_at_once_and_is_not_bridged():
    bench = rising().at(0.52, {f"{TIP}/P0": 0.0})
    assert stroke(bench) is None
    assert stroke(bench.at(0.55, anchors(0.32, 11)).idle_until(0.59)) == pytest.approx(0.32)


@pytest.mark.parametrize("prefix", [TIP, "Sensa/SPS/Hand"])
def test_a_break_within_one_batch_is_not_bridged(prefix):
    bench = rising().at(0.55, [(f"{TIP}/Sample", 0.0), *anchors(0.32, 11, prefix).items()])
    assert stroke(bench.idle_until(0.59)) == pytest.approx(0.32)


def test_a_level_is_off_as_soon_as_its_signal_is():
    bench = bench_of(table(signal="x", channel="vibrate", predict_ms=50), x=parameter("X"))
    for n, value in enumerate((0.2, 0.4, 0.6, 0.0)):
        bench.at(n / 20, {"X": value})
    assert bench.channels["vibrate"] == 0


@given(st.lists(st.tuples(st.floats(0, 0.3), st.floats(-1, 2)), max_size=30), st.floats(1, 200))
def test_it_stays_inside_the_output_range_and_speed_limit(samples, predict_ms):
    mapping = table(signal="x", channel="stroke", output=[0.2, 0.7], max_speed=1, predict_ms=predict_ms)
    bench = bench_of(mapping, x=parameter("X")).at(0, {"X": 0.5})
    for gap_s, value in samples:
        before, now_s = stroke(bench), bench.now_s + gap_s
        bench.idle_until(now_s).at(now_s, {"X": value})
        assert 0.2 - 1e-9 <= stroke(bench) <= 0.7 + 1e-9
        assert abs(stroke(bench) - before) <= gap_s + 1e-9
