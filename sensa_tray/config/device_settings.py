"""The [devices.NAME] tables of the settings."""

from msgspec import Struct


class DeviceSettings(Struct, frozen=True, kw_only=True):
    spec: str
