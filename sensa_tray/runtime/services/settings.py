"""Changing the settings, and following edits to their file."""

from sensa_tray.config.schema import folded
from sensa_tray.control.commands import ChangeSettings
from sensa_tray.control.snapshot import Snapshot
from sensa_tray.errors import BadInputError
from sensa_tray.motion.events import Pause, SetSourceTimeout
from sensa_tray.runtime.service import Handlers, Service

# Defaults in place of the user's device limits could be too strong.
_UNREADABLE = "the settings could not be read"


class SettingsService(Service):
    def handlers(self) -> Handlers:
        return {ChangeSettings: self._change}

    def start(self) -> None:
        self.settings_changed()

    def tick(self, now_s: float) -> None:
        self.context.settings.refresh()

    def settings_changed(self) -> None:
        settings = self.context.settings
        self.context.loop.post(
            SetSourceTimeout(settings.current.source_timeout_s), Pause(_UNREADABLE, not settings.loaded)
        )

    def report(self, snapshot: Snapshot) -> None:
        snapshot.settings = self.context.settings.current
        if self.context.settings.problem:
            snapshot.faults["settings"] = self.context.settings.problem

    def _change(self, command: ChangeSettings) -> None:
        if not all(path for path, _ in command.changes):
            raise BadInputError("Each change needs the name of a setting.")
        for path, value in command.changes:
            if folded(path[0]) == "profile" and isinstance(value, str):
                self.context.profile.library.require_offered(value)
        self.context.settings.change({tuple(path): value for path, value in command.changes})
