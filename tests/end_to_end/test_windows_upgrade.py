"""Upgrades a running, earlier version: from the installer in SENSA_OLD_INSTALLER to that in SENSA_INSTALLER.

It changes the account that it runs in, so only a throw-away Wine prefix or build runner should name them.
"""

import hashlib
import itertools
import json
import os
import shutil
import sys
import time

import pytest

if sys.platform != "win32" or not {"SENSA_INSTALLER", "SENSA_OLD_INSTALLER"} <= os.environ.keys():
    pytest.skip(
        "needs Windows and two installers: run .ci/wine --upgrade-from COMMIT", allow_module_level=True
    )

from sensa_tray import __version__
from sensa_tray.desktop.windows.login import RUN_KEY
from tests.rigs import needs
from tests.rigs.installation import (
    FOLDER,
    UNINSTALL_KEY,
    InstalledApp,
    install,
    own_data_folder,
    read,
    sensa,
    uninstall,
)
from tests.rigs.tcode_firmware import TcpFirmware
from tests.rigs.waiting import wait_for

pytestmark = [pytest.mark.portable, pytest.mark.timeout(900), pytest.mark.xdist_group("keyboard and mouse")]

FIXTURES = needs.REPOSITORY / "tests/fixtures/format-1"
# Long enough for a soft start, and for a slow stroker to reach each end.
HOLD_S = 2.5


def test_an_upgrade_keeps_everything_and_makes_nothing_stronger(monkeypatch):
    with (
        own_data_folder(monkeypatch) as data,
        TcpFirmware() as stroker,
        TcpFirmware() as toy,
        TcpFirmware() as unused,
    ):
        boards = {"stroker": stroker, "toy": toy}
        recording = data / "recordings/evening.jsonl"
        install("/AUTOSTART", variable="SENSA_OLD_INSTALLER")
        set_up(data, stroker, toy, unused)
        login = read(RUN_KEY, "SensaTray")

        with InstalledApp(data, "--record", recording, guardian=False) as old, old.game.alive():
            sensa("profile", "use", "gentle")
            sensa("devices", "react", "Toy", "socket/B")
            old.wait_connected(2)
            before = reactions(old, boards)
            old.send("stop", reason="my foot pedal")
            status = old.status()
            tiles, saved = sensa("shader", "list"), digests(data, "settings.toml", "profiles/*", "tiles/*")
            install()
            assert old.process.poll() == 0
        upgraded = digests(FOLDER, "**/*")
        assert read(UNINSTALL_KEY, "DisplayVersion") == __version__
        assert digests(data, "settings.toml", "profiles/*", "tiles/*") == saved and len(saved) == 4
        assert login and read(RUN_KEY, "SensaTray") == login
        assert json.loads(sensa("autostart", "status", "--json")) == {"autostart": "on"}
        assert '"vibrate": 0.' in sensa("replay", recording, "--json")

        since_s = time.perf_counter()
        with InstalledApp(data) as new, new.game.alive():
            check_the_same(new.status(), status)
            assert "1920" in tiles and "1920" in sensa("shader", "list")
            touch(new, "B", 1.0)
            assert not stroker.motion(since_s) and not toy.motion(since_s)
            new.send("resume")
            new.wait_connected(2)
            after = reactions(new, boards)
            assert new.status()["problems"] == []
        print(before, after, sep="\n")
        assert after == before
        assert before["A", "stroker"] and before["B", "toy"] and not before["A", "toy"]
        assert unused.lines == []

        uninstall()
        install()
        assert upgraded == digests(FOLDER, "**/*")
        uninstall()


def set_up(data, stroker, toy, unused):
    """With the earlier version's own commands, so that the files are as it writes them."""
    for name, board in (("OSR", stroker), ("Toy", toy), ("Unused", unused)):
        sensa("devices", "pair", board.spec, "--name", name)
    sensa("devices", "limit", "OSR", "--feature", "L0", "--range", "0.3", "0.6", "--speed", "1.5")
    sensa("devices", "limit", "Toy", "--feature", "V0", "--range", "0", "0.6")
    sensa("devices", "set", "Toy", "--strength", "75")
    sensa("devices", "disable", "Unused")
    for folder in ("profiles", "tiles", "recordings"):
        (data / folder).mkdir(exist_ok=True)
    shutil.copy(FIXTURES / "profile.toml", data / "profiles/mine.toml")
    shutil.copy(FIXTURES / "registration.json", data / "tiles/7.json")


def check_the_same(new, old):
    assert new["version"] == __version__ and new["stopped"]
    for key in ("stop_reason", "profile"):
        assert new[key] == old[key]
    assert set(new["profiles"]) >= set(old["profiles"]) >= {"mine"}
    for key in ("name", "spec", "enabled", "strength"):
        assert [device[key] for device in new["devices"]] == [device[key] for device in old["devices"]]
    for table, settings in old["settings"].items():
        assert holds(new["settings"][table], settings), table


def holds(new, old):
    """Whether `new` has all that `old` has."""
    return all(holds(new[key], old[key]) for key in old) if isinstance(old, dict) else new == old


def touch(app, socket, depth):
    # A contact that never changes is taken to be stuck.
    depths, end_s = itertools.cycle((depth, depth - 0.001)), time.monotonic() + HOLD_S
    wait_for(lambda: app.game.send(f"OGB/Orf/{socket}/PenOthers", next(depths)) or time.monotonic() > end_s)


def reactions(app, boards):
    """For a deep and then a shallow touch of each socket: the least and most sent to each axis that ran."""
    found = {}
    for socket in "AB":
        # The way there from rest depends on timing, so it is not compared.
        touch(app, socket, 0.05)
        since_s = time.perf_counter()
        for depth in (1.0, 0.05):
            touch(app, socket, depth)
        for name, board in boards.items():
            sent = board.motion(since_s)
            found[socket, name] = {
                axis: (min(values) if axis == "L0" else 0, max(values))
                for axis in {command.axis for command in sent}
                if (values := [command.value for command in sent if command.axis == axis])
            }
        app.game.send(f"OGB/Orf/{socket}/PenOthers", 0.0)
        wait_for(lambda: not any(board.level() for board in boards.values()), "the motors to rest")
        time.sleep(HOLD_S)
    return found


def digests(folder, *patterns):
    files = (path for pattern in patterns for path in folder.glob(pattern) if path.is_file())
    return {path: hashlib.sha256(path.read_bytes()).hexdigest() for path in files}
