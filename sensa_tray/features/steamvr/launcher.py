"""What SteamVR starts. It starts the tray apart from itself, since SteamVR ends what it has started."""

import os
import subprocess
import sys
from typing import Any

from sensa_tray.config.home import Home
from sensa_tray.control.client import Client, NoAnswerError, NotRunningError
from sensa_tray.launching import launch_command


def main(words: list[str]) -> None:
    if words:
        os.environ["SENSA_HOME"] = words[0]
    try:
        # A second start would open a window.
        Client(Home()).status()
    except NoAnswerError:
        pass
    except NotRunningError:
        _start_apart()


def _start_apart() -> None:
    quiet: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    if sys.platform == "win32":
        apart = subprocess.DETACHED_PROCESS | subprocess.CREATE_NEW_PROCESS_GROUP
        try:
            subprocess.Popen(
                launch_command(), creationflags=apart | subprocess.CREATE_BREAKAWAY_FROM_JOB, **quiet
            )
        except PermissionError:
            # The job that we were started in lets nothing leave it.
            subprocess.Popen(launch_command(), creationflags=apart, **quiet)
    else:
        subprocess.Popen(launch_command(), start_new_session=True, **quiet)


if __name__ == "__main__":
    main(sys.argv[1:])
