"""The installed program is killed or frozen while a motor runs."""

import time

import psutil
import pytest

from sensa_tray.features.report import privacy
from tests.rigs.app import App, has_ended
from tests.rigs.faults import Faults
from tests.rigs.tcode_firmware import TcpFirmware, UdpFirmware, WebSocketFirmware
from tests.rigs.waiting import wait_for

TOUCH = {"OGB/Orf/A/TouchOthersClose": True, "OGB/Orf/A/TouchOthers": 0.5}


def vibrate(app, *boards):
    wait_for(lambda: app.game.set(TOUCH) or all(board.level() for board in boards), "vibration", 60)


def reason(home):
    return (home / "run" / "latch").read_text().splitlines()[0]


def wait_ended(process):
    wait_for(lambda: has_ended(process), f"process {process.pid} to end", 60)


def test_a_kill_stops_every_board_and_the_program_returns_latched(home, tmp_path):
    with TcpFirmware() as tcp, UdpFirmware() as udp, WebSocketFirmware() as ws:
        boards, recording = (tcp, udp, ws), tmp_path / "kept.jsonl"
        flags = [word for board in boards for word in ("--device", board.spec)]
        with App(home, *flags, "--record", recording, guardian=True) as app, app.game.alive():
            vibrate(app, *boards)
            first = app.wait_guardian()
            first.kill()
            guardian = app.wait_guardian(other_than=first)
            killed_s = time.perf_counter()
            app.process.kill()
            wait_for(lambda: not any(board.level() for board in boards), "the stops")
            stopped_s = time.perf_counter()
            wait_ended(guardian)
            # By the guardian, and not by the program that it started.
            assert "Not reached: none" in (home / "logs" / "sensa.log").read_text()
            assert sum(zero.value == 0 for zero in udp.sent_to("V0", killed_s)) > 2
            words = app.restarted().cmdline()
            assert words[-6:] == flags and "--record" not in words
            status = wait_for(app.try_restarted_status, "the restart", 90)
            assert status["stopped"] and status["stop_reason"] == "a crash of Sensa Tray"
            assert any("ended unexpectedly, so" in notice["text"] for notice in status["notices"])
            assert not any(board.motion(stopped_s) for board in boards)


def strike_on_tcp(home, fault):
    """The seconds until the board was off. The program is taken to have just been restarted."""
    with TcpFirmware() as board, App(home, "--device", board.spec, guardian=True) as app, app.game.alive():
        vibrate(app, board)
        guardian = app.wait_guardian()
        (home / "run" / "restarted.pid").touch()
        program = psutil.Process(app.process.pid)
        since_s = time.perf_counter()
        program.kill() if fault == "kill" else program.suspend()
        wait_for(lambda: board.level() == 0, "the stop", 30)
        off_s = next(command.at_s for command in board.sent_to("V0", since_s) if not command.value)
        wait_ended(guardian)
        assert app.process.poll() is not None and not app.restarted()
        return off_s - since_s


@pytest.mark.portable
@pytest.mark.parametrize("fault", ["kill", "freeze"])
def test_a_board_on_tcp_is_stopped_with_no_second_restart_in_a_minute(home, fault):
    strike_on_tcp(home, fault)
    log = (home / "logs" / "sensa.log").read_text()
    told = [line for line in log.splitlines() if " guardian: " in line]
    assert told and list(privacy.log_lines("\n".join(told))) == told, "a report must show it whole"
    assert reason(home) == ("a crash of Sensa Tray" if fault == "kill" else "a freeze of Sensa Tray")


def test_one_hung_device_thread_is_a_freeze(home):
    faults = Faults()
    with (
        TcpFirmware() as board,
        App(home, "--device", board.spec, guardian=True, command=faults.command) as app,
        app.game.alive(),
    ):
        vibrate(app, board)
        app.wait_guardian()
        (home / "run" / "restarted.pid").touch()
        faults.inject("hang", "sensa_drivers.tcode.link", "TCodeLink", "write")
        wait_for(lambda: board.level() == 0, "the stop", 30)
        assert app.process.wait(10)
    faults.close()
    assert reason(home) == "a freeze of Sensa Tray"


@pytest.mark.portable
def test_a_debugger_on_an_idle_program_and_a_quit_are_no_alarm(home):
    with TcpFirmware() as board, App(home, "--device", board.spec, guardian=True) as app:
        guardian = app.wait_guardian()
        program = psutil.Process(app.process.pid)
        program.suspend()
        time.sleep(3)
        program.resume()
        with app.game.alive():
            vibrate(app, board)
            app.send("quit")
            assert app.process.wait(30) == 0
        wait_ended(guardian)
        assert not (home / "run" / "latch").exists() and not app.restarted()
