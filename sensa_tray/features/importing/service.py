"""Imports OscGoesBrrr's settings for the tray and the page, and pairs its toys when its profile is used."""

import contextlib
import tempfile
from pathlib import Path, PureWindowsPath

from sensa_tray.config.document import KeyPath
from sensa_tray.control.checks import fault
from sensa_tray.control.commands import UseProfile
from sensa_tray.control.snapshot import Snapshot
from sensa_tray.devices.memory import Memory
from sensa_tray.errors import BadInputError, SensaError
from sensa_tray.features.devices.settings import DEVICES
from sensa_tray.features.importing import api as importing
from sensa_tray.messages import with_renamed
from sensa_tray.runtime.service import Handlers, Report, Service


class ImportService(Service):
    _fault = ""

    def handlers(self) -> Handlers:
        return {
            importing.FindImport: self._find,
            importing.ImportProfile: self._import,
            importing.ImportUpload: self._upload,
        }

    def start(self) -> None:
        self._pair_waiting()

    def tick(self, now_s: float) -> None:
        self._pair_waiting()

    def report(self, core: Snapshot) -> Report:
        return Report(checks=fault("import", self._fault))

    def _pair_waiting(self) -> None:
        settings, profile = self.context.settings, self.context.profile.current.name.casefold()
        changes: dict[KeyPath, object] = {}
        for name, device in DEVICES.of(settings.current).items():
            if profile in map(str.casefold, device.pair_with_profiles):
                changes |= {("devices", name, "paired"): None, ("devices", name, "pair_with_profiles"): None}
        self._fault = self._fault if changes else ""
        if changes and not settings.problem and not self.context.options.demo:
            try:
                settings.change(changes)
            except SensaError as error:
                self._fault = str(error)

    def _find(self, command: importing.FindImport) -> str | None:
        from sensa_tray.features.importing.oscgoesbrrr import find_config

        path = find_config()
        return str(path) if path else None

    def _import(self, command: importing.ImportProfile) -> importing.Imported:
        from sensa_tray.features.importing.oscgoesbrrr import import_config

        context, given = self.context, Path(command.path) if command.path else None
        outcome = import_config(
            given, command.name, context.profile.library, context.settings, Memory(context.home)
        )
        if command.use:
            context.controller.send(UseProfile(outcome.path.stem))
            self._pair_waiting()
        return importing.Imported(outcome.path.stem, str(outcome.path), outcome.done, outcome.skipped)

    def _upload(self, command: importing.ImportUpload) -> importing.Imported:
        from sensa_tray.features.importing.oscgoesbrrr import HISTORY_NAME, find_config

        # A browser gives a file without its folder. The installed config is known by its content.
        if command.history is None and (installed := find_config()):
            with contextlib.suppress(OSError):
                if (
                    installed.stat().st_size == len(command.content)
                    and installed.read_bytes() == command.content
                ):
                    return self._import(importing.ImportProfile(str(installed)))
        given = PureWindowsPath(command.file_name)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / ("config.json" if given.suffix.lower() == ".json" else "config.txt")
            path.write_bytes(command.content)
            if command.history is not None:
                path.with_name(HISTORY_NAME).write_bytes(command.history)
            try:
                return self._import(importing.ImportProfile(str(path)))
            except BadInputError as error:
                raise BadInputError(with_renamed(str(error), str(path), given.name), error.key) from error
