"""No other work delays a stop, and no earlier request undoes one. Against the real process."""

import contextlib
import json
import shutil
import signal
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from sensa_tray.errors import SensaError
from tests.end_to_end.test_stopping import TOUCH, vibrating, wait_stopped
from tests.rigs.app import App, sensa
from tests.rigs.faults import Faults
from tests.rigs.tcode_firmware import PtyFirmware
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs ptys and signals")


@pytest.fixture
def board():
    with PtyFirmware() as firmware:
        yield firmware


@pytest.fixture
def faults():
    with contextlib.closing(Faults()) as injector:
        yield injector


def post(app, command):
    """Returns as soon as the request is in the system's hands."""
    address = json.loads((app.home / "run" / "control.json").read_text())
    body = json.dumps({"command": command})
    connection = socket.create_connection(("127.0.0.1", address["port"]), 30)
    connection.sendall(
        f"POST /api/command HTTP/1.0\r\nHost: 127.0.0.1:{address['port']}\r\n"
        f"Authorization: Bearer {address['token']}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
    )
    return connection


@pytest.mark.parametrize("stop_by", ["api", "command"])
def test_a_resume_and_then_a_stop_during_a_freeze_leave_it_stopped(home, board, stop_by):
    with vibrating(home, board) as app:
        asked_s = time.perf_counter()
        app.send("stop")
        stopped_s = wait_stopped(board, asked_s)
        app.process.send_signal(signal.SIGSTOP)
        requests = [post(app, "resume")]
        time.sleep(1)
        if stop_by == "api":
            requests.append(post(app, "stop"))
        else:
            assert app.cli("stop").returncode == 1
        app.process.send_signal(signal.SIGCONT)
        for request in requests:
            with request:
                assert request.recv(100)
        app.game.send(TOUCH, 0.75)
        assert app.wait_status(lambda status: status["signals"]["contact"] == 0.75)["stopped"]
        assert not board.level() and board.motion(stopped_s) == []


def test_a_resume_answers_only_the_stop_in_the_status_that_it_names(home):
    with App(home) as app:
        app.send("stop")
        seen = app.status()["stop_id"]
        app.send("stop")
        with pytest.raises(SensaError, match="stop holds"):
            app.send("resume", seen=seen)
        app.send("resume", seen=app.status()["stop_id"])
        assert not app.status()["stopped"]


def test_stop_and_resume_wait_for_no_busy_worker_or_snapshot(home, board, faults):
    with vibrating(home, board, command=faults.command) as app, contextlib.ExitStack() as requests:
        faults.inject("hang", "sensa_tray.motion.engine", "Engine", "signal_values")
        for _ in range(12):
            requests.enter_context(post(app, "diagnose"))
            with contextlib.suppress(SensaError):
                app.client.status(0.05)
        asked_s = time.perf_counter()
        app.send("stop")
        wait_stopped(board, asked_s)
        app.send("resume")
        wait_for(lambda: app.game.send(TOUCH, 0.6) or board.level(), "the motor to run again")
        app.process.kill()


@pytest.mark.parametrize("how", ["gesture", "saved stop"])
def test_stops_do_not_wait_for_housekeeping(home, board, faults, how):
    home.mkdir(exist_ok=True)
    (home / "settings.toml").write_text('format = 1\n[vrchat]\nstop_gesture = "fist"\nstop_gesture_s = 1\n')
    with vibrating(home, board, command=faults.command) as app:
        faults.inject("hang", "sensa_tray.config.settings", "SettingsFile", "refresh")
        time.sleep(0.5)
        asked_s = time.perf_counter()
        if how == "gesture":
            app.game.set({"GestureLeft": 1, "GestureRight": 1})
        else:
            shutil.rmtree(home / "run")
            app.cli("stop")
        wait_stopped(board, asked_s)
        wait_for((home / "run" / "latch").exists)


def test_a_mute_stop_is_heard_while_the_engine_is_stalled(home, board, faults):
    with vibrating(home, board, command=faults.command) as app:
        assert faults.inject("hang_engine")
        for change in range(6):
            app.game.send("MuteSelf", change % 2 == 0)
        app.wait_status(lambda status: status["stopped"])
        faults.inject("free_engine")


@pytest.mark.parametrize("ending", ["suspend", "afk", "stop and resume"])
def test_a_jog_that_goes_on_does_not_start_the_motor_again(home, board, ending):
    with App(home, "--device", board.spec) as app, app.game.alive(), ThreadPoolExecutor(1) as pool:
        name = app.wait_connected()["devices"][0]["name"]
        jogging, refusals = [True], []

        def jog():
            while jogging:
                try:
                    app.send("jog_device", name=name, feature="V0", value=0.5)
                except SensaError as error:
                    refusals.append(error)
                time.sleep(0.02)

        pool.submit(jog)
        try:
            wait_for(board.level, "the jog")
            if ending == "afk":
                app.game.send("AFK", True)
            else:
                for command in ("suspend", "wake") if ending == "suspend" else ("stop", "resume"):
                    app.send(command)
            wait_for(lambda: len(refusals) > 10 and not board.level(), "the jog to be refused")
        finally:
            jogging.clear()
        pool.shutdown()
        app.send("jog_device", name=name, feature="V0", value=None)
        wait_for(lambda: app.send("jog_device", name=name, feature="V0", value=0.5) or board.level())


def test_a_stop_with_nothing_running_holds_at_the_next_start(home):
    result = sensa(home, "stop")
    assert result.returncode == 1 and "stop is saved" in result.stderr
    with App(home) as app:
        assert app.status()["stopped"]


def test_quitting_names_a_device_that_could_not_be_stopped(home):
    board = PtyFirmware().__enter__()
    with App(home, "--device", board.spec) as app, app.game.alive():
        name = app.wait_connected()["devices"][0]["name"]
        app.game.send(TOUCH, 0.5)
        wait_for(board.level, "the motor to run")
        board.close()
        app.wait_status(lambda status: not status["devices"][0]["connected"])
        result = app.cli("quit")
        assert result.returncode == app.process.wait(30) == 1
        assert f"may still be running: {name}" in result.stderr


def test_pause_and_intensity(home, board):
    with vibrating(home, board) as app:
        assert app.cli("intensity", "50%").returncode == 0
        wait_for(lambda: abs(board.level() - 2500) < 10, "half of the level")
        assert app.cli("intensity", "150").returncode == 2
        seen = app.status()["stop_id"]
        assert app.cli("pause").returncode == 0
        wait_for(lambda: not board.level(), "the motor to rest")
        with pytest.raises(SensaError, match="stop holds"):
            app.send("resume", seen=seen)
        status = app.status()
        assert status["paused"] and not status["stopped"] and status["intensity"] == 0.5
        app.send("resume")
        wait_for(board.level, "the motor to run again")


def test_a_resume_that_follows_its_stop_is_taken_just_after_a_freeze(home):
    with App(home) as app:
        app.process.send_signal(signal.SIGSTOP)
        time.sleep(1)
        app.process.send_signal(signal.SIGCONT)
        app.send("stop")
        app.send("resume")
        assert not app.status()["stopped"]
