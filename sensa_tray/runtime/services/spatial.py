"""Calibration and the avatar's target selectors."""

from sensa_tray.runtime.service import Service


class SpatialService(Service):
    pass
