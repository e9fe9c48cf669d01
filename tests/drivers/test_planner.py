"""The timing rules, on a virtual clock."""

import itertools
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sensa_drivers import Description, Feature, Kind, Limits
from sensa_drivers.features import Timing, features_for
from sensa_drivers.link import Move
from sensa_drivers.planner import Planner, Stop

pytestmark = pytest.mark.portable

STEPS = 10_000
FEATURES = features_for([("stroke", STEPS), ("vibrate", 20), ("vibrate", 20), ("thrust", 20)])
SERIAL = Timing(gap_s=0.01, early_s=0.01, stop_freezes=True)
RADIO = Timing(gap_s=0.075)
EAGER_RADIO = Timing(gap_s=0.075, early_s=0.075)
UNTIMED = Timing(gap_s=0.1, timed_moves=False)


class Wire:
    """Calls the planner only when it asks to be called, as the device's thread does."""

    def __init__(self, timing=SERIAL, features=FEATURES, **limits):
        self.planner = Planner(Description("Test", features, timing), limits)
        self.timing = timing
        self.now_s = 0.0
        self.orders = []
        self.wait(0)
        assert self.orders.pop() == (0, Stop.STOP)

    def wait(self, seconds):
        end_s = self.now_s + seconds
        for _ in range(100_000):
            if (due_s := self.planner.due_s()) > end_s:
                self.now_s = end_s
                return self
            self.now_s = max(self.now_s, due_s)
            if (order := self.planner.take(self.now_s)) is not None:
                self.orders.append((self.now_s, order))
        raise AssertionError("the planner never rests")

    def drive(self, **values):
        self.planner.drive(values, self.now_s)
        return self.wait(0)

    def hold(self, seconds, **values):
        for _ in range(round(seconds / 0.05)):
            self.drive(**values).wait(0.05)
        return self

    def settled_at(self, stroke):
        self.hold(3, stroke=stroke).orders.clear()
        return self

    def levels(self, name="motor1"):
        return [(at_s, o.levels[name]) for at_s, o in self.orders if o is not Stop.STOP and name in o.levels]

    def steps(self, name="motor1"):
        return [step for _, step in self.levels(name)]

    def moves(self):
        return [(at_s, o.moves["stroke"]) for at_s, o in self.orders if o is not Stop.STOP and o.moves]

    def stops(self):
        return [at_s for at_s, order in self.orders if order is Stop.STOP]

    def speeds(self, start_step):
        moves = [Move(start_step, 0), *(move for _, move in self.moves())]
        return [abs(b.step - a.step) / STEPS / (b.duration_ms / 1000) for a, b in itertools.pairwise(moves)]


def test_nothing_is_due_while_nothing_has_a_value():
    wire = Wire().drive(motor1=None, unknown=1.0)
    assert wire.planner.due_s() == math.inf
    assert wire.orders == []


@pytest.mark.parametrize(
    ("limits", "value", "step"),
    [
        (Limits(), 0.001, 1),
        (Limits(), 0.15, 3),
        (Limits(), 9.0, 20),
        (Limits(0.5, 0.8), 0.001, 11),
        (Limits(0.0, 0.52), 1.0, 10),
        (Limits(0.0, 0.01), 1.0, 1),
    ],
)
def test_a_level_is_scaled_into_its_range_and_written_at_once(limits, value, step):
    assert Wire(motor1=limits).drive(motor1=value).levels() == [(0, step)]


@pytest.mark.parametrize("off", [0.0, -1.0, None, math.nan, math.inf])
def test_off_is_zero_whatever_the_range(off):
    assert Wire(motor1=Limits(0.5, 1)).drive(motor1=1).drive(motor1=off).wait(0.1).steps() == [20, 0]


def test_the_newest_value_wins():
    wire = Wire(RADIO).drive(motor1=1.0).drive(motor1=0.8).drive(motor1=0.2).drive(motor1=0.5).wait(0.4)
    assert wire.levels() == [(0, 20), (0.075, 10)]


def test_a_tap_between_two_writes_is_written_once_and_lasts_a_whole_gap():
    wire = Wire(RADIO).drive(motor2=1).drive(motor1=0.6, motor2=1).drive(motor1=0, motor2=1).wait(0.4)
    assert wire.levels() == [(0.075, 12), (0.15, 0)]


def test_losing_the_value_stops_at_once_and_outranks_a_waiting_tap():
    wire = Wire(RADIO).drive(motor1=0.5).wait(0.01).drive(motor1=1.0).drive().wait(0.4)
    assert wire.levels() == [(0, 10), (0.01, 0)]


@pytest.mark.parametrize("timing", [RADIO, EAGER_RADIO, UNTIMED])
@pytest.mark.parametrize("ending", ["halt", None, 0.0])
@pytest.mark.parametrize("name", ["motor1", "thrust"])
def test_the_pace_never_delays_a_stop(timing, ending, name):
    for count in range(20, 45):
        wire = Wire(timing)
        for tick in range(count):
            wire.drive(**{name: 1 - tick / 50}).wait(0.01)
        if ending == "halt":
            wire.planner.halt(wire.now_s)
            assert wire.wait(0).stops() == [wire.now_s]
        else:
            assert wire.drive(**{name: ending}).levels(name)[-1] == (wire.now_s, 0)


@pytest.mark.parametrize("timing", [RADIO, EAGER_RADIO])
def test_a_tap_that_is_written_at_once_lasts_a_whole_gap_too(timing):
    assert Wire(timing).drive(motor1=1).wait(0.02).drive(motor1=0).wait(0.3).levels() == [(0, 20), (0.075, 0)]


@settings(max_examples=30)
@given(st.sampled_from([RADIO, EAGER_RADIO]), st.lists(st.sampled_from([0.0, 0.3, 1.0]), min_size=100))
def test_switching_off_at_once_cannot_flood_the_radio(timing, values):
    wire = Wire(timing)
    for value in values:
        wire.drive(motor1=value).wait(0.013)
    assert len(wire.orders) <= 1.5 * wire.now_s / timing.gap_s + 2


def test_a_rise_does_not_wait_behind_a_stream_of_moves():
    wire = Wire().settled_at(0).drive(stroke=1).wait(0.033).drive(stroke=1, motor1=1)
    assert wire.levels() == [(wire.now_s, 20)]


def test_running_levels_are_refreshed_and_keep_alives_carry_zeros_too():
    assert Wire(Timing(refresh_s=0.4)).hold(1, motor1=0.5).levels() == [(0, 10), (0.4, 10), (0.8, 10)]
    assert Wire(Timing(keep_alive_s=2)).wait(5).levels() == [(2, 0), (4, 0)]


@pytest.mark.parametrize("target", [0.3, 1.0])
def test_thrust_rises_over_half_a_second_and_falls_at_once(target):
    wire = Wire().hold(1, thrust=target)
    assert wire.steps("thrust") == list(range(1, round(target * 20) + 1))
    assert wire.levels("thrust")[-1] == (pytest.approx(0.505, abs=0.006), round(target * 20))
    assert wire.drive(thrust=0).levels("thrust")[-1] == (wire.now_s, 0)


def test_the_lease_stops_the_device_after_half_a_second_and_new_values_resume_it():
    wire = Wire().drive(motor1=1).wait(2)
    assert wire.stops() == [0.5]
    assert wire.planner.lease_expired
    assert wire.drive(motor1=1).steps() == [20, 20]
    assert not wire.planner.lease_expired


def test_a_jog_overrides_one_feature_and_expires_by_itself():
    wire = Wire().drive(motor1=0.25)
    wire.planner.jog({"motor1": 1.0, "motor2": 1.0}, 0)
    wire.hold(1, motor1=0.25)
    assert wire.steps() == [5, 20, 5]
    assert wire.levels("motor2")[-1] == (pytest.approx(0.5), 0)


def test_a_jog_does_not_keep_the_engines_values_alive():
    wire = Wire().drive(motor1=1)
    for _ in range(10):
        wire.planner.jog({"motor2": 1.0}, wire.now_s)
        wire.wait(0.1)
    assert wire.stops() == [pytest.approx(0.5)]
    assert wire.planner.outputs()["motor1"] == 0


def test_the_first_move_takes_a_second_and_holds_up_no_level():
    wire = Wire().hold(1.5, stroke=1, motor1=1)
    assert wire.moves() == [(0, Move(8000, 1000))]
    assert wire.levels() == [(0, 20)]


def test_a_slow_device_starts_no_faster_than_its_limit():
    assert Wire(stroke=Limits(0, 1, 0.25)).drive(stroke=1).moves() == [(0, Move(STEPS, 4000))]


def test_an_untimed_position_starts_from_the_middle_and_is_eased_from_there():
    wire = Wire(UNTIMED, stroke=Limits(0, 1)).hold(3, stroke=1)
    assert [(round(at_s, 6), move.step) for at_s, move in wire.moves()] == [
        (0, 5000),
        *((round(1 + tenth / 10, 6), 6000 + 1000 * tenth) for tenth in range(5)),
    ]
    assert Wire(UNTIMED, stroke=Limits(0.1, 0.3)).drive(stroke=0).moves()[0][1].step == 3000


def test_an_untimed_position_keeps_its_speed_limit_from_write_to_write():
    wire = Wire(UNTIMED, stroke=Limits(0, 1)).settled_at(0).hold(1, stroke=1)
    assert [move.step for _, move in wire.moves()] == [2000, 4000, 6000, 8000, 10_000]


def test_a_position_gives_way_to_thrust_and_then_starts_softly_again():
    wire = Wire(RADIO).settled_at(0).hold(1, stroke=1, thrust=1)
    assert wire.moves() == []
    assert [move for _, move in wire.hold(2, stroke=1, thrust=0).moves()] == [Move(8000, 1000)]


def test_a_soft_start_that_is_stopped_begins_again():
    wire = Wire().hold(0.3, stroke=1).drive().wait(0.1).drive(stroke=0)
    assert wire.stops() == [pytest.approx(0.3)]
    assert [move for _, move in wire.moves()] == [Move(8000, 1000), Move(2000, 1000)]


@pytest.mark.parametrize("timing", [SERIAL, RADIO])
def test_a_long_move_is_cut_into_segments_at_the_speed_limit(timing):
    wire = Wire(timing).settled_at(0).hold(1, stroke=1)
    last_s, last = wire.moves()[-1]
    assert last.step == 8000
    assert last_s + last.duration_ms / 1000 == pytest.approx(3.3, abs=timing.gap_s)
    assert max(wire.speeds(2000)) <= 2 + 1e-9


@pytest.mark.parametrize("gap_s", [0, 0.5, 1.0])
def test_after_any_time_without_a_value_a_position_eases_in(gap_s):
    wire = Wire().settled_at(0).drive().wait(gap_s + 0.001).hold(0.9, stroke=1)
    assert max(wire.speeds(2000)) == pytest.approx(1, rel=0.03)


def test_a_position_without_a_value_gets_no_more_moves():
    wire = Wire().settled_at(0).drive(stroke=1).drive().wait(60)
    assert len(wire.moves()) == 1
    assert wire.stops() == []


def test_parking_is_slow_and_waits():
    wire = Wire(stroke=Limits(0.2, 0.8, park=1.0, park_after_s=5)).settled_at(0).drive().wait(60)
    assert wire.moves()[0][0] == pytest.approx(8)
    assert wire.moves()[-1][1].step == 8000
    assert max(wire.speeds(2000)) <= 0.25 + 1e-9


def test_it_never_parks_unused_or_after_a_stop():
    limits = Limits(park=1.0, park_after_s=1)
    assert Wire(stroke=limits).wait(60).moves() == []
    wire = Wire(stroke=limits).settled_at(0).drive()
    wire.planner.halt(wire.now_s)
    assert wire.wait(60).moves() == []


def test_acceleration_is_bounded_and_the_move_still_arrives():
    wire = Wire(stroke=Limits(0, 1, 2, acceleration_per_s2=4)).settled_at(0).hold(3, stroke=0.6)
    position, velocity, before_s = 0.0, 0.0, wire.moves()[0][0] - 0.04
    for at_s, move in wire.moves():
        position += velocity * min(at_s - before_s, 0.04)
        new_velocity = (move.step / STEPS - position) / (move.duration_ms / 1000)
        assert abs(new_velocity - velocity) <= 4 * (at_s - before_s) + 0.01
        assert move.step <= 6000
        velocity, before_s = new_velocity, at_s
    assert wire.moves()[-1][1].step == 6000


def test_narrowing_the_range_brings_it_back_in_one_slow_move():
    wire = Wire().settled_at(1)
    wire.planner.set_limits({"stroke": Limits(0.2, 0.4)})
    assert [move for _, move in wire.hold(2, stroke=1).moves()] == [Move(4000, 1000)]


def test_the_range_that_the_device_prefers_is_kept_too():
    feature = Feature("stroke", Kind.POSITION, STEPS, "stroke", preferred_range=(0.3, 0.9))
    steps = [move.step for _, move in Wire(features=(feature,)).hold(2, stroke=0).hold(2, stroke=1).moves()]
    assert (min(steps), max(steps)) == (3000, 8000)


def test_a_range_stored_in_the_device_never_overrides_the_users():
    motor = Feature("motor1", Kind.LEVEL, 20, "vibrate", preferred_range=(0.5, 1))
    assert Wire(features=(motor,), motor1=Limits(0, 0.25)).drive(motor1=1).steps() == [5]
    stroke = Feature("stroke", Kind.POSITION, STEPS, "stroke", preferred_range=(0, 0.1))
    assert Wire(features=(stroke,)).hold(2, stroke=1).moves() == []


VALUE = st.none() | st.floats(0, 1) | st.sampled_from([0.0, 1.0, -5.0, 5.0, math.nan, math.inf])
RANGE = st.lists(st.floats(0, 1), min_size=2, max_size=2).map(sorted)
EVENT = st.tuples(
    st.sampled_from(["drive"] * 6 + ["jog", "halt"]),
    st.fixed_dictionaries({}, optional=dict.fromkeys(["stroke", "motor1", "thrust"], VALUE)),
    st.sampled_from([0, 0.001, 0.011, 0.05, 0.2, 0.45, 1.2]),
)


@settings(max_examples=250)
@given(
    st.sampled_from([SERIAL, RADIO, EAGER_RADIO, UNTIMED, Timing(gap_s=0.3)]),
    st.sampled_from([99, STEPS]),
    RANGE,
    RANGE,
    st.floats(0.1, 10),
    st.none() | st.floats(0.5, 100),
    st.none() | st.floats(0, 1),
    st.lists(EVENT, max_size=40),
)
def test_whatever_it_is_fed_the_wire_stays_inside_the_limits(
    timing, steps, travel, power, speed, acceleration, park, events
):
    features = features_for([("stroke", steps), ("vibrate", 20), ("thrust", 20)])
    stroke = Limits(*travel, speed, acceleration, park, park_after_s=1)
    wire = Wire(timing, features, stroke=stroke, motor1=Limits(*power), thrust=Limits(*power))
    wire.hold(1 / speed + 1, stroke=0.5)
    for action, values, wait_s in events:
        if action == "halt":
            wire.planner.halt(wire.now_s)
        else:
            getattr(wire.planner, action)(values, wire.now_s)
        wire.wait(wait_s)
    wire.wait(0.51)

    assert wire.planner.outputs()["motor1"] == wire.planner.outputs()["thrust"] == 0
    for step in wire.steps() + wire.steps("thrust"):
        assert step == 0 or power[0] * 20 - 1 < step <= max(1, power[1] * 20 + 1e-6)
    previous = None
    for at_s, order in wire.orders:
        if order is Stop.STOP:
            # A device that freezes is somewhere short of its last target.
            previous = None if timing.stop_freezes else previous
        elif order.all_levels["thrust"]:
            assert not order.moves
            previous = None
        elif move := order.moves.get("stroke"):
            has_a_step = math.ceil(travel[0] * steps) <= travel[1] * steps
            assert travel[0] * steps - (1e-6 if has_a_step else 1) <= move.step <= travel[1] * steps + 1e-6
            assert move.duration_ms <= 150 or move.duration_ms >= 1000
            if previous is not None:
                rounding = 1 if move.duration_ms == 150 else 1e-6
                assert abs(move.step - previous[1].step) <= speed * steps * move.duration_ms / 1000 + rounding
                assert at_s - previous[0] >= timing.gap_s - 1e-9
            previous = (at_s, move)
    paced = [at_s for at_s, order in wire.orders if order is not Stop.STOP and any(order.levels.values())]
    assert len(paced) <= wire.now_s / timing.gap_s + 2
