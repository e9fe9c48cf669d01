"""The menu's choices that take more than one command. Each runs on a thread of its own, and may wait."""

import webbrowser
from pathlib import Path

from sensa_tray.control import commands
from sensa_tray.desktop import APP_NAME
from sensa_tray.desktop.actions import Actions
from sensa_tray.desktop.chord import DEFAULT_CHORD, parse_chord
from sensa_tray.desktop.dialogs import Dialogs, NoDialogError
from sensa_tray.desktop.host import Host
from sensa_tray.desktop.login import LoginStart
from sensa_tray.desktop.pairing import Pairing
from sensa_tray.desktop.stop_key import StopKey
from sensa_tray.errors import SensaError
from sensa_tray.features.profiles.api import PROFILES_FOLDER
from sensa_tray.features.tiles import api as tiles
from sensa_tray.messages import say


class MenuTasks:
    def __init__(
        self, actions: Actions, host: Host, dialogs: Dialogs, login: LoginStart, stop_key: StopKey
    ) -> None:
        self._actions, self._controller, self._host = actions, actions.controller, host
        self._dialogs, self._stop_key = dialogs, stop_key
        self.set_login, self.tell = login.set, dialogs.tell
        self.pairing = Pairing(actions, dialogs)

    def show_status(self) -> None:
        """What a second launch shows. Windows hides new tray icons, and some desktops have no tray."""
        text = f"{APP_NAME} is already running.\n\n{self._controller.snapshot().summary}"
        choices = {
            "Emergency stop": self._actions.sending(commands.Stop(say("desktop.by_tray"))),
            "Resume": self._actions.sending(commands.Resume()),
            "Open workbench": self._actions.doing(self.open_workbench),
            "Quit": self._actions.sending(commands.Quit()),
        }
        try:
            self._dialogs.offer(text, choices, dismiss="Close")
        except NoDialogError:
            self.open_workbench()

    def open_profiles_folder(self) -> None:
        folder = Path(PROFILES_FOLDER.of(self._controller.snapshot()))
        folder.mkdir(parents=True, exist_ok=True)
        self._host.open_folder(folder)

    def open_workbench(self) -> None:
        if not webbrowser.open(self._controller.send(commands.WorkbenchUrl())):
            raise SensaError(say("desktop.no_browser"))

    def find_tiles(self) -> None:
        self._dialogs.tell(self._controller.send(tiles.FindTiles()).summary)

    def choose_stop_key(self) -> None:
        self._dialogs.ask_until_accepted(
            f"Type the new stop key, such as {DEFAULT_CHORD} or Pause.",
            str(self._stop_key.chord or ""),
            lambda typed: self._actions.save("hotkey", str(parse_chord(typed) or "none")),
        )

    def test_stop_key(self) -> None:
        before = self._stop_key.presses

        def pressed() -> bool:
            return self._stop_key.presses > before

        self._dialogs.wait(f"Press {self._stop_key.label} now.", lambda: None if pressed() else 0)
        if pressed():
            text = "The stop key works. Output is stopped until you resume."
            if self._dialogs.confirm(text, "Resume", dismiss="Stay stopped"):
                self._controller.send(commands.Resume())
