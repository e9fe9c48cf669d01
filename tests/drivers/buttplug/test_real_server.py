"""Against the makers' own server."""

import time

from sensa_drivers import Fault, State
from sensa_drivers.positions import SOFT_START_S
from tests.rigs.buttplug_real import EDGE, KEON, NORA, RealButtplug, lovense
from tests.rigs.devices import Rack
from tests.rigs.waiting import wait_for


def test_vibration_rotation_strokes_and_battery_reach_their_toys():
    with RealButtplug(EDGE, NORA, KEON) as server, Rack() as rack:
        edge, nora, keon = (
            rack.add(f"{server.spec}#{name}") for name in ("Lovense Edge", "Lovense Nora", "Kiiroo Keon")
        )
        assert [feature.name for feature in edge.wait_connected().features] == ["motor1", "motor2"]
        assert [feature.name for feature in nora.wait_connected().features] == ["motor1", "rotate"]
        assert [feature.name for feature in keon.wait_connected().features] == ["stroke"]

        edge.hold(motor1=0.35, motor2=0.01)
        nora.hold(rotate=0.5)
        keon.hold(stroke=1.0)
        wait_for(lambda: {b"Vibrate1:7;", b"Vibrate2:1;"} <= set(server.writes(EDGE)))
        wait_for(lambda: b"Rotate:10;" in server.writes(NORA))
        wait_for(lambda: server.writes(KEON)[-1][3] == 79)
        wait_for(lambda: edge.status.battery_percent == 85)
        # A turn during the soft start takes what is left of that second.
        time.sleep(SOFT_START_S)
        keon.hold(stroke=0.0)
        wait_for(lambda: server.writes(KEON)[-1][3] == 20)
        first, *later = (body["Vectors"][0]["Duration"] for body in server.messages("LinearCmd"))
        assert first == 1000
        assert max(later) <= 150

        stopped_s = time.perf_counter()
        rack.latch.set("a test")
        wait_for(lambda: b"Vibrate:0;" in server.writes(EDGE, stopped_s))
        wait_for(lambda: b"Rotate:0;" in server.writes(NORA, stopped_s))
        wait_for(lambda: server.messages("StopAllDevices"))


def test_a_toy_that_comes_back_is_used_again_and_is_stopped_on_release():
    lush = lovense("S")
    with RealButtplug(lush) as server:
        with Rack() as rack:
            toy = rack.add(f"{server.spec}#Lovense Lush")
            toy.hold(motor1=1.0)
            wait_for(lambda: b"Vibrate:20;" in server.writes(lush))
            server.switch_off(lush)
            toy.wait_state(State.RETRYING)
            assert toy.fault in (Fault.LOST, Fault.NOT_FOUND)

            returned_s = time.perf_counter()
            server.switch_on(lush)
            wait_for(lambda: b"Vibrate:20;" in server.writes(lush, returned_s))
        wait_for(lambda: server.closed_connections == 1)
        assert [data for data in server.writes(lush) if data.startswith(b"Vibrate")][-1] == b"Vibrate:0;"
