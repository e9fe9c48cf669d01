"""Live bars of the signals and channels, in the terminal."""

import math
import threading
import time

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from sensa_tray.control.controller import Controller
from sensa_tray.control.snapshot import Snapshot
from sensa_tray.features.devices.api import DEVICE_STATUSES
from sensa_tray.plain_text import printable

_FRAME_S = 0.05
# A pipe or a file cannot be redrawn, so it gets a picture now and then.
_PIPED_FRAME_S = 0.5


def draw_bars(controller: Controller, done: threading.Event, seconds: float | None) -> None:
    """Until `done` is set or the time is up, which sets it."""
    console = Console()
    end_s = math.inf if seconds is None else time.perf_counter() + seconds
    frame_s = _FRAME_S if console.is_terminal else _PIPED_FRAME_S
    try:
        with Live(console=console, auto_refresh=False) as live:
            while not done.wait(min(frame_s, end_s - time.perf_counter())):
                picture = _picture(controller.snapshot())
                if console.is_terminal:
                    live.update(picture, refresh=True)
                else:
                    console.print(picture, "")
                if time.perf_counter() >= end_s:
                    break
    finally:
        done.set()


def _picture(snapshot: Snapshot) -> Group:
    table = Table.grid(padding=(0, 2))
    for title, values, colour in (
        ("signal", snapshot.signals, "cyan"),
        ("channel", snapshot.channels, "green"),
    ):
        for name, value in values.items():
            bar = ProgressBar(1, abs(value or 0), 40, complete_style=colour, finished_style=colour)
            number = "     -" if value is None else f"{value:6.2f}"
            table.add_row(Text(title, "dim"), Text(printable(name)), number, bar)
    devices = ", ".join(
        f"{d.name}{'' if d.connected else ' (not connected)'}" for d in DEVICE_STATUSES.of(snapshot)
    )
    return Group(
        Text(printable(snapshot.summary), "bold"),
        table,
        Text(printable(f"Devices: {devices}. The avatar is simulated. Ctrl+C ends the demo."), "dim"),
    )
