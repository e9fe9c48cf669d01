"""The installed command, and a sender that stands in for the game."""

import contextlib
import json
import os
import socket
import subprocess
import sys
import threading
from pathlib import Path

import psutil
from pythonosc.osc_message import OscMessage
from pythonosc.osc_message_builder import OscMessageBuilder

from sensa_tray.config.home import Home
from sensa_tray.control.client import Client, NotRunningError
from sensa_tray.errors import SensaError
from tests.rigs.waiting import wait_for

_SCRIPT = Path(sys.executable).with_name("sensa")
SENSA = [str(_SCRIPT)] if _SCRIPT.exists() else [sys.executable, "-m", "sensa_tray"]
_DESKTOP = ("DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS")
# The real program, on a computer whose only serial port is the rig's. It asks no Intiface server.
_WITH_ONE_PORT = """
import runpy, sys
from serial.tools.list_ports_common import ListPortInfo
from sensa_drivers import discovery
from sensa_drivers.tcode import ports

port = ListPortInfo(sys.argv.pop(1))
ports.listed = lambda: [port]
discovery.search_server = lambda *arguments: None
runpy.run_module("sensa_tray", run_name="__main__")
"""


def with_one_port(path):
    """A `command` for `App`."""
    return [sys.executable, "-c", _WITH_ONE_PORT, path]


def environment(home, extra=None):
    """Cut off from the desktop of whoever runs the tests, unless `extra` gives one."""
    inherited = {name: value for name, value in os.environ.items() if name not in _DESKTOP}
    no_bus = f"unix:path={Path(home) / 'no-bus'}"
    buses = {"DBUS_SESSION_BUS_ADDRESS": no_bus, "DBUS_SYSTEM_BUS_ADDRESS": no_bus}
    return buses | {"SENSA_GUARDIAN": "off"} | inherited | {"SENSA_HOME": str(home)} | (extra or {})


def sensa(home, *words, env=None, **options):
    """Run one command to its end."""
    result = subprocess.run(
        [*SENSA, *map(str, words)],
        env=environment(home, env),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=120,
        **({"stdin": subprocess.DEVNULL} if "input" not in options else {}) | options,
    )
    assert "Traceback" not in result.stderr, result.stderr
    return result


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def datagram(name, value):
    message = OscMessageBuilder(name if name.startswith("/") else f"/avatar/parameters/{name}")
    message.add_arg(value)
    return message.build().dgram


class Game:
    """Sends parameters over real UDP, and collects what is written to its own input port."""

    def __init__(self):
        self.osc_port = None
        self._sender = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._sender.bind(("127.0.0.1", 0))
        self._input = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._input.bind(("127.0.0.1", 0))
        self._input.setblocking(False)
        self.port = self._input.getsockname()[1]
        self._written = []

    def send_raw(self, data):
        self._sender.sendto(data, ("127.0.0.1", self.osc_port))

    def send(self, name, value):
        self.send_raw(datagram(name, value))

    def set(self, values):
        for name, value in values.items():
            self.send(name, value)

    @contextlib.contextmanager
    def alive(self):
        """Body movement, as from a player in a headset, so that held values do not go stale."""
        done = threading.Event()

        def fidget():
            while not done.wait(0.05):
                self.send("VelocityX", 0.0)

        thread = threading.Thread(target=fidget, daemon=True)
        thread.start()
        try:
            yield self
        finally:
            done.set()
            thread.join()

    def written(self):
        """Every (name, value) written to the game so far."""
        with contextlib.suppress(BlockingIOError):
            while True:
                message = OscMessage(self._input.recv(65535))
                self._written.append((message.address.removeprefix("/avatar/parameters/"), message.params[0]))
        return list(self._written)

    def close(self):
        self._sender.close()
        self._input.close()


class App:
    """`with App(home, "--device", "virtual") as app:` runs `sensa run` on ports of its own.

    `app.game` sends to it. `command` replaces the executable, for a launcher that injects a fault.
    It has no guardian unless `guardian` is set; closing then also ends a program that was restarted.
    """

    def __init__(self, home, *words, env=None, headless=True, osc_port=0, command=SENSA, guardian=False):
        self._guardians = set()
        self._has_guardian = guardian
        env = ({"SENSA_GUARDIAN": "on"} if guardian else {}) | (env or {})
        self.home = home
        self.game = Game()
        self.client = Client(Home(home))
        network = ["--no-discovery", "--osc-port", osc_port, "--game-port", self.game.port]
        arguments = ["run", *(["--headless"] if headless else []), *network, *words]
        self.process = subprocess.Popen(
            [*command, *map(str, arguments)],
            env=environment(home, env),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        self._lines = []
        self._reader = threading.Thread(target=lambda: self._lines.extend(self.process.stdout), daemon=True)
        self._reader.start()

    @property
    def output(self):
        return "".join(self._lines)

    def __enter__(self):
        try:
            self.game.osc_port = wait_for(self.try_status, "the program to start", 90)["osc_port"]
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, error_type, *details):
        self.close()
        assert error_type or "Traceback" not in self.output, self.output

    def try_status(self):
        if self.process.poll() is not None:
            self._reader.join(5)
            raise AssertionError(f"it ended with status {self.process.returncode}:\n{self.output}")
        with contextlib.suppress(NotRunningError):
            return self.status()

    def status(self):
        status = self.client.status(60)
        if self._has_guardian and status["guardian"]["pid"]:
            with contextlib.suppress(psutil.NoSuchProcess):
                self._guardians.add(psutil.Process(status["guardian"]["pid"]))
        return status

    def send(self, command, **fields):
        return self.client.send(json.dumps({"command": command, **fields}).encode())

    def wait_status(self, condition, timeout_s=20):
        """The first status for which `condition` holds."""
        return wait_for(
            lambda: (status := self.status()) and condition(status) and status,
            lambda: f"a status other than {self.status()}",
            timeout_s,
        )

    def wait_connected(self, count=1):
        return self.wait_status(lambda status: sum(d["connected"] for d in status["devices"]) >= count, 60)

    def cli(self, *words):
        return sensa(self.home, *words)

    def wait_guardian(self, other_than=None):
        """The guardian's process, once it is watching."""
        known = (None, other_than and other_than.pid)
        status = self.wait_status(lambda status: status["guardian"]["pid"] not in known, 60)
        assert status["guardian"]["state"] == "watching", status["guardian"]
        return psutil.Process(status["guardian"]["pid"])

    def restarted(self):
        """The process that the guardian started in this one's place, if it is running."""
        note = Home(self.home).run / "restarted.pid"
        with contextlib.suppress(OSError, ValueError, psutil.Error):
            process = psutil.Process(int(note.read_text()))
            # Its id could since have gone to another process.
            if str(self.game.port) in process.cmdline() and not has_ended(process):
                return process
        return None

    def try_restarted_status(self):
        # Not `status`, which would wait at closing for a guardian that ends only with this program.
        with contextlib.suppress(NotRunningError):
            return self.client.status(60)

    def _end_successors(self):
        wait_for(lambda: all(map(has_ended, self._guardians)), "the guardian to end", 60)
        if process := self.restarted():
            process.kill()
            wait_for(lambda: has_ended(process), "the restarted program to end")

    def close(self):
        if self.process.poll() is None and self._has_guardian:
            # On Windows, terminating it would be a crash.
            with contextlib.suppress(SensaError, subprocess.TimeoutExpired):
                self.send("quit")
                self.process.wait(20)
        if self.process.poll() is None:
            self.process.terminate()
            try:
                self.process.wait(20)
            except subprocess.TimeoutExpired:
                self.process.kill()
                self.process.wait()
        self._reader.join(5)
        # Closing would wait for the reader, and under Wine a child's console can keep the pipe open.
        if not self._reader.is_alive():
            self.process.stdout.close()
        if self._has_guardian:
            self._end_successors()
        self.game.close()
