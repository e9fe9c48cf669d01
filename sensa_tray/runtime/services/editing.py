"""Edits profiles for the workbench."""

from sensa_tray.runtime.service import Service


class EditingService(Service):
    pass
