"""Receives Posy streams."""

from sensa_tray.runtime.service import Service


class PosyService(Service):
    pass
