"""Reads screen tiles."""

from sensa_tray.runtime.service import Service


class TileService(Service):
    pass
