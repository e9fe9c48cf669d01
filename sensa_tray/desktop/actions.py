"""Carries out what the user chooses, never on the thread that took the click."""

import json
import logging
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from sensa_tray.control.commands import ChangeSettings, Command, Quit, Stop, Suspend, Wake
from sensa_tray.control.controller import Controller
from sensa_tray.desktop.view import Action
from sensa_tray.errors import SensaError
from sensa_tray.messages import say

log = logging.getLogger(__name__)


class Actions:
    """Every action has a thread of its own, so that a stop never waits behind a scan."""

    def __init__(self, controller: Controller, finished: Action, failed: Callable[[str], object]) -> None:
        self.controller = controller
        self._finished, self._failed = finished, failed

    def start(self, work: Action) -> None:
        threading.Thread(target=self._run, args=(work,), name="desktop action", daemon=True).start()

    def doing(self, work: Action) -> Action:
        return partial(self.start, work)

    def sending(self, command: Command[Any]) -> Action:
        def send() -> None:
            self.start(partial(self.controller.send, command.asked_at(self.controller.moment_s())))

        return send

    def sending_data(self, command: dict[str, Any]) -> Action:
        """For a command as it is on the wire."""

        def send(moment_s: float) -> None:
            # Not at the top, where the server's imports would delay the icon.
            from sensa_tray.control.api import decode_command

            self.controller.send(decode_command(json.dumps(command).encode()).asked_at(moment_s))

        return lambda: self.start(partial(send, self.controller.moment_s()))

    def setting(self, key: str, value: object) -> Action:
        return self.doing(partial(self.save, key, value))

    def save(self, key: str, value: object) -> None:
        self.controller.send(ChangeSettings([(["desktop", key], value)]))

    def suspend(self) -> None:
        self._send_now(Suspend())

    def wake(self) -> None:
        self._send_now(Wake())

    def end_session(self) -> None:
        self._send_now(Suspend())
        self._send_now(Quit())

    def _send_now(self, command: Command[Any]) -> None:
        try:
            self.controller.send(command)
        except SensaError as error:
            log.warning("%s failed: %s", type(command).__name__, error)

    def _run(self, work: Action) -> None:
        try:
            work()
        except SensaError as error:
            self._failed(str(error))
        except OSError as error:
            self._failed(say("desktop.action_failed", error=error))
        except Exception:
            log.exception("A tray action failed")
            self.controller.send(Stop(say("control.internal_error")))
        finally:
            self._finished()
