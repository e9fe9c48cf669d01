"""What real devices and Windows add, through real bleak and the stand-in BlueZ."""

import threading

import pytest
from bleak import BleakClient

from sensa_drivers import DeviceError, Fault, State
from sensa_drivers.ble import connection, faults
from sensa_drivers.ble.families import FAMILIES
from sensa_drivers.errors import NeedsButtonError
from sensa_drivers.link import Move, Write
from tests.rigs import ble_families, ble_toys
from tests.rigs.ble_driving import WEVIBE_STOP, running, scan, wait_fault
from tests.rigs.waiting import wait_for


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(faults, "IS_WINDOWS", True)


def test_a_scan_says_what_each_needs_what_is_doubtful_and_how_near_it_is(bluez):
    onyx, vector, satisfyer = map(
        bluez.add, (ble_toys.keon("Onyx+"), ble_toys.wevibe("Vector"), ble_toys.satisfyer())
    )
    lelo, machine, shocker = map(
        bluez.add, (ble_families.Lelo("Switch"), *map(ble_toys.aneros, ("HISMITH S2", "K311")))
    )
    twin = bluez.add(ble_toys.lovense(signal_dbm=-80))

    def has_come_nearer(found):
        if twin.spec in found:
            twin.signal_dbm = -40
        return len(found) == 6 and found[twin.spec].signal_dbm == -40

    found = scan(has_come_nearer)
    assert found[twin.spec].signal_dbm == -40 and found[twin.spec].likely
    assert all("Pair it in the system" in found[toy.spec].warning for toy in (onyx, vector, satisfyer))
    assert "power button" in found[lelo.spec].warning
    assert found[lelo.spec].detail.startswith("possibly") and not found[lelo.spec].likely
    assert (found[machine.spec].name, found[machine.spec].can_pair) == ("Hismith", False)
    assert "Intiface" in found[machine.spec].warning and shocker.spec not in found
    assert not any(toy.connections for toy in bluez.toys)


@pytest.mark.parametrize(
    ("name", "family", "model"), [("K311", "galaku", "GX85"), ("PiPiJing", "libo-vibes", "LiBo")]
)
def test_what_shocks_is_not_connected_even_as_another_model(by_hand, name, family, model):
    toy = ble_families.of_family(family, name)
    with pytest.raises(DeviceError, match="never driven"):
        by_hand(toy, family=family, model=model).open()
    assert toy.connections == 0


def test_every_family_can_be_stopped_behind_a_closed_gate_and_nothing_starts(by_hand, monkeypatch):
    monkeypatch.setattr(connection, "DRAIN_S", 0)
    for family in FAMILIES.values():
        if family.name in ("lovense", "satisfyer"):
            continue
        key = next(iter(family.models))
        toy = ble_families.of_family(family.name, key.rstrip("*"))
        hand = by_hand(toy, family=family.name, model=key)
        hand.latch.set("a test")
        hand.link.owes_stop = True
        assert not hand.link.opening_may_move
        hand.open()
        if isinstance(toy, ble_families.Lelo):
            # The zeros are written, but it has not said that it obeys.
            with pytest.raises(NeedsButtonError):
                hand.link.stop()
        else:
            hand.link.stop()
        hand.link.check()
        assert not any(write.running for write in toy.writes), family.name
        assert bool(toy.sent()) is (bool(hand.levels) or family.name == "handy-fw4"), family.name
        hand.link.close()
        toy.leave()


def test_a_lelo_waits_for_its_button_once_and_is_then_stopped_after_a_loss_without_it(bluez, rack):
    toy = bluez.add(ble_families.Lelo())
    driven = rack.add(toy.spec)
    driven.hold(motor1=0.5)
    assert "Press its power button" in wait_fault(driven, Fault.NEEDS_BUTTON)
    assert toy.sent() == []
    toy.press_button()
    wait_for(lambda: toy.running)
    toy.leave()
    wait_fault(driven, Fault.LOST)
    rack.latch.set("a test")
    toy.come_back()
    wait_for(lambda: not toy.running)
    assert toy.connections == 2


def test_idle_devices_that_hang_up_are_written_to_and_get_no_second_handshake(bluez, rack):
    onyx, plus = bluez.add(ble_toys.keon("Onyx+")), bluez.add(ble_toys.wevibe("4plus", hangs_up_after_s=5))
    devices = [rack.add(toy.spec) for toy in (onyx, plus)]
    wait_for(lambda: len(onyx.writes) >= 5 and len(plus.writes) >= 4)
    assert set(onyx.sent(2)) == {bytes([3, 0, 1, 0])} and set(plus.sent(1)) == {WEVIBE_STOP}
    assert onyx.connections == plus.connections == 1
    assert all(driven.status.state is State.CONNECTED for driven in devices)


def test_an_onyx_is_told_only_its_last_position_and_at_the_slowest_speed_once_stopped(by_hand):
    toy = ble_toys.keon("Onyx+")
    hand = by_hand(toy).open()
    hand.link.write(Write({}, {"stroke": Move(49, 500)}, {}))
    hand.link.check()
    hand.latch.set("a test")
    hand.link.check()
    assert [data.hex() for data in toy.sent(2)] == ["03001331", "03001331", "03000131"]


def test_a_level_that_does_not_last_is_repeated(bluez, rack):
    toy = bluez.add(ble_families.of_family("mysteryvibe", "MV Poco     "))
    running(rack, toy)
    wait_for(lambda: toy.sent().count(b"\x1c\x1c") >= 4)


def test_on_windows_a_held_link_is_tried_and_a_hidden_service_means_another_app(
    bluez, rack, windows, short_look
):
    lingering, taken = bluez.add(ble_toys.lovense()), bluez.add(ble_toys.lovense(hides_services=True))
    for toy in (lingering, taken):
        toy.connect_another_app()
    assert "Another app seems" in wait_fault(rack.add(taken.spec), Fault.BUSY)
    assert taken.requests == []
    running(rack, lingering)


def test_on_windows_a_disconnect_that_blocks_for_good_holds_up_no_other_stop(
    bluez, rack, windows, monkeypatch
):
    stuck, other = bluez.add(ble_toys.aneros()), bluez.add(ble_toys.lovense())
    leaving, _ = running(rack, stuck), running(rack, other)
    is_blocked, let_go, disconnect = threading.Event(), threading.Event(), BleakClient.disconnect

    async def block(client):
        if client.address == stuck.address:
            is_blocked.set()
            let_go.wait(120)
        await disconnect(client)

    monkeypatch.setattr(BleakClient, "disconnect", block)
    try:
        leaving.device.release()
        assert is_blocked.wait(20)
        rack.latch.set("a test")
        wait_for(lambda: not other.running)
    finally:
        let_go.set()
