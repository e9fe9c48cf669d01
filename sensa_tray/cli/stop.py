"""`sensa stop`, with as few imports as can be."""

import contextlib

from sensa_tray.cli.console import echo
from sensa_tray.config.home import Home
from sensa_tray.config.saved_stop import SavedStop
from sensa_tray.control.client import Client, NoAnswerError, NotRunningError

_ANSWER_WAIT_S = 3.0
_REASON = "a stop command"


def stop_now() -> None:
    home = Home()
    try:
        Client(home).send(b'{"command": "stop"}', _ANSWER_WAIT_S)
    except (NoAnswerError, NotRunningError) as error:
        # A program that is starting, or whose server has failed, still watches the saved stop.
        if isinstance(error, NotRunningError) and not _is_locked(home):
            raise
        with contextlib.suppress(OSError):
            SavedStop(home).save(_REASON)
            echo("The stop is saved, but it was not confirmed.", error=True)
        raise NoAnswerError from error
    echo("Stopped. To go on, run: sensa resume")


def _is_locked(home: Home) -> bool:
    import filelock

    if not home.instance_lock.exists():
        return False
    try:
        with filelock.FileLock(home.instance_lock, timeout=0):
            return False
    except OSError as error:
        return isinstance(error, filelock.Timeout)
