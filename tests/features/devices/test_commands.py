"""The device service with real settings, profiles and drivers, on a clock that the test moves."""

import math
import threading
from types import SimpleNamespace

import pytest

from sensa_drivers import Latch
from sensa_drivers.witness import Witnesses
from sensa_tray.config.active_profile import ActiveProfile
from sensa_tray.config.home import Home
from sensa_tray.config.library import ProfileLibrary
from sensa_tray.control.assessment import assess
from sensa_tray.errors import BadInputError, SensaError
from sensa_tray.features.devices import api as c
from sensa_tray.features.devices.checks import checks
from sensa_tray.features.devices.service import DeviceService
from sensa_tray.features.registry import Snapshot, open_settings
from sensa_tray.runtime.options import Options
from tests.rigs.buttplug_faulty import FaultyButtplug, record
from tests.rigs.tcode_firmware import TcpFirmware
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.portable


def problems(devices=(), hearing=False):
    return [k.text for k in checks(devices, c.PairingStatus(), hearing) if k.state == "broken"]


class Program:
    def __init__(self, *named, profile="default", demo=False):
        self.home, self.now_s, self.notices = Home(), 0.0, []
        self.settings, self.latch = open_settings(self.home), Latch()
        self.profile = ActiveProfile(ProfileLibrary(self.home), profile, lambda _: None)
        self.loop = SimpleNamespace(
            last_input_s=-math.inf,
            channels=dict,
            surroundings=lambda: None,
            redrive=lambda: None,
            add_output=lambda drive: setattr(self, "drive", drive),
            narrow_to=lambda reaches: setattr(self, "reaches", reaches),
        )
        context = SimpleNamespace(
            home=self.home,
            options=Options(devices=named, demo=demo),
            settings=self.settings,
            profile=self.profile,
            latch=self.latch,
            engine=self.loop,
            view=self.loop,
            witnesses=Witnesses(),
            notify=lambda *notice: self.notices.append(notice),
        )
        self.service = DeviceService(context, lambda: self.now_s)

    def __enter__(self):
        self.service.start()
        return self

    def __exit__(self, *_):
        try:
            self.service.close()
        except SensaError as error:
            self.parting_problem = str(error)

    def send(self, command):
        return self.service.handlers()[type(command)](command)

    def snapshot(self):
        self.service.tick(self.now_s)
        report = self.service.report(Snapshot(version=""))
        snapshot = Snapshot(version="", **{key.name: value for key, value in report.status.items()})
        assess(snapshot, report.checks)
        return snapshot

    def devices(self):
        return {device.name: device for device in self.snapshot().devices}

    def wait(self, name, state="connected"):
        return wait_for(lambda: (d := self.devices().get(name)) and d.state == state and d, self.devices)

    def vibrate_until(self, value, condition):
        def step():
            self.now_s += 0.1
            self.snapshot()
            self.drive({(None, "vibrate"): value})
            return condition()

        wait_for(step)


def write_settings(text):
    Home().config.mkdir(parents=True, exist_ok=True)
    Home().settings.write_text(text, encoding="utf-8")


def test_a_paired_device_is_left_alone_until_input_and_released_five_minutes_after():
    with TcpFirmware() as board, Program() as program:
        assert program.send(c.PairDevice(board.spec)).name == "TCode"
        assert (program.devices()["TCode"].state, board.lines) == ("released", [])
        program.loop.last_input_s = 0.0
        program.wait("TCode")
        program.now_s = 299.0
        assert program.devices()["TCode"].connected
        on_connecting = wait_for(board.stops)
        program.now_s = 300.0
        program.wait("TCode", "released")
        wait_for(lambda: board.stops()[len(on_connecting) :])
        assert program.notices == []


def test_always_connected_release_connect_and_disable():
    with Program() as program:
        program.send(c.PairDevice("virtual", "Toy"))
        program.send(c.ConfigureDevice("toy", always_connected=True))
        program.wait("Toy")
        program.send(c.ReleaseDevices())
        assert (program.devices()["Toy"].state, program.snapshot().pairing.released) == ("released", True)
        program.send(c.ConnectDevices())
        program.wait("Toy")
        program.send(c.ConfigureDevice("Toy", enabled=False))
        assert program.devices()["Toy"].state == "disabled"
        with pytest.raises(BadInputError, match="is disabled"):
            program.send(c.JogDevice("Toy", "motor1", 1.0))


def test_a_buttplug_device_keeps_its_settings_when_its_index_changes():
    with FaultyButtplug(record(0, "Edge"), record(1, "Lush")) as server:
        with Program(server.spec) as program:
            program.wait("Edge")
            program.send(c.ConfigureDevice("Edge", strength=50))
            program.vibrate_until(1.0, lambda: (server.level(0), server.level(1)) == (0.5, 1.0))
            assert list(program.devices()) == ["Edge", "Lush"]
        server.records = {0: record(0, "Lush"), 5: record(5, "Edge")}
        with Program(server.spec) as program:
            program.vibrate_until(1.0, lambda: (server.level(5), server.level(0)) == (0.5, 1.0))
        with Program() as program:
            program.loop.last_input_s = 0.0
            assert [(d.name, d.paired, d.state) for d in program.snapshot().devices] == [
                ("Edge", False, "released")
            ]


def test_pairing_one_toy_of_a_server_leaves_its_others_alone():
    with FaultyButtplug(record(0, "Edge"), record(1, "Lush")) as server, Program() as program:
        program.send(c.ScanDevices(60, ["intiface"], server.url))
        edge, _ = wait_for(lambda: len(found := program.snapshot().pairing.found) == 2 and found)
        program.send(c.PairDevice(edge.spec))
        program.send(c.StopScan())
        assert [found.paired for found in program.snapshot().pairing.found] == [True, False]
        assert [feature.name for feature in program.devices()["Edge"].features] == ["motor1"]
        program.loop.last_input_s = 0.0
        program.vibrate_until(1.0, lambda: server.level(0) == 1.0)
        assert server.levels(1) == []


def test_a_paired_server_brings_its_toys_and_takes_them_when_forgotten():
    with FaultyButtplug() as server, Program() as program:
        program.send(c.PairDevice(server.spec))
        program.loop.last_input_s = 0.0
        wait_for(lambda: "has no device yet" in "".join(program.snapshot().problems))
        server.add(record(0, "Left/Right"))
        program.wait("Left Right")
        assert program.snapshot().problems == []
        program.send(c.LimitDevice("left right", range=(0, 0.5)))
        program.send(c.ForgetDevice("Intiface"))
        assert (program.devices(), program.settings.current.devices) == ({}, {})
        wait_for(lambda: not server.has_client)


def test_a_low_battery_and_a_lost_device_are_each_announced_once():
    with FaultyButtplug(record(0, "Lush", battery=True)) as server:
        server.battery = 9
        with Program(server.spec) as program:
            wait_for(lambda: program.wait("Lush").battery_low)
            program.snapshot()
            server.remove(0)
            assert program.wait("Lush", "retrying").problem.startswith("Lush: Intiface")
            program.snapshot()
            assert program.notices == [
                ("battery_low", "The battery of Lush is at 9%."),
                ("device_lost", "Lush is disconnected."),
            ]


def test_a_device_that_was_never_switched_on_is_a_problem_only_if_none_is():
    absent = c.DeviceStatus(name="B", spec="", connected=False, problem="B: Off.")
    present = c.DeviceStatus(name="A", spec="", connected=True)
    assert problems(devices=[absent]) == ["B: Off."]
    assert problems(devices=[absent, present]) == []
    absent.expected = True
    assert problems(devices=[absent, present]) == ["B: Off."]
    assert "No device is paired" in problems(hearing=True)[0]


def test_a_demo_drives_no_paired_device():
    write_settings('[devices.Real]\nspec = "virtual:real"\nalways_connected = true\n')
    with Program("virtual", demo=True) as program:
        assert list(program.devices()) == ["virtual"]


def test_nothing_is_connected_while_the_saved_limits_cannot_be_read():
    write_settings("[devices")
    with Program("virtual") as program:
        assert program.devices()["virtual"].state == "released"


def test_a_range_that_the_board_rules_out_is_reported():
    with TcpFirmware(axes=("L0 0 1000 Up",)) as board, Program(board.spec) as program:
        program.wait("TCode")
        assert "L0 is not moved" in " ".join(program.snapshot().problems)


def test_settings_that_would_be_ignored_are_reported():
    write_settings(
        '[devices.A]\nspec = "virtual"\nfeatures.strok.speed = 1\nfeatures.stroke.channel = "vibrate"\n'
        '[devices.B]\nspec = "usb:1"\n[devices.C]\nspec = "virtual:c"\noptions.dtr = false\n'
        '[devices.D]\nspec = "virtual:d"\n[devices.E]\nspec = "Virtual:d"\n'
    )
    with Program("virtual") as program:
        program.wait("A")
        program.profile.edit({("mappings", 0, "device"): "a/motor9"})
        text = " ".join(program.snapshot().problems)
        for words in (
            "'strok'",
            "cannot follow vibrate",
            "devices.B.spec",
            "'dtr'",
            "same device",
            "a/motor9",
        ):
            assert words in text
        program.send(c.ForgetDevice("b"))
        assert "B" not in program.settings.current.devices


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (c.LimitDevice("Toy", range=(0.9, 0.1)), "lowest value first"),
        (c.LimitDevice("Toy", range=(0, 80)), "at most 1"),
        (c.LimitDevice("Toy", speed=math.nan), "finite"),
        (c.LimitDevice("Toy", "motor1", speed=1), "only a range"),
        (c.LimitDevice("Toi", speed=1), "Toy"),
        (c.AssignFeature("Toy", "motor3", "none"), "no feature named"),
        (c.AssignFeature("Toy", "stroke", "vibrate"), "cannot follow"),
        (c.ConfigureDevice("Toy", strength=150), "at most 100"),
        (c.ConfigureDevice("Toy", options={"dtr": "on"}), "not an option"),
        (c.RenameDevice("Toy", "a/b"), "no slash"),
        (c.PairDevice("virtual:2", "TOY"), "already a device"),
        (c.PairDevice("Lush"), "like COM3, 192.168.1.20"),
        (c.JogDevice("Toy", "motor1", math.nan), "from 0 to 1"),
        (c.ScanDevices(0), "A scan lasts"),
        (c.SetReactions("Toy", "", c.Reactions(parts=["sockit/A"])), "socket"),
    ],
)
def test_a_bad_command_is_explained_and_saves_nothing(command, message):
    write_settings('[devices.Toy]\nspec = "virtual"\n')
    with Program("virtual") as program:
        program.wait("Toy")
        before = program.home.settings.read_bytes()
        with pytest.raises(BadInputError, match=message):
            program.send(command)
        assert program.home.settings.read_bytes() == before
        assert not program.home.profiles.exists()


def test_pairing_again_and_renaming_keep_limits_and_aimed_mappings():
    with Program("virtual") as program:
        program.wait("virtual")
        program.send(c.LimitDevice("virtual", range=(0.4, 0.6), acceleration=5))
        program.send(c.SetReactions("virtual", "motor2", c.Reactions(parts=["zone/Head"])))
        program.profile.library.edit("gentle", {("mappings", 0, "device"): "Virtual"})
        program.send(c.PairDevice("virtual", "First"))
        program.send(c.RenameDevice("first", "Second"))
        device = program.devices()["Second"]
        assert (device.paired, device.connected) == (True, True)
        assert (device.features[0].range, device.features[0].acceleration) == ((0.4, 0.6), 5)
        assert device.features[2].reacts_to == c.Reactions(parts=["zone/Head"], own=False)
        assert program.profile.library.load("gentle").profile.mappings[0].device == "Second"


def test_a_jog_obeys_the_limits_and_the_latch_and_expires():
    def output():
        return program.devices()["virtual"].features[1].output

    with Program("virtual") as program:
        program.wait("virtual")
        program.send(c.LimitDevice("virtual", "motor1", range=(0, 0.3)))
        program.send(c.JogDevice("virtual", "motor1", 1.0))
        wait_for(lambda: output() == 0.3)
        program.now_s += 0.5
        wait_for(lambda: output() == 0)
        program.latch.set("a test")
        for command in (c.JogDevice("virtual", "motor1", 1.0), c.RunDeviceTest("virtual")):
            with pytest.raises(SensaError, match="Output is stopped"):
                program.send(command)


@pytest.mark.parametrize("stop", ["latch", "suspend"])
def test_any_stop_ends_a_test_for_good(stop):
    errors = []

    def run():
        with pytest.raises(SensaError) as caught:
            program.send(c.RunDeviceTest("virtual"))
        errors.append(str(caught.value))

    with Program("virtual") as program:
        thread = threading.Thread(target=run)
        thread.start()
        wait_for(lambda: program.wait("virtual").features[0].output)
        if stop == "latch":
            program.latch.set("a test")
            program.latch.clear()
        else:
            program.service.stop_outputs("sleep", 20)
        thread.join()
        assert errors == ["The test of virtual was stopped."]


def test_a_renamed_device_never_falls_back_to_the_general_mappings():
    values = {(None, "vibrate"): 1.0, ("Old", "vibrate"): 0.25}
    write_settings('[devices.Old]\nspec = "virtual"\n')
    with Program("virtual") as program:
        program.wait("Old")
        program.drive(values)
        program.send(c.RenameDevice("Old", "Toy"))
        program.now_s += 0.1
        program.drive(values | {("Old", "vibrate"): 0.5})
        wait_for(lambda: program.devices()["Toy"].features[1].output == 0.5)
