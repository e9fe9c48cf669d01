"""Screen tiles: commands, status, and checks."""

from typing import Literal

from msgspec import Struct, field

from sensa_tray.config.keys import Key
from sensa_tray.control.checks import Check, Fix, Stage
from sensa_tray.control.commands import Command
from sensa_tray.messages import code_of, say

# Left, top, width and height, in physical desktop pixels.
Region = tuple[int, int, int, int]
TileState = Literal["unused", "starting", "live", "no_target", "frozen", "unreadable", "no_screen"]

STATE_WORDS: dict[TileState, str] = {
    "unused": "not used by this profile",
    "starting": "waiting for two advancing frames",
    "live": "being read",
    "no_target": "visible, but its target is out of range",
    "frozen": "frozen",
    "unreadable": "not visible",
    "no_screen": "the screen cannot be captured",
}


class FindTiles(Command["FoundTiles"]):
    """Search every monitor and register what is there. Takes up to a few seconds; returns `FoundTiles`."""


class RegisterTile(Command[None]):
    """Register a rectangle by hand, in place of any that the producer had."""

    producer: int
    region: Region


class ForgetTile(Command[None]):
    producer: int


class FoundTile(Struct, frozen=True):
    producer: int
    region: Region


class FoundTiles(Struct, frozen=True):
    tiles: list[FoundTile]
    # What happened, for the user; with no tiles, what to try.
    summary: str


class TileStatus(Struct, kw_only=True):
    producer: int
    region: Region
    # False for a tile given with --registration, which lasts for this run.
    saved: bool = True
    # Whether the profile asks for this very producer, and not just for any.
    named: bool = False
    state: TileState = "unused"
    # Its rectangle is on no monitor, which is why it is unreadable.
    off_screen: bool = False
    # New frames a second, and the share of them (0 to 1) that needed error correction.
    rate_hz: float = 0.0
    repaired: float = 0.0


class TilesStatus(Struct, kw_only=True):
    tiles: list[TileStatus] = field(default_factory=list)
    # Producers that the profile names, which are neither registered nor heard over OSC.
    unregistered: list[int] = field(default_factory=list)
    # Whether the profile takes any producer, while none is registered or heard over OSC.
    none_registered: bool = False
    # Whether a search that the user asked for is running, and the last one's summary.
    searching: bool = False
    last_search: str = ""
    # A sentence, while the screen cannot be captured.
    capture_error: str = ""
    # A sentence for each saved registration that is left out.
    file_errors: list[str] = field(default_factory=list)
    folder: str = ""


TILES_STATUS = Key("tiles", TilesStatus, TilesStatus)
_MENDED_BY_SEARCH = ("tiles.not_registered", "tiles.none_registered", "tiles.not_visible", "tiles.off_screen")


def checks(status: TilesStatus, hearing: bool) -> list[Check]:
    found = [*status.file_errors, *([status.capture_error] if status.capture_error else [])]
    found += [say("tiles.not_registered", producer=producer) for producer in status.unregistered]
    if status.none_registered:
        found.append(say("tiles.none_registered"))
    # A tile is bound to be missing without the game, or when it belongs to an avatar that is not being worn.
    any_in_view = any(tile.state in ("live", "no_target") for tile in status.tiles)
    for tile in status.tiles if hearing else ():
        if any_in_view and not tile.named:
            continue
        if tile.off_screen:
            found.append(say("tiles.off_screen", producer=tile.producer))
        elif tile.state == "unreadable":
            found.append(say("tiles.not_visible", producer=tile.producer))
        elif tile.state == "frozen":
            found.append(say("tiles.is_frozen", producer=tile.producer))
    find = Fix.sending(say("tiles.find_now"), FindTiles())
    return [
        Check(Stage.INPUT, "other", "broken", text, fix=find if code_of(text) in _MENDED_BY_SEARCH else None)
        for text in found
    ]
