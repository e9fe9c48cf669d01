"""Plays the stop sound once, at the volume given, for the guardian of a program that no longer can."""

import contextlib
import sys

from sensa_tray.desktop import sounds
from sensa_tray.desktop.platforms import current_host


class _NoEvents:
    def suspend(self) -> None: ...

    def wake(self) -> None: ...

    def end_session(self) -> None: ...


if __name__ == "__main__":
    with contextlib.closing(current_host(_NoEvents())) as host:
        host.play(sounds.render(["stopped"], float(sys.argv[1])))
