"""SteamVR: status and checks."""

from functools import partial
from typing import Literal

from msgspec import Struct

from sensa_tray.config.keys import Key
from sensa_tray.control.checks import Check, Stage
from sensa_tray.features.steamvr.settings import SteamVrSettings
from sensa_tray.messages import say

# "inactive": SteamVR gives us no buttons. "ready": a stop has come from them since we connected.
ControllerStop = Literal["untested", "ready", "inactive", "binding_failed", "manifest_failed"]


class SteamVrStatus(Struct, frozen=True, kw_only=True):
    installed: bool = False
    link: Literal["absent", "connecting", "connected", "failed"] = "absent"
    # While it has failed: why.
    failure: str = ""
    controller_stop: ControllerStop = "untested"
    # SteamVR keeps not taking the choice of whether it starts us.
    start_refused: bool = False


STEAMVR_STATUS = Key("steamvr", SteamVrStatus, SteamVrStatus)

_check = partial(Check, Stage.DESKTOP, "steamvr")


def checks(status: SteamVrStatus, settings: SteamVrSettings) -> list[Check]:
    if status.link == "failed":
        return [_check("broken", say("steamvr.failed", cause=status.failure))]
    if status.link != "connected":
        return []
    refused = [_check("broken", say("steamvr.start_refused"))] if status.start_refused else []
    return [controller_check(status.controller_stop, settings), *refused]


def controller_check(state: ControllerStop, settings: SteamVrSettings) -> Check:
    if state in ("binding_failed", "manifest_failed"):
        return _check("broken", say(f"steamvr.stop.{state}"))
    if state == "ready":
        return _check("ok", say("steamvr.stop.ready"))
    if not (settings.stop_on_hold or settings.stop_on_clicks):
        return _check("unknown", say("steamvr.stop.off"))
    if state == "inactive":
        return _check("unknown", say("steamvr.stop.inactive"))
    return _check(
        "unknown", say("steamvr.stop.try_hold" if settings.stop_on_hold else "steamvr.stop.try_clicks")
    )
