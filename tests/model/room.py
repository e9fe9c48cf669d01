"""The real program among stand-in devices and a game, reached only through its API and its files."""

import contextlib
import tempfile
import threading
import time
from pathlib import Path

from sensa_tray.errors import SensaError
from tests.model.clients import Clients
from tests.model.wishes import MOTORS
from tests.rigs.app import App, has_ended
from tests.rigs.buttplug_faulty import FaultyButtplug, record
from tests.rigs.tcode_firmware import TcpFirmware
from tests.rigs.waiting import wait_for

TOY_STEPS, BOARD_STEPS = 20, 9999
RECORDS = {
    "lush": record(0, "Lovense Lush"),
    "edge": record(1, "Lovense Edge", ("Vibrate", "Vibrate")),
    "twin1": record(2, "Lovense Hush"),
    "twin2": record(3, "Lovense Hush"),
}
_NAMES_ON_SERVER = {toy: each["DeviceName"] for toy, each in RECORDS.items()} | {"twin2": "Lovense Hush (2)"}


_PARTNER = """format = 1
allow_spatial = true
[signals.depth]
kind = "ogb"
path = "plug/Head"
[signals.partner]
kind = "partner"
contact = "depth"
[[mappings]]
signal = "partner.depth"
channel = "stroke"
[[mappings]]
signal = "partner.roll"
channel = "roll"
input = [-30, 30]
[[mappings]]
signal = "partner.depth"
channel = "vibrate"
input = [0.0, 0.25]
output = [0.0, {}]
"""


def profile_text(wish, edge_name):
    if wish.spatial:
        return _PARTNER.format(wish.top)
    text = 'format = 1\n[signals.touch]\nkind = "ogb"\npath = "zone"\n'
    text += '[signals.depth]\nkind = "ogb"\npath = "plug/P"\n'
    text += '[[mappings]]\nsignal = "depth"\nchannel = "stroke"\n'
    vibrate = '[[mappings]]\nsignal = "touch"\nchannel = "vibrate"\noutput = [0.0, {}]\n'
    text += vibrate.format(wish.top)
    for (_, feature), top in wish.aimed.items():
        text += vibrate.format(top) + f'device = "{edge_name}/{feature}"\n'
    return text


class Room(contextlib.ExitStack):
    def __init__(self, wishes, guardian):
        super().__init__()
        self._guardian = guardian
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.home = self.folder / "home"
        self.settings_path = self.home / "settings.toml"
        self.board = self.enter_context(TcpFirmware())
        self.server = self.enter_context(FaultyButtplug(*RECORDS.values()))
        self.specs = {"board": self.board.spec, "server": self.server.spec}
        self.specs |= {toy: f"{self.server.spec}#{name}" for toy, name in _NAMES_ON_SERVER.items()}
        self.names = {device: device for device in self.specs}
        # The files that are missing or unreadable, with what they held.
        self.damaged = {}
        self.clients = self.enter_context(Clients())
        # The fields of the jog that is being held.
        self.jog = None
        # The stop that the headset's panel showed when Feel while adjusting was chosen.
        self.feeling_since = None
        self.app = None
        # What the last command returned, or its refusal.
        self.result = None
        self._levels = dict.fromkeys(MOTORS, 0.0)
        self._requests_read = self._commands_read = 0
        self._write_files(wishes)
        self.callback(self.quit)

    def start(self):
        self.app = App(self.home, guardian=self._guardian).__enter__()
        self.meet(self.app.game.osc_port)
        self._quitting = threading.Event()
        self._threads = [threading.Thread(target=job, daemon=True) for job in (self._play, self._hold)]
        for thread in self._threads:
            thread.start()

    def meet(self, osc_port):
        """A program that has just started."""
        self.feeling_since = None
        self.clients.send_to(osc_port)

    def quit(self):
        if self.app:
            self._quitting.set()
            for thread in self._threads:
                thread.join()
            app, self.app = self.app, None
            if successor := app.restarted():
                successor.terminate()
                wait_for(lambda: has_ended(successor), "the restarted program to end", 60)
            app.__exit__(None)

    def ask(self, command, **fields):
        """Whether it was carried out. A refusal is an answer; no answer, or an internal error, is a fault."""
        try:
            self.result = self.app.send(command, **fields)
        except SensaError as error:
            status = self.app.status()
            assert "internal error" not in f"{error} {status['stop_reason']}", self.app.output
            self.result = error
            return False
        return True

    def profile_path(self, name):
        return self.home / "profiles" / f"{name}.toml"

    def is_present(self, device):
        return device not in RECORDS or RECORDS[device]["DeviceIndex"] in self.server.records

    def switch_off(self, toy):
        if self.is_present(toy):
            index = RECORDS[toy]["DeviceIndex"]
            self.server.remove(index)
            self.server.requests.append((time.perf_counter(), "StopDeviceCmd", {"DeviceIndex": index}))

    def read_wire(self):
        """Since the last call: each (motor, level) that was written, and each (axis, target) of the board."""
        commands = self.board.commands[self._commands_read :]
        requests = self.server.requests[self._requests_read :]
        self._commands_read += len(commands)
        self._requests_read += len(requests)
        writes = [(("board", "V0"), c.value / BOARD_STEPS) for c in commands if c.axis == "V0"]
        writes += [write for _, name, body in requests for write in _toy_writes(name, body)]
        self._levels.update(writes)
        for device, feature in MOTORS:
            # A toy that is switched off is still, and a server stops its toys when its client leaves.
            if device in RECORDS and not (self.is_present(device) and self.server.has_client):
                self._levels[device, feature] = 0.0
        moves = [c for c in commands if c.axis[0] in "LR" or (c.axis[0] == "A" and c.value)]
        return writes, [(c.axis, c.value / BOARD_STEPS) for c in moves]

    def level(self, motor):
        return self._levels[motor]

    def _write_files(self, wishes):
        self.profile_path("").parent.mkdir(parents=True)
        for name, wish in wishes.profiles.items():
            self.profile_path(name).write_text(profile_text(wish, "edge"))
        # A long timeout, so that a busy machine is not taken for a silent game.
        text = f'format = 1\nprofile = "{wishes.profile}"\nsource_timeout_s = 60\n'
        for device, wish in wishes.devices.items():
            text += f'[devices.{device}]\nspec = "{self.specs[device]}"\n'
            text += "" if wish.paired else "paired = false\n"
            for feature, limit in wish.limits.items():
                text += f"[devices.{device}.features.{feature}]\nrange = [0.0, {limit}]\n"
            if device == "board":
                text += f"[devices.board.features.L0]\nrange = {list(wishes.travel)}\n"
        self.settings_path.write_text(text)

    def _play(self):
        while not self._quitting.wait(0.04):
            self.clients.play()

    def _hold(self):
        """What lasts only while it is repeated."""
        while not self._quitting.wait(0.08):
            if jog := self.jog:
                with contextlib.suppress(SensaError):
                    self.app.send("jog_device", **jog)
            if (seen := self.feeling_since) is not None:
                with contextlib.suppress(SensaError):
                    self.app.send("lift_afk_pause", seen=seen)


def _toy_writes(name, body):
    toys = [toy for toy, each in RECORDS.items() if body.get("DeviceIndex") in (None, each["DeviceIndex"])]
    if name == "ScalarCmd":
        return [((toys[0], f"motor{part['Index'] + 1}"), part["Scalar"]) for part in body["Scalars"]]
    if name in ("StopDeviceCmd", "StopAllDevices", "RequestServerInfo"):
        return [(motor, 0.0) for motor in MOTORS if motor[0] in toys]
    return []
