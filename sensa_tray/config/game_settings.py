"""The [vrchat] and [avatar_menu] tables of the settings."""

from msgspec import Struct


class GameSettings(Struct, frozen=True, kw_only=True):
    pass


class AvatarMenuSettings(Struct, frozen=True, kw_only=True):
    pass
