import time

import pytest

from sensa_drivers import Fault, State
from sensa_drivers.tcode import link, network
from sensa_drivers.tcode.websocket import MAX_FRAME_BYTES
from tests.rigs.devices import Rack
from tests.rigs.tcode_firmware import TcpFirmware, UdpFirmware, WebSocketFirmware
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.portable

AXES = ("L0 0 7000 Up", "V0 0 9999 Vibe")


@pytest.mark.parametrize("firmware", [UdpFirmware, TcpFirmware, WebSocketFirmware])
def test_it_is_driven_lost_found_again_and_stopped(firmware):
    with Rack() as rack:
        with firmware(axes=AXES) as board:
            stroker = rack.add(board.spec)
            stroker.hold(L0=1.0, V0=0.5)
            wait_for(lambda: "V05000I1 L07000I1000" in board.texts())
        stroker.wait_state(State.RETRYING)
        with firmware(axes=AXES, port=board.port) as board:
            wait_for(lambda: "V05000I1 L07000I1000" in board.texts())
            since_s = time.perf_counter()
            rack.latch.set("a test")
            wait_for(lambda: board.stops(since_s) and board.level() == 0)


@pytest.mark.parametrize("firmware", [UdpFirmware, TcpFirmware, WebSocketFirmware])
def test_a_device_that_stops_answering_is_stopped_and_left(firmware):
    with firmware(axes=AXES) as board, Rack() as rack:
        stroker = rack.add(board.spec)
        stroker.hold(V0=1.0)
        wait_for(lambda: board.level() == 9999)
        board.version = None
        wait_for(lambda: stroker.fault is Fault.NOT_ANSWERING and board.level() == 0)


def test_an_idle_udp_device_is_missed_too(monkeypatch):
    monkeypatch.setattr(link, "IDLE_PROBE_S", 0.1)
    with UdpFirmware(axes=AXES) as board, Rack() as rack:
        stroker = rack.add(board.spec)
        stroker.wait_connected()
        board.version = None
        wait_for(lambda: stroker.fault is Fault.NOT_ANSWERING)


def test_a_silent_udp_address_is_driven_only_if_its_axes_are_given(monkeypatch):
    monkeypatch.setattr(network.UdpTransport, "boot_s", 0.1)
    with UdpFirmware(version=None) as board, Rack() as rack:
        unknown = rack.add(board.spec)
        wait_for(lambda: unknown.fault is Fault.NOT_FOUND)
        rack.add(board.spec, axes="V0").hold(V0=1.0)
        wait_for(lambda: board.level() == 9999)


def test_an_oversized_frame_costs_only_the_connection():
    with WebSocketFirmware() as board, Rack() as rack:
        rack.add(board.spec).hold(V0=1)
        wait_for(lambda: board.level("V0"))
        board.say(b"x" * MAX_FRAME_BYTES)
        wait_for(lambda: board.texts().count("D2") == 2)
        since_s = time.perf_counter()
        wait_for(lambda: board.motion(since_s))
