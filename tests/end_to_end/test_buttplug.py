"""From an avatar's OSC, through the default profile, to the makers' real Buttplug server."""

import time

from tests.rigs.app import App
from tests.rigs.buttplug_real import EDGE, KEON, RealButtplug
from tests.rigs.waiting import wait_for


def vibration(server, since_s=0.0):
    return [data for data in server.writes(EDGE, since_s) if data.startswith(b"Vibrate")]


def test_contact_drives_the_toys_and_every_kind_of_stop_stops_them(home):
    with RealButtplug(EDGE, KEON) as server, App(home, "--device", server.spec) as app:
        status = app.wait_connected(2)
        assert sorted(device["name"] for device in status["devices"]) == ["Kiiroo Keon", "Lovense Edge"]

        def touch(depth, packet):
            since_s = time.perf_counter()
            app.game.send("OGB/Orf/A/PenOthers", depth)
            wait_for(lambda: packet in vibration(server, since_s), lambda: vibration(server))

        with app.game.alive():
            assert server.messages("LinearCmd") == []
            touch(0.5, b"Vibrate:10;")
            [first] = wait_for(lambda: server.messages("LinearCmd"))[0]["Vectors"]
            assert (first["Duration"], round(first["Position"], 1)) == (1000, 0.5)

            assert app.cli("stop").returncode == 0
            wait_for(lambda: server.messages("StopAllDevices") and vibration(server)[-1] == b"Vibrate:0;")
            stopped_s = time.perf_counter()
            app.game.send("OGB/Orf/A/PenOthers", 1.0)
            app.wait_status(lambda status: status["signals"]["depth"] == 1.0)
            assert set(vibration(server, stopped_s)) <= {b"Vibrate:0;"}
            assert server.messages("LinearCmd", stopped_s) == []
            app.send("resume")
            touch(0.25, b"Vibrate:5;")
        # The game has gone, without a closing zero.
        wait_for(lambda: vibration(server)[-1] == b"Vibrate:0;")

        with app.game.alive():
            touch(0.75, b"Vibrate:15;")
            app.send("quit")
            assert app.process.wait(30) == 0
        wait_for(lambda: server.closed_connections == 1 and vibration(server)[-1] == b"Vibrate:0;")
