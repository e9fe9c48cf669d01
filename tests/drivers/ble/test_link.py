"""Devices through real bleak and the stand-in BlueZ."""

import itertools
import threading
import time

import pytest

from sensa_drivers import DeviceError, Fault, LinkEvents, Move, State, Write, ble
from sensa_drivers.ble import connection, link, radio
from tests.rigs import ble_toys
from tests.rigs.waiting import wait_for

BUZZ, WEVIBE_STOP = bytes.fromhex("0f03009900030000"), bytes.fromhex("0f00000000000000")
VIBRATORS = [
    ble_toys.lovense,
    ble_toys.wevibe,
    ble_toys.satisfyer,
    ble_toys.magic_motion,
    ble_toys.lovehoney,
    ble_toys.aneros,
    ble_toys.tcode,
]


@pytest.fixture
def short_look(monkeypatch):
    monkeypatch.setattr(connection, "LOOK_S", 0.3)


def running(rack, toy, **options):
    driven = rack.add(toy.spec, **options)
    driven.hold(motor1=0.5, motor2=0.5, V0=0.5)
    wait_for(lambda: toy.running, lambda: f"it to run, not {driven.status}")
    return driven


def wait_fault(driven, fault):
    wait_for(lambda: driven.fault is fault, lambda: f"{fault}, not {driven.status}")
    return str(driven.status.error)


def scan(enough):
    found, done = {}, threading.Event()

    def note(each):
        found[each.spec] = each
        if enough(found):
            done.set()

    ble.scan(20, note, done)
    return found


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


def test_writes_are_paced_however_fast_values_come(bluez, rack):
    toy = bluez.add(ble_toys.magic_motion())
    driven = running(rack, toy)
    mark, started_s, values = len(toy.writes), time.perf_counter(), itertools.cycle(range(1, 98))
    wait_for(lambda: driven.hold(motor1=next(values) / 100) or len(toy.writes) - mark >= 10)
    assert len(toy.writes) - mark <= (time.perf_counter() - started_s) / 0.075 + 3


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
