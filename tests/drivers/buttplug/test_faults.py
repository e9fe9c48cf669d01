import logging
import math
import socket
import sys
import threading
import time

import pytest

from sensa_drivers import DeviceError, Fault, State, discovery
from sensa_drivers.buttplug import link, session
from tests.rigs.buttplug_faulty import FaultyButtplug, record, schema_errors
from tests.rigs.devices import Rack
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.portable


def running(rack, server, name="Toy", index=0):
    toy = rack.add(f"{server.spec}#{name}")
    toy.hold(motor1=0.5)
    wait_for(lambda: server.level(index) == 0.5)
    return toy


def once(server, name, fault):
    faults = [fault]
    server.fault = lambda asked, body: faults.pop() if asked == name and faults else None


def wait_restarted(server, since_s):
    """Zero comes first on the new connection, and then the level again."""
    wait_for(lambda: server.connections == 2)
    greeted_s = wait_for(
        lambda: [at for at, name, _ in server.requests if name == "RequestServerInfo" and at > since_s]
    )[0]
    wait_for(lambda: 0.5 in server.levels(since_s=greeted_s))
    assert server.levels(since_s=greeted_s)[0] == 0


@pytest.mark.skipif(sys.platform == "win32", reason="jsonschema does not load under Wine")
def test_every_message_fits_the_official_schema():
    everything = record(
        0, "Toy", ("Vibrate", "Oscillate", "Constrict"), linear=True, rotate=True, battery=True
    )
    with FaultyButtplug(max_ping_ms=200) as server:
        with Rack() as rack:
            toy = rack.add(f"{server.spec}#Toy")
            wait_for(lambda: server.received("StartScanning"))
            server.add(everything)
            toy.hold(motor1=7.0, constrict=0.5, rotate=0.5, stroke=0.5)
            wait_for(lambda: server.received("LinearCmd") and server.received("StopScanning"))
            toy.hold(thrust=0.5)
            wait_for(lambda: toy.device.outputs()["thrust"] == 0.5)
            wait_for(lambda: len(server.received("Ping")) >= 2 and toy.status.battery_percent)
        sent = {name for _, name, _ in server.requests}
        assert sent >= {"ScalarCmd", "RotateCmd", "SensorReadCmd", "StopAllDevices"}
        assert schema_errors(server.frames) == []


def test_a_clean_close_is_noticed():
    with FaultyButtplug(record(0, "Toy")) as server, Rack() as rack:
        running(rack, server)
        since_s = time.perf_counter()
        server.hang_up()
        wait_restarted(server, since_s)
        assert not server.received("Ping")


def test_a_connection_that_drops_during_a_request_does_not_hang():
    with FaultyButtplug(record(0, "Toy")) as server, Rack() as rack:
        running(rack, server)
        since_s = time.perf_counter()
        once(server, "ScalarCmd", "abort")
        wait_restarted(server, since_s)


def test_a_server_that_falls_silent_is_left_and_tried_again():
    with FaultyButtplug(record(0, "Toy")) as server, Rack() as rack:
        running(rack, server)
        since_s = time.perf_counter()
        server.fault = lambda name, body: "ignore" if server.connections == 1 else None
        wait_restarted(server, since_s)
        assert server.received("StopAllDevices", since_s)


def test_an_idle_server_is_watched_closely_again_from_the_first_command(monkeypatch):
    monkeypatch.setattr("sensa_drivers.buttplug.server.IDLE_GAP_S", 3600)
    with FaultyButtplug(record(0, "Toy")) as server, Rack() as rack:
        toy = rack.add(f"{server.spec}#Toy")
        toy.wait_state(State.CONNECTED)
        wait_for(lambda: server.levels(0))
        idle = rack.drivers.server(server.url).view.session
        wait_for(lambda: setattr(idle, "used_s", -math.inf) or not idle.used.is_set())
        since_s = time.perf_counter()
        toy.hold(motor1=0.5)
        wait_for(lambda: server.received("RequestDeviceList", since_s))


def test_a_late_reply_harms_neither_the_connection_nor_another_toy():
    with FaultyButtplug(record(0, "Toy"), record(1, "Other")) as server, Rack() as rack:
        toy, other = running(rack, server), running(rack, server, "Other", 1)
        delays = [session.REPLY_TIMEOUT_S + 0.3]
        server.fault = lambda name, body: delays.pop() if delays and body.get("DeviceIndex") == 0 else None
        toy.hold(motor1=0.75)
        wait_for(lambda: not delays)
        other.hold(motor1=1.0)
        wait_for(lambda: server.level(1) == 1.0)
        wait_for(lambda: server.levels(0)[-2:] == [0, 0.75])
        late_id = next(b["Id"] for b in server.received("ScalarCmd") if b["Scalars"][0]["Scalar"] == 0.75)
        wait_for(lambda: [{"Ok": {"Id": late_id}}] in server.frames)
        toy.hold(motor1=0.25)
        wait_for(lambda: server.level(0) == 0.25)
        assert server.connections == 1


def test_the_latch_reaches_a_toy_that_is_waiting_for_a_reply(monkeypatch):
    monkeypatch.setattr(session, "REPLY_TIMEOUT_S", 600)
    monkeypatch.setattr(link, "REPLY_TIMEOUT_S", 600)
    with FaultyButtplug(record(0, "Toy")) as server, Rack() as rack:
        toy = running(rack, server)
        server.fault = lambda name, body: "ignore" if name == "ScalarCmd" else None
        since_s = time.perf_counter()
        toy.hold(motor1=1.0)
        wait_for(lambda: server.received("ScalarCmd", since_s))
        rack.latch.set("a test")
        wait_for(lambda: server.received("StopAllDevices"))
        assert len(server.received("ScalarCmd", since_s)) == 1
        server.fault = lambda name, body: None
        server.hang_up()


def test_unknown_fields_messages_and_actuators_are_left_alone():
    odd = record(0, "Toy", ("Vibrate", "Temperature", "Position"), Colour="red")
    odd["DeviceMessages"]["ScalarCmd"][0]["Firmware"] = 3
    odd["DeviceMessages"]["FutureCmd"] = 5
    with FaultyButtplug(odd, extra_fields={"Novel": [1]}) as server, Rack() as rack:
        toy = running(rack, server)
        server.announce("Gossip", {})
        server.announce("DeviceRemoved", {"DeviceIndex": 99})
        server.announce("Ok", {"Id": 123456})
        toy.hold(motor1=1.0)
        wait_for(lambda: server.level() == 1.0)
        assert [feature.name for feature in toy.status.description.features] == ["motor1"]
        assert {part["Index"] for body in server.received("ScalarCmd") for part in body["Scalars"]} == {0}
        assert server.connections == 1


@pytest.mark.parametrize("frame", ['[{"Ok": {}}]', b"\xff\x00", '[{"Ok":' + "[" * 100_000], ids=range(3))
def test_a_frame_that_is_not_buttplug_costs_only_the_connection(frame):
    with FaultyButtplug(record(0, "Toy")) as server, Rack() as rack:
        running(rack, server)
        since_s = time.perf_counter()
        server.send_raw(frame)
        wait_restarted(server, since_s)


def test_a_refused_stop_is_not_taken_for_done():
    with FaultyButtplug(record(0, "Toy")) as server, Rack() as rack:
        running(rack, server)
        once(server, "StopAllDevices", "error")
        rack.latch.set("a test")
        wait_for(lambda: server.connections == 2)
        since_s = time.perf_counter()
        rack.latch.set("a test")
        assert set(wait_for(lambda: server.levels(since_s=since_s))) == {0}


def test_a_missed_ping_brings_a_new_connection():
    with FaultyButtplug(record(0, "Toy"), max_ping_ms=5000) as server, Rack() as rack:
        running(rack, server)
        since_s = time.perf_counter()
        server.announce("Error", {"ErrorMessage": "ping timed out", "ErrorCode": 2})
        wait_restarted(server, since_s)


def test_an_index_is_never_trusted_without_its_name():
    with FaultyButtplug(record(0, "Toy")) as server, Rack() as rack:
        toy = running(rack, server)
        server.remove(0)
        toy.wait_state(State.RETRYING)
        since_s = time.perf_counter()
        server.add(record(0, "Stranger"))
        server.add(record(7, "Toy"))
        wait_for(lambda: server.level(7) == 0.5)
        assert server.levels(0, since_s=since_s) == []


def test_one_toy_is_idled_with_zeros_since_a_stop_message_can_stop_them_all():
    with FaultyButtplug(record(0, "Toy"), record(1, "Other")) as server, Rack() as rack:
        toy, _ = running(rack, server), running(rack, server, "Other", 1)
        toy.hang_engine()
        wait_for(lambda: server.level(0) == 0)
        assert not server.received("StopDeviceCmd") + server.received("StopAllDevices")


def test_intiface_not_started_has_its_own_sentence_and_is_waited_for():
    with socket.create_server(("127.0.0.1", 0)) as reserved:
        port = reserved.getsockname()[1]
    with Rack() as rack:
        toy = rack.add(f"buttplug:ws://127.0.0.1:{port}#Toy")
        toy.hold(motor1=0.5)
        wait_for(lambda: toy.fault is Fault.NO_SERVER)
        assert "Open Intiface Central and start its server" in str(toy.status.error)
        with FaultyButtplug(record(0, "Toy"), port=port) as server:
            wait_for(lambda: server.level() == 0.5)


@pytest.mark.parametrize("fault", ["abort", "error"])
def test_a_server_that_turns_us_away_is_called_busy(fault):
    with FaultyButtplug(record(0, "Toy")) as server, Rack() as rack:
        server.fault = lambda name, body: fault
        toy = rack.add(f"{server.spec}#Toy")
        wait_for(lambda: toy.fault is Fault.BUSY)
        assert "one program at a time" in str(toy.status.error)


def test_a_scan_shares_the_connection_and_drives_nothing():
    found, done = {}, threading.Event()

    def note(device):
        found[device.spec] = device
        if len(found) == 3:
            done.set()

    twins = record(1, "Twin\x1b[2J"), record(2, "Twin\x1b[2J")
    with FaultyButtplug(record(0, "Toy"), *twins) as server, Rack() as rack:
        running(rack, server)
        discovery.search_server(rack.drivers, server.url, 20, note, done)
        assert sorted(device.name for device in found.values()) == ["Toy", "Twin [2J", "Twin [2J (2)"]
        assert server.connections == 1
        assert server.levels(1) == server.levels(2) == []
    with Rack() as rack, pytest.raises(DeviceError, match="Intiface"):
        discovery.search_server(rack.drivers, server.url, 0.3, note, threading.Event())


def test_no_level_reaches_the_log(caplog):
    caplog.set_level(logging.INFO)
    with FaultyButtplug(record(0, "Toy")) as server, Rack() as rack:
        running(rack, server)
        once(server, "ScalarCmd", "error")
        wait_for(lambda: server.levels()[-2:] == [0, 0.5] and len(server.levels()) > 2)
    assert "0.5" not in caplog.text


def test_the_server_does_not_scan_while_latched_since_its_greetings_can_move_a_device():
    with FaultyButtplug() as server, Rack() as rack:
        rack.add(f"{server.spec}#Toy")
        wait_for(lambda: server.received("StartScanning"))
        rack.latch.set("a test")
        wait_for(lambda: server.received("StopScanning"))
        rack.latch.clear()
        wait_for(lambda: len(server.received("StartScanning")) == 2)


def test_a_bug_in_the_connection_stops_everything_and_then_reaches_the_hook(monkeypatch):
    stops_seen = []

    async def broken(self):
        raise KeyError("bug")

    with FaultyButtplug(record(0, "Toy")) as server, Rack() as rack, monkeypatch.context() as patch:
        running(rack, server)
        patch.setattr(threading, "excepthook", lambda _: stops_seen.append(server.received("StopAllDevices")))
        patch.setattr(session.Session, "refresh_toys", broken)
        since_s = time.perf_counter()
        assert wait_for(lambda: stops_seen)[0]
        patch.undo()
        wait_restarted(server, since_s)
