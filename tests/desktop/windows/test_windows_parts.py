import os
import sys
import uuid
from unittest.mock import Mock, call

import pytest

if sys.platform != "win32":
    pytest.skip("needs Windows: run .ci/wine", allow_module_level=True)

import winreg

from pystray._util import win32 as shell

from sensa_tray.chord import parse_chord
from sensa_tray.desktop.view import Item, View
from sensa_tray.desktop.windows import login, system
from sensa_tray.desktop.windows.hotkey import WindowsHotkey
from sensa_tray.desktop.windows.tray import WindowsTray
from tests.rigs import windows_desktop as desktop
from tests.rigs.waiting import wait_for
from tests.rigs.windows_desktop import ALT, CTRL, F24, SHIFT

pytestmark = [pytest.mark.portable, pytest.mark.xdist_group("keyboard and mouse")]

CHORD = parse_chord("Ctrl+F24")


@pytest.fixture
def listen():
    opened = []

    def listen():
        pressed = Mock()
        opened.append(WindowsHotkey(CHORD, pressed))
        return opened[-1], pressed

    yield listen
    for hotkey in opened:
        hotkey.close()


def press_until_heard(pressed, *keys):
    pressed.reset_mock()
    wait_for(lambda: desktop.press(*keys) or pressed.called, f"the keys {keys}")


def test_the_key_fires_with_extra_modifiers_but_not_with_too_few(listen):
    _, pressed = listen()
    for keys in ((CTRL, F24), (CTRL, SHIFT, F24), (CTRL, ALT, SHIFT, F24)):
        press_until_heard(pressed, *keys)
    pressed.reset_mock()
    desktop.press(SHIFT, F24)
    assert not pressed.called


def test_a_taken_key_is_reported_still_seen_by_polling_and_claimed_when_free(listen):
    owner, owner_pressed = listen()
    press_until_heard(owner_pressed, CTRL, F24)
    hotkey, pressed = listen()
    assert "Ctrl+F24 is used by another program" in wait_for(lambda: hotkey.problem)
    hotkey.vigilant = True
    press_until_heard(pressed, CTRL, F24)
    hotkey.vigilant = False
    owner.close()
    wait_for(lambda: not hotkey.problem, "the problem to clear")
    press_until_heard(pressed, CTRL, F24)


def test_devices_are_stopped_before_a_power_or_session_message_is_answered():
    events = Mock()
    watcher = system.SystemWatcher(events)
    try:
        for message, wparam, expected in (
            (desktop.WM_POWERBROADCAST, 0x4, call.suspend()),
            (desktop.WM_POWERBROADCAST, 0x12, call.wake()),
            (desktop.WM_QUERYENDSESSION, 0, call.suspend()),
            (desktop.WM_ENDSESSION, False, call.wake()),
            (desktop.WM_ENDSESSION, True, call.end_session()),
        ):
            events.reset_mock()
            desktop.broadcast(os.getpid(), message, wparam)
            assert events.mock_calls == [expected]
    finally:
        watcher.close()


def test_prompt_scheduling_is_taken_and_given_back(monkeypatch):
    asked, real = [], system.kernel32.SetProcessInformation

    def spy(process, kind, state, size):
        asked.append(list(state))
        return real(process, kind, state, size)

    monkeypatch.setattr(system.kernel32, "SetProcessInformation", spy)
    system.set_prompt_scheduling(True)
    system.set_prompt_scheduling(False)
    assert (asked[0], asked[-1]) == ([1, 5, 0], [1, 0, 0])


def test_the_run_key_shows_what_task_manager_did():
    name = f"SensaTrayTest{uuid.uuid4().hex}"
    entry = login.RunKey([r"C:\No such\pythonw.exe", "-m", "sensa_tray"], name)
    assert entry.state() == "off"
    try:
        entry.enable()
        assert entry.state() == "on"
        assert login.RunKey([r"C:\Moved\pythonw.exe"], name).state() == "off"
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, login.APPROVED_KEY) as key:
            for first_byte, state in ((2, "on"), (3, "disabled"), (6, "on"), (7, "disabled")):
                winreg.SetValueEx(key, name, 0, winreg.REG_BINARY, bytes([first_byte]) + bytes(11))
                assert entry.state() == state
        entry.enable()
        assert entry.state() == "on"
    finally:
        entry.disable()
    assert entry.state() == "off"


def test_a_click_survives_refreshes_of_the_open_menu(caplog):
    clicked = []

    def view(look, first_line):
        lines = [Item(f"{n}", f"Line {n} & more", lambda n=n: clicked.append(n)) for n in range(11)]
        menu = (
            Item("status", first_line),
            Item("a"),
            *lines[:3],
            Item("b"),
            *lines[3:8],
            Item("c"),
            *lines[8:],
        )
        return View(look, False, look, menu)

    tray = WindowsTray(view("waiting", "Waiting"))
    try:
        box = desktop.open_tray_menu(os.getpid())
        for look in ("running", "problem", "stopped") * 10:
            tray.show(view(look, look))
        tray.notify("\U0001f600" * 300)
        desktop.click_emergency_stop(box)
        assert wait_for(lambda: clicked, "the click") == [0]
        assert tray._icon._icon_handle
    finally:
        tray.close()
    assert not caplog.records


def test_a_shell_that_is_late_or_restarts_gets_the_icon_and_the_waiting_notification(monkeypatch):
    refused, taken, real = [], [], shell.Shell_NotifyIcon

    def busy_at_first(request, data):
        if len(refused) < 4:
            refused.append(request)
            return False
        taken.append((request, data.szInfo, data.dwInfoFlags))
        return real(request, data)

    def additions():
        return sum(request == shell.NIM_ADD for request, _, _ in taken)

    monkeypatch.setattr(shell, "Shell_NotifyIcon", busy_at_first)
    view = View("stopped", False, "Stopped", ())
    tray = WindowsTray(view)
    try:
        tray.notify("Still stopped.")
        silent = (shell.NIM_MODIFY, "Still stopped.", 0x10)
        wait_for(lambda: tray.show(view) or silent in taken, "the notification")
        assert additions() == 1
        desktop.broadcast(os.getpid(), shell.WM_TASKBARCREATED)
        assert additions() == 2 and not tray._refused
    finally:
        tray.close()
