"""All of the desktop that can be seen: the tray, its notifications and its windows."""

from sensa_tray.control.snapshot import Snapshot
from sensa_tray.desktop.actions import Actions
from sensa_tray.desktop.dialogs import Dialogs
from sensa_tray.desktop.host import Host, Tray
from sensa_tray.desktop.login import LoginStart
from sensa_tray.desktop.menu import DesktopState, build_view
from sensa_tray.desktop.menu_tasks import MenuTasks
from sensa_tray.desktop.pairing import is_first_run
from sensa_tray.desktop.stop_key import StopKey
from sensa_tray.desktop.view import View


class TrayFace:
    def __init__(self, host: Host, actions: Actions, stop_key: StopKey) -> None:
        self._host, self._actions, self._stop_key = host, actions, stop_key
        self._login = LoginStart()
        self._tray: Tray | None = None
        self._view: View | None = None
        self._built_from: tuple[Snapshot, DesktopState] | None = None
        self.dialogs = Dialogs(fall_back=self.notify)
        self.tasks = MenuTasks(actions, host, self.dialogs, self._login, stop_key)

    @property
    def problem(self) -> str:
        return self._tray.problem if self._tray else ""

    def update(self, snapshot: Snapshot, now_s: float) -> None:
        desktop = DesktopState(self._stop_key.label, self._login.recent_state(now_s))
        if self._view is None or (snapshot, desktop) != self._built_from:
            self._built_from = snapshot, desktop
            self._view = build_view(snapshot, desktop, self._actions, self.tasks)
        if self._tray is None:
            self._tray = self._host.open_tray(self._view)
            if is_first_run(snapshot):
                self._actions.start(self.tasks.pairing.welcome)
        self._tray.show(self._view)

    def notify(self, text: str) -> None:
        if self._tray:
            self._tray.notify(text)

    def close(self) -> None:
        self.dialogs.close()
        if self._tray:
            self._tray.close()
