"""The program's end of one child. No call waits for the child, except `close`."""

import contextlib
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable

import msgspec

from sensa_tray.config.home import Home
from sensa_tray.features.steamvr.wire import Beat, Failed, News, Quitting, Scene

_EXIT_WAIT_S = 0.5


class ChildLink:
    def __init__(
        self,
        home: Home,
        as_overlay: bool,
        scene: Scene,
        hear: Callable[[News], None],
        wake: Callable[[], None],
    ) -> None:
        """`hear` and `wake` are called on the reading thread. Raises OSError."""
        self.beat: Beat | None = None
        self.heard_s = time.perf_counter()
        self.error = ""
        self.quitting = self.ended = False
        self._hear, self._wake = hear, wake
        self._scene: Scene | None = scene
        self._changed = threading.Event()
        self._changed.set()
        words = [f"{__package__}.child", str(home.config), "overlay" if as_overlay else "background"]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", *words],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            # Or Ctrl+C in our terminal would look like its crash.
            start_new_session=os.name == "posix",
        )
        threading.Thread(target=self._read, name="steamvr reader", daemon=True).start()
        threading.Thread(target=self._write, name="steamvr writer", daemon=True).start()

    def show(self, scene: Scene | None) -> None:
        """None ends the child."""
        if scene != self._scene:
            self._scene = scene
            self._changed.set()

    def close(self) -> None:
        self.show(None)
        try:
            self._process.wait(_EXIT_WAIT_S)
        except subprocess.TimeoutExpired:
            self._process.kill()
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(_EXIT_WAIT_S)

    def _write(self) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError), self._process.stdin as pipe:
            while self._changed.wait():
                self._changed.clear()
                if (scene := self._scene) is None:
                    return
                pipe.write(msgspec.json.encode(scene) + b"\n")
                pipe.flush()

    def _read(self) -> None:
        assert self._process.stdout
        decoder = msgspec.json.Decoder(News)
        with contextlib.suppress(OSError), self._process.stdout as pipe:
            for line in pipe:
                try:
                    news = decoder.decode(line)
                except ValueError:
                    continue
                self.heard_s = time.perf_counter()
                if isinstance(news, Beat):
                    self.beat = news
                elif isinstance(news, Failed):
                    self.error = news.error
                elif isinstance(news, Quitting):
                    self.quitting = True
                self._hear(news)
                self._wake()
        self.ended = True
        self._wake()
