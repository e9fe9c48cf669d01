"""Scanning, and Bluetooth being unusable, through real bleak and the stand-in BlueZ."""

import threading

import pytest

from sensa_drivers import DeviceError, Fault, ble
from sensa_drivers.ble import radio
from tests.rigs import ble_toys
from tests.rigs.ble_driving import running, scan, wait_fault
from tests.rigs.waiting import wait_for


@pytest.mark.parametrize(
    ("stage", "fault", "words"),
    [
        (lambda bluez: bluez.power(False), Fault.BLUETOOTH_OFF, "switched off"),
        (lambda bluez: bluez.unplug_adapter(), Fault.NO_ADAPTER, "no Bluetooth LE adapter"),
        (lambda bluez: bluez.end_service(), Fault.NO_ADAPTER, "start the Bluetooth service"),
        (lambda bluez: setattr(bluez, "denies", True), Fault.PERMISSION_DENIED, "no permission"),
    ],
)
def test_bluetooth_itself_being_unusable_is_explained(bluez, rack, stage, fault, words):
    stage(bluez)
    assert words in wait_fault(rack.add(bluez.add(ble_toys.lovense()).spec), fault)
    with pytest.raises(DeviceError, match=words):
        scan(bool)


def test_no_system_bus_is_explained(bluez, monkeypatch, tmp_path):
    monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", f"unix:path={tmp_path}/none")
    with pytest.raises(DeviceError, match="start the Bluetooth service"):
        scan(bool)


def test_devices_return_when_bluetooth_is_switched_back_on(bluez, rack, short_look, monkeypatch):
    monkeypatch.setattr(radio, "SCANNER_LIFE_S", 0.1)
    toy, absent = bluez.add(ble_toys.lovense()), bluez.add(ble_toys.aneros(is_on=False))
    driven = running(rack, toy)
    # A search that goes on throughout must not leave the others with a dead scanner.
    done = threading.Event()
    search = threading.Thread(
        target=ble.scan, args=(60, lambda found: done.set(), cancelled := threading.Event())
    )
    search.start()
    assert done.wait(20)
    bluez.power(False)
    wait_fault(driven, Fault.BLUETOOTH_OFF)
    bluez.power(True)
    driven.wait_connected()
    cancelled.set()
    search.join()
    assert (toy.connections, absent.connections) == (2, 0)


def test_absent_held_refusing_and_unpaired_devices_each_have_their_sentence(bluez, rack, short_look):
    absent, held = bluez.add(ble_toys.lovense(is_on=False)), bluez.add(ble_toys.lovense())
    refusing = bluez.add(ble_toys.lovense(connect_error=("org.bluez.Error.Failed", "Software caused abort")))
    unpaired = bluez.add(ble_toys.wevibe())
    unpaired.fail_writes(1000, ("org.bluez.Error.NotPermitted", "Not paired"))
    held.connect_another_app()
    devices = [rack.add(toy.spec) for toy in (absent, held, refusing, unpaired)]
    for driven, words in zip(
        devices, ("phone app", "Another app", "did not accept", "paired first"), strict=True
    ):
        wait_for(lambda driven=driven, words=words: words in str(driven.status.error), words)
    assert devices[1].fault is Fault.BUSY and held.connected and held.requests == []
    held.drop_link()
    devices[1].wait_connected()


def test_a_scan_lists_supported_devices_with_their_warnings_and_connects_to_none(bluez):
    makers = (ble_toys.lovense("P"), ble_toys.wevibe("4plus"), ble_toys.keon(), ble_toys.satisfyer())
    stranger, odd = bluez.add(ble_toys.aneros("Headphones")), bluez.add(ble_toys.tcode("a\x1b[31m\nb"))
    edge, plus, keon, satisfyer = map(bluez.add, makers)
    held = bluez.add(ble_toys.magic_motion())
    held.connect_another_app()
    found = scan(lambda found: len(found) == 6 and "named" in found[odd.spec].detail)
    assert stranger.spec not in found and found[odd.spec].detail.isprintable()
    assert (found[edge.spec].name, found[edge.spec].warning) == ("Lovense Edge", "")
    assert "vibrates" in found[plus.spec].warning and "full speed" in found[keon.spec].warning
    assert "Another app" in found[held.spec].warning
    assert found[satisfyer.spec].options == {"family": "satisfyer", "model": "10160"}
    assert len(found[satisfyer.spec].description.features) == 2
    assert not any(toy.connections or toy.requests for toy in bluez.toys if toy is not held)
    wait_for(lambda: not bluez.is_scanning)


def test_a_scan_ends_by_itself(bluez):
    found = []
    ble.scan(0.1, found.append, threading.Event())
    assert found == [] and not bluez.is_scanning
