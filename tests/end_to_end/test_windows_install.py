"""Installs, uses, upgrades and uninstalls the real installer that SENSA_INSTALLER names.

It changes the account that it runs in, so only a throw-away Wine prefix or build runner should name one.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

if sys.platform != "win32" or "SENSA_INSTALLER" not in os.environ:
    pytest.skip("needs Windows and a built installer: run .ci/wine", allow_module_level=True)

import winreg

from sensa_tray.desktop.windows.login import APPROVED_KEY, RUN_KEY
from tests.rigs import windows_desktop as desktop
from tests.rigs.installation import (
    FOLDER,
    WINDOWLESS,
    InstalledApp,
    install,
    output_of,
    own_data_folder,
    read,
    sensa,
    uninstall,
    write,
)
from tests.rigs.tcode_firmware import TcpFirmware
from tests.rigs.waiting import wait_for

pytestmark = [pytest.mark.portable, pytest.mark.timeout(600), pytest.mark.xdist_group("keyboard and mouse")]

SHORTCUT = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/Sensa Tray.lnk")
TOUCH = {"OGB/Orf/A/TouchOthersClose": True, "OGB/Orf/A/TouchOthers": 0.5}
# Longer than the strings that NSIS can hold.
LONG_PATH = ";".join(f"%USERPROFILE%\\tool number {number}" for number in range(60))


def vibrate(app, board):
    wait_for(lambda: app.game.set(TOUCH) or board.level(), "vibration", 60)


@pytest.fixture
def data(monkeypatch):
    with own_data_folder(monkeypatch) as folder:
        yield folder


def test_the_life_of_an_installation(data):
    write("Environment", "Path", winreg.REG_EXPAND_SZ, LONG_PATH)
    install("/AUTOSTART")
    assert SHORTCUT.exists()
    assert read("Environment", "Path") == f"{LONG_PATH};{FOLDER}\\bin"
    assert read(RUN_KEY, "SensaTray") == f'"{WINDOWLESS[0]}" -P -m sensa_tray'
    assert desktop.description_of(WINDOWLESS[0]) == "Sensa Tray"
    licences = (FOLDER / "THIRD-PARTY-LICENCES.txt").read_text("utf-8")
    assert all(name in licences for name in ("python 3.13", "openssl", "pystray 0.19.5", "GNU LESSER"))
    assert list((FOLDER / "Lib/site-packages/sensa_tray/__pycache__").glob("errors.cpython-313.pyc"))

    # What the libraries load only when asked: the search for tiles, curves, Bluetooth and the windows.
    modules = "scipy.interpolate, scipy.ndimage, zxingcpp, mss, zeroconf, bleak.backends.winrt.client, ssl"
    output_of(FOLDER / "python.exe", "-c", f"import {modules}")
    # Like the windows themselves, in a process of its own.
    output_of(FOLDER / "python.exe", "-c", "import tkinter; tkinter.Tk()")

    with TcpFirmware() as board:
        sensa("devices", "pair", board.spec)
        with InstalledApp(data) as app, app.game.alive():
            check_every_way_to_stop(app, board)

            write(APPROVED_KEY, "SensaTray", winreg.REG_BINARY, b"\x03" + bytes(11))
            left_over = FOLDER / "Lib/site-packages/from_an_old_version.py"
            left_over.touch()
            # A folder that holds other things gets one of our own inside it: here, the same one as before.
            theirs = FOLDER.parent / "bin/theirs.txt"
            theirs.parent.mkdir(exist_ok=True)
            theirs.touch()
            install(f"/D={FOLDER.parent}")
            assert app.process.poll() == 0
            assert board.level() == 0
        assert not left_over.exists()
        assert read("Environment", "Path") == f"{LONG_PATH};{FOLDER}\\bin"
        assert json.loads(sensa("autostart", "status", "--json")) == {"autostart": "disabled"}

        with InstalledApp(data) as app, app.game.alive():
            check_a_second_launch(app)
            vibrate(app, board)
            uninstall()
            assert app.process.poll() == 0
            assert board.level() == 0
    assert not FOLDER.exists() and not SHORTCUT.exists() and theirs.exists()
    assert read("Environment", "Path") == LONG_PATH
    assert read(RUN_KEY, "SensaTray") is None and read(APPROVED_KEY, "SensaTray") is None
    assert board.spec in (data / "settings.toml").read_text()


def check_a_second_launch(app):
    """Detached, as from the Start menu, so that it has no standard output."""
    words = ["run", "--no-discovery", "--osc-port", "0", "--game-port", str(app.game.port)]
    assert subprocess.call([*WINDOWLESS, *words], creationflags=subprocess.DETACHED_PROCESS, timeout=120) == 1
    app.wait_status(lambda status: any(notice["kind"] == "show" for notice in status["notices"]))


def check_every_way_to_stop(app, board):
    def by_key():
        wait_for(lambda: desktop.press(desktop.CTRL, desktop.SHIFT, desktop.F8) or app.status()["stopped"])

    def by_menu():
        box = desktop.open_tray_menu(app.process.pid)
        app.send("use_profile", name="gentle")
        desktop.click_emergency_stop(box)

    for stop, reason in (
        (by_key, "the stop key"),
        (by_menu, "the tray menu"),
        (lambda: sensa("stop"), "a stop command"),
    ):
        vibrate(app, board)
        stop()
        assert app.wait_status(lambda status: status["stopped"])["stop_reason"] == reason
        wait_for(lambda: board.level() == 0, f"a stop by {reason}")
        app.send("resume")

    for pause, go_on in (
        ((desktop.WM_POWERBROADCAST, 0x4), (desktop.WM_POWERBROADCAST, 0x12)),
        ((desktop.WM_QUERYENDSESSION, 0), (desktop.WM_ENDSESSION, False)),
    ):
        vibrate(app, board)
        answers = desktop.broadcast(app.process.pid, *pause)
        assert pause[0] != desktop.WM_QUERYENDSESSION or all(answers.values()), answers
        assert app.status()["paused"]
        wait_for(lambda: board.level() == 0, "the stop")
        desktop.broadcast(app.process.pid, *go_on)
    vibrate(app, board)
