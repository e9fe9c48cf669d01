"""Moving tiles in a real window, which the real reader then takes off the screen."""

import contextlib
import json
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from sensa_tray.errors import SensaError
from sensa_tray.inputs.tiles.regions import Rect
from sensa_tray.inputs.tiles.registration import Registration, format_registration
from sensa_tray.simulation.scene import Scene

_NO_TK = "The tile window needs Python's Tk, which is missing here. Install it (on Debian: python3-tk)."


class TileWindow:
    """It has a process of its own, since Tk wants a main thread and drawing must not slow the engine."""

    def __init__(
        self, producers: Sequence[int], size_px: int = 245, environment: Mapping[str, str] | None = None
    ) -> None:
        self.registrations: list[Registration] = []
        self._producers = producers
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.tile_window"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=environment,
        )
        try:
            self.change(producers=list(producers), size_px=size_px, place=(80, 80))
        except BaseException:
            self.close()
            raise

    def change(self, **changes: object) -> None:
        """Returns once they are drawn.

        `place` is (x, y) on the screen, `frame` sets the clock, `frozen` stops the drawing, and `cover` is a
        grey rectangle (left, top, width, height) in modules, or None.
        """
        process = self._process
        assert process.stdin and process.stdout and process.stderr
        with contextlib.suppress(OSError):
            process.stdin.write(json.dumps(changes).encode() + b"\n")
            process.stdin.flush()
        if not (line := process.stdout.readline()):
            raise SensaError(_NO_TK if b"tkinter" in process.stderr.read() else "The tile window was closed.")
        answer = json.loads(line)
        if "error" in answer:
            raise SensaError(answer["error"])
        regions = (Rect(*region) for region in answer["regions"])
        self.registrations = [Registration(*pair) for pair in zip(self._producers, regions, strict=True)]

    def save_registrations(self, folder: Path) -> tuple[Path, ...]:
        paths = tuple(folder / f"tile-{each.producer}.json" for each in self.registrations)
        for path, registration in zip(paths, self.registrations, strict=True):
            path.write_text(format_registration(registration), encoding="utf-8")
        return paths

    def close(self) -> None:
        with contextlib.suppress(OSError), self._process:
            self._process.kill()


class ShaderScene(Scene):
    """Cover the window and the stroke stops; drag it away and it is found again."""

    profile = "shader"
    _window: TileWindow | None = None

    def start(self, scratch: Path) -> None:
        from sensa_tray.inputs.tiles.screen import Desktop

        # First, so that Wayland or a missing display is explained before any window opens.
        with contextlib.closing(Desktop()) as screen:
            screen.monitors()
        self._window = TileWindow([42])
        self.registrations = self._window.save_registrations(scratch)

    def close(self) -> None:
        if self._window:
            self._window.close()
