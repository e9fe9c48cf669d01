"""No line, and no point of the ramp that it starts, is a pose that an SR6 cannot reach."""

import json
import math
import random

import pytest

from sensa_drivers import Description, Limits
from sensa_drivers.features import Timing
from sensa_drivers.link import Move, Write
from sensa_drivers.planner import Planner, Stop
from sensa_drivers.poses import AXES, PoseGuard, load_of
from sensa_drivers.tcode.protocol import axis_feature
from tests.rigs import needs
from tests.rigs.devices import Rack
from tests.rigs.tcode_firmware import UdpFirmware
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.portable

SIX = ("L0", "L1", "L2", "R0", "R1", "R2")
SR6 = Description("SR6", tuple(map(axis_feature, SIX)), Timing(gap_s=0.01, early_s=0.01, stop_freezes=True))
OPEN = dict.fromkeys(SIX, Limits(0, 1))


def is_reachable(pose):
    """The geometry of the worse pitch servo, in millimetres."""
    stroke, surge, sway, roll, pitch = (pose[axis] / 4999.5 - 1 for axis in ("L0", *AXES))
    tilt = math.radians(15 - 25 * pitch)
    joint = math.hypot(162.48 - 30 * surge + 55 * math.sin(tilt), 45 - 60 * stroke - 55 * math.cos(tilt))
    return joint <= 75 + math.sqrt(36250 - (75 + abs(30 * sway - 45 * roll)) ** 2)


def moves_to(pose):
    return Write({}, {axis: Move(step, 40) for axis, step in pose.items()}, {})


def test_conformance():
    data = json.loads(needs.vectors("sr6.json").read_text(encoding="utf-8"))
    for case in data["cases"]:
        pose = dict(zip(data["axes"], case["tcode"], strict=True))
        moves = PoseGuard(SR6, OPEN).apply(moves_to(pose), 0).moves
        assert [moves[axis].step for axis in data["axes"]] == case["shrunk"]
        assert (load_of(pose), is_reachable(pose)) == (case["load"], case["reachable"])


def test_the_default_range_is_left_alone():
    write = moves_to({"L1": 2000, "R1": 7999})
    assert PoseGuard(SR6, {}).apply(write, 0) == write


def test_ranges_without_a_reachable_pose_are_not_moved():
    low, high = Limits(0, 0.05), Limits(0.95, 1)
    guard = PoseGuard(SR6, {"L1": low, "L2": high, "R1": low, "R2": low})
    assert guard.has_no_pose and list(guard.apply(moves_to({"L0": 5000, "L1": 0}), 0).moves) == ["L0"]


@pytest.mark.parametrize("seed", range(8))
def test_every_ramp_is_reachable_and_keeps_to_range_and_speed(seed):
    chance = random.Random(seed)
    limits = {a: Limits(0, chance.choice([1, 1, 1, 0.45]), chance.choice([0.5, 2, 10])) for a in SIX}
    planner, guard, values = Planner(SR6, limits), PoseGuard(SR6, limits), {}
    # What the firmware does: start, end, start time and duration.
    ramps = dict.fromkeys(SIX, (5000, 5000, 0, 1))
    for now_s in (tick / 100 for tick in range(3000)):
        here = {a: b + (e - b) * min(1, (now_s - at_s) / s) for a, (b, e, at_s, s) in ramps.items()}
        assert is_reachable(here)
        if chance.random() < 0.1:
            values[chance.choice(SIX)] = chance.choice([0, 0, 1, None])
        planner.halt(now_s) if chance.random() < 0.003 else planner.drive(values, now_s)
        if (order := planner.take(now_s)) is Stop.STOP:
            guard.halt(now_s)
            ramps = {axis: (step, step, now_s, 1) for axis, step in here.items()}
        elif order is not None:
            for axis, (step, ms) in guard.apply(order, now_s).moves.items():
                assert step <= limits[axis].high * 9999
                if axis in AXES:
                    assert abs(step - here[axis]) <= limits[axis].speed_per_s * 9999 * ms / 1000 + 2
                ramps[axis] = (here[axis], step, now_s, ms / 1000)


def test_the_wire_carries_the_shrunk_pose():
    with UdpFirmware() as board, Rack() as rack:
        stroker = rack.add(board.spec)
        stroker.device.set_limits(OPEN)
        stroker.hold(L0=1, L1=0, L2=1, R1=0, R2=0)
        wait_for(lambda: board.sent_to("R2"))
        assert [board.level(axis) for axis in AXES] == [2000, 7999, 2000, 2000]
