"""Runs the workbench's explorer."""

from sensa_tray.runtime.service import Service


class ExplorerService(Service):
    pass
