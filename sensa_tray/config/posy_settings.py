"""The [posy] table of the settings."""

from msgspec import Struct


class PosySettings(Struct, frozen=True, kw_only=True):
    pass
