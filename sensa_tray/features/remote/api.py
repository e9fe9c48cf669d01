"""The remote: commands and status. Its controls are also those of the headset's panel."""

from msgspec import Struct

from sensa_tray.config.keys import Key
from sensa_tray.control.commands import Command
from sensa_tray.features.remote.panel import is_afk, panel_of
from sensa_tray.features.remote.presses import obey

__all__ = ["REMOTE_STATUS", "RemoteStatus", "RemoteUrl", "RevokeRemote", "is_afk", "obey", "panel_of"]


class RemoteStatus(Struct, frozen=True, kw_only=True):
    # Whether it has an address. The address is not here, since people paste the status into bug reports.
    on: bool = False


REMOTE_STATUS = Key("remote", RemoteStatus, RemoteStatus)


class RemoteUrl(Command[str]):
    """Switches the remote on, and returns its address, which is the same until it is revoked."""


class RevokeRemote(Command[None]):
    """Switches the remote off. Its address never works again."""
