"""The real guardian process, beside this one or a small stand-in for the program."""

import signal
import subprocess
import sys
import time

import psutil
import pytest

from sensa_drivers import Description, parse_spec
from sensa_drivers.features import Timing
from sensa_drivers.link import Move, Write
from sensa_tray.features.guardian.entry import Entry
from sensa_tray.features.guardian.keeper import LINGER_S, SILENT_TICKS, Keeper
from tests.rigs.app import has_ended
from tests.rigs.needs import REPOSITORY
from tests.rigs.tcode_firmware import TcpFirmware
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.portable

DIES_AT_ONCE = f"""
import os, sys
sys.path.insert(0, {str(REPOSITORY)!r})
from tests.features.guardian.test_keeper import *
connect(Keeper(()), sys.argv[1]).writing(Write({{"A1": 9}}, {{}}, {{"A1": 9}}))
os._exit(1)
"""


def connect(keeper, spec="buttplug:ws://127.0.0.1:1#Toy"):
    entry = Entry(keeper, parse_spec(spec), {})
    entry.connected(Description("Model", (), Timing(0.01)), None)
    return entry


def test_a_death_before_the_guardian_is_ready_is_still_noticed(home):
    with TcpFirmware() as board:
        subprocess.run([sys.executable, "-c", DIES_AT_ONCE, board.spec], input=b"", capture_output=True)
        wait_for(lambda: board.level("A1") == 0, "the stop", 60)
        wait_for((home / "run" / "latch").exists, "the saved stop")
        assert not board.motion()


def test_it_outlasts_signals_is_missed_when_stuck_and_ends_with_its_job(home):
    keeper = Keeper(())
    assert keeper.status().state == "idle"
    entry = connect(keeper)
    guardian = psutil.Process(wait_for(lambda: keeper.status().pid, "the guardian", 60))
    try:
        if sys.platform == "win32":
            assert guardian not in psutil.Process().children(recursive=True)
        else:
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                guardian.send_signal(number)
            assert not any("numpy" in part.path or "aiohttp" in part.path for part in guardian.memory_maps())
        time.sleep(0.3)
        guardian.suspend()
        time.sleep(0.1)
        for _ in range(SILENT_TICKS + 1):
            keeper.tick(time.perf_counter())
        assert "does not answer" in keeper.status().problem
        assert keeper.status().pid == guardian.pid
        entry.closing(is_running=False)
        keeper.tick(time.perf_counter() + LINGER_S)
        # What its successor is told must not look like a death to the one that was dismissed.
        entry = connect(keeper)
        entry.writing(Write({}, {"L0": Move(1, 100)}, {}))
        assert keeper.ledger.read().active
    finally:
        guardian.resume()
        wait_for(lambda: has_ended(guardian) or keeper.status().pid == guardian.pid, "it to end", 60)
        entry.released()
        keeper.close()
    assert has_ended(guardian) and not (home / "run" / "latch").exists()


@pytest.mark.parametrize("command", [["no-such-program"], [sys.executable, "-c", ""]])
def test_a_guardian_that_cannot_run_is_a_problem(command):
    keeper = Keeper((), command)
    entry = connect(keeper)
    assert "The guardian cannot run" in wait_for(lambda: keeper.status().problem, "the problem", 60)
    entry.released()
    keeper.close()
    assert keeper.status().state == "idle"
