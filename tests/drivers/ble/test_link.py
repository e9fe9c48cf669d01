"""Driving, stopping and reconnecting, through real bleak and the stand-in BlueZ."""

import itertools
import time

import pytest

from sensa_drivers import Device, DeviceError, Fault, Latch, State, ble
from sensa_drivers.ble import connection, radio
from sensa_drivers.link import LinkEvents, Move, Write
from tests.rigs import ble_toys
from tests.rigs.ble_driving import BUZZ, WEVIBE_STOP, running, wait_fault
from tests.rigs.waiting import wait_for

VIBRATORS = [
    ble_toys.lovense,
    ble_toys.wevibe,
    ble_toys.satisfyer,
    ble_toys.magic_motion,
    ble_toys.lovehoney,
    ble_toys.aneros,
    ble_toys.tcode,
]


def test_many_devices_run_at_once_stop_on_the_latch_and_are_let_go(bluez, rack):
    toys = [bluez.add(make()) for make in VIBRATORS]
    devices = [running(rack, toy) for toy in toys]
    rack.latch.set("a test")
    wait_for(lambda: not any(toy.running for toy in toys))
    rack.latch.clear()
    wait_for(lambda: all(toy.running for toy in toys))
    for driven in devices:
        driven.device.release()
    wait_for(lambda: not any(toy.connected for toy in toys) and not bluez.is_scanning)
    assert not any(toy.running for toy in toys)


def test_the_last_zero_has_time_to_arrive_before_disconnecting(bluez, rack):
    toy = bluez.add(ble_toys.aneros(air_time_s=0.05))
    running(rack, toy).close()
    assert not toy.connected and not toy.running


def test_zero_comes_first_after_reconnecting(bluez, rack):
    toy = bluez.add(ble_toys.lovense("P"))
    driven = running(rack, toy)
    toy.leave()
    assert "connection was lost" in wait_fault(driven, Fault.LOST)
    mark = len(toy.writes)
    toy.come_back()
    wait_for(lambda: b"Vibrate1:10;" in toy.sent(mark))
    assert toy.sent(mark)[:3] == [b"DeviceType;", b"Vibrate1:0;", b"Vibrate2:0;"]


def test_a_moving_handshake_waits_for_resume(bluez, rack):
    toy = bluez.add(ble_toys.keon())
    rack.latch.set("a test")
    driven = rack.add(toy.spec, family="keon")
    driven.wait_state(State.HELD)
    assert toy.connections == 0
    rack.latch.clear()
    driven.wait_connected()
    driven.hold(stroke=0.5)
    wait_for(lambda: len(toy.writes) == 3)
    # The first move takes a second.
    assert [data.hex() for data in toy.sent()] == ["03006419", "03006400", "03000932"]


def test_a_latch_set_while_connecting_puts_the_handshake_off_until_the_first_write(by_hand):
    toy = ble_toys.keon()
    hand, move = by_hand(toy), Write({}, {"stroke": Move(49, 500)}, {})
    hand.latch.set("a test")
    hand.open().link.write(move)
    assert toy.sent() == []
    hand.latch.clear()
    hand.link.write(move)
    assert [data.hex() for data in toy.sent()] == ["03006419", "03006400", "03001331"]


def test_a_motor_that_ran_on_is_stopped_while_latched_without_the_handshake(bluez, rack):
    toy = bluez.add(ble_toys.wevibe("Sync"))
    driven = running(rack, toy)
    wait_for(lambda: toy.sent()[-1] not in (BUZZ, WEVIBE_STOP))
    toy.leave()
    driven.wait_state(State.RETRYING)
    rack.latch.set("a test")
    mark = len(toy.writes)
    assert toy.running
    toy.come_back()
    driven.wait_connected()
    assert set(toy.sent(mark)) == {WEVIBE_STOP}


def test_a_zero_written_just_before_a_loss_is_written_again_while_latched(bluez, rack):
    toy = bluez.add(ble_toys.wevibe("Sync"))
    driven = running(rack, toy)
    wait_for(lambda: toy.sent()[-1] not in (BUZZ, WEVIBE_STOP))
    rack.latch.set("a test")
    wait_for(lambda: toy.sent()[-1] == WEVIBE_STOP)
    toy.leave()
    driven.wait_state(State.RETRYING)
    mark = len(toy.writes)
    toy.come_back()
    assert set(wait_for(lambda: toy.sent(mark))) == {WEVIBE_STOP}


def test_suction_left_on_by_a_lost_link_is_zeroed(bluez, rack):
    toy = bluez.add(ble_toys.tcode())
    driven = rack.add(toy.spec, axes="A1")
    driven.hold(A1=1)
    wait_for(lambda: b"A19999I1\n" in toy.sent())
    toy.leave()
    driven.wait_state(State.RETRYING)
    driven.hold()
    mark = len(toy.writes)
    toy.come_back()
    wait_for(lambda: b"A10000I1\n" in toy.sent(mark))


def test_a_device_that_keeps_dropping_out_is_given_up_only_if_its_motor_is_off(bluez, rack):
    idle, busy = bluez.add(ble_toys.wevibe("Sync")), bluez.add(ble_toys.wevibe("Sync"))
    devices = [rack.add(idle.spec), running(rack, busy)]
    for count in (1, 2, 3):
        wait_for(lambda count=count: idle.connections == busy.connections == count)
        wait_for(
            lambda: all(each.status.state is State.CONNECTED for each in devices) and busy.levels[0] == 0x88
        )
        idle.drop_link()
        busy.drop_link()
        busy.levels[0] = 1
    devices[0].wait_state(State.FAILED)
    wait_for(lambda: busy.connections == 4)
    assert idle.sent().count(BUZZ) == 3


def test_a_handshake_that_fails_half_way_leaves_no_motor_running(bluez, by_hand):
    toy = ble_toys.wevibe("Sync")
    obey = toy._obey
    toy._obey = lambda toy, data: (obey(toy, data), toy.fail_writes(data == BUZZ))
    with pytest.raises(DeviceError):
        by_hand(toy).open()
    assert toy.sent() == [BUZZ, WEVIBE_STOP]


def test_nothing_but_zeros_is_written_while_latched(bluez, by_hand):
    toy = ble_toys.lovense()
    hand = by_hand(toy).open()
    hand.latch.set("a test")
    hand.set(motor1=5)
    hand.link.check()
    hand.link.stop()
    assert [write.data for write in toy.writes] == [b"DeviceType;", b"Vibrate:0;"]


def test_writes_are_paced_however_fast_values_come(bluez, rack):
    toy = bluez.add(ble_toys.magic_motion())
    driven = running(rack, toy)
    mark, started_s, values = len(toy.writes), time.perf_counter(), itertools.cycle(range(1, 98))
    wait_for(lambda: driven.hold(motor1=next(values) / 100) or len(toy.writes) - mark >= 10)
    assert len(toy.writes) - mark <= (time.perf_counter() - started_s) / 0.075 + 3


def test_the_latch_reaches_a_toy_whose_next_turn_never_comes(bluez):
    toy, latch = bluez.add(ble_toys.lovense("P")), Latch()
    device = Device(ble.make_link(toy.address, {}), latch, clock=lambda: 0.0)
    device.connect()
    wait_for(lambda: device.status.state is State.CONNECTED)
    for level in (0.25, 0.5):
        device.drive({"motor1": level})
        wait_for(lambda level=level: toy.levels["Vibrate1"] == level * 20)
    # The clock stands still, so this rise waits for ever.
    device.drive({"motor1": 1.0})
    mark = len(toy.writes)
    latch.set("a test")
    wait_for(lambda: toy.sent(mark) == [b"Vibrate1:0;", b"Vibrate2:0;"])
    device.release()
    assert device.join(20)


def test_a_solace_pro_is_eased_from_the_middle_and_again_after_thrusting(bluez, rack):
    toy = bluez.add(ble_toys.lovense("BA"))
    driven = rack.add(toy.spec)
    for _ in range(2):
        mark = len(toy.writes)
        driven.hold(stroke=1)
        wait_for(lambda mark=mark: b"FSetSite:80;" in toy.sent(mark))
        steps = [int(data[9:-1]) for data in toy.sent(mark) if data.startswith(b"FSetSite")]
        assert steps[0] == 50 and all(0 < b - a <= 20 for a, b in itertools.pairwise(steps))
        driven.hold(stroke=1, thrust=0.5)
        wait_for(lambda: toy.running)


def test_a_satisfyer_is_kept_alive_running_idle_and_latched(bluez, rack):
    toys = [bluez.add(ble_toys.satisfyer(10005)) for _ in range(2)]
    running(rack, toys[0])
    rack.add(toys[1].spec)
    wait_for(lambda: toys[0].sent().count(b"\x32" * 4) >= 2 and toys[1].sent().count(bytes(4)) >= 2)
    rack.latch.set("a test")
    wait_for(lambda: not toys[0].running)
    mark = len(toys[0].writes)
    assert set(wait_for(lambda: toys[0].sent(mark))) == {bytes(4)}


@pytest.mark.parametrize(
    "make", [ble_toys.lovense, ble_toys.satisfyer, ble_toys.magic_motion, ble_toys.handy4]
)
def test_the_battery_is_read_each_minute(by_hand, make):
    toy = make()
    hand = by_hand(toy).open()
    hand.link.check()
    wait_for(lambda: hand.events.battery_percent == 85)
    toy.battery, hand.now_s, mark = 9, 59, len(toy.requests)
    hand.link.check()
    hand.now_s = 60
    hand.link.check()
    wait_for(lambda: hand.events.battery_percent == 9)
    assert len(toy.requests) == mark + 1


def test_a_connection_left_by_a_killed_run_is_taken_back_and_stopped_even_while_latched(
    bluez, rack, tmp_path
):
    toy = bluez.add(ble_toys.wevibe("Sync"))
    killed = ble.make_link(toy.address, {}, tmp_path)
    killed.open(LinkEvents(rack.latch))
    killed.write(Write({"motor1": 5}, {}, {"motor1": 5, "motor2": 0}))
    radio.shared_radio().connected.clear()
    mark = len(toy.writes)
    rack.latch.set("a test")
    successor = ble.make_link(toy.address, {}, tmp_path)
    assert successor.left_running
    driven = rack.add_link(successor)
    driven.wait_connected()
    driven.close()
    killed.close()
    assert set(toy.sent(mark)) == {WEVIBE_STOP} and toy.connections == 1 and not toy.connected
    assert not ble.make_link(toy.address, {}, tmp_path).left_running


def test_a_link_that_replaces_another_waits_for_it_to_let_go(bluez, rack, tmp_path, monkeypatch):
    # It must be heard within the look that began while it was connected.
    monkeypatch.setattr(connection, "LOOK_S", 600)
    toy = bluez.add(ble_toys.keon())
    first = rack.add_link(ble.make_link(toy.address, {}, tmp_path))
    first.wait_connected()
    second = rack.add_link(ble.make_link(toy.address, {}, tmp_path))
    wait_for(lambda: bluez.is_scanning)
    assert len(toy.writes) == 2
    first.close()
    second.wait_connected()
    assert (toy.connections, len(toy.writes)) == (2, 4)
