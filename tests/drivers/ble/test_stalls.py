"""Devices whose writes stall or fail, through real bleak and the stand-in BlueZ."""

import pytest

from sensa_drivers import DeviceError, Fault
from sensa_drivers.ble import connection, link
from tests.rigs import ble_toys
from tests.rigs.ble_driving import running, wait_fault
from tests.rigs.waiting import wait_for


def test_a_stalled_device_holds_up_no_other_and_builds_no_backlog(bluez, rack, monkeypatch):
    monkeypatch.setattr(connection, "WRITE_TIMEOUT_S", 600)
    stuck, healthy = bluez.add(ble_toys.lovense()), bluez.add(ble_toys.magic_motion())
    devices = [running(rack, stuck), running(rack, healthy)]
    wait_for(lambda: devices[0].status.battery_percent)
    stuck.stall()
    mark = len(stuck.writes)
    for percent in (10, 20, 30, 40):
        for driven in devices:
            driven.hold(motor1=percent / 100)
        wait_for(lambda percent=percent: healthy.levels[0] == percent)
    wait_for(lambda: stuck.waiting_writes == 1)
    rack.latch.set("a test")
    # The stop does not wait for the write that is stuck.
    wait_for(lambda: not healthy.running and stuck.waiting_writes == 2)
    stuck.unstall()
    assert stuck.sent(mark)[1:] == [b"Vibrate:0;"]


@pytest.mark.parametrize("make", [ble_toys.lovense, ble_toys.wevibe])
def test_a_short_stall_ends_with_a_stop_on_the_same_connection(bluez, rack, monkeypatch, make):
    monkeypatch.setattr(link, "MAX_STALL_S", 600)
    toy = bluez.add(make())
    driven = running(rack, toy)
    toy.stall()
    mark = len(toy.writes)
    driven.hold(motor1=1.0)
    assert "stopped answering" in wait_fault(driven, Fault.NOT_ANSWERING)
    toy.unstall()
    wait_for(lambda: any(not write.running for write in toy.writes[mark:]) and toy.running)
    assert toy.connections == 1


def test_a_long_stall_ends_in_a_new_connection(bluez, rack, monkeypatch):
    monkeypatch.setattr(link, "MAX_STALL_S", 0)
    toy = bluez.add(ble_toys.aneros())
    driven = running(rack, toy)
    monkeypatch.setattr(connection, "WRITE_TIMEOUT_S", 0.1)
    toy.stall()
    driven.hold(motor1=1.0)
    wait_for(lambda: toy.connections > 1)
    monkeypatch.setattr(connection, "WRITE_TIMEOUT_S", 20)
    toy.unstall()
    wait_for(lambda: toy.levels == {0xF1: 127, 0xF2: 0})


def test_a_connection_that_hangs_holds_up_no_other_and_can_be_released(bluez, rack):
    hanging = rack.add(bluez.add(ble_toys.lovense(ignores_connections=True)).spec)
    wait_for(lambda: bluez._connecting)
    running(rack, bluez.add(ble_toys.aneros()))
    hanging.close()
    wait_for(lambda: not bluez._connecting)


def test_a_failed_write_is_followed_by_zero_and_a_new_connection(bluez, rack):
    toy = bluez.add(ble_toys.magic_motion())
    driven = running(rack, toy)
    mark = len(toy.writes)
    toy.fail_writes()
    driven.hold(motor1=1.0)
    wait_for(lambda: toy.levels == {0: 100})
    assert not toy.writes[mark].running and toy.connections == 2


def test_a_stop_that_fails_for_one_motor_still_reaches_the_other(by_hand):
    toy = ble_toys.aneros()
    hand = by_hand(toy).open()
    toy.fail_writes()
    with pytest.raises(DeviceError):
        hand.link.stop()
    assert toy.sent() == [b"\xf2\x00"]
