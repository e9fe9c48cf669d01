"""The installed command on a real Linux desktop: its menu is clicked, and its icon is read off the screen."""

import socket
import sys
import time

import pytest

if sys.platform != "linux":
    pytest.skip("needs X11 and D-Bus", allow_module_level=True)

from tests.rigs.app import App
from tests.rigs.desktop import AMBER, BLUE, GREEN, GREY, RED, Desktop
from tests.rigs.tcode_firmware import PtyFirmware, TcpFirmware
from tests.rigs.waiting import wait_for

NO_SEARCH = '[pairing]\nintiface = ""\nbluetooth = false\nserial = false\n'
PAT = """format = 1
[signals.pat]
kind = "parameter"
path = "Pat"
[[mappings]]
signal = "pat"
channel = "vibrate"
"""
SPATIAL = """format = 1
allow_spatial = true
[signals.tip]
kind = "track"
path = "Sensa/SPS/Tip"
metric = "z"
[[mappings]]
signal = "tip"
channel = "stroke"
"""


@pytest.fixture(scope="module")
def desktop(tmp_path_factory):
    with Desktop(tmp_path_factory.mktemp("desktop")) as desktop:
        desktop.start_window_manager()
        desktop.start_panel()
        yield desktop


@pytest.fixture
def start(desktop, home):
    (home / "profiles").mkdir(parents=True)
    (home / "profiles/pat.toml").write_text(PAT)
    (home / "profiles/spatial.toml").write_text(SPATIAL)
    (home / "settings.toml").write_text('format = 1\nprofile = "pat"\n' + NO_SEARCH)
    yield lambda *words: App(home, *words, env=desktop.env, headless=False)
    desktop.xdotool("key", "Escape", "Escape", "Escape")
    wait_for(lambda: not desktop.tray_item(), "the icon to go")


def test_the_menu_stops_resumes_switches_profile_and_quits(desktop, start):
    with PtyFirmware() as board, start("--device", board.spec) as app:
        app.wait_connected()
        desktop.wait_icon(GREY)
        with app.game.alive():
            app.game.send("Pat", 0.5)
            wait_for(board.level, "vibration")
            desktop.wait_icon(GREEN)
            assert "connected" in desktop.menu("Devices")[0]["label"]

            sounds = len(desktop.logged("pw-play"))
            desktop.click("Emergency stop")
            wait_for(lambda: board.level() == 0, "the stop")
            desktop.wait_icon(RED)
            assert desktop.menu()[0]["label"] == "Stopped by the tray menu"
            wait_for(lambda: len(desktop.logged("pw-play")) == sounds + 1, "a sound")

            desktop.click("Resume")
            app.game.send("Pat", 0.6)
            wait_for(board.level, "vibration again")
            desktop.wait_icon(GREEN)

        desktop.click("Profiles", "Gentle")
        app.wait_status(lambda status: status["profile"] == "gentle")
        wait_for(lambda: desktop.line("Profiles", "Gentle")["toggle-state"] == 1, "the mark to move")
        assert sum(line.get("toggle-state", 0) for line in desktop.menu("Profiles")) == 1

        before_s = time.perf_counter()
        desktop.click("Quit")
        assert app.process.wait(30) == 0
        wait_for(lambda: board.stops(before_s) or board.level() == 0, "the device to be stopped")


def test_a_click_on_stop_survives_refreshes_of_the_open_menu(desktop, start, home):
    with start("--device", "virtual") as app:
        desktop.wait_icon(GREY)
        desktop.point_at("Emergency stop")
        (home / "profiles/another.toml").write_text(PAT)
        app.send("report_problem", topic="hotkey", text="Something is wrong. Here is the fix.")
        desktop.wait_icon(AMBER)
        wait_for(lambda: desktop.line("Profiles", "another"), "the new profile")
        lines = [line.get("label") for line in desktop.menu("Something is wrong")]
        assert lines[:1] == ["Something is wrong. Here is the fix."]
        desktop.xdotool("click", 1)
        app.wait_status(lambda status: status["stopped"])


def test_activation_shows_in_the_icon_and_a_stop_revokes_it(desktop, start):
    with start("--device", "virtual", "--profile", "spatial") as app:
        desktop.wait_icon(GREY)
        desktop.click("Profiles", "Activate spatial input")
        app.wait_status(lambda status: status["spatial_active"])
        desktop.wait_icon(BLUE)
        desktop.xdotool("key", "ctrl+shift+F9")
        desktop.wait_icon(RED)
        assert not desktop.icon_has(BLUE)
        assert desktop.line("Profiles", "Activate spatial input")["toggle-state"] == 0


def test_a_first_run_opens_the_set_up_and_the_menu_manages_a_device(desktop, start):
    with TcpFirmware() as board, start() as app:
        setup = app.send("workbench_url") + "#setup"
        wait_for(lambda: setup in desktop.logged("xdg-open"), "the set-up")
        desktop.click("Devices", "Search for devices")
        wait_for(lambda: any("No new device" in text for text in desktop.notifications.texts), "the answer")
        app.send("pair_device", spec=board.spec, name="left_one")
        assert not board.lines
        desktop.click("Devices", "left__one", "Test gently")
        wait_for(board.motion, "the test")
        desktop.click("Devices", "left__one", "Range and speed", "Normal")
        app.wait_status(lambda status: status["devices"][0]["preset"] == "normal")
        desktop.click("Devices", "left__one", "Strength 50%")
        app.wait_status(lambda status: status["devices"][0]["strength"] == 50)
        desktop.click("Devices", "Release devices")
        app.wait_status(lambda status: status["devices"][0]["state"] == "released")
        desktop.click("Devices", "left__one", "Enabled")
        app.wait_status(lambda status: not status["devices"][0]["enabled"])
        desktop.click("Devices", "left__one", "Forget", "Forget this device")
        app.wait_status(lambda status: not status["devices"])


def test_a_first_run_imports_the_settings_of_oscgoesbrrr(desktop, start):
    config = desktop.folder / "config/OscGoesBrrr/config.txt"
    config.parent.mkdir()
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        config.write_text(f"bio.port={port}\nall.scale=0.5\n")
        try:
            with start() as app:
                desktop.click("Settings", "Import from", "Import now")
                status = app.wait_status(lambda status: status["profile"] == "imported" and status["devices"])
                assert [device["spec"] for device in status["devices"]] == [f"buttplug:ws://127.0.0.1:{port}"]
        finally:
            config.unlink()


def test_the_menu_opens_the_workbench_and_folder_and_sets_the_login_start(desktop, start, home):
    with start("--device", "virtual") as app:
        desktop.wait_icon(GREY)
        desktop.click("Profiles", "Open profiles folder")
        wait_for(lambda: desktop.logged("xdg-open")[-1:] == [str(home / "profiles")], "the file manager")
        desktop.click("Open workbench")
        wait_for(lambda: desktop.logged("xdg-open")[-1] == app.send("workbench_url"), "the browser")
        desktop.click("Headset and remote", "Open the remote")
        wait_for(lambda: app.status()["remote"]["on"], "the remote")
        wait_for(lambda: desktop.logged("xdg-open")[-1] == app.send("remote_url"), "the remote's page")
        desktop.click("Open log")
        wait_for(lambda: desktop.logged("xdg-open")[-1] == str(home / "logs/sensa.log"), "the log")
        desktop.click("Help", "Manual")
        wait_for(lambda: desktop.logged("xdg-open")[-1].endswith("/static/manual/"), "the manual")

        entry = desktop.folder / "config/autostart/sensa-tray.desktop"
        desktop.click("Settings", "Start at login")
        wait_for(lambda: desktop.line("Settings", "Start at login")["toggle-state"] == 1, "the tick")
        entry.write_text(entry.read_text().replace("Terminal", "Hidden=true\nTerminal"))
        assert (
            wait_for(lambda: desktop.line("Settings", "Start at login (disabled"), "the true state")[
                "toggle-state"
            ]
            == 0
        )


def test_the_stop_key_is_changed_and_tested_from_the_menu(desktop, start):
    with start("--device", "virtual") as app:
        desktop.wait_icon(GREY)
        desktop.click("Settings", "Stop key", "Ctrl+Shift+F10")
        wait_for(lambda: desktop.line("Emergency stop (Ctrl+Shift+F10)"), "the new key")
        desktop.click("Settings", "Stop key", "Test the stop key")
        wait_for(lambda: "Press Ctrl+Shift+F10 now." in desktop.notifications.texts, "the request")
        desktop.xdotool("key", "ctrl+shift+F10")
        app.wait_status(lambda status: status["stopped"])
        wait_for(lambda: desktop.line("Stopped", "The stop key works"), "the answer")
        desktop.click("Resume")
        app.wait_status(lambda status: not status["stopped"])


def test_lost_settings_are_given_up_from_the_menu(desktop, start, home):
    with start("--device", "virtual") as app:
        assert not app.status()["settings_edit"]["missing"]
        (home / "settings.toml").unlink()
        desktop.click("Devices", "Start afresh", "Drop every")
        wait_for((home / "settings.toml").exists, "new settings")


def test_a_second_launch_shows_the_running_one(desktop, start):
    with start("--device", "virtual") as app:
        desktop.wait_icon(GREY)
        assert "already running" in app.cli("run", "--no-discovery", "--osc-port", 0).stderr
        wait_for(lambda: app.send("workbench_url") in desktop.logged("xdg-open"), "the workbench")


def test_a_run_can_start_paused_and_speaks_the_systems_language(desktop, start, home):
    with (home / "settings.toml").open("a") as settings:
        settings.write("[desktop]\nstart_paused = true\n")
    env = desktop.env | {"LANGUAGE": "ja_JP:en"}
    with PtyFirmware() as board, App(home, "--device", board.spec, env=env, headless=False) as app:
        app.wait_connected()
        with app.game.alive():
            app.game.send("Pat", 0.5)
            app.wait_status(lambda status: status["signals"].get("pat") and status["paused"])
            wait_for(lambda: any("一時停止" in text for text in desktop.notifications.texts), "the notice")
            desktop.click("設定", "言語", "English")
            assert not board.level()
            desktop.click("Resume")
            app.game.send("Pat", 0.6)
            wait_for(board.level, "vibration")
            desktop.click("Pause")
            wait_for(lambda: board.level() == 0, "the pause")


def test_a_stop_left_from_last_time_is_heard_and_seen(desktop, start):
    with start("--device", "virtual") as app:
        app.send("stop")
    sounds = len(desktop.logged("pw-play"))
    with start("--device", "virtual"):
        desktop.wait_icon(RED)
        wait_for(
            lambda: any("still stopped" in text for text in desktop.notifications.texts), "a notification"
        )
        wait_for(lambda: len(desktop.logged("pw-play")) > sounds, "a sound")


def test_a_panel_that_starts_late_or_restarts_is_picked_up(desktop, start):
    desktop.stop_panel()
    with start("--device", "virtual") as app:
        app.wait_status(lambda status: "shows no tray" in status["summary"])
        desktop.start_panel()
        desktop.wait_icon(GREY)
        desktop.stop_panel()
        desktop.start_panel()
        desktop.wait_icon(GREY)
        desktop.click("Emergency stop")
        app.wait_status(lambda status: status["stopped"])
