"""Small windows. Each is a process of its own: Tk's memory, main loop and COM apartment stay out of ours."""

import contextlib
import json
import os
import subprocess
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from sensa_tray.errors import SensaError
from sensa_tray.launching import launch_command

T = TypeVar("T")

MAX_OPEN = 4

# From 0 to 1. While it is 0, no bar is shown.
Progress = Callable[[], float | None]


class NoDialogError(SensaError):
    pass


class Dialogs:
    """Every call waits for its window to close. A window that is dismissed answers None."""

    def __init__(self, fall_back: Callable[[str], None]) -> None:
        self._fall_back = fall_back
        self._open: dict[str, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()
        self._closed = False

    def tell(self, text: str) -> None:
        try:
            self.choose(text, [], dismiss="Close")
        except NoDialogError:
            self._fall_back(text)

    def choose(self, text: str, choices: Sequence[str], dismiss: str = "Cancel") -> int | None:
        """The index of the choice."""
        answer = self._show(text, {"choices": list(choices), "dismiss": dismiss})
        return answer if isinstance(answer, int) else None

    def offer(self, text: str, choices: Mapping[str, Callable[[], object]], dismiss: str = "Cancel") -> None:
        """Carry out the choice."""
        if (chosen := self.choose(text, list(choices), dismiss)) is not None:
            list(choices.values())[chosen]()

    def confirm(self, text: str, agree: str, dismiss: str = "Cancel") -> bool:
        """For what can make a device move: a stray Enter declines."""
        return self._show(text, {"choices": [agree], "dismiss": dismiss, "cautious": True}) is not None

    def wait(self, text: str, progress: Progress, dismiss: str = "Cancel") -> None:
        """The window goes away by itself when `progress` returns None."""
        self._show(text, {"dismiss": dismiss}, progress)

    def ask_until_accepted(self, question: str, typed: str, accept: Callable[[str], T]) -> T | None:
        """Ask for text. When `accept` refuses it, show why, and keep what was typed."""
        fault = ""
        while isinstance(answer := self._show(fault + question, {"entry": typed, "dismiss": "Cancel"}), str):
            try:
                return accept(answer)
            except SensaError as error:
                fault, typed = f"{error}\n\n", answer
        return None

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for window in self._open.values():
                window.kill()

    def _show(self, text: str, layout: dict[str, object], progress: Progress = lambda: 0) -> object:
        with self._lock:
            if self._closed or text in self._open or len(self._open) >= MAX_OPEN:
                return None
            pipe = subprocess.PIPE
            command = launch_command("sensa_tray.desktop.dialog_window")
            window = self._open[text] = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
            )
        try:
            assert window.stdin and window.stdout
            # Through a pipe, since a command line is there for any program to read. The window lives
            # until the pipe closes, so it cannot outlive a crash of ours.
            with window.stdout, window.stdin:
                window.stdin.write(json.dumps({"text": text, **layout}).encode() + b"\n")
                window.stdin.flush()
                while not _has_ended(window):
                    if (fraction := progress()) is None:
                        return None
                    # It may have been answered this very moment.
                    with contextlib.suppress(OSError):
                        os.write(window.stdin.fileno(), f"{fraction}\n".encode())
                answer = window.stdout.read()
            if answer or self._closed:
                return json.loads(answer or "null")
        except OSError:
            pass  # It ended before it had read its question.
        finally:
            window.kill()
            window.wait()
            with self._lock:
                del self._open[text]
        raise NoDialogError("A window could not be opened. Install Tk for Python, or choose Open workbench.")


def _has_ended(window: subprocess.Popen[bytes]) -> bool:
    try:
        window.wait(0.2)
    except subprocess.TimeoutExpired:
        return False
    return True


def alert(text: str) -> None:
    """Say why the program could not start, when there is no console to say it on."""
    Dialogs(fall_back=lambda _: None).tell(text)
