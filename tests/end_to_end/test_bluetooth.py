"""The installed command, real bleak and the stand-in BlueZ."""

import json

import pytest

from tests.rigs import ble_toys
from tests.rigs.app import App, sensa
from tests.rigs.bluez import BlueZ
from tests.rigs.waiting import wait_for

BUZZ = bytes.fromhex("0f03009900030000")


@pytest.fixture
def bluez(home):
    home.mkdir()
    (home / "settings.toml").write_text('[pairing]\nnetwork = false\nserial = false\nintiface = ""\n')
    with BlueZ() as stand_in:
        yield stand_in


def touch(app, level):
    app.game.set({"OGB/Orf/A/TouchOthersClose": True, "OGB/Orf/A/TouchOthers": level})


def touch_until(app, level, condition):
    wait_for(lambda: touch(app, level) or condition(), lambda: f"a change, with {app.status()}")


def test_scan_pair_touch_stop_reconnect_and_quit(home, bluez):
    edge, sync, machine = map(
        bluez.add, (ble_toys.lovense("P"), ble_toys.wevibe("Sync"), ble_toys.lovense("F"))
    )
    neighbour = bluez.add(ble_toys.lovense("Z"))
    scan = sensa(home, "devices", "scan", "--seconds", 2, "--json", env=bluez.env)
    assert all(toy.spec in json.dumps(json.loads(scan.stdout)) for toy in bluez.toys)
    paired = [sensa(home, "devices", "pair", toy.spec, env=bluez.env) for toy in (edge, sync, machine)]
    assert ["vibrates for a moment" in each.stdout + each.stderr for each in paired] == [False, True, False]
    assert not any(toy.connections for toy in bluez.toys)

    with App(home, env=bluez.env) as app, app.game.alive():
        app.wait_connected(3)
        touch_until(
            app, 0.5, lambda: edge.levels == {"Vibrate1": 10, "Vibrate2": 10} and sync.levels[0] == 0x88
        )
        app.wait_status(lambda status: [d["battery"] for d in status["devices"]].count(85) == 2)

        edge.leave()
        app.wait_status(lambda status: any("Bluetooth" in problem for problem in status["problems"]))
        edge.come_back()
        touch_until(app, 0.25, lambda: edge.levels == {"Vibrate1": 5, "Vibrate2": 5})

        # Lost while it runs, and back while stopped: it is zeroed, and spared the handshake.
        sync.leave()
        app.wait_status(lambda status: sum(device["connected"] for device in status["devices"]) == 2)
        assert app.cli("stop").returncode == 0
        wait_for(lambda: not edge.running)
        sync.come_back()
        wait_for(lambda: not sync.running)
        assert sync.sent().count(BUZZ) == 1

        app.cli("resume")
        touch_until(app, 1.0, lambda: edge.running and sync.levels[0] == 0xFF)
        app.cli("quit")
        app.process.wait(30)
    assert not any(toy.running or toy.connected for toy in bluez.toys)
    assert not any(write.running for write in machine.writes) and neighbour.connections == 0


def test_a_motor_left_running_by_a_kill_is_stopped_by_the_next_start(home, bluez):
    toy = bluez.add(ble_toys.lovense())
    sensa(home, "devices", "pair", toy.spec, env=bluez.env)
    with App(home, env=bluez.env) as app, app.game.alive():
        touch_until(app, 0.5, lambda: toy.running)
        app.process.kill()
        app.process.wait()
    assert toy.running and toy.connected
    with App(home, env=bluez.env):
        wait_for(lambda: not toy.running)
    assert not toy.connected


def test_bluetooth_being_off_is_said_and_needs_no_restart(home, bluez):
    toy = bluez.add(ble_toys.satisfyer())
    bluez.power(False)
    scan = sensa(home, "devices", "scan", "--seconds", 1, env=bluez.env)
    assert "Bluetooth is switched off" in scan.stdout + scan.stderr
    with App(home, "--device", toy.spec, env=bluez.env) as app:
        app.wait_status(lambda status: any("switched off" in problem for problem in status["problems"]))
        bluez.power(True)
        touch_until(app, 0.5, lambda: toy.levels == {0: 50, 1: 50})


def test_a_lovense_is_offered_its_own_stop_which_is_stored_and_read_back(home, bluez):
    toy, machine = bluez.add(ble_toys.lovense()), bluez.add(ble_toys.aneros("OSSM"))

    def devices(*words):
        result = sensa(home, "devices", *words, env=bluez.env)
        return result.returncode == 0, result.stdout + result.stderr

    assert 'link-loss "plug" stop' in devices("pair", toy.spec, "--name", "plug")[1]
    assert toy.connections == 0
    worked, text = devices("link-loss", "plug", "stop")
    assert worked and "will stop by itself" in text and toy.stored == {"AutoSwith": (1, 0)}
    toy.stored.clear()
    worked, text = devices("link-loss", "plug", "stop")
    assert not worked and "Assume that it keeps running" in text
    worked, text = devices("pair", machine.spec)
    assert not worked and "through Intiface" in text


def test_the_models_are_listed_with_how_each_was_tested(home):
    listed = {model["name"]: model for model in json.loads(sensa(home, "devices", "models", "--json").stdout)}
    assert len(listed) >= 540
    assert (listed["Lovense Edge"]["features"], listed["Lovense Edge"]["tested"]) == (
        ["motor1", "motor2"],
        "server",
    )
