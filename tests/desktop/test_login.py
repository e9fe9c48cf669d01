import json
import plistlib
import subprocess
import sys
from pathlib import Path

import pytest

from sensa_tray.desktop.linux.login import AutostartFile, menu_entry_files
from sensa_tray.desktop.macos.login import LaunchAgent
from tests.rigs import needs
from tests.rigs.app import sensa
from tests.rigs.waiting import wait_for

COMMAND = ["/opt/my python/bin/python", "-m", "sensa_tray"]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it would change the real login")


@pytest.fixture(autouse=True)
def account(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return tmp_path


@pytest.mark.portable
@pytest.mark.parametrize("kind", [AutostartFile, LaunchAgent])
def test_an_entry_is_on_only_while_it_starts_this_installation(kind):
    entry = kind(COMMAND)
    entry.disable()
    assert entry.state() == "off"
    entry.enable()
    assert (entry.state(), kind(["/moved/python"]).state()) == ("on", "off")
    entry.disable()
    assert entry.state() == "off"


@pytest.mark.portable
def test_a_launch_agent_runs_at_load_and_a_damaged_one_is_off(account):
    LaunchAgent(COMMAND).enable()
    [path] = (account / "Library/LaunchAgents").iterdir()
    agent = plistlib.loads(path.read_bytes())
    assert agent["RunAtLoad"] and agent["ProgramArguments"] == COMMAND
    path.write_bytes(path.read_bytes()[:200])
    assert LaunchAgent(COMMAND).state() == "off"


@on_linux
def test_a_real_launcher_starts_an_entry_with_awkward_characters(account):
    program = account / 'my "odd" $folder\\' / "python"
    program.parent.mkdir()
    program.write_text('#!/bin/sh\necho "$@" >"$0.ran"\n')
    program.chmod(0o755)
    AutostartFile([str(program), "100%", "a b"]).enable()
    subprocess.run(
        [needs.program("gio"), "launch", account / "config/autostart/sensa-tray.desktop"], check=True
    )
    ran = program.with_suffix(".ran")
    assert wait_for(lambda: ran.exists() and ran.read_text()) == "100% a b\n"


@on_linux
def test_the_command_shows_an_entry_that_the_desktop_disabled(account, home):
    def state():
        return json.loads(sensa(home, "autostart", "status", "--json").stdout)["autostart"]

    assert sensa(home, "autostart", "on").stdout == "Start at login is on.\n"
    entry = account / "config/autostart/sensa-tray.desktop"
    entry.write_text(entry.read_text().replace("Terminal", "X-GNOME-Autostart-enabled=false\nTerminal"))
    assert state() == "disabled"
    sensa(home, "autostart", "off")
    assert state() == "off"


@on_linux
def test_the_menu_entry_is_added_and_removed(home):
    sensa(home, "autostart", "menu-entry")
    assert all(path.exists() for path in menu_entry_files())
    sensa(home, "autostart", "menu-entry", "--remove")
    assert not any(path.exists() for path in menu_entry_files())


@on_linux
def test_a_folder_that_cannot_be_written_is_explained(account, home):
    (account / "config").touch()
    result = sensa(home, "autostart", "on")
    assert result.returncode == 1 and "could not be changed" in result.stderr
