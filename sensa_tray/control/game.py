"""The game: commands, status, and the problems that the status shows."""

from typing import TYPE_CHECKING, Literal

from msgspec import Struct, field

from sensa_tray.control.commands import Command

if TYPE_CHECKING:
    from sensa_tray.control.snapshot import Snapshot

NEWEST_SPS_VERSION = 11
_MOST_NAMES_SHOWN = 4
_RESET_CONFIG = "choose Options > OSC > Reset Config in VRChat's Action Menu"
_ENABLE_OSC = "In its Action Menu, turn on Options > OSC > Enabled."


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
    # The game's own settings for avatar interaction, where they can be read.
    everyone_may_touch: bool | None = None
    self_touch: bool | None = None
    avatar: AvatarStatus = field(default_factory=AvatarStatus)


class AvatarParameter(Struct, frozen=True):
    name: str
    type: Literal["float", "int", "bool"]


class Check(Struct, frozen=True):
    """One link of the chain from game to device. A link that is "waiting" is down, but no problem."""

    link: str
    state: Literal["ok", "broken", "waiting", "unknown"]
    text: str


class WriteParameter(Command):
    """Sends one value to the game, which acknowledges nothing. The value's type is the OSC type."""

    name: str
    value: bool | int | float


class ListAvatarParameters(Command):
    """Returns a list of `AvatarParameter`: all that the avatar is known to have, heard or not."""


class Diagnose(Command):
    """Returns a list of `Check`, in the order of the chain."""


def problems(snapshot: "Snapshot") -> list[str]:
    return [check.text for check in checks(snapshot.game) if check.state == "broken"]


def checks(game: GameStatus) -> list[Check]:
    return [_running(game), _osc(game), _port(game), _traffic(game), *_avatar(game.avatar)]


def _running(game: GameStatus) -> Check:
    if game.wrong_url:
        text = f"What answers at {game.wrong_url} is not VRChat. Correct --vrchat, or leave it out."
        return Check("game", "broken", text)
    if game.running:
        return Check(
            "game", "ok", "VRChat is running" + (f", and answers at {game.url}." if game.url else ".")
        )
    if game.running is None:
        return Check("game", "waiting", f"VRChat has not been heard. Start it. {_ENABLE_OSC}")
    return Check("game", "waiting", "VRChat is not running. Start it.")


def _osc(game: GameStatus) -> Check:
    state: Literal["broken", "waiting"] = "broken" if game.running else "waiting"
    match game.osc:
        case "on":
            return Check("osc", "ok", "OSC is on in VRChat.")
        case "off":
            return Check("osc", state, f"OSC is off in VRChat. {_ENABLE_OSC}")
        case "failed":
            fix = f"Close the program that uses UDP port {game.game_port}, and restart VRChat."
            return Check("osc", state, f"VRChat could not start OSC. {fix}")
    return Check("osc", "unknown", "It is not known whether OSC is on in VRChat.")


def _port(game: GameStatus) -> Check:
    if game.busy_port:
        ours = (
            ""
            if game.spare_port in game.ports
            else f"start Sensa Tray with --osc-port {game.spare_port} and "
        )
        return Check(
            "port",
            "broken",
            f"UDP port {game.busy_port} is in use by another program. Close that program, or {ours}"
            f"add {_launch_flag(game, game.spare_port)} to VRChat's launch options.",
        )
    if not game.ports:
        return Check("port", "unknown", "No OSC port is open.")
    return Check("port", "ok", f"Listening on UDP port {' and '.join(map(str, game.ports))}.")


def _traffic(game: GameStatus) -> Check:
    if game.traffic == "heard":
        return Check("traffic", "ok", "VRChat's messages arrive.")
    if game.refused_address:
        return Check(
            "traffic",
            "broken" if game.traffic == "overdue" else "waiting",
            f"Messages from {game.refused_address} are refused. If that is your headset, add it to "
            "allowed_addresses under [vrchat] in the settings.",
        )
    if game.traffic == "overdue" and game.ports and not game.busy_port and game.osc not in ("off", "failed"):
        return Check(
            "traffic",
            "broken",
            "VRChat is running, but no message has arrived. Check that Options > OSC > Enabled is on in its "
            f"Action Menu, and move about. If none comes, add {_launch_flag(game, game.ports[0])} to its "
            "launch options.",
        )
    if game.running:
        text = f"Nothing has arrived from VRChat yet. {_ENABLE_OSC} Then move about."
        return Check("traffic", "waiting", text)
    return Check("traffic", "unknown", "No message has arrived from VRChat.")


def _avatar(avatar: AvatarStatus) -> list[Check]:
    called = f' "{avatar.name}"' if avatar.name else ""
    found = [Check("avatar", "ok", f"The avatar{called} has the id {avatar.id}")] if avatar.id else []
    found.append(_contacts(avatar))
    if avatar.parts_needed and avatar.sps_version > NEWEST_SPS_VERSION:
        text = (
            f"This avatar's SPS format ({avatar.sps_version}) is newer than Sensa Tray knows "
            f"({NEWEST_SPS_VERSION}), so contacts may be missed. Update Sensa Tray."
        )
        found.append(Check("sps version", "broken", text))
    if avatar.missing:
        text = (
            f"The profile reads {_some(avatar.missing)}, which this avatar lacks. Check the spelling with: "
            f"sensa params. If you have just added it, {_RESET_CONFIG}."
        )
        found.append(Check("parameters", "broken", text))
    elif avatar.listed:
        found.append(Check("parameters", "ok", "The avatar has the parameters that the profile names."))
    if avatar.unconfigured:
        text = f"VRChat's OSC config for this avatar leaves out {_some(avatar.unconfigured)}. To renew it, "
        found.append(Check("avatar config", "broken", f"{text}{_RESET_CONFIG}."))
    return found


def _contacts(avatar: AvatarStatus) -> Check:
    called = f'The avatar "{avatar.name}"' if avatar.name else "This avatar"
    if avatar.parts_needed and avatar.haptics_disabled:
        text = f"{called} was built with haptics disabled. Enable them in VRCFury, and upload it again."
        return Check("contacts", "broken", text)
    if avatar.parts:
        return Check("contacts", "ok", f"{called} has contacts: {_some(avatar.parts)}.")
    if not avatar.parts_needed:
        return Check("contacts", "ok", "The profile needs no SPS contacts.")
    if not avatar.listed:
        return Check("contacts", "unknown", "No SPS contact has been seen on the avatar yet.")
    text = (
        f"{called} has no SPS sockets, plugs or touch zones. Use an avatar or a profile that fits, or, if "
        f"you have just added them, {_RESET_CONFIG}."
    )
    return Check("contacts", "broken", text)


def _launch_flag(game: GameStatus, port: int) -> str:
    return f"--osc={game.game_port}:127.0.0.1:{port}"


def _some(names: tuple[str, ...]) -> str:
    more = len(names) - _MOST_NAMES_SHOWN
    shown = ", ".join(name[:80] for name in names[:_MOST_NAMES_SHOWN])
    return shown + (f" and {more} more" if more > 0 else "")
