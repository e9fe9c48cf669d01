"""`sensa devices`, with and without a running program."""

import contextlib
import json
import subprocess
import sys
import time

import pytest

from tests.rigs.app import SENSA, App, environment, sensa
from tests.rigs.buttplug_faulty import FaultyButtplug, record
from tests.rigs.tcode_firmware import PtyFirmware, TcpFirmware
from tests.rigs.waiting import wait_for

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs pseudo-terminals and D-Bus")


def devices(home, *words, env=None):
    result = sensa(home, "devices", *words, env=env)
    assert result.returncode == 0, result.stderr
    return result.stdout


@linux_only
def test_a_stroker_is_paired_and_limited_once_and_then_just_works(home):
    with PtyFirmware() as board:
        devices(home, "pair", board.spec, "--name", "OSR", "--option", "stop_button=on")
        assert "range 0.4 to 0.6, speed 1" in devices(home, "limit", "osr", "--range", 0.4, 0.6, "--speed", 1)
        with App(home) as app:
            [listed] = json.loads(devices(home, "list", "--json"))
            assert (listed["name"], listed["connected"], board.lines) == ("OSR", False, [])
            with app.game.alive():
                app.game.send("OGB/Orf/A/PenOthers", 1.0)
                wait_for(lambda: (board.level("L0"), board.level("V0")) == (4000, 9999))
                devices(home, "set", "OSR", "--strength", 25)
                wait_for(lambda: board.level("V0") == 2499)
                board.say(b"#edge:1\r\n")
                assert "button" in app.wait_status(lambda status: status["stopped"])["stop_reason"]
                wait_for(lambda: board.level("V0") == 0)
        assert board.texts().count("D2") == 1
        refused = sensa(home, "devices", "test", "OSR")
        assert (refused.returncode, "sensa resume" in refused.stderr) == (1, True)
    devices(home, "forget", "OSR")
    assert json.loads(devices(home, "list", "--json")) == []


def test_each_toy_and_each_motor_can_have_a_body_part_of_its_own(home):
    with FaultyButtplug(record(0, "Edge", ("Vibrate", "Vibrate")), record(1, "Lush")) as server:
        devices(home, "pair", f"{server.spec}#Edge")
        devices(home, "pair", f"{server.spec}#Lush")
        devices(home, "react", "Lush", "zone/Head")
        with App(home) as app, app.game.alive():
            app.wait_connected(2)
            assert "reacts to zone/Back" in devices(home, "react", "Edge", "zone/Back", "--feature", "motor2")
            touches = {"Head": 0.25, "Back": 0.5, "Leg": 1.0}
            app.game.set({f"VFH/Zone/Touch/{part}/Others": level for part, level in touches.items()})
            wait_for(lambda: (server.level(1), server.level(0, 1), server.level(0, 0)) == (0.25, 0.5, 1.0))
            devices(home, "release")
            wait_for(lambda: not server.has_client)
            assert (server.level(1), server.level(0, 1), server.level(0, 0)) == (0, 0, 0)


def test_a_test_is_short_gentle_and_leaves_thrust_alone(home):
    with FaultyButtplug(record(0, "Gravity", ("Vibrate", "Oscillate"))) as server:
        devices(home, "pair", server.spec)
        assert "motor1" in devices(home, "test", "Intiface")
        assert (max(server.levels()), server.level(), set(server.levels(0, 1))) == (0.25, 0, {0})
    assert "follows thrust" in devices(home, "assign", "Gravity", "thrust", "thrust")
    absent = sensa(home, "devices", "test", "Gravity")
    assert (absent.returncode, "Intiface is not running" in absent.stderr) == (1, True)


@pytest.mark.parametrize("how", ["sensa stop", pytest.param("SIGTERM", marks=linux_only)])
def test_a_jog_without_a_running_program_can_be_stopped(home, how):
    with TcpFirmware() as board:
        devices(home, "pair", board.spec)
        words = [*SENSA, "devices", "jog", "TCode", "V0", "0.5", "--seconds", "60"]
        with subprocess.Popen(words, env=environment(home), stderr=subprocess.DEVNULL) as jog:
            try:
                wait_for(lambda: board.level() == 5000, timeout_s=60)
                since_s = time.perf_counter()
                jog.terminate() if how == "SIGTERM" else sensa(home, "stop")
                assert jog.wait(30) == 1
                wait_for(lambda: board.stops(since_s) and board.level() == 0)
            finally:
                jog.kill()


@linux_only
def test_one_scan_finds_bluetooth_and_intiface_and_pairing_warns_of_a_buzz(home):
    from tests.rigs import ble_toys
    from tests.rigs.bluez import BlueZ

    with BlueZ() as bluez, FaultyButtplug(record(0, "Lush")) as server, contextlib.ExitStack() as stack:
        toy = bluez.add(ble_toys.wevibe("Sync"))
        app = stack.enter_context(App(home, env=bluez.env))
        app.send("scan_devices", seconds=60, places=["bluetooth", "intiface"], intiface=server.url)
        scan = app.wait_status(lambda status: len(status["pairing"]["found"]) == 2)["pairing"]
        assert scan["scanning"]
        found = {each["spec"]: each for each in scan["found"]}
        assert found.keys() == {toy.spec, f"{server.spec}#Lush"}
        app.send("stop_scan")
        assert found[toy.spec]["warning"]
        assert found[toy.spec]["warning"] in devices(home, "pair", toy.spec)
        assert not toy.writes
        with app.game.alive():
            app.game.send("VFH/Zone/Touch/Head/Others", 1.0)
            app.wait_connected()
            wait_for(lambda: toy.running)
            stack.close()
        assert not toy.running

        bluez.power(False)
        result = sensa(home, "devices", "scan", "--only", "bluetooth", "--json", env=bluez.env)
        assert (json.loads(result.stdout), "Bluetooth" in result.stderr) == ([], True)


def test_bad_usage_exits_with_2(home):
    for words in (["pair", "Lush"], ["limit", "nobody", "--speed", "1"], ["limit", "nobody"]):
        assert sensa(home, "devices", *words).returncode == 2
