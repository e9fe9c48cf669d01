"""Changing the settings, and following edits to their file."""

from sensa_tray.chord import parse_chord
from sensa_tray.config.desktop_settings import DESKTOP
from sensa_tray.config.schema import folded
from sensa_tray.config.settings import SettingsFile
from sensa_tray.control.checks import Check, Fix, Stage
from sensa_tray.control.commands import ChangeSettings
from sensa_tray.control.settings import SETTINGS_EDIT, ConfirmSettings, RestoreSettings, SettingsEdit
from sensa_tray.control.snapshot import Snapshot
from sensa_tray.errors import BadInputError
from sensa_tray.messages import say
from sensa_tray.motion.events import SetSourceTimeout
from sensa_tray.runtime.service import Handlers, Report, Service


def check_settings(settings: SettingsFile) -> list[Check]:
    text = settings.problem or settings.held_back()
    if not text:
        return []
    fix = None
    if settings.is_missing and settings.can_restore:
        fix = Fix.sending(say("desktop.device.restore"), RestoreSettings())
    elif settings.can_restore or settings.is_missing or not settings.problem:
        # Never one click: confirming can make a running device stronger, and restoring undoes an edit.
        fix = Fix(say("runtime.review_settings"), view="settings")
    return [Check(Stage.SETTINGS, "settings", "broken", text, "settings", fix)]


class SettingsService(Service):
    status_keys = (SETTINGS_EDIT,)
    _announced = ""

    def handlers(self) -> Handlers:
        settings = self.context.settings
        return {
            ChangeSettings: self._change,
            ConfirmSettings: lambda command: settings.confirm(command.revision),
            RestoreSettings: lambda _: settings.restore(),
        }

    def start(self) -> None:
        self.context.settings.checks[DESKTOP.name, "hotkey"] = parse_chord
        self.settings_changed()

    def tick(self, now_s: float) -> None:
        settings = self.context.settings
        settings.refresh()
        if not settings.is_settled:
            self.context.activity.stir()
        if not settings.waiting and not settings.is_cut_short:
            self._announced = ""
        # A file that is only half saved is no news.
        elif self._announced != settings.revision and (settings.is_settled or not settings.is_cut_short):
            self._announced = settings.revision
            self.context.notify("info", say("runtime.settings_held_back"))

    def settings_changed(self) -> None:
        self.context.engine.post(SetSourceTimeout(self.context.settings.current.source_timeout_s))

    def report(self, core: Snapshot) -> Report:
        settings = self.context.settings
        edit = SettingsEdit(
            waiting=list(settings.waiting),
            cut_short=settings.is_cut_short,
            missing=settings.is_missing,
            can_restore=settings.can_restore,
            revision=settings.revision,
        )
        return Report({SETTINGS_EDIT: edit}, check_settings(settings))

    def _change(self, command: ChangeSettings) -> None:
        if not all(path for path, _ in command.changes):
            raise BadInputError(say("runtime.change_needs_name"))
        for path, value in command.changes:
            if folded(path[0]) == "profile" and isinstance(value, str):
                self.context.profile.library.require_offered(value)
        self.context.settings.change({tuple(path): value for path, value in command.changes})
