"""Runs `sensa` with faults that a test can switch on from outside, and a disk that it can fill."""

import contextlib
import ctypes
import importlib
import json
import os
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

from tests.rigs import needs


class InjectedError(Exception):
    pass


class Faults:
    """Pass `command` to `App`. The program that runs is the real one, with a listener beside it."""

    def __init__(self):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.settimeout(60)
        self._stream = None
        launch = (
            f"import sys; sys.path.insert(0, {str(needs.REPOSITORY)!r}); import {__name__} as f; f.main()"
        )
        self.command = [sys.executable, "-c", launch, str(self._listener.getsockname()[1])]

    def inject(self, name, *arguments):
        """Call a method of `_Inside`, in the program."""
        if self._stream is None:
            with self._listener.accept()[0] as connection:
                connection.settimeout(60)
                self._stream = connection.makefile("rw")
        print(json.dumps([name, *arguments]), file=self._stream, flush=True)
        return json.loads(self._stream.readline())

    def close(self):
        if self._stream:
            with contextlib.suppress(OSError):
                self._stream.close()
        self._listener.close()


class _Inside:
    def __init__(self):
        from sensa_tray.motion.engine import Engine

        self._may_step, self._hung = threading.Event(), threading.Event()
        self._may_step.set()
        self._offset_s = 0.0
        step, wall_clock = Engine.step, time.time

        def step_unless_hung(*arguments):
            if not self._may_step.is_set():
                self._hung.set()
                self._may_step.wait()
            return step(*arguments)

        Engine.step = step_unless_hung
        time.time = lambda: wall_clock() + self._offset_s
        time.time_ns = lambda: int(time.time() * 1e9)

    def hang_engine(self):
        self._hung.clear()
        self._may_step.clear()
        return self._hung.wait(30)

    def free_engine(self):
        self._may_step.set()

    def hang(self, module, owner, method):
        """Every later call of that method waits for ever."""
        setattr(getattr(importlib.import_module(module), owner), method, lambda *_: threading.Event().wait())

    def jump_wall_clock(self, seconds):
        self._offset_s += seconds

    def threads(self):
        return [thread.name for thread in threading.enumerate() if thread.name != "faults"]

    def raise_in(self, name, which=0):
        """It is raised wherever that thread next runs Python."""
        threads = [thread for thread in threading.enumerate() if thread.name == name]
        ident = ctypes.c_ulong(threads[which % len(threads)].ident)
        return ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(InjectedError))


def main():
    from sensa_tray import cli

    inside = _Inside()
    stream = socket.create_connection(("127.0.0.1", int(sys.argv.pop(1)))).makefile("rw")

    def serve():
        with contextlib.suppress(OSError):
            for line in stream:
                name, *arguments = json.loads(line)
                print(json.dumps(getattr(inside, name)(*arguments)), file=stream, flush=True)

    threading.Thread(target=serve, name="faults", daemon=True).start()
    sys.exit(cli.main())


class SmallDisk:
    """A small real file system on `folder`, in a mount namespace of its own (Linux).

    Programs started behind `enter`, with `env`, see it at `folder`; the test sees it at `outside`.
    """

    def __init__(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        mount = 'mount -t tmpfs -o size=4m,nr_inodes=200 tmpfs "$0" && echo ready && exec cat'
        self._holder = subprocess.Popen(
            [needs.program("unshare"), "--map-root-user", "--mount", "sh", "-c", mount, folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        if not self._holder.stdout.readline():
            self.close()
            needs.missing("this system allows no mount namespace")
        namespaces = ["--target", str(self._holder.pid), "--user", "--mount", "--preserve-credentials"]
        self.enter = [needs.program("nsenter"), *namespaces]
        self.env = {"SENSA_HOME": str(folder)}
        self.outside = Path(f"/proc/{self._holder.pid}/root{folder}")

    def fill(self):
        """Take every block, and every inode."""
        with contextlib.suppress(OSError), (self.outside / "filler").open("wb", buffering=0) as file:
            while file.write(bytes(4096)):
                pass
        with contextlib.suppress(OSError):
            for number in range(1000):
                (self.outside / f"filler{number}").touch()
        assert os.statvfs(self.outside).f_bavail == 0

    def empty(self):
        for path in self.outside.glob("filler*"):
            path.unlink()

    def make_read_only(self):
        subprocess.run([*self.enter, "mount", "--bind", "-o", "ro", self.folder, self.folder], check=True)

    def make_writable(self):
        subprocess.run([*self.enter, "umount", "--lazy", self.folder], check=True)

    def close(self):
        self._holder.communicate()
