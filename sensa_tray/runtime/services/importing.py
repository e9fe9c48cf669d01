"""Imports OscGoesBrrr's settings for the tray and the page."""

import tempfile
from pathlib import Path, PureWindowsPath

from sensa_tray.control import importing
from sensa_tray.control.commands import UseProfile
from sensa_tray.errors import BadInputError
from sensa_tray.runtime.service import Handlers, Service


class ImportService(Service):
    def handlers(self) -> Handlers:
        return {
            importing.FindImport: self._find,
            importing.ImportProfile: self._import,
            importing.ImportUpload: self._upload,
        }

    def _find(self, command: importing.FindImport) -> str | None:
        from sensa_tray.config.importers.oscgoesbrrr import find_config

        path = find_config()
        return str(path) if path else None

    def _import(self, command: importing.ImportProfile) -> importing.Imported:
        from sensa_tray.config.importers.oscgoesbrrr import import_config

        context, given = self.context, Path(command.path) if command.path else None
        outcome = import_config(given, command.name, context.profile.library, context.settings)
        if command.use:
            context.controller.send(UseProfile(outcome.path.stem))
        return importing.Imported(outcome.path.stem, str(outcome.path), outcome.done, outcome.skipped)

    def _upload(self, command: importing.ImportUpload) -> importing.Imported:
        given = PureWindowsPath(command.file_name)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / ("config.json" if given.suffix.lower() == ".json" else "config.txt")
            path.write_bytes(command.content)
            try:
                return self._import(importing.ImportProfile(str(path)))
            except BadInputError as error:
                raise BadInputError(str(error).replace(str(path), given.name), error.key) from error
