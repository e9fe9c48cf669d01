"""`sensa stop`, with as few imports as can be."""

import contextlib
import threading

from sensa_tray.cli.console import echo
from sensa_tray.config.home import Home
from sensa_tray.config.saved_stop import SavedStop
from sensa_tray.control.client import Client, NoAnswerError, NotRunningError
from sensa_tray.errors import SensaError
from sensa_tray.messages import say

_ANSWER_WAIT_S = 3.0
# A program that is starting, or whose server is held up, still watches the saved stop.
_SAVE_AFTER_S = 0.2


def stop_now() -> None:
    home = Home()

    def try_to_save() -> None:
        with contextlib.suppress(OSError):
            SavedStop(home).save(say("control.stop_command"))

    timer = threading.Timer(_SAVE_AFTER_S, try_to_save)
    timer.start()
    try:
        Client(home).send(b'{"command": "stop"}', _ANSWER_WAIT_S)
    except SensaError as error:
        _save(home)
        if isinstance(error, NotRunningError):
            raise SensaError(say("cli.stop_saved_not_running")) from error
        echo("The stop is saved, but it was not confirmed.", error=True)
        raise NoAnswerError from error
    finally:
        timer.cancel()
        timer.join()
    echo("Stopped. To go on, run: sensa resume")


def _save(home: Home) -> None:
    try:
        SavedStop(home).save(say("control.stop_command"))
    except OSError as error:
        raise SensaError(say("cli.stop_not_saved", cause=error.strerror)) from error
