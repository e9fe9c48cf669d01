"""Stops and ranges hold on boards that lose lines, stall, boot slowly or run old commands again."""

import itertools
import sys
import time

import pytest

from sensa_drivers import Fault
from sensa_drivers.tcode import link, serial_port
from tests.rigs.devices import Rack
from tests.rigs.tcode_firmware import PtyFirmware, TcpFirmware, UdpFirmware, WebSocketFirmware
from tests.rigs.waiting import wait_for

AXES = ("L0 3000 6000 Up", "R1 0 9999 Roll", "V0 0 9999 Vibe", "V1 0 9999 Vibe", "A1 0 9999 Suck")
needs_pty = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")
SERIAL = pytest.param(PtyFirmware, marks=needs_pty)


@pytest.mark.parametrize("firmware", [SERIAL, TcpFirmware])
def test_no_old_command_is_left_for_the_board_to_run_again(firmware):
    with firmware("0.4", AXES) as board, Rack() as rack:
        board.line_buffer = "L09999I10 " * 20
        stroker = rack.add(board.spec)
        stroker.hold(L0=1.0, R1=1.0, V0=1.0, V1=1.0)
        wait_for(lambda: board.level("V1") == 9999)
        since_s = time.perf_counter()
        rack.latch.set("a test")
        wait_for(lambda: board.stops(since_s) and board.level("V1") == 0)
        assert board.repeated == []


@pytest.mark.parametrize("loss_s", [0.1, 1.3])
@pytest.mark.parametrize("version", ["0.4", None])
@pytest.mark.parametrize("ending", ["latch", "zero", "release"])
def test_a_udp_stop_outlasts_a_loss(monkeypatch, ending, version, loss_s):
    monkeypatch.setattr("sensa_drivers.tcode.network.UdpTransport.boot_s", 0.3)
    with UdpFirmware(version, AXES) as board, Rack() as rack:
        stroker = rack.add(board.spec, axes="V0,V1,A1")
        stroker.hold(V0=1.0, V1=1.0, A1=1.0)
        wait_for(lambda: board.level("A1") == 9999)
        board.deaf = True
        {
            "latch": lambda: rack.latch.set("a test"),
            "zero": lambda: stroker.hold(V0=0.0, V1=1.0, A1=0.0),
            "release": stroker.device.release,
        }[ending]()
        time.sleep(loss_s)
        board.deaf = False
        wait_for(lambda: board.level("V0") == board.level("A1") == 0, timeout_s=5)


@pytest.mark.parametrize("firmware", [SERIAL, TcpFirmware, WebSocketFirmware])
def test_a_stalled_board_wakes_to_a_few_lines_and_a_stop(firmware):
    with firmware(axes=AXES) as board, Rack() as rack:
        stroker = rack.add(board.spec)
        stroker.hold(V0=0.5)
        wait_for(board.level)
        board.reading.clear()
        since_s, values = time.perf_counter(), itertools.cycle(range(1, 98))
        while stroker.fault is not Fault.NOT_ANSWERING:
            assert time.perf_counter() < since_s + 20
            stroker.hold(V0=next(values) / 100)
            time.sleep(0.002)
        stroker.hold()
        board.reading.set()
        wait_for(lambda: board.stops(since_s) and board.level() == 0)
        # One more may have been read just as the stall began.
        assert len(board.motion(since_s)) <= 11


@needs_pty
@pytest.mark.parametrize("banner", [b"", b"TCode v0.3\r\n"])
def test_a_slow_boot_does_not_cost_the_saved_range(banner):
    with PtyFirmware(axes=AXES) as board, Rack() as rack:
        board.deaf = True
        rack.add(board.spec).hold(L0=1.0)
        time.sleep(0.3)
        board.say(banner)
        time.sleep(1.0 if banner else 3.2)
        board.deaf = False
        since_s = time.perf_counter()
        assert wait_for(lambda: board.sent_to("L0", since_s), timeout_s=5)[0].value == 6000


def test_the_wait_for_a_boot_covers_the_firmwares_wait_for_wifi():
    assert serial_port.SerialTransport.boot_s > 2 + 10


@needs_pty
def test_a_board_that_answers_only_after_the_wait_is_asked_for_its_range(monkeypatch):
    monkeypatch.setattr(serial_port.SerialTransport, "boot_s", 0.1)
    monkeypatch.setattr(link, "ASK_AGAIN_S", 0.1)
    with PtyFirmware(None, AXES) as board, Rack() as rack:
        rack.add(board.spec).hold(L0=1.0)
        wait_for(lambda: board.level("L0") == 7999)
        board.version = "0.3"
        wait_for(lambda: board.level("L0") == 6000, timeout_s=5)
