"""The game: commands and status."""

from typing import Literal

from msgspec import Struct, field

from sensa_tray.config.keys import Key
from sensa_tray.control.commands import Command, Start

# The lists of an `AvatarStatus` are cut at this length.
MAX_AVATAR_NAMES = 64


class AvatarStatus(Struct, frozen=True, kw_only=True):
    id: str = ""
    # Empty if the game has written no file for it.
    name: str = ""
    # Whether all of its parameters are known. If not, nothing is said to be missing.
    listed: bool = False
    # As in an ogb signal's path: "socket/ID", "plug/ID", "zone/ID".
    parts: tuple[str, ...] = ()
    # Whether the profile reads such parts.
    parts_needed: bool = False
    haptics_disabled: bool = False
    sps_version: int = 0
    # What the profile names and the avatar lacks.
    missing: tuple[str, ...] = ()
    # A parameter that is much like the first of those.
    near_match: str = ""
    # It has the avatar menu's usual parameters, and the settings leave some of them off.
    menu_unused: bool = False
    # What the profile reads and the avatar has, but the game's config file leaves out.
    unconfigured: tuple[str, ...] = ()


class GameStatus(Struct, kw_only=True):
    # None: there is no way to tell.
    running: bool | None = None
    osc: Literal["unknown", "on", "off", "failed"] = "unknown"
    discovery: Literal["off", "on", "failed"] = "off"
    # Its OSCQuery address, while it answers.
    url: str = ""
    # The address that was given by hand, while something else answers there.
    wrong_url: str = ""
    # Whether its messages reach us. "overdue": it has run for some time, and none has.
    traffic: Literal["none", "heard", "overdue"] = "none"
    ports: list[int] = field(default_factory=list)
    # A port that is needed and cannot be had, and one that the game could send to in its place.
    busy_port: int | None = None
    spare_port: int = 0
    game_port: int = 0
    # The latest other machine whose messages were dropped.
    refused_address: str = ""
    # Another machine that announces the game, while none is running here.
    announced_address: str = ""
    # A second client is running, and is ignored.
    other_client: bool = False
    # The game's list of parameters ends early.
    tree_is_cut: bool = False
    # Output is paused for AFK, and the game does not confirm that the user is still away.
    afk_in_doubt: bool = False
    # The game's own settings for avatar interaction, where they can be read.
    everyone_may_touch: bool | None = None
    self_touch: bool | None = None
    avatar: AvatarStatus = field(default_factory=AvatarStatus)


class AvatarParameter(Struct, frozen=True):
    name: str
    type: Literal["float", "int", "bool"]


GAME_STATUS = Key("game", GameStatus, GameStatus)
OSC_PORT: Key[int | None] = Key("osc_port", int | None, lambda: None)


class WriteParameter(Command[None]):
    """Sends one value to the game, which acknowledges nothing. The value's type is the OSC type."""

    name: str
    value: bool | int | float


AFK_LIFT_S = 1.0


class LiftAfkPause(Start[None]):
    """Lets output run although the game says AFK, for AFK_LIFT_S; repeat it to go on.

    Only for a face that the user can see, and that shows a Stop.
    """

    lane = "start"

    lifted: bool = True

    @property
    def starts_output(self) -> bool:
        return self.lifted


class UseOtherClient(Start[None]):
    """The client that is being ignored is the user's own. It lasts until either ends."""


class AdmitHeadset(Start[str]):
    """Accepts OSC from another machine, and returns its address. By default, the one in the status."""

    address: str = ""


class EndAfkPause(Start[None]):
    """The user is back, though the game has not said so."""


class ListAvatarParameters(Command[list[AvatarParameter]]):
    """Returns a list of `AvatarParameter`: all that the avatar is known to have, heard or not."""
