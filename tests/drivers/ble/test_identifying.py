"""Telling what a device is, and how to write to it, through real bleak and the stand-in BlueZ."""

import pytest

from sensa_drivers import DeviceError, Fault
from sensa_drivers.link import Move, Write
from tests.rigs import ble_toys
from tests.rigs.ble_driving import running, wait_fault


@pytest.mark.parametrize("service", ble_toys.LOVENSE_SERVICES)
def test_each_lovense_service_is_found(by_hand, service):
    assert by_hand(ble_toys.lovense("W", service=service)).open().description.model == "Lovense Domi"


def test_the_write_type_gives_way_to_the_one_on_offer(by_hand):
    toy = ble_toys.lovense(flags=["write"])
    by_hand(toy).open()
    assert toy.writes[0].with_response


def test_a_reply_in_pieces_and_among_others_is_understood(by_hand):
    toy = ble_toys.lovense()
    toy._obey = lambda toy, data: [toy.notify(piece) for piece in (b"OK;", b"FS:252:00820591", b"2345;")]
    assert by_hand(toy).open().description.model == "Lovense Mini Sex Machine"


def test_a_silent_lovense_is_known_by_its_name_or_its_saved_model_and_never_guessed(by_hand, monkeypatch):
    monkeypatch.setattr("sensa_drivers.ble.families.lovense.ASK_GAP_S", 0.01)
    named, unnamed = ble_toys.lovense("P", answers=False), ble_toys.lovense("F", name="LVS-?", answers=False)
    assert by_hand(named).open().description.model == "Lovense Edge"
    assert named.sent() == [b"DeviceType;"] * 6
    hand = by_hand(unnamed)
    with pytest.raises(DeviceError, match="did not say which model"):
        hand.open()
    hand.link.close()
    assert by_hand(unnamed, family="lovense", model="F").open().features[0].thrusts


def test_what_a_lovense_says_outranks_what_was_saved(by_hand, monkeypatch):
    monkeypatch.setattr("sensa_drivers.ble.families.lovense.ASK_GAP_S", 20)
    assert by_hand(ble_toys.lovense("F"), family="lovense", model="Z").open().features[0].thrusts
    assert by_hand(ble_toys.lovense("QQ")).open().description.model == "Lovense (model QQ)"


def test_a_keon_wifi_has_its_own_characteristic_and_no_handshake(by_hand):
    toy = ble_toys.keon("KEON WIFI")
    by_hand(toy).open().link.write(Write({}, {"stroke": Move(99, 1000)}, {}))
    assert toy.requests == [("write", "tx", bytes.fromhex("03001363"), False)]


def test_the_handy_4_handshake(by_hand):
    toy = ble_toys.handy4()
    by_hand(toy).open()
    requests = [
        ("write", "tx", bytes.fromhex(text), False) for text in ("080112051001b22c00", "080112051002ca2c00")
    ]
    assert toy.requests == [("subscribe", "rx"), *requests]


def test_a_namesake_without_the_service_is_sent_nothing(bluez, rack):
    speaker = bluez.add(ble_toys.aneros("Classic"))
    assert "nothing was sent" in wait_fault(rack.add(speaker.spec), Fault.UNSUPPORTED)
    assert speaker.requests == []


def test_an_unknown_device_is_not_connected_unless_its_family_is_given(bluez, rack, short_look):
    toy = bluez.add(ble_toys.wevibe("Moxie Plus"))
    driven = rack.add(toy.spec)
    assert "Intiface" in wait_fault(driven, Fault.UNSUPPORTED)
    driven.close()
    assert toy.connections == 0
    running(rack, toy, family="wevibe-8bit", model="Moxie")
