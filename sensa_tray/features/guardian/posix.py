"""Linux and macOS. The lifeline is a socket, which also carries the descriptors of serial ports."""

import contextlib
import fcntl
import mmap
import os
import select
import signal
import socket
import subprocess
import sys
from collections.abc import Sequence

from sensa_tray.features.guardian.ledger import SIZE

if sys.platform == "win32":
    raise ImportError("not for Windows")


class Memory:
    def __init__(self) -> None:
        if hasattr(os, "memfd_create"):
            self.descriptor = os.memfd_create("guardian")
        else:
            import tempfile

            with tempfile.TemporaryFile() as file:
                self.descriptor = os.dup(file.fileno())
        os.write(self.descriptor, bytes(SIZE))
        self.bytes = mmap.mmap(self.descriptor, SIZE)


class Child:
    def __init__(self, command: Sequence[str], memory: Memory) -> None:
        self._line, theirs = socket.socketpair()
        self._line.setblocking(False)
        with theirs:
            # A session of its own, which neither the terminal's signals nor the group's reach.
            self.process = subprocess.Popen(
                [*command, str(memory.descriptor)],
                stdin=theirs.fileno(),
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                pass_fds=[memory.descriptor],
                start_new_session=True,
            )

    def share(self, slot: int, descriptor: int) -> None:
        # It fails if the guardian has died, and the next one is given them all.
        with contextlib.suppress(OSError):
            socket.send_fds(self._line, [bytes([slot])], [descriptor])

    def unshare(self, slot: int, descriptor: int) -> None:
        with contextlib.suppress(OSError):
            # Or the port would stay locked until the guardian has closed its copy.
            fcntl.flock(descriptor, fcntl.LOCK_UN)
        with contextlib.suppress(OSError):
            self._line.send(bytes([slot]))

    def hang_up(self) -> None:
        self._line.close()


class Lifeline:
    def __init__(self, memory_name: str) -> None:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            # At a logoff every process gets one. A handler, since ignoring them would be inherited.
            signal.signal(number, lambda *_: None)
        self.memory = mmap.mmap(int(memory_name), SIZE)
        self.descriptors: dict[int, int] = {}
        self._line = socket.socket(fileno=0)

    def is_cut(self, wait_s: float) -> bool:
        while select.select([self._line], [], [], wait_s)[0]:
            slot, descriptors, _, _ = socket.recv_fds(self._line, 1, 1)
            if not slot:
                return True
            if slot[0] in self.descriptors:
                os.close(self.descriptors.pop(slot[0]))
            if descriptors:
                self.descriptors[slot[0]] = descriptors[0]
        return False

    def close_ports(self) -> None:
        while self.descriptors:
            with contextlib.suppress(OSError):
                os.close(self.descriptors.popitem()[1])

    def end_program(self, pid: int) -> None:
        os.kill(pid, signal.SIGKILL)


def start_apart(command: Sequence[str]) -> "subprocess.Popen[bytes]":
    quiet = subprocess.DEVNULL
    return subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
