"""Time to get into place, for a user who cannot see the screen."""

import threading

from sensa_tray.messages import say
from sensa_tray.runtime.service import Context


def count_down(context: Context, seconds: int, closed: threading.Event) -> None:
    for left_s in range(seconds, 0, -1):
        context.notify("countdown", say("calibration.countdown", seconds=left_s))
        closed.wait(1.0)
    if seconds:
        context.notify("countdown", say("calibration.measuring"))
