"""The makers' own Buttplug server (7.1.5, spec v3) under Node. Tests see the bytes that a toy would get.

with RealButtplug(EDGE) as server:
    run("--device", server.spec)
    wait_for(lambda: b"Vibrate1:10;" in server.writes(EDGE))
"""

import json
import subprocess
import threading
import time
from pathlib import Path

import filelock

from tests.rigs import needs
from tests.rigs.waiting import wait_for

FOLDER = Path(__file__).with_name("buttplug_wasm")


def uuid(short):
    return f"0000{short}-0000-1000-8000-00805f9b34fb"


def toy(name, service, replies=None, toy_id=None):
    """`replies` maps the text of a write to the text that is notified back."""
    return {"id": toy_id or name, "name": name, "services": [service], "replies": replies or {}}


def lovense(code, toy_id=None, battery=85):
    replies = {"DeviceType;": f"{code}:11:0082059AD3BD;", "Battery;": f"{battery};"}
    return toy(f"LVS-{code}11", uuid("fff0"), replies, toy_id)


EDGE, NORA, LUSH = lovense("P"), lovense("A"), lovense("S")
KEON = toy("KEON", uuid("1900"))


def install():
    modules = FOLDER / "node_modules"
    stamp, lock_file = modules / ".installed", (FOLDER / "package-lock.json").read_bytes()
    # `npm ci` empties node_modules, so the lock that parallel tests share lies outside it.
    with filelock.FileLock(FOLDER / ".install.lock", timeout=170):
        if stamp.exists() and stamp.read_bytes() == lock_file:
            return
        command = [needs.program("npm"), "ci", "--ignore-scripts", "--no-audit", "--no-fund"]
        result = subprocess.run(command, cwd=FOLDER, capture_output=True, text=True, timeout=160)
        if result.returncode:
            needs.missing(f"npm could not install the Buttplug server: {result.stderr[-300:]}")
        stamp.write_bytes(lock_file)


class RealButtplug:
    """Unlike Intiface it stops nothing when its client goes. Leaving the block fails if it panicked."""

    def __init__(self, *toys):
        node = needs.program("node")
        install()
        # (perf_counter, event)
        self.events = []
        self._process = subprocess.Popen(
            [node, "server.mjs"], cwd=FOLDER, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        port = wait_for(lambda: self._values("port"), "the Buttplug server to start", 90)[0]
        self.url = f"ws://127.0.0.1:{port}"
        self.spec = f"buttplug:{self.url}"
        for each in toys:
            self.switch_on(each)

    def __enter__(self):
        return self

    def __exit__(self, error_type, *_):
        self._process.stdin.close()
        self._process.wait(30)
        self._reader.join(5)
        self._process.stdout.close()
        assert error_type or not self._values("panic"), self._values("panic")

    def switch_on(self, toy):
        self._order({"on": toy})

    def switch_off(self, toy):
        self._order({"off": toy["id"]})

    def timed_writes(self, toy, since_s=0.0):
        return [
            (at_s, bytes.fromhex(event["hex"]))
            for at_s, event in self.events.copy()
            if event.get("toy") == toy["id"] and at_s >= since_s
        ]

    def writes(self, toy, since_s=0.0):
        return [data for _, data in self.timed_writes(toy, since_s)]

    def messages(self, name, since_s=0.0):
        return [
            message[name] for frame in self._values("frame", since_s) for message in frame if name in message
        ]

    @property
    def closed_connections(self):
        return len(self._values("closed"))

    def _values(self, key, since_s=0.0):
        return [event[key] for at_s, event in self.events.copy() if key in event and at_s >= since_s]

    def _order(self, order):
        print(json.dumps(order), file=self._process.stdin, flush=True)

    def _read(self):
        for line in self._process.stdout:
            self.events.append((time.perf_counter(), json.loads(line)))
