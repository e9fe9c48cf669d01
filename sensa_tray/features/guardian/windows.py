"""Windows. The lifeline is a pipe. Serial ports are not shared, and are left to the firmware's fade."""

import _winapi
import mmap
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from typing import Any

from sensa_tray.features.guardian.ledger import SIZE

if sys.platform != "win32":
    raise ImportError("Windows only")

# Starts the guardian and ends at once, so that ending the program's process tree does not reach it.
_GO_BETWEEN = (
    "import subprocess as s, sys;"
    "s.Popen(sys.argv[1:], stdin=0, stdout=1, stderr=2, close_fds=False, creationflags=s.CREATE_NO_WINDOW)"
)


class Memory:
    def __init__(self) -> None:
        self.name = f"SensaTray-guardian-{os.urandom(16).hex()}"
        self.bytes = mmap.mmap(-1, SIZE, self.name)
        # Inherited, so that the memory is still there if the program dies while the guardian starts.
        self.handle = _winapi.OpenFileMapping(_winapi.FILE_MAP_READ, True, self.name)


class Child:
    def __init__(self, command: Sequence[str], memory: Memory) -> None:
        self.process = _start(
            [sys.executable, "-I", "-S", "-c", _GO_BETWEEN, *command, memory.name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            startupinfo=subprocess.STARTUPINFO(lpAttributeList={"handle_list": [memory.handle]}),
        )

    def share(self, slot: int, descriptor: int) -> None:
        """No link has a descriptor here."""

    def unshare(self, slot: int, descriptor: int) -> None:
        """No link has a descriptor here."""

    def hang_up(self) -> None:
        assert self.process.stdin
        self.process.stdin.close()


class Lifeline:
    def __init__(self, memory_name: str) -> None:
        self.memory = mmap.mmap(-1, SIZE, memory_name)
        self.descriptors: dict[int, int] = {}
        self._cut = threading.Event()
        # Moved off standard input: a library that looks at that as it loads would wait for the read.
        line = os.dup(0)
        with open(os.devnull, "rb") as nothing:  # noqa: PTH123
            os.dup2(nothing.fileno(), 0)
        threading.Thread(target=self._await_cut, args=(line,), daemon=True).start()

    def is_cut(self, wait_s: float) -> bool:
        return self._cut.wait(wait_s)

    def close_ports(self) -> None:
        """It has none."""

    def end_program(self, pid: int) -> None:
        # Here this is TerminateProcess.
        os.kill(pid, signal.SIGTERM)

    def _await_cut(self, line: int) -> None:
        try:
            os.read(line, 1)
        finally:
            self._cut.set()


def start_apart(command: Sequence[str]) -> "subprocess.Popen[bytes]":
    return _start(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)


def _start(command: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
    """With no share in the program's console and, where its job allows that, outside its job."""
    flags = subprocess.CREATE_NO_WINDOW
    options["stderr"] = subprocess.DEVNULL
    try:
        return subprocess.Popen(
            command, creationflags=flags | subprocess.CREATE_BREAKAWAY_FROM_JOB, **options
        )
    except PermissionError:
        return subprocess.Popen(command, creationflags=flags, **options)
