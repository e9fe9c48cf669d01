"""A sample's fields arrive one by one; nothing between two samples may be seen."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensa_tray.motion.events import Reload
from sensa_tray.signals.tracking.four_anchor import ANCHORS, MAX_RESIDUAL, solve
from sensa_tray.simulation import geometry
from sensa_tray.simulation.geometry import Pose
from tests.rigs.trackers import CONTACT, TIP, anchors, bench_of, contact, parameter, step, table, track

pytestmark = pytest.mark.portable


def z_of(bench):
    z = bench.signals["z"]
    return z if z is None else round(z, 6)


def test_a_mixed_sample_can_pass_the_residual_check():
    old, new = anchors(0.1), anchors(0.11)
    mixed = [(new if field == "P0" else old)[f"{TIP}/{field}"] for field in ANCHORS]
    assert solve(mixed)[1] < MAX_RESIDUAL


@pytest.mark.parametrize("z", [0.11, 0.5])
def test_every_order_of_a_four_anchor_sample(z):
    bench = bench_of(z=track())
    for count, order in enumerate(itertools.permutations(range(5))):
        start_s = count / 10
        bench.idle_until(start_s).at(start_s, anchors(0.1, 2 * count))
        pairs, seen = list(anchors(z, 2 * count + 1).items()), []
        for place, index in enumerate(order):
            now_s = start_s + 0.05 + place * 0.004
            seen.append(z_of(bench.idle_until(now_s).at(now_s, [pairs[index]])))
        assert seen == [0.1] * 4 + [z]


@given(st.permutations(range(12)))
def test_any_order_of_a_contact_sample(order):
    bench = bench_of(z=track(CONTACT)).at(0, contact(0.1))
    pairs = list(contact(0.2, 1).items())
    seen = [z_of(bench.at(0.05 + place * 0.002, [pairs[index]])) for place, index in enumerate(order)]
    assert seen == [0.1] * 11 + [0.2]


def test_a_sample_with_unchanged_fields_is_handed_on_after_10_ms():
    bench = bench_of(z=track(CONTACT), other=parameter("Other")).at(0, contact(0.1))
    bench.at(0.05, {f"{CONTACT}/Proximity_SenderLocalPositionZ": 0.2, f"{CONTACT}/Sample": 0.5})
    assert bench.at(0.055, {"Other": 1.0}).signals == {"z": 0.1, "other": 1.0}
    assert z_of(bench.idle_until(0.0599)) == 0.1
    assert z_of(bench.idle_until(0.06)) == 0.2


def test_no_sample_waits_longer_than_30_ms():
    bench = bench_of(z=track(CONTACT)).at(0, contact(0.1))
    bench.at(0.05, {f"{CONTACT}/Proximity_SenderLocalPositionZ": 0.2})
    for now_s in (0.058, 0.066, 0.074):
        assert z_of(bench.idle_until(now_s).at(now_s, {f"{CONTACT}/Radius": 2.0})) == 0.1
    assert z_of(bench.idle_until(0.08)) == 0.2


def test_reports_at_a_high_frame_rate_are_cut_between_frames():
    bench = bench_of(p=track(CONTACT, "position")).at(0, contact(0.1))
    for frame in range(1, 40):
        for place, axis in enumerate("XZ"):
            now_s = frame * 0.007 + place * 0.002
            field = f"{CONTACT}/Proximity_SenderLocalPosition{axis}"
            seen = bench.idle_until(now_s).at(now_s, {field: 0.1 + frame / 100}).signals
            assert seen["p.x"] == seen["p.z"] >= 0.1 + (frame - 1) / 100


def test_a_batch_that_ends_in_mid_sample_gives_the_last_whole_one():
    bench = bench_of(z=track()).at(0, anchors(0.1))
    last = list(anchors(0.2, 3).items())
    assert z_of(bench.at(0.15, [*anchors(0.3, 1).items(), *anchors(0.4, 2).items(), *last[:2]])) == 0.4
    assert z_of(bench.at(0.151, last[2:])) == 0.2


def test_a_turn_within_one_batch_taps_no_torn_value():
    bench = bench_of(table(signal="z", channel="vibrate"), z=track())
    bench.engine.permit.activate(0)
    bench.at(0, anchors(0.1)).at(0.1, [*anchors(0.3, 1).items(), *anchors(0.1, 2).items()])
    assert list(bench.output.taps.values()) == [pytest.approx(0.3)]


@pytest.mark.parametrize("late_s", [0.015, 0.2])
def test_a_late_step_is_not_taken_for_quiet(late_s):
    bench = bench_of(z=track()).at(0, anchors(0.1))
    pairs = list(anchors(0.4, 1).items())
    assert z_of(bench.at(0.05, pairs[:2]).at(0.05 + late_s, pairs[2:])) == 0.4


def test_a_whole_sample_is_read_at_once_after_a_partial_one():
    bench = bench_of(z=track()).at(0, anchors(0.1)).at(0.05, {f"{TIP}/Sample": 0.5})
    assert z_of(bench.at(5, anchors(0.3, 2))) == 0.3


def test_a_still_target_lives_on_its_clock_alone():
    bench = bench_of(z=track()).at(0, anchors(0.1))
    for count in range(1, 5):
        now_s = count * 0.995
        bench.idle_until(now_s).at(now_s, {f"{TIP}/Sample": step(count)})
        assert z_of(bench.idle_until(now_s + 0.007)) == 0.1


def test_switching_off_does_not_wait():
    assert z_of(bench_of(z=track()).at(0, anchors(0.1)).at(0.05, {f"{TIP}/Sample": 0.0})) is None


def test_a_reload_in_mid_sample_tears_nothing():
    bench = bench_of(z=track()).at(0, anchors(0.1))
    pairs = list(anchors(0.4, 1).items())
    assert z_of(bench.at(0.05, pairs[:2]).at(0.051, None, Reload(True))) == 0.1
    assert z_of(bench.at(0.052, pairs[2:])) == 0.4


def test_a_frame_that_shifts_is_never_seen_to_turn():
    bench = bench_of(f=track(TIP, "pose")).at(0, geometry.marker_frame(TIP, Pose((0, 1, 0)), step(0)))
    for place, pair in enumerate(geometry.marker_frame(TIP, Pose((0.1, 1, 0)), step(1)).items()):
        assert bench.at(0.05 + place * 0.0005, [pair]).signals["f.forward_z"] == pytest.approx(1)
    assert bench.signals["f.x"] == pytest.approx(0.1)
    bench.at(0.1, geometry.four_anchor(f"{TIP}_Forward", (0.1, 1.2, 0), step(2)))
    assert bench.idle_until(0.11).signals["f.forward_y"] == pytest.approx(1)
    assert bench.at(0.15, {f"{TIP}_Right/Sample": 0.0}).signals["f.x"] is None


def shuffled(samples, random):
    return [random.sample(list(sample.items()), len(sample)) for sample in samples]


@pytest.mark.parametrize(("path", "sample"), [(TIP, anchors), (CONTACT, contact)])
@given(random=st.randoms(use_true_random=True), cut=st.integers(1, 4), behind=st.integers(0, 2))
def test_a_stall_in_mid_sample_tears_nothing(path, sample, random, cut, behind):
    places = [0.2, 0.3, 0.4][: behind + 1]
    first, *later = shuffled([sample(z, count) for count, z in enumerate(places, 1)], random)
    bench = bench_of(z=track(path)).at(0, sample(0.1)).at(0.05, first[:cut])
    bench.at(0.19, [*first[cut:], *itertools.chain(*later)])
    assert z_of(bench) in (0.1, *places)
    assert z_of(bench.idle_until(0.2)) == places[-1]


@pytest.mark.parametrize("live", [True, False], ids=["live", "replayed"])
@pytest.mark.parametrize("period_s", [0.05, 1 / 30])
@given(random=st.randoms(use_true_random=True))
def test_a_stream_with_repeated_and_omitted_fields_is_never_torn(live, period_s, random):
    places = [random.choice((0.1, 0.11, 0.4)) for _ in range(8)]
    bench, last = bench_of(z=track()).at(0, anchors(0.1)), anchors(0.1)
    for count, z in enumerate(places, 1):
        pairs = [pair for pair in anchors(z, count).items() if pair not in last.items()]
        last = anchors(z, count)
        for place, pair in enumerate([*random.sample(pairs, len(pairs)), random.choice(pairs)]):
            now_s = count * period_s + place * 0.0004
            if live:
                assert z_of(bench.idle_until(now_s)) in (0.1, 0.11, 0.4)
            assert z_of(bench.at(now_s, [pair])) in (0.1, 0.11, 0.4)
    assert z_of(bench.idle_until(now_s + 0.01)) == places[-1]


def test_steps_that_are_always_late_still_follow_the_target():
    bench = bench_of(z=track()).at(0, anchors(0.1)).at(0.05, {f"{TIP}/Sample": step(1)})
    for n in range(1, 20):
        bench.at(n / 10, [*anchors(0.1, 2 * n).items(), *anchors(0.1 + n / 100, 2 * n + 1).items()])
    assert 0.28 <= z_of(bench) <= 0.29
