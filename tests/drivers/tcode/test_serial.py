"""Through pyserial and the kernel, to stand-in firmware on a pseudo-terminal."""

import errno
import sys
import time

import pytest
import serial
from serial.tools.list_ports_common import ListPortInfo

from sensa_drivers import DeviceError, Fault, State
from sensa_drivers.tcode import ports, serial_port
from sensa_drivers.tcode.link import TCodeLink
from tests.rigs.devices import Rack
from tests.rigs.tcode_firmware import PtyFirmware
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")


def names(description):
    return [feature.name for feature in description.features]


def test_axes_and_the_owners_range_come_from_d2():
    with PtyFirmware(axes=("L0 3000 6000 Up", "V0 0 9999 Vibe 1", "A2 0 9999 Lube")) as board, Rack() as rack:
        stroker = rack.add(board.spec)
        assert names(stroker.wait_connected()) == ["L0", "V0", "A2"]
        stroker.hold(L0=1.0, V0=0.5)
        wait_for(lambda: "V05000I1 L06000I1000" in board.texts())
        assert board.texts()[board.texts().index("D2") :][:3] == ["D2", "DSTOP", "V00000I1 A20000I1"]
        wait_for(lambda: [command.value for command in board.sent_to("V0")].count(5000) >= 2)


def test_after_the_latch_there_is_a_stop_and_nothing_else():
    with PtyFirmware() as board:
        with Rack() as rack:
            stroker = rack.add(board.spec)
            stroker.hold(L0=1.0, V0=1.0, A1=1.0)
            wait_for(lambda: board.level("A1") == 9999)
            since_s = time.perf_counter()
            rack.latch.set("a test")
            stopped_s = wait_for(lambda: board.stops(since_s))[0]
            stroker.hold(L0=0.0, V0=0.5)
        wait_for(lambda: board.texts()[-1] == "V00000I1 V10000I1 A10000I1")
        assert board.motion(stopped_s) == []


@pytest.mark.parametrize(("version", "axis"), [("0.2", "L3"), ("0.4", "A1")])
def test_firmware_without_d2_gets_the_usual_axes(version, axis):
    with PtyFirmware(version, axes=()) as board, Rack() as rack:
        description = rack.add(board.spec).wait_connected()
        assert description.model == f"TCode v{version}"
        assert {"L0", "R1", "V0", axis} <= set(names(description))
        assert ("D2" in board.texts()) == (version != "0.2")


def test_a_device_that_answers_nothing_still_works(monkeypatch):
    monkeypatch.setattr(serial_port.SerialTransport, "boot_s", 0.1)
    with PtyFirmware(version=None) as board, Rack() as rack:
        stroker = rack.add(board.spec, axes="l0, v0")
        stroker.hold(V0=1.0)
        wait_for(lambda: board.level() == 9999)
        assert names(stroker.status.description) == ["L0", "V0"]


def test_a_board_that_is_booting_is_asked_until_it_answers():
    with PtyFirmware(version=None) as board, Rack() as rack:
        stroker = rack.add(board.spec)
        wait_for(lambda: board.texts().count("D1") >= 2)
        board.version = "0.3"
        board.restart()
        assert stroker.wait_connected().model == "TCode v0.3"


def test_a_restart_in_use_brings_a_new_soft_start_without_reopening():
    with PtyFirmware() as board, Rack() as rack:
        rack.add(board.spec).hold(L0=1.0, V0=1.0)
        wait_for(lambda: board.sent_to("L0"))
        board.say(b"[WARNING] Wi-Fi is weak\r\n")
        board.restart()
        wait_for(lambda: len(board.sent_to("L0")) == 2)
        assert [(move.value, move.duration_ms) for move in board.sent_to("L0")] == [(7999, 1000)] * 2
        assert board.texts().count("D2") == 1


def test_a_board_that_is_plugged_in_again_is_stopped_and_started_softly(tmp_path):
    port = tmp_path / "port"
    with Rack() as rack:
        stroker = rack.add(f"tcode:{port}")
        stroker.hold(L0=0.0)
        wait_for(lambda: stroker.fault is Fault.NOT_FOUND)
        for _ in range(2):
            with PtyFirmware(link=port) as board:
                first = wait_for(lambda board=board: board.sent_to("L0"))[0]
                assert (first.value, first.duration_ms) == (2000, 1000)
                assert board.stops()[0] <= first.at_s
            stroker.wait_state(State.RETRYING)


def test_a_stalled_board_is_sent_no_backlog_and_is_not_reopened():
    with PtyFirmware() as board, Rack() as rack:
        stroker = rack.add(board.spec)
        stroker.wait_connected()
        board.reading.clear()
        deadline_s = time.perf_counter() + 20
        while stroker.fault is not Fault.NOT_ANSWERING:
            assert time.perf_counter() < deadline_s
            stroker.hold(V0=time.perf_counter() % 0.9 + 0.1)
            time.sleep(0.002)
        stroker.hold(V0=0.05)
        board.reading.set()
        wait_for(lambda: board.level() == 500)
        assert len(board.motion()) < 100
        assert board.texts().count("D2") == 1


@pytest.mark.parametrize(("option", "stops"), [("off", False), ("on", True), ("OK", False)])
def test_the_button_is_a_stop_only_if_chosen(option, stops):
    with PtyFirmware() as board, Rack() as rack:
        rack.add(board.spec, stop_button=option).wait_connected()
        wait_for(board.stops)
        board.say(b"#edge:1\r\n#edge:0\r\n#ok:0\r\n")
        since_s = time.perf_counter()
        board.restart()
        wait_for(lambda: board.stops(since_s) and rack.latch.is_set == stops)


def test_a_busy_port_is_named_and_waited_for():
    with PtyFirmware() as board, Rack() as rack:
        with serial.Serial(board.path, exclusive=True):
            stroker = rack.add(board.spec)
            wait_for(lambda: stroker.fault is Fault.BUSY)
            assert f"Another program is using {board.path}" in str(stroker.status.error)
        stroker.wait_connected()


def test_dtr_and_rts_are_set_before_the_port_is_opened(monkeypatch):
    seen, real_open = [], serial.Serial.open
    monkeypatch.setattr(
        serial.Serial, "open", lambda port: (seen.append((port.dtr, port.rts)), real_open(port))
    )
    with PtyFirmware() as board, Rack() as rack:
        rack.add(board.spec, dtr="off").wait_connected()
    assert seen == [(False, True)]


def test_a_real_port_is_not_opened_while_latched():
    assert TCodeLink(serial_port.SerialTransport("COM3", {}), {}).opening_may_move


@pytest.mark.parametrize(
    ("error", "fault", "words"),
    [
        (serial.SerialException(errno.EACCES, "denied"), Fault.PERMISSION_DENIED, "dialout"),
        (serial.SerialException("could not open port: PermissionError(13, 'denied')"), Fault.BUSY, "Another"),
        (serial.SerialException("could not open port: FileNotFoundError(2, 'no')"), Fault.NOT_FOUND, "Plug"),
    ],
)
def test_each_failure_to_open_has_its_sentence(error, fault, words):
    explained = serial_port.explain_open_failure("COM3", error)
    assert explained.fault is fault
    assert words in str(explained)


def usb_port(name, serial_number=None, location="1-2", vid=0x10C4):
    port = ListPortInfo(name, skip_link_detection=True)
    port.vid, port.pid, port.serial_number, port.location = vid, 0xEA60, serial_number, location
    return port


def test_a_board_is_found_again_by_its_usb_identity():
    identity = ports.usb_identity(usb_port("COM3", "A1B2"))
    assert (
        ports.locate("COM3", identity, [usb_port("COM3", "FFFF"), usb_port("COM9", "A1B2", "1-7")]) == "COM9"
    )
    anonymous = ports.usb_identity(usb_port("COM3", "0001"))
    assert (
        ports.locate("COM3", anonymous, [usb_port("COM5", "0001", "1-7"), usb_port("COM9", "0001")]) == "COM9"
    )


@pytest.mark.parametrize("other", [usb_port("COM3", vid=1), usb_port("COM4", "0001", "1-7")])
def test_a_port_that_could_be_another_device_is_never_opened(other):
    with pytest.raises(DeviceError):
        ports.locate("COM3", ports.usb_identity(usb_port("COM3", "0001")), [other])


def test_the_link_follows_a_board_to_its_new_port(monkeypatch):
    with PtyFirmware() as board, Rack() as rack:
        monkeypatch.setattr(ports, "listed", lambda: [usb_port(board.path, "A1B2")])
        description = rack.add("tcode:/nowhere/old", usb="10C4:EA60:A1B2").wait_connected()
        assert description.options == {"usb": "10C4:EA60:A1B2"}
