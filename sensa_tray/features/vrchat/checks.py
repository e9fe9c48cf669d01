"""The links from the game to us, as a function of its status."""

from functools import partial
from typing import Literal

from sensa_tray.control.checks import Check, Fix, Stage
from sensa_tray.control.commands import ChangeSettings
from sensa_tray.features.vrchat.api import AdmitHeadset, AvatarStatus, EndAfkPause, GameStatus, UseOtherClient
from sensa_tray.messages import say
from sensa_tray.signals.patterns import path_for

NEWEST_SPS_VERSION = 11
_MOST_NAMES_SHOWN = 4
_RESET_CONFIG = say("vrchat.reset_config")
_ENABLE_OSC = say("vrchat.enable_osc")

_check = partial(Check, Stage.GAME)


def checks(game: GameStatus) -> list[Check]:
    return [
        *_other_client(game),
        _running(game),
        _osc(game),
        _port(game),
        _traffic(game),
        *_avatar(game.avatar),
        *([_check("tree", "unknown", say("vrchat.tree_is_cut"))] if game.tree_is_cut else []),
        *_interaction(game),
        *_away(game),
    ]


def _other_client(game: GameStatus) -> list[Check]:
    if not game.other_client:
        return []
    fix = Fix.sending(say("vrchat.use_other_client"), UseOtherClient())
    return [_check("client", "broken", say("vrchat.other_client"), fix=fix)]


def _away(game: GameStatus) -> list[Check]:
    if not game.afk_in_doubt:
        return []
    fix = Fix.sending(say("vrchat.i_am_back"), EndAfkPause())
    return [Check(Stage.PERMISSION, "afk", "waiting", say("vrchat.afk_in_doubt"), fix=fix)]


def _admit(address: str) -> Fix:
    return Fix.sending(say("vrchat.admit", address=address), AdmitHeadset(address=address))


def _running(game: GameStatus) -> Check:
    if game.wrong_url:
        text = say("vrchat.impostor", url=game.wrong_url)
        return _check("game", "broken", text)
    if game.running:
        return _check(
            "game", "ok", say("vrchat.answering", url=game.url) if game.url else say("vrchat.running")
        )
    if address := game.announced_address:
        # No problem, since it may be a housemate's.
        return _check("game", "waiting", say("vrchat.announced", address=address), fix=_admit(address))
    if game.running is None:
        return _check("game", "waiting", say("vrchat.unheard", hint=_ENABLE_OSC))
    return _check("game", "waiting", say("vrchat.not_running"))


def _osc(game: GameStatus) -> Check:
    state: Literal["broken", "waiting"] = "broken" if game.running else "waiting"
    match game.osc:
        case "on":
            return _check("osc", "ok", say("vrchat.osc_on"))
        case "off":
            return _check("osc", state, say("vrchat.osc_off", hint=_ENABLE_OSC))
        case "failed":
            fix = say("vrchat.free_port", port=game.game_port)
            return _check("osc", state, say("vrchat.osc_failed", fix=fix))
    return _check("osc", "unknown", say("vrchat.osc_unknown"))


def _port(game: GameStatus) -> Check:
    if game.busy_port:
        flag = _launch_flag(game, game.spare_port)
        if game.spare_port in game.ports:
            return _check("port", "broken", say("vrchat.port_busy", port=game.busy_port, flag=flag))
        text = say("vrchat.port_busy_move", port=game.busy_port, spare=game.spare_port, flag=flag)
        return _check("port", "broken", text)
    if not game.ports:
        return _check("port", "unknown", say("vrchat.no_port"))
    return _check("port", "ok", say("vrchat.listening", ports=", ".join(map(str, game.ports))))


def _traffic(game: GameStatus) -> Check:
    if game.traffic == "heard":
        return _check("traffic", "ok", say("vrchat.heard"))
    if game.refused_address:
        return _check(
            "traffic",
            "broken" if game.traffic == "overdue" else "waiting",
            say("vrchat.refused", address=game.refused_address),
            fix=_admit(game.refused_address),
        )
    if game.traffic == "overdue" and game.ports and not game.busy_port and game.osc not in ("off", "failed"):
        return _check(
            "traffic",
            "broken",
            say("vrchat.overdue", flag=_launch_flag(game, game.ports[0])),
        )
    if game.running:
        text = say("vrchat.nothing_yet", hint=_ENABLE_OSC)
        return _check("traffic", "waiting", text)
    return _check("traffic", "unknown", say("vrchat.no_traffic"))


def _avatar(avatar: AvatarStatus) -> list[Check]:
    text = (
        say("vrchat.named_avatar_id", name=avatar.name, id=avatar.id)
        if avatar.name
        else say("vrchat.avatar_id", id=avatar.id)
    )
    found = [_check("avatar", "ok", text)] if avatar.id else []
    found.append(_contacts(avatar))
    if avatar.parts_needed and avatar.sps_version > NEWEST_SPS_VERSION:
        text = say("vrchat.newer_sps", found=avatar.sps_version, known=NEWEST_SPS_VERSION)
        found.append(_check("sps version", "broken", text))
    if near := avatar.near_match:
        text = say("vrchat.near_match", names=_some(avatar.missing), near=near[:80], path=path_for(near)[:80])
        found.append(_check("parameters", "broken", text))
    elif avatar.missing:
        text = say("vrchat.parameters_missing", names=_some(avatar.missing), fix=_RESET_CONFIG)
        found.append(_check("parameters", "broken", text))
    elif avatar.listed:
        found.append(_check("parameters", "ok", say("vrchat.parameters_present")))
    if avatar.unconfigured:
        text = say("vrchat.unconfigured", names=_some(avatar.unconfigured), fix=_RESET_CONFIG)
        found.append(_check("avatar config", "broken", text))
    if avatar.menu_unused:
        fix = Fix.sending(say("vrchat.use_menu"), ChangeSettings([(["avatar_menu", "enabled"], True)]))
        found.append(_check("avatar menu", "ok", say("vrchat.menu_unused"), fix=fix))
    return found


def _contacts(avatar: AvatarStatus) -> Check:
    called = say("vrchat.subject.named", name=avatar.name) if avatar.name else say("vrchat.subject.unnamed")
    if avatar.parts_needed and avatar.haptics_disabled:
        text = say("vrchat.haptics_disabled", avatar=called)
        return _check("contacts", "broken", text)
    if avatar.parts:
        return _check("contacts", "ok", say("vrchat.has_contacts", avatar=called, names=_some(avatar.parts)))
    if not avatar.parts_needed:
        return _check("contacts", "ok", say("vrchat.no_contacts_needed"))
    if not avatar.listed:
        return _check("contacts", "unknown", say("vrchat.no_contacts_yet"))
    text = say("vrchat.no_contacts", avatar=called, fix=_RESET_CONFIG)
    return _check("contacts", "broken", text)


def _launch_flag(game: GameStatus, port: int) -> str:
    return f"--osc={game.game_port}:127.0.0.1:{port}"


def _some(names: tuple[str, ...]) -> str:
    more = len(names) - _MOST_NAMES_SHOWN
    shown = ", ".join(name[:80] for name in names[:_MOST_NAMES_SHOWN])
    return say("core.and_count_more", names=shown, count=more) if more > 0 else shown


def _interaction(game: GameStatus) -> list[Check]:
    """Who may touch is the user's own choice, so it is explained and never a fault."""
    if game.everyone_may_touch is None:
        return []
    text = say("vrchat.everyone_may_touch" if game.everyone_may_touch else "vrchat.few_may_touch")
    if game.self_touch is False:
        text = say("vrchat.no_self_touch", text=text)
    return [_check("interaction", "ok", text)]
