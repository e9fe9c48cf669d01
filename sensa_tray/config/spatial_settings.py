"""The [spatial] table of the settings."""

from msgspec import Struct


class SpatialSettings(Struct, frozen=True, kw_only=True):
    pass
