"""A device that is forgotten, renamed or taken for another is never stronger for it."""

import subprocess
import sys

import pytest

from sensa_tray.config import files
from sensa_tray.config.home import Home
from sensa_tray.config.settings import SettingsFile
from sensa_tray.devices.member import REST_S
from sensa_tray.errors import SensaError
from sensa_tray.features.devices import api as c
from sensa_tray.features.registry import Settings
from tests.features.devices.test_commands import Program, write_settings
from tests.rigs.buttplug_faulty import FaultyButtplug, record
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.portable


def pair_and_limit(program, server, name):
    program.send(c.PairDevice(server.spec))
    program.loop.last_input_s = 0.0
    program.wait(name)
    program.send(c.LimitDevice(name, range=(0, 0.3)))


def test_a_forgotten_toy_of_a_paired_server_is_off_and_keeps_its_limit():
    with FaultyButtplug(record(0, "Lush")) as server, Program() as program:
        pair_and_limit(program, server, "Lush")
        program.vibrate_until(1.0, lambda: server.level(0) == 0.3)
        assert "disabled" in program.send(c.ForgetDevice("Lush"))
        program.vibrate_until(1.0, lambda: server.level(0) == 0)
        program.send(c.ConfigureDevice("Lush", enabled=True))
        program.vibrate_until(1.0, lambda: server.level(0) == 0.3)
        assert max(server.levels(0)) == 0.3


@pytest.mark.parametrize(
    "command", [c.ConfigureDevice("Intiface", enabled=False), c.ForgetDevice("Intiface")]
)
def test_a_toy_that_was_just_tried_stops_with_its_server(command):
    with FaultyButtplug(record(0, "Lush")) as server, Program() as program:
        pair_and_limit(program, server, "Lush")
        program.send(c.JogDevice("Lush", "motor1", 0.5))
        program.vibrate_until(1.0, lambda: server.level(0) == 0.3)
        program.send(command)
        program.vibrate_until(1.0, lambda: not server.has_client)
        assert server.level(0) == 0


@pytest.mark.parametrize("limited", ["Lush", "Lush (2)"])
def test_two_of_one_model_share_the_narrowest_limit_and_another_model_does_not(limited):
    with (
        FaultyButtplug(record(0, "Lush"), record(1, "Lush"), record(2, "Edge")) as server,
        Program() as program,
    ):
        pair_and_limit(program, server, limited)
        program.vibrate_until(1.0, lambda: [server.level(index) for index in range(3)] == [0.3, 0.3, 1.0])
        assert "cannot be told apart" in " ".join(program.snapshot().problems)
        server.remove(0)
        server.remove(1)
        server.add(record(7, "Lush"))
        program.vibrate_until(1.0, lambda: server.level(7) == 0.3)
        assert max(*server.levels(0), *server.levels(1), *server.levels(7)) == 0.3


@pytest.mark.parametrize(("before", "after"), [(None, "Left"), ("Left", "Right"), ("Left", None)])
def test_a_toy_keeps_its_limit_when_its_display_name_changes(before, after):
    with FaultyButtplug(record(0, "Lush", DeviceDisplayName=before)) as server, Program() as program:
        pair_and_limit(program, server, before or "Lush")
        server.remove(0)
        server.add(record(1, "Lush", DeviceDisplayName=after))
        program.vibrate_until(1.0, lambda: server.level(1) == 0.3)
        assert "cannot be told apart" in " ".join(program.snapshot().problems)
        program.send(c.PairDevice(f"{server.spec}#{after or 'Lush'}", "Mine"))
        program.send(c.ConfigureDevice("Mine", always_connected=True))
        assert program.devices()["Mine"].features[0].range == (0, 0.3)
        assert max(server.levels(1)) == 0.3


def test_toys_with_display_names_have_limits_of_their_own():
    left, right = (
        record(index, "Lush", DeviceDisplayName=name) for index, name in enumerate(["Left", "Right"])
    )
    with FaultyButtplug(left, right) as server, Program() as program:
        pair_and_limit(program, server, "Left")
        program.vibrate_until(1.0, lambda: (server.level(0), server.level(1)) == (0.3, 1.0))


def test_the_twin_that_stays_keeps_the_limit_of_the_one_that_is_forgotten():
    spec = "buttplug:ws://127.0.0.1:1#Lush"
    write_settings(f'[devices.A]\nspec = "{spec}"\n[devices.B]\nspec = "{spec} (2)"\nstrength = 20\n')
    with Program() as program:
        program.send(c.ForgetDevice("B"))
        assert {name: device.strength for name, device in program.devices().items()} == {"A": 20}


def test_a_device_has_rested_only_after_a_while_without_output():
    with Program("virtual:a", "virtual:b") as program:
        program.wait("a")
        program.drive({("a", "vibrate"): 0.5})
        rested = program.settings.has_rested
        assert (rested("virtual:a"), rested("virtual:b"), rested("")) == (False, True, False)
        program.now_s += REST_S
        program.drive({("a", "vibrate"): 0.0})
        assert rested("virtual:a")


@pytest.mark.parametrize("disk_stays_full", [False, True])
@pytest.mark.parametrize("failing", range(6))
def test_a_rename_that_fails_at_any_save_leaves_the_device_with_its_mappings(
    failing, disk_stays_full, monkeypatch
):
    write_settings('[devices.Old]\nspec = "virtual"\n')
    with Program() as program:
        program.profile.edit({("mappings", 0, "device"): "Old"})
        program.profile.library.edit("gentle", {("mappings", 0, "device"): "old/motor1"})
        save_text, saves = files.save_text, iter(range(100))

        def save_or_fail(*arguments, **options):
            number = next(saves)
            if number == failing or (disk_stays_full and number > failing):
                raise SensaError("The disk is full.")
            save_text(*arguments, **options)

        monkeypatch.setattr(files, "save_text", save_or_fail)
        try:
            program.send(c.RenameDevice("Old", "New"))
            name = "New"
        except SensaError:
            name = "Old"
        assert (
            list(program.devices()) == list(SettingsFile(Home().settings, Settings).current.devices) == [name]
        )
        library = program.profile.library
        for loaded in (program.profile.current, library.load("default"), library.load("gentle")):
            aims = [(mapping.device or "").partition("/")[0].title() for mapping in loaded.profile.mappings]
            assert aims.count(name) == 1


def test_eight_pairings_at_once_are_all_saved():
    commands = [
        [sys.executable, "-m", "sensa_tray", "devices", "pair", f"tcode:udp://127.0.0.1:{n}"]
        for n in range(1, 9)
    ]
    running = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]
    wait_for(lambda: all(each.poll() is not None for each in running), timeout_s=120)
    assert [each.returncode for each in running] == [0] * 8
    assert (
        len({device.spec for device in SettingsFile(Home().settings, Settings).require().devices.values()})
        == 8
    )


def test_a_toy_named_for_this_run_keeps_its_limit_when_its_server_is_forgotten():
    with FaultyButtplug(record(0, "Lush")) as server, Program(f"{server.spec}#Lush") as program:
        pair_and_limit(program, server, "Lush")
        program.send(c.ForgetDevice("Intiface"))
        assert program.devices()["Lush"].features[0].range == (0, 0.3)
