"""The real program with a paired device on each driver, a moving game, and the checks that must hold."""

import contextlib
import math
import threading
import time
from itertools import pairwise

from sensa_tray.config import files
from sensa_tray.config.profile import load_profile
from sensa_tray.config.settings import SettingsFile
from sensa_tray.features.registry import Settings
from tests.rigs import ble_toys
from tests.rigs.app import App, Game
from tests.rigs.bluez import BlueZ
from tests.rigs.buttplug_real import LUSH, RealButtplug
from tests.rigs.faults import Faults, SmallDisk
from tests.rigs.tcode_firmware import PtyFirmware
from tests.rigs.tcp_tap import TcpTap
from tests.rigs.waiting import wait_for

SOURCE_TIMEOUT_S = 1.0
DEVICES = ("serial", "bluetooth", "intiface")
STROKE_RANGE, STROKE_SPEED_PER_S = (0.3, 0.7), 1.5
# Of 9999 on the serial board, and of 20 on the toys.
TOP_STEPS = {"serial": 6000, "bluetooth": 10, "intiface": 15}

PROFILE = """format = 1
[signals.touch]
kind = "ogb"
path = "zone"
[signals.depth]
kind = "ogb"
path = "plug"
[[mappings]]
signal = "touch"
channel = "vibrate"
[[mappings]]
signal = "depth"
channel = "stroke"
idle_s = 0
"""
SETTINGS = f"""format = 1
profile = "mine"
source_timeout_s = {SOURCE_TIMEOUT_S}
[devices.serial]
spec = "{{serial}}"
features.L0 = {{{{ range = {list(STROKE_RANGE)}, speed = {STROKE_SPEED_PER_S} }}}}
features.V0.range = [0, 0.6]
[devices.bluetooth]
spec = "{{bluetooth}}"
features.motor1.range = [0, 0.5]
[devices.server]
spec = "{{intiface}}"
[devices.intiface]
spec = "{{intiface}}#Lovense Lush"
features.motor1.range = [0, 0.75]
"""


class Player:
    """A game whose contacts move at 50 Hz, over the whole range and faster than the limits allow."""

    def __init__(self, osc_port):
        self.game = Game()
        self.game.osc_port = osc_port
        self.touching = self.sending = True
        self.lock = threading.Lock()
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._play, daemon=True)
        self._thread.start()

    def kill(self):
        self._done.set()
        self._thread.join()
        self.game.close()

    def let_go(self):
        with self.lock:
            self.touching = False
            self.game.set({"OGB/Touch/Head/Others": 0.0, "OGB/Pen/P/PenOthers": 0.0})

    def _play(self):
        while not self._done.wait(0.02):
            wave = 0.55 + 0.45 * math.sin(9 * time.perf_counter())
            with self.lock:
                if self.sending:
                    self.game.send("VelocityX", wave)
                if self.sending and self.touching:
                    self.game.set({"OGB/Touch/Head/Others": wave, "OGB/Pen/P/PenOthers": wave})


class World(contextlib.ExitStack):
    def __init__(self, folder, slack_s, words=(), guardian=False):
        super().__init__()
        self._words, self._guardian = words, guardian
        self.slack_s = slack_s
        # For each kind of deadline, the longest that any device took.
        self.slowest_s = {}
        self.port_path = folder / "port"
        self.disk = self.enter_context(contextlib.closing(SmallDisk(folder / "home")))
        self.home = self.disk.outside
        self.bluez = self.enter_context(BlueZ())
        self.toy = self.bluez.add(ble_toys.lovense("Z"))
        self.server = RealButtplug(LUSH)
        # A command that crosses a toy's removal earns an error, on which this build of the server panics.
        self.callback(self.server.__exit__, "panics are expected")
        self.tap = self.enter_context(contextlib.closing(TcpTap(int(self.server.url.rpartition(":")[2]))))
        self.board = None
        self.plug_in_board()
        self.callback(lambda: self.board.close())
        specs = {"serial": self.board.spec, "bluetooth": self.toy.spec}
        self.settings_path, self.profile_path = (
            self.home / "settings.toml",
            self.home / "profiles" / "mine.toml",
        )
        self.settings_path.write_text(
            SETTINGS.format(**specs, intiface=f"buttplug:ws://127.0.0.1:{self.tap.port}")
        )
        self.profile_path.parent.mkdir()
        self.profile_path.write_text(PROFILE)
        self._saved = self._read_saved()
        self.app = self.faults = self.player = None
        self.callback(self.end_program)
        self.start_program()

    def plug_in_board(self):
        self.board = PtyFirmware(link=self.port_path).__enter__()

    def start_program(self):
        self.end_program()
        self.faults = Faults()
        command = self.disk.enter + self.faults.command
        env = self.disk.env | self.bluez.env
        self.app = App(self.home, *self._words, command=command, env=env, guardian=self._guardian).__enter__()
        self.restart_game()

    def end_program(self):
        if self.player:
            self.player.kill()
        if self.app:
            self.faults.close()
            self.app.close()
            assert "Traceback" not in self.app.output, self.app.output
        self.player = self.app = None

    def restart_game(self):
        if self.player:
            self.player.kill()
        self.player = Player(self.app.game.osc_port)

    def steps(self, device):
        """(time, step) of every level that the device's motor was given."""
        if device == "serial":
            return [(command.at_s, command.value) for command in self.board.sent_to("V0")]
        toy_writes = [(write.time_s, write.data) for write in self.toy.writes.copy()]
        writes = toy_writes if device == "bluetooth" else self.server.timed_writes(LUSH)
        return [(at_s, int(data[8:-1])) for at_s, data in writes if data.startswith(b"Vibrate:")]

    def is_running(self, device, since_s=0.0):
        steps = self.steps(device)
        return bool(steps and steps[-1][1] and steps[-1][0] >= since_s)

    def get_moving(self):
        """Until every motor follows the game again. Resume also retries a device that kept dropping out."""
        self.player.touching = self.player.sending = True
        since_s = resumed_s = time.perf_counter()
        self.app.send("resume")

        def all_running():
            nonlocal resumed_s
            if time.perf_counter() > resumed_s + 2:
                resumed_s = time.perf_counter()
                self.app.send("resume")
            return all(self.is_running(device, since_s) for device in DEVICES)

        wait_for(
            all_running, lambda: f"every motor to run: {self.app.status()['devices']}", 30 + self.slack_s
        )

    def expect_off(self, since_s, kind, within_s, devices=DEVICES):
        """Each motor is off by the deadline, and stays off; the stroker gets no more moves."""
        limit_s = within_s + self.slack_s
        wait_for(
            lambda: not any(map(self.is_running, devices)),
            lambda: f"{[device for device in devices if self.is_running(device)]} to stop",
            limit_s + 10,
        )
        time.sleep(0.2)
        for device in devices:
            wait_for(lambda device=device: not self.is_running(device), f"{device} to stay off", limit_s)
            steps = self.steps(device)
            last_on = max((index for index, (_, step) in enumerate(steps) if step), default=None)
            off_s = since_s if last_on is None else steps[min(last_on + 1, len(steps) - 1)][0]
            moves_s = [move.at_s for move in self.board.sent_to("L0")] if device == "serial" else []
            took_s = max([off_s, *moves_s[-1:]]) - since_s
            self.slowest_s[kind] = max(self.slowest_s.get(kind, 0.0), took_s)
            assert took_s <= limit_s, f"{device} ran for {took_s:.3f} s; the deadline is {within_s} s"

    def check_limits(self):
        assert not self.board.malformed, self.board.malformed
        for device, top in TOP_STEPS.items():
            assert all(step <= top for _, step in self.steps(device)), f"{device} went above its range"
        moves, stops_s = self.board.sent_to("L0"), self.board.stops()
        low, high = (end * 9999 for end in STROKE_RANGE)
        assert all(low - 1 <= move.value <= high + 1 for move in moves), "the stroker left its range"
        for before, move in pairwise(moves):
            # A stop freezes the axis short of its target, so the next move does not start from there.
            if not any(before.at_s <= stop_s <= move.at_s for stop_s in stops_s):
                reach = STROKE_SPEED_PER_S * 9999 * move.duration_ms / 1000
                assert abs(move.value - before.value) <= reach + 2, f"too fast: {before}, {move}"
        # Only the last of each is needed from here on.
        del (
            self.board.commands[:-50],
            self.board.lines[:-200],
            self.toy.writes[:-20],
            self.server.events[:-50],
        )

    def check_files(self):
        assert self._read_saved() == self._saved, "a profile or a pairing was lost"

    def _read_saved(self):
        devices = SettingsFile(self.settings_path, Settings).require().devices
        pairings = {name: (device.spec, device.features) for name, device in devices.items()}
        assert files.read_text(self.profile_path)
        return pairings, load_profile(self.profile_path).profile.mappings
