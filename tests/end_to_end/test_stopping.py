"""Every way of stopping, against the real process, with a motor running."""

import contextlib
import signal
import sys
import time

import pytest

from tests.rigs.app import SENSA, App, sensa
from tests.rigs.faults import Faults, SmallDisk
from tests.rigs.tcode_firmware import PtyFirmware
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs ptys, signals and mount namespaces")

TOUCH = "OGB/Touch/Head/Others"


@pytest.fixture
def board():
    with PtyFirmware() as firmware:
        yield firmware


@pytest.fixture
def faults():
    with contextlib.closing(Faults()) as injector:
        yield injector


@contextlib.contextmanager
def vibrating(home, board, **options):
    with App(home, "--device", board.spec, **options) as app, app.game.alive():
        app.wait_connected()
        app.game.send(TOUCH, 0.5)
        wait_for(board.level, "the motor to run")
        yield app


def wait_stopped(board, since_s):
    wait_for(lambda: board.stops(since_s) and board.level() == 0, "DSTOP and a zero")
    return board.stops(since_s)[0]


def assert_stays_still(app, board, since_s):
    app.game.send(TOUCH, 0.75)
    app.wait_status(lambda status: status["signals"]["contact"] == 0.75 and status["stopped"])
    assert board.motion(since_s) == []


def test_a_stop_is_latched_across_a_restart_until_resume(home, board):
    with vibrating(home, board) as app:
        asked_s = time.perf_counter()
        assert app.cli("stop").returncode == 0
        stopped_s = wait_stopped(board, asked_s)
        assert app.cli("stop").returncode == 0
        assert app.cli("activate").returncode == 1
        assert_stays_still(app, board, stopped_s)
        app.process.kill()
    with App(home, "--device", board.spec) as app, app.game.alive():
        assert_stays_still(app, board, stopped_s)
        assert "Stopped by a stop command" in app.cli("status").stdout
        assert app.cli("resume").returncode == 0
        wait_for(board.level)
    with App(home) as app:
        assert not app.status()["stopped"]


def test_a_stop_reaches_the_device_while_the_engine_is_hung(home, board, faults):
    with vibrating(home, board, command=faults.command) as app:
        hung_s = time.perf_counter()
        assert faults.inject("hang_engine")
        # The lease stops the device by itself; the latch then writes a stop of its own.
        wait_stopped(board, hung_s)
        asked_s = time.perf_counter()
        assert app.cli("stop").returncode == 0
        wait_stopped(board, asked_s)
        assert app.status()["channels"]["vibrate"] is None
        faults.inject("free_engine")
        assert_stays_still(app, board, asked_s)


def test_output_returns_with_an_engine_that_was_hung(home, board, faults):
    with vibrating(home, board, command=faults.command) as app:
        hung_s = time.perf_counter()
        faults.inject("hang_engine")
        wait_stopped(board, hung_s)
        faults.inject("free_engine")
        wait_for(lambda: app.game.send(TOUCH, 0.6) or board.level())
        assert not app.status()["stopped"]


def test_a_stop_works_and_is_saved_with_the_disk_full(tmp_path, board):
    with contextlib.closing(SmallDisk(tmp_path / "disk")) as disk:
        options = {"command": disk.enter + SENSA, "env": disk.env}
        with vibrating(disk.outside, board, **options) as app:
            disk.fill()
            asked_s = time.perf_counter()
            assert app.cli("stop").returncode == 0
            assert_stays_still(app, board, wait_stopped(board, asked_s))
            failed = app.cli("profile", "use", "gentle")
            assert (failed.returncode, "No space left" in failed.stderr) == (1, True)
            app.process.kill()
        # It also starts on a full disk, where `sensa stop` and `sensa resume` must still find it.
        with App(disk.outside, **options) as app:
            assert app.status()["stop_reason"] == "a stop command"


def test_a_stop_works_with_the_home_read_only_and_says_that_it_is_not_saved(tmp_path, board):
    with (
        contextlib.closing(SmallDisk(tmp_path / "disk")) as disk,
        vibrating(disk.outside, board, command=disk.enter + SENSA, env=disk.env) as app,
    ):
        disk.make_read_only()
        asked_s = time.perf_counter()
        assert app.cli("stop").returncode == 0
        assert_stays_still(app, board, wait_stopped(board, asked_s))
        assert any("could not be saved" in problem for problem in app.status()["problems"])
        disk.make_writable()
        wait_for((disk.outside / "run" / "latch").exists, "the stop to be saved once it can be")


def test_a_stop_that_gets_no_answer_still_stops(home, board):
    with vibrating(home, board) as app:
        address = (home / "run" / "control.json").read_text()
        (home / "run" / "control.json").write_text("damaged")
        asked_s = time.perf_counter()
        sensa(home, "stop")
        wait_stopped(board, asked_s)
        wait_for(lambda: (home / "run" / "control.json").read_text() == address, "the address to be restored")
        assert app.status()["stopped"]


@pytest.mark.parametrize("thread", ["engine", "housekeeping", "device", "control"])
def test_an_unhandled_error_is_an_emergency_stop_that_resume_recovers_from(home, board, faults, thread):
    with vibrating(home, board, command=faults.command) as app:
        raised_s = time.perf_counter()
        faults.inject("raise_in", thread)
        wait_stopped(board, raised_s)
        assert app.wait_status(lambda status: status["stopped"])["stop_reason"] == "an internal error"
        wait_for(lambda: "InjectedError" in (home / "logs" / "sensa.log").read_text())
        app.send("resume")
        wait_for(lambda: app.game.send(TOUCH, 0.6) or board.level())


@pytest.mark.parametrize("ending", ["quit", "SIGTERM", "SIGINT", "SIGHUP"])
def test_ending_the_program_stops_the_device_and_does_not_latch(home, board, ending):
    with vibrating(home, board) as app:
        asked_s = time.perf_counter()
        app.cli("quit") if ending == "quit" else app.process.send_signal(getattr(signal, ending))
        assert app.process.wait(30) == 0
        wait_stopped(board, asked_s)
    assert not (home / "run" / "latch").exists()


@pytest.mark.parametrize("ending", ["wake", "resume"])
def test_suspend_stops_and_old_values_do_not_return_on_waking(home, board, ending):
    with vibrating(home, board) as app:
        asked_s = time.perf_counter()
        app.send("suspend")
        stopped_s = wait_stopped(board, asked_s)
        app.send(ending)
        status = app.wait_status(lambda status: not status["paused"] and status["hearing"])
        assert (status["channels"]["vibrate"], board.motion(stopped_s)) == (None, [])


def test_what_piled_up_while_the_process_was_frozen_is_not_played(home, board):
    with vibrating(home, board) as app:
        app.process.send_signal(signal.SIGSTOP)
        time.sleep(0.2)
        app.game.send(TOUCH, 0.9)
        time.sleep(2.5)
        app.process.send_signal(signal.SIGCONT)
        wait_for(lambda: board.level() == 0)
        app.wait_status(lambda status: status["hearing"] and status["channels"]["vibrate"] is None)
        assert max(command.value for command in board.motion()) < 6000
