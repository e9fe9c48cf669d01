"""A device that could not be stopped is named, remembered, and stopped when it is next reached."""

import contextlib
import os
import time

import pytest

from sensa_drivers import Latch, State
from sensa_tray.config.home import Home
from sensa_tray.devices.roster import Roster
from sensa_tray.features.registry import open_settings
from tests.drivers.ble.conftest import bluez  # noqa: F401
from tests.rigs import ble_toys
from tests.rigs.ble_driving import WEVIBE_STOP
from tests.rigs.tcode_firmware import UdpFirmware
from tests.rigs.waiting import wait_for


def notes():
    return list((Home().run / "left-running").glob("*"))


@contextlib.contextmanager
def run(*named, latched=False):
    home, latch = Home(), Latch()
    if latched:
        latch.set("a test")
    roster = Roster(open_settings(home), home, latch)
    try:
        roster.name_for_this_run(named)
        yield roster
    finally:
        roster.close()


def start(roster, feature, is_running):
    member = roster.members[0]
    wait_for(lambda: member.device.jog({feature: 1.0}) or is_running())
    return member


def test_a_clean_quit_names_nothing_and_leaves_no_note():
    with UdpFirmware() as board, run(board.spec) as roster:
        start(roster, "V0", board.level)
        # What a crash would leave.
        wait_for(notes)
        assert (roster.close(), notes(), board.level()) == ([], [], 0)


def test_a_board_that_cannot_hear_is_named_and_stopped_by_a_later_run():
    with UdpFirmware() as board:
        with run(board.spec) as roster:
            member = start(roster, "A1", lambda: board.level("A1"))
            board.deaf = True
            assert roster.close() == [member.name]
        with run() as roster:
            assert roster.close() == [] and notes()
        board.deaf, since_s = False, time.perf_counter()
        with run(latched=True) as roster:
            wait_for(lambda: roster.refresh() or (board.level("A1") == 0 and not notes()))
        assert board.motion(since_s) == []


@pytest.mark.parametrize("is_named_again", [False, True])
def test_a_toy_out_of_range_at_quit_is_stopped_without_its_handshake(bluez, is_named_again):  # noqa: F811
    toy = bluez.add(ble_toys.wevibe("Sync"))
    with run(toy.spec) as roster:
        member = start(roster, "motor1", lambda: toy.levels.get(0) == 0xF0)
        toy.leave()
        wait_for(lambda: member.status.state is State.RETRYING)
        assert roster.close() == [member.name]
    mark = len(toy.writes)
    with run(*[toy.spec] * is_named_again, latched=True) as roster:
        toy.come_back()
        wait_for(lambda: roster.refresh() or (not toy.running and toy.connected == is_named_again))
    assert set(toy.sent(mark)) == {WEVIBE_STOP} and notes() == []


def test_a_toy_that_is_put_out_of_use_while_away_is_still_stopped(bluez):  # noqa: F811
    toy = bluez.add(ble_toys.lovense())
    with run(toy.spec) as roster:
        member = start(roster, "motor1", lambda: toy.running)
        toy.leave()
        roster.name_for_this_run([])
        assert member.device.join(20) and toy.running
        toy.come_back()
        wait_for(lambda: roster.refresh() or not (toy.running or toy.connected))
        assert roster.close() == []


def test_old_and_damaged_notes_open_nothing():
    folder = Home().run / "left-running"
    folder.mkdir(parents=True)
    with UdpFirmware() as board:
        (folder / "cut.json").write_text(f'{{"spec": "{board.spec}', encoding="utf-8")
        (folder / "old.json").write_text(f'{{"spec": "{board.spec}", "options": {{}}}}', encoding="utf-8")
        os.utime(folder / "old.json", (0, 0))
        with run():
            time.sleep(0.2)
        assert board.lines == []
