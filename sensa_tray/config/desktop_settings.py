"""The [desktop] table of the settings."""

from msgspec import Struct


class DesktopSettings(Struct, frozen=True, kw_only=True):
    pass
