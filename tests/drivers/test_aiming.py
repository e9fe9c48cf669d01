"""A slowly paced level aims at the middle of each write's time, on a virtual clock."""

import itertools
import math
import random

import pytest

from sensa_drivers import Description, Limits
from sensa_drivers.features import Timing, features_for
from sensa_drivers.link import Write
from sensa_drivers.planner import Planner
from tests.rigs.lag import lag_s, wave

pytestmark = pytest.mark.portable

TIMINGS = [Timing(gap_s=0.075), Timing(gap_s=0.075, early_s=0.075), Timing(gap_s=0.1)]


def written(samples, timing, limits=None):
    """The times and levels, 0 to 1, that a 20-step motor is given."""
    planner = Planner(Description("Toy", features_for([("vibrate", 20)]), timing), limits or {})
    writes, now_s = [], 0.0
    for at_s, value in [*samples, (samples[-1][0] + 0.4, samples[-1][1])]:
        while (now_s := max(planner.due_s(), now_s)) < at_s:
            if isinstance(order := planner.take(now_s), Write):
                writes.append((now_s, order.all_levels["motor1"] / 20))
        planner.drive({"motor1": value}, now_s := at_s)
    return writes


def sampled(shape, rate_hz, seconds, start_s=0.0):
    chance = random.Random(1)
    times_s = (start_s + (n + chance.uniform(0, 0.3)) / rate_hz for n in range(round(seconds * rate_hz)))
    return [(at_s, shape(at_s)) for at_s in times_s]


@pytest.mark.parametrize("rate_hz", [30, 90])
@pytest.mark.parametrize("timing", TIMINGS)
def test_a_wave_lags_by_half_of_a_15_hz_loops_at_no_more_writes_and_never_passes_its_peak(timing, rate_hz):
    writes = written(sampled(wave, rate_hz, 10), timing)
    assert abs(lag_s(writes, 1, 9)) < 1 / 15 / 2 / 2
    assert len(writes) <= 10.4 / timing.gap_s + 1
    assert max(level for _, level in writes) == 0.9


@pytest.mark.parametrize("timing", TIMINGS)
def test_a_step_after_a_wave_is_written_as_it_is(timing):
    steps = [(3.3, 0.2), (3.6, 0.5), (3.9, 0.6), (4.2, 0.3)]
    writes = [write for write in written(sampled(wave, 90, 3) + steps, timing) if write[0] >= 3.3]
    assert writes == steps


@pytest.mark.parametrize("timing", TIMINGS)
def test_a_guess_keeps_the_limits_starts_nothing_and_delays_no_end(timing):
    samples = sampled(lambda at_s: max(0.0, math.sin(math.tau * at_s)), 60, 4)
    writes = written(samples, timing, {"motor1": Limits(0.0, 0.5)})
    assert max(level for _, level in writes) == 0.5
    ends = [b[0] for a, b in itertools.pairwise(samples) if a[1] and not b[1]]
    assert [at_s for at_s, level in writes if not level] == ends
    assert all(at_s % 1 < 0.52 for at_s, level in writes if level)


@pytest.mark.parametrize("timing", TIMINGS)
def test_a_rise_that_ends_settles_on_its_value(timing):
    rise = sampled(lambda at_s: min(0.1 + (at_s - 2.75), 0.5), 60, 1, start_s=2.75)
    assert written(sampled(wave, 60, 2.75) + rise, timing)[-1][1] == 0.5


def test_a_tap_on_a_running_motor_is_still_felt():
    tap = [(1.0, 0.2), (1.01, 0.4), (1.02, 0.6), (1.03, 0.8), (1.04, 0.5), (1.05, 0.2)]
    assert 0.8 in [level for _, level in written([(0.99, 0.15), *tap], TIMINGS[0])]
