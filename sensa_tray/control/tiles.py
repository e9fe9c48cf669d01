"""Screen tiles: commands, status, and the problems that the status shows."""

from typing import TYPE_CHECKING

from msgspec import Struct

if TYPE_CHECKING:
    from sensa_tray.control.snapshot import Snapshot


class TilesStatus(Struct, kw_only=True):
    pass


def problems(snapshot: "Snapshot") -> list[str]:
    return []
