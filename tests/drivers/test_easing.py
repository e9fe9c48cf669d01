"""Soft starts, easing and changing limits, on a virtual clock."""

import itertools
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sensa_drivers import Limits
from sensa_drivers.planner import Stop
from tests.drivers.test_planner import RADIO, SERIAL, STEPS, UNTIMED, Wire

pytestmark = pytest.mark.portable


def travel(wire, start):
    """The speed of each move, and the place at each, for a device that runs them as straight ramps."""
    here, end, start_s, duration_s = start, start, 0.0, 1.0
    for at_s, order in wire.orders:
        move = None if order is Stop.STOP else order.moves.get("stroke")
        if move or (order is Stop.STOP and wire.timing.stop_freezes):
            here += (end - here) * min((at_s - start_s) / duration_s, 1)
            end, start_s = here, at_s
        if move:
            end, duration_s = move.step / STEPS, move.duration_ms / 1000
            yield abs(end - here) / duration_s, here


def fastest(wire, start):
    return max(speed for speed, _ in travel(wire, start))


def stream(wire, values):
    for value in values:
        wire.drive(stroke=value).wait(0.02)
    return wire


@pytest.mark.parametrize("timing", [SERIAL, RADIO])
def test_a_soft_start_turns_with_the_avatar_and_has_nothing_to_catch_up(timing):
    wire = stream(Wire(timing), [max(1 - tick / 15, 0) for tick in range(100)])
    assert max(here for _, here in travel(wire, 0.5)) < 0.55
    last_s, last = wire.moves()[-1]
    assert (last.step, last_s + last.duration_ms / 1000) == (2000, pytest.approx(1, abs=0.002))


@settings(max_examples=60, derandomize=True)
@given(st.sampled_from([SERIAL, RADIO]), st.floats(0, 1), st.lists(st.floats(0, 1), min_size=1, max_size=19))
def test_wherever_it_was_and_however_it_is_aimed_a_soft_start_stays_slow(timing, start, values):
    wire = Wire(timing, stroke=Limits(0, 1, 5))
    for value in values:
        wire.hold(0.05, stroke=value)
    assert fastest(wire.hold(2, stroke=values[-1]), start) <= 1.03
    assert wire.moves()[-1][1].step == round(values[-1] * STEPS)


def test_easing_lasts_until_the_goal_is_met_and_then_full_speed_is_back():
    wire = Wire(stroke=Limits(0, 1, 0.8)).settled_at(0).drive().wait(2).hold(3, stroke=1)
    assert fastest(wire, 0) == pytest.approx(0.4, rel=0.03)
    assert fastest(wire.settled_at(1).hold(1, stroke=0), 1) == pytest.approx(0.8, rel=0.03)


@pytest.mark.parametrize("cause", ["sender", "feeder", "link", "jog", "route"])
def test_a_hitch_or_a_change_of_hands_is_eased(cause):
    wire = stream(Wire().settled_at(0), [0.001, 0.002, 0.003] if cause == "sender" else [0, 0, 0])
    if cause == "sender":
        wire.hold(0.3, stroke=0.003)
    elif cause == "feeder":
        wire.wait(0.3)
    elif cause == "link":
        for tick in range(1, 16):
            wire.planner.drive({"stroke": tick / 15}, wire.now_s)
            wire.now_s += 0.02
    elif cause == "jog":
        wire.planner.jog({"stroke": 0}, wire.now_s)
    else:
        wire.planner.ease(["stroke"])
    assert fastest(wire.hold(2, stroke=1), 0.2) <= 1.03
    assert wire.moves()[-1][1].step == 8000


@pytest.mark.parametrize("narrow", [Limits(0, 0.2), Limits(0, 0)])
def test_power_widens_over_a_second_however_often_it_is_set_and_narrows_at_once(narrow):
    wire = Wire(motor1=narrow).hold(1, motor1=1)
    for _ in range(12):
        wire.planner.set_limits({"motor1": Limits()})
        wire.hold(0.1, motor1=1)
    for at_s, step in wire.levels():
        assert step <= max(1, 20 * (narrow.high + (1 - narrow.high) * max(at_s - 1, 0))) + 1e-6
    assert wire.levels()[-1] == (pytest.approx(2, abs=0.03), 20)
    wire.planner.set_limits({"motor1": Limits(0, 0.1)})
    assert wire.wait(0).levels()[-1] == (wire.now_s, 2)


def test_a_raised_floor_ramps_in_too():
    wire = Wire().hold(1, motor1=0.01)
    wire.planner.set_limits({"motor1": Limits(0.9, 1)})
    assert max(b - a for a, b in itertools.pairwise(wire.hold(1.2, motor1=0.01).steps())) == 1
    assert wire.steps()[-1] == 19


def test_a_wider_range_and_a_higher_speed_ramp_in():
    wire = Wire(stroke=Limits(0.2, 0.4, 5)).settled_at(1)
    wire.planner.set_limits({"stroke": Limits(0.2, 1, 5)})
    for at_s, move in wire.hold(1.2, stroke=1).moves():
        assert move.step <= 4001 + 6000 * (at_s - 3)
    assert wire.moves()[-1][1].step == STEPS

    wire = Wire(stroke=Limits(0, 1, 0.5)).settled_at(0)
    wire.planner.set_limits({"stroke": Limits(0, 1, 5)})
    speeds = [speed for speed, _ in travel(wire.hold(1, stroke=1), 0)]
    assert all(s <= 0.51 + 4.5 * (at_s - 3) for s, (at_s, _) in zip(speeds, wire.moves(), strict=True))
    assert max(speeds) > 1.5


def test_narrowing_does_not_wait_for_a_soft_start():
    for limits, move in ((Limits(0.2, 0.4), (4000, 1000)), (Limits(0.2, 0.8, 0.2), (8000, 4000))):
        wire = Wire().hold(0.2, stroke=1)
        wire.planner.set_limits({"stroke": limits})
        at_s, last = wire.wait(0).moves()[-1]
        assert (at_s, (last.step, last.duration_ms)) == (wire.now_s, move)


def test_an_untimed_position_enters_a_narrowed_range_at_its_nearest_end():
    wire = Wire(UNTIMED, stroke=Limits(0, 1)).settled_at(1)
    wire.planner.set_limits({"stroke": Limits(0, 0.9)})
    assert [move.step for _, move in wire.hold(2, stroke=1).moves()] == [9000]
    assert wire.drive().wait(1).planner.due_s() == math.inf
