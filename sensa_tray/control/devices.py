"""Devices: commands, status, and the problems that the status shows."""

from typing import TYPE_CHECKING

from msgspec import Struct

if TYPE_CHECKING:
    from sensa_tray.control.snapshot import Snapshot


class DeviceStatus(Struct, kw_only=True):
    name: str
    spec: str
    connected: bool


class PairingStatus(Struct, kw_only=True):
    scanning: bool = False


def problems(snapshot: "Snapshot") -> list[str]:
    return []
