"""The habits of Buttplug 10, read from its source and staged on our own server."""

import time

import msgspec
import pytest

from sensa_drivers.buttplug import link
from sensa_drivers.buttplug.toys import Record, make_toy
from tests.rigs.buttplug_faulty import FaultyButtplug, record
from tests.rigs.devices import Rack
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.portable

SERVER_10 = {"DeviceMessageTimingGap": 100}


@pytest.mark.parametrize(
    ("fields", "gap_s", "names"), [(SERVER_10, 0.05, ["stroke"]), ({}, 0.075, ["stroke", "stroke2"])]
)
def test_its_constant_gap_is_no_pace_and_it_has_one_axis(fields, gap_s, names):
    toy = make_toy(msgspec.convert(record(0, "Toy", (), linear=2, **fields), Record), ())
    assert (toy.description.timing.gap_s, list(toy.outputs)) == (gap_s, names)


def test_a_solace_pro_goes_straight_to_the_middle_and_not_by_way_of_the_bottom():
    solace = record(0, "Lovense Solace Pro", ("Oscillate",), linear=True, **SERVER_10)
    with FaultyButtplug(solace) as server, Rack() as rack:
        rack.add(f"{server.spec}#Lovense Solace Pro").hold(stroke=1)
        wait_for(lambda: 0.8 in server.stepped_positions())
        positions = server.stepped_positions()
    assert positions[0] == 0.5 and positions == sorted(positions)


def test_the_battery_is_not_read_while_a_toy_runs(monkeypatch):
    monkeypatch.setattr(link, "BATTERY_GAP_S", 0.01)
    monkeypatch.setattr(link, "BATTERY_REST_S", 0.05)
    with FaultyButtplug(record(0, "Toy", battery=True, **SERVER_10)) as server, Rack() as rack:
        toy = rack.add(f"{server.spec}#Toy")
        toy.hold(motor1=0.5)
        wait_for(lambda: server.level() == 0.5)
        since_s = time.perf_counter()
        wait_for(lambda: server.levels(since_s=since_s))
        assert not server.received("SensorReadCmd", since_s)
        toy.hold(motor1=0)
        wait_for(lambda: server.received("SensorReadCmd", since_s))
