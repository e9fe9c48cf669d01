"""All of the desktop that can be seen: the tray and its notifications."""

from sensa_tray.config.desktop_settings import DESKTOP
from sensa_tray.control.language import chosen_language
from sensa_tray.control.snapshot import Snapshot
from sensa_tray.desktop.actions import Actions
from sensa_tray.desktop.answers import Answers
from sensa_tray.desktop.host import Host, Tray
from sensa_tray.desktop.login import LoginStart
from sensa_tray.desktop.menu import build_view
from sensa_tray.desktop.menu_parts import DesktopState
from sensa_tray.desktop.menu_tasks import MenuTasks
from sensa_tray.desktop.stop_key import StopKey
from sensa_tray.desktop.view import View
from sensa_tray.features.devices.api import DEVICE_STATUSES
from sensa_tray.features.devices.settings import DEVICES
from sensa_tray.messages import worded


def is_first_run(snapshot: Snapshot) -> bool:
    return (
        DESKTOP.of(snapshot.settings).welcome
        and not DEVICE_STATUSES.of(snapshot)
        and not DEVICES.of(snapshot.settings)
    )


class TrayFace:
    def __init__(self, host: Host, actions: Actions, stop_key: StopKey) -> None:
        self._host, self._actions, self._stop_key = host, actions, stop_key
        self._login = LoginStart()
        self._tray: Tray | None = None
        self._view: View | None = None
        self._built_from: tuple[Snapshot, DesktopState] | None = None
        self._system_languages = host.languages()
        self._language = "en"
        self.answers = Answers(self.notify)
        self.tasks = MenuTasks(actions.controller, host, self.answers, self._login, stop_key)

    @property
    def problem(self) -> str:
        return self._tray.problem if self._tray else ""

    def update(self, snapshot: Snapshot, now_s: float) -> None:
        self._language = chosen_language(DESKTOP.of(snapshot.settings).language, self._system_languages)
        login = self._login.recent_state(now_s)
        desktop = DesktopState(self._stop_key.label, login, self._language, self.answers.recent)
        if self._view is None or (snapshot, desktop) != self._built_from:
            self._built_from = snapshot, desktop
            self._view = build_view(snapshot, desktop, self._actions, self.tasks)
        if self._tray is None:
            self._tray = self._host.open_tray(self._view)
            if is_first_run(snapshot):
                self._actions.start(self.tasks.welcome)
        self._tray.show(self._view)

    def notify(self, text: str) -> None:
        if self._tray:
            self._tray.notify(worded(text, self._language))

    def close(self) -> None:
        if self._tray:
            self._tray.close()
