"""The menu's choices that take more than one command. Each runs on a thread of its own, and may wait."""

import time
import webbrowser
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urljoin

from sensa_tray.control import commands
from sensa_tray.control.controller import Controller
from sensa_tray.desktop.answers import Answers
from sensa_tray.desktop.host import Host
from sensa_tray.desktop.login import LoginStart
from sensa_tray.desktop.stop_key import StopKey
from sensa_tray.errors import SensaError
from sensa_tray.features.calibration.api import CentrePartner
from sensa_tray.features.devices import api as devices
from sensa_tray.features.importing import api as importing
from sensa_tray.features.profiles.api import PROFILES_FOLDER
from sensa_tray.features.remote.api import RemoteUrl
from sensa_tray.features.tiles import api as tiles
from sensa_tray.messages import say

MAX_SENTENCES = 4
KEY_TEST_S = 30.0
# Reaching for the menu moves the body, so there is time to settle again.
CENTRE_COUNTDOWN_S = 3
_SEARCH_WAIT_S = 60.0
_POLL_S = 0.2


class MenuTasks:
    def __init__(
        self, controller: Controller, host: Host, answers: Answers, login: LoginStart, stop_key: StopKey
    ) -> None:
        self._send, self._snapshot = controller.send, controller.snapshot
        self._host, self._answers, self._stop_key = host, answers, stop_key
        self.set_login = login.set

    def welcome(self) -> None:
        can_import = self._send(importing.FindImport())
        self._answers.notify(say("desktop.answer.welcome_import" if can_import else "desktop.answer.welcome"))
        self.open_workbench("setup")

    def show_status(self) -> None:
        """What a second launch shows. Windows hides new tray icons, and some desktops have no tray."""
        self._answers.notify(say("desktop.answer.already_running"))
        self.open_workbench()

    def open_workbench(self, view: str = "") -> None:
        _browse(self._send(commands.WorkbenchUrl()) + (f"#{view}" if view else ""))

    def open_remote(self) -> None:
        _browse(self._send(RemoteUrl()))

    def open_manual(self) -> None:
        _browse(urljoin(self._send(commands.WorkbenchUrl()), "/static/manual/"))

    def open_log(self) -> None:
        self._host.open_path(Path(self._send(commands.LogFile())))

    def open_profiles_folder(self) -> None:
        folder = Path(PROFILES_FOLDER.of(self._snapshot()))
        folder.mkdir(parents=True, exist_ok=True)
        self._host.open_path(folder)

    def centre_partner(self) -> None:
        self._send(CentrePartner(CENTRE_COUNTDOWN_S))
        self._answers.tell(say("desktop.answer.centred"))

    def find_tiles(self) -> None:
        self._answers.tell(self._send(tiles.FindTiles()).summary)

    def test_stop_key(self) -> None:
        before = self._stop_key.presses
        self._answers.notify(say("desktop.answer.press_key", key=self._stop_key.label))
        pressed = _wait_for(lambda: self._stop_key.presses > before, KEY_TEST_S)
        self._answers.tell(say("desktop.answer.key_works" if pressed else "desktop.answer.key_unheard"))

    def search(self) -> None:
        self._send(devices.ScanDevices())
        _wait_for(lambda: not devices.PAIRING_STATUS.of(self._snapshot()).scanning, _SEARCH_WAIT_S)
        any_new = any(not found.paired for found in devices.PAIRING_STATUS.of(self._snapshot()).found)
        self._answers.notify(say("desktop.answer.found" if any_new else "desktop.answer.none_found"))

    def pair(self, found: devices.FoundDevice) -> None:
        warning = self._send(devices.PairDevice(found.spec)).warning
        self._answers.tell(
            say("desktop.answer.paired"), *([] if warning in ("", found.warning) else [warning])
        )

    def import_settings(self) -> None:
        if not self._send(importing.FindImport()):
            raise SensaError(say("desktop.no_import"))
        imported = self._send(importing.ImportProfile(use=True))
        skipped = [say("desktop.answer.not_imported"), *_first_few(imported.skipped)]
        self._answers.tell(
            say("desktop.answer.imported", name=imported.profile),
            *_first_few(imported.done),
            *(skipped if imported.skipped else []),
        )


def _browse(url: str) -> None:
    if not webbrowser.open(url):
        raise SensaError(say("desktop.no_browser"))


def _wait_for(condition: Callable[[], bool], limit_s: float) -> bool:
    until_s = time.monotonic() + limit_s
    while not condition() and time.monotonic() < until_s:
        time.sleep(_POLL_S)
    return condition()


def _first_few(sentences: list[str]) -> list[str]:
    """The menu must fit on the screen."""
    more = len(sentences) - MAX_SENTENCES
    return [*sentences[:MAX_SENTENCES], *([say("desktop.answer.more", count=more)] if more > 0 else [])]
