"""The links from the game to us, as a function of its status."""

from functools import partial
from typing import Literal

from sensa_tray.control.checks import Check, Stage
from sensa_tray.features.vrchat.api import AvatarStatus, GameStatus

NEWEST_SPS_VERSION = 11
_MOST_NAMES_SHOWN = 4
_RESET_CONFIG = "choose Options > OSC > Reset Config in VRChat's Action Menu"
_ENABLE_OSC = "In its Action Menu, turn on Options > OSC > Enabled."

_check = partial(Check, Stage.GAME)


def checks(game: GameStatus) -> list[Check]:
    return [
        _running(game),
        _osc(game),
        _port(game),
        _traffic(game),
        *_avatar(game.avatar),
        *_interaction(game),
    ]


def _running(game: GameStatus) -> Check:
    if game.wrong_url:
        text = f"What answers at {game.wrong_url} is not VRChat. Correct --vrchat, or leave it out."
        return _check("game", "broken", text)
    if game.running:
        return _check(
            "game", "ok", "VRChat is running" + (f", and answers at {game.url}." if game.url else ".")
        )
    if game.running is None:
        return _check("game", "waiting", f"VRChat has not been heard. Start it. {_ENABLE_OSC}")
    return _check("game", "waiting", "VRChat is not running. Start it.")


def _osc(game: GameStatus) -> Check:
    state: Literal["broken", "waiting"] = "broken" if game.running else "waiting"
    match game.osc:
        case "on":
            return _check("osc", "ok", "OSC is on in VRChat.")
        case "off":
            return _check("osc", state, f"OSC is off in VRChat. {_ENABLE_OSC}")
        case "failed":
            fix = f"Close the program that uses UDP port {game.game_port}, and restart VRChat."
            return _check("osc", state, f"VRChat could not start OSC. {fix}")
    return _check("osc", "unknown", "It is not known whether OSC is on in VRChat.")


def _port(game: GameStatus) -> Check:
    if game.busy_port:
        ours = (
            ""
            if game.spare_port in game.ports
            else f"start Sensa Tray with --osc-port {game.spare_port} and "
        )
        return _check(
            "port",
            "broken",
            f"UDP port {game.busy_port} is in use by another program. Close that program, or {ours}"
            f"add {_launch_flag(game, game.spare_port)} to VRChat's launch options.",
        )
    if not game.ports:
        return _check("port", "unknown", "No OSC port is open.")
    return _check("port", "ok", f"Listening on UDP port {' and '.join(map(str, game.ports))}.")


def _traffic(game: GameStatus) -> Check:
    if game.traffic == "heard":
        return _check("traffic", "ok", "VRChat's messages arrive.")
    if game.refused_address:
        return _check(
            "traffic",
            "broken" if game.traffic == "overdue" else "waiting",
            f"Messages from {game.refused_address} are refused. If that is your headset, add it to "
            "allowed_addresses under [vrchat] in the settings.",
        )
    if game.traffic == "overdue" and game.ports and not game.busy_port and game.osc not in ("off", "failed"):
        return _check(
            "traffic",
            "broken",
            "VRChat is running, but no message has arrived. Check that Options > OSC > Enabled is on in its "
            f"Action Menu, and move about. If none comes, add {_launch_flag(game, game.ports[0])} to its "
            "launch options.",
        )
    if game.running:
        text = f"Nothing has arrived from VRChat yet. {_ENABLE_OSC} Then move about."
        return _check("traffic", "waiting", text)
    return _check("traffic", "unknown", "No message has arrived from VRChat.")


def _avatar(avatar: AvatarStatus) -> list[Check]:
    called = f' "{avatar.name}"' if avatar.name else ""
    found = [_check("avatar", "ok", f"The avatar{called} has the id {avatar.id}")] if avatar.id else []
    found.append(_contacts(avatar))
    if avatar.parts_needed and avatar.sps_version > NEWEST_SPS_VERSION:
        text = (
            f"This avatar's SPS format ({avatar.sps_version}) is newer than Sensa Tray knows "
            f"({NEWEST_SPS_VERSION}), so contacts may be missed. Update Sensa Tray."
        )
        found.append(_check("sps version", "broken", text))
    if avatar.missing:
        text = (
            f"The profile reads {_some(avatar.missing)}, which this avatar lacks. Check the spelling with: "
            f"sensa params. If you have just added it, {_RESET_CONFIG}."
        )
        found.append(_check("parameters", "broken", text))
    elif avatar.listed:
        found.append(_check("parameters", "ok", "The avatar has the parameters that the profile names."))
    if avatar.unconfigured:
        text = f"VRChat's OSC config for this avatar leaves out {_some(avatar.unconfigured)}. To renew it, "
        found.append(_check("avatar config", "broken", f"{text}{_RESET_CONFIG}."))
    return found


def _contacts(avatar: AvatarStatus) -> Check:
    called = f'The avatar "{avatar.name}"' if avatar.name else "This avatar"
    if avatar.parts_needed and avatar.haptics_disabled:
        text = f"{called} was built with haptics disabled. Enable them in VRCFury, and upload it again."
        return _check("contacts", "broken", text)
    if avatar.parts:
        return _check("contacts", "ok", f"{called} has contacts: {_some(avatar.parts)}.")
    if not avatar.parts_needed:
        return _check("contacts", "ok", "The profile needs no SPS contacts.")
    if not avatar.listed:
        return _check("contacts", "unknown", "No SPS contact has been seen on the avatar yet.")
    text = (
        f"{called} has no SPS sockets, plugs or touch zones. Use an avatar or a profile that fits, or, if "
        f"you have just added them, {_RESET_CONFIG}."
    )
    return _check("contacts", "broken", text)


def _launch_flag(game: GameStatus, port: int) -> str:
    return f"--osc={game.game_port}:127.0.0.1:{port}"


def _some(names: tuple[str, ...]) -> str:
    more = len(names) - _MOST_NAMES_SHOWN
    shown = ", ".join(name[:80] for name in names[:_MOST_NAMES_SHOWN])
    return shown + (f" and {more} more" if more > 0 else "")


def _interaction(game: GameStatus) -> list[Check]:
    """Who may touch is the user's own choice, so it is explained and never a fault."""
    if game.everyone_may_touch is None:
        return []
    if game.everyone_may_touch:
        text = "VRChat's avatar interaction setting lets everyone touch you."
    else:
        text = "VRChat's avatar interaction setting lets only some people, or nobody, touch you."
    if game.self_touch is False:
        text = f"{text} Self interaction is off, so your own touch does nothing."
    return [_check("interaction", "ok", text)]
