"""Sensa Tray as its installer leaves it in this Windows account."""

import contextlib
import os
import shutil
import subprocess
import winreg
from pathlib import Path

from sensa_tray.config.home import Home
from tests.rigs.app import App
from tests.rigs.waiting import wait_for

FOLDER = Path(os.environ["LOCALAPPDATA"], "Programs", "SensaTray")
UNINSTALL_KEY = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\SensaTray"
WINDOWLESS = [str(FOLDER / "SensaTray.exe"), "-P", "-m", "sensa_tray"]


def read(path, name):
    with contextlib.suppress(FileNotFoundError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, path) as key:
        return winreg.QueryValueEx(key, name)[0]
    return None


def write(path, name, kind, value):
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, path) as key:
        winreg.SetValueEx(key, name, 0, kind, value)


def install(*flags, variable="SENSA_INSTALLER"):
    # One string, because NSIS takes no quotes around /D.
    assert subprocess.call(f'"{os.environ[variable]}" /S {" ".join(flags)}') == 0


def uninstall(*flags):
    subprocess.check_call([FOLDER / "uninstall.exe", "/S", *flags])
    # It goes on from a copy of itself.
    wait_for(lambda: not read(UNINSTALL_KEY, "DisplayName"), "the uninstaller", 180)


def output_of(*command):
    done = subprocess.run(command, input="", capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def sensa(*words):
    return output_of(FOLDER / "bin/sensa.exe", *words)


@contextlib.contextmanager
def own_data_folder(monkeypatch):
    """The account's own folder, since that is the one that the installer must keep."""
    monkeypatch.setenv("SENSA_HOME", "")
    folder = Home().config
    assert not folder.exists() and not FOLDER.exists(), "Sensa Tray is installed in this account"
    folder.mkdir(parents=True)
    # The default key would also stop the programs of the tests that run beside this one.
    (folder / "settings.toml").write_text('format = 1\n[desktop]\nhotkey = "Ctrl+Shift+F8"\n')
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


class InstalledApp(App):
    def __init__(self, data, *words, guardian=True):
        super().__init__(
            data, *words, env={"SENSA_HOME": ""}, headless=False, command=WINDOWLESS, guardian=guardian
        )
