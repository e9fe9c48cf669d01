"""The stop key, sleep and logoff on Linux, against the installed command with no tray."""

import sys

import pytest

if sys.platform != "linux":
    pytest.skip("needs X11 and D-Bus", allow_module_level=True)

from Xlib import XK, X

from tests.rigs.app import App
from tests.rigs.desktop import Desktop
from tests.rigs.desktop_services import Logind, ShortcutsPortal
from tests.rigs.tcode_firmware import PtyFirmware
from tests.rigs.waiting import wait_for

TOUCH = {"OGB/Orf/A/TouchOthersClose": True, "OGB/Orf/A/TouchOthers": 0.5}


@pytest.fixture
def desktop(tmp_path):
    with Desktop(tmp_path / "desktop") as desktop:
        yield desktop


@pytest.fixture
def board():
    with PtyFirmware() as board:
        yield board


def vibrate(app, board):
    def running():
        app.game.set(TOUCH)
        return board.level()

    wait_for(running, "vibration")


def press_until_stopped(desktop, app, keys):
    """Again and again, because nothing shows the moment at which a key has been registered."""

    def stopped():
        desktop.xdotool("keydown", keys, "sleep", 0.1, "keyup", keys)
        return app.status()["stopped"]

    wait_for(stopped, f"a stop by {keys}")


def hotkey_problem(app):
    return app.status()["faults"].get("hotkey", "")


def test_the_key_stops_a_device_with_any_extra_modifier_and_never_resumes(desktop, board, home):
    with App(home, "--device", board.spec, env=desktop.env) as app, app.game.alive():
        vibrate(app, board)
        press_until_stopped(desktop, app, "ctrl+shift+F9")
        wait_for(lambda: board.level() == 0, "the stop")
        desktop.xdotool("key", "ctrl+shift+F9")
        assert app.status()["stop_reason"] == "the stop key"
    with App(home, env=desktop.env) as app:
        # No output is live here, so it is the grab that hears these and not the polling.
        for keys in ("ctrl+shift+F9", "ctrl+shift+super+F9"):
            app.send("resume")
            press_until_stopped(desktop, app, keys)
        app.send("resume")
        desktop.xdotool("key", "F9", "ctrl+F9", "shift+F9", "Num_Lock", "Caps_Lock")
        assert not app.status()["stopped"]
        press_until_stopped(desktop, app, "ctrl+shift+F9")


def test_the_key_is_heard_while_another_program_holds_the_keyboard(desktop, board, home):
    with App(home, "--device", board.spec, env=desktop.env) as app, app.game.alive():
        vibrate(app, board)
        root = desktop.x.screen().root
        assert root.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime) == X.GrabSuccess
        press_until_stopped(desktop, app, "ctrl+shift+F9")


def test_a_taken_key_is_reported_and_claimed_once_it_is_free(desktop, home):
    root, keycode = desktop.x.screen().root, desktop.x.keysym_to_keycode(XK.XK_F9)
    root.grab_key(keycode, X.ControlMask | X.ShiftMask, False, X.GrabModeAsync, X.GrabModeAsync)
    desktop.x.sync()
    with App(home, env=desktop.env) as app:
        assert "Ctrl+Shift+F9 is used by another program" in wait_for(lambda: hotkey_problem(app))
        root.ungrab_key(keycode, X.AnyModifier)
        desktop.x.sync()
        wait_for(lambda: not hotkey_problem(app), "the problem to clear")
        press_until_stopped(desktop, app, "ctrl+shift+F9")


def test_an_edit_changes_the_key_and_a_misspelt_one_keeps_the_last(desktop, home):
    with App(home, env=desktop.env) as app:
        (home / "settings.toml").write_text('[desktop]\nhotkey = "pause"\n')
        press_until_stopped(desktop, app, "Pause")
        app.send("resume")
        (home / "settings.toml").write_text('[desktop]\nhotkey = "Ctrl+Shfit+F8"\n')
        assert "Did you mean Shift?" in wait_for(lambda: hotkey_problem(app))
        press_until_stopped(desktop, app, "shift+Pause")


def test_wayland_uses_the_portal_or_explains_how_to_bind_the_command(desktop, home):
    with App(home, env=desktop.env | {"WAYLAND_DISPLAY": "wayland-none"}) as app:
        assert '"sensa stop"' in wait_for(lambda: hotkey_problem(app))
        press_until_stopped(desktop, app, "ctrl+shift+F9")
        app.send("resume")

        declining = ShortcutsPortal(desktop.bus, trigger=None)
        wait_for(lambda: declining.asked and '"sensa stop"' in hotkey_problem(app), "the refusal")
        declining.leave()

        portal = ShortcutsPortal(desktop.bus, trigger="Meta+F9")
        wait_for(lambda: not hotkey_problem(app), "the key to be granted")
        assert (portal.app_ids[0], portal.asked) == ("sensa-tray", ["CTRL+SHIFT+F9"])
        portal.press()
        app.wait_status(lambda status: status["stopped"])


@pytest.mark.parametrize("signal", ["PrepareForSleep", "PrepareForShutdown"])
def test_logind_waits_until_the_device_is_stopped(desktop, board, home, signal):
    logind = Logind(desktop.bus)
    with App(home, "--device", board.spec, env=desktop.env) as app, app.game.alive():
        vibrate(app, board)
        wait_for(logind.is_held_up, "a delay to be taken")
        logind.announce(signal, True)
        wait_for(lambda: not logind.is_held_up(), "the delay to be given back")
        assert app.status()["paused"]
        wait_for(lambda: board.level() == 0, "the stop")
        logind.announce(signal, False)
        wait_for(logind.is_held_up, "a new delay")
        vibrate(app, board)


def test_logging_off_stops_the_device_and_ends_the_program(desktop, board, home):
    with App(home, "--device", board.spec, env=desktop.env) as app, app.game.alive():
        press_until_stopped(desktop, app, "ctrl+shift+F9")
        app.send("resume")
        vibrate(app, board)
        desktop.x_server.terminate()
        assert app.process.wait(30) == 0
        wait_for(lambda: board.level() == 0, "the stop")


def test_with_no_display_it_says_so_and_runs(home):
    with App(home, headless=False) as app:
        wait_for(lambda: "There is no display" in app.output, "the message")
        assert "no stop key" in app.cli("doctor").stdout
        assert not hotkey_problem(app)
