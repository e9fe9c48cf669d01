"""Reads a snapshot as a user would: what is wrong, and how things stand."""

from collections.abc import Iterable
from functools import partial

from sensa_tray.config.desktop_settings import DESKTOP
from sensa_tray.control.checks import Check, Fix, Stage, in_order
from sensa_tray.control.commands import Activate
from sensa_tray.control.profile_titles import title_of
from sensa_tray.control.snapshot import Snapshot
from sensa_tray.messages import say

_permission = partial(Check, Stage.PERMISSION)
_hotkey = partial(Check, Stage.DESKTOP, "hotkey")


def assess(snapshot: Snapshot, reported: Iterable[Check]) -> None:
    """Fill in `checks`, and from them `problems`, `faults`, `state` and `summary`."""
    checks = [*reported, *_permissions(snapshot)]
    if not any(check.link == "hotkey" for check in checks):
        checks.append(_stop_key(snapshot))
    snapshot.checks = in_order(checks)
    broken = [check for check in snapshot.checks if check.state == "broken"]
    snapshot.problems = list(dict.fromkeys(check.text for check in broken))
    snapshot.faults = {check.topic: check.text for check in broken if check.topic}
    silent = [check for check in snapshot.checks if (check.link, check.state) == ("traffic", "waiting")]
    if snapshot.stopped:
        snapshot.state, snapshot.summary = "stopped", _stop_message(snapshot)
    elif snapshot.problems:
        snapshot.state, snapshot.summary = "problem", snapshot.problems[0]
    elif snapshot.paused:
        snapshot.state, snapshot.summary = "waiting", say("control.paused", reason=snapshot.paused[0])
    elif snapshot.hearing and silent and not any(snapshot.channels.values()):
        # A game that answers is alive, though nothing that it says may reach us.
        snapshot.state, snapshot.summary = "waiting", silent[0].text
    elif snapshot.hearing:
        snapshot.state = "running"
        snapshot.summary = say("control.running", profile=title_of(snapshot.profile))
    else:
        snapshot.state, snapshot.summary = "waiting", say("control.waiting")


def _stop_message(snapshot: Snapshot) -> str:
    return say("control.stopped", reason=snapshot.stop_reason)


def _permissions(snapshot: Snapshot) -> list[Check]:
    if snapshot.stopped:
        return [_permission("latch", "broken", _stop_message(snapshot))]
    found = [_permission("latch", "ok", say("control.not_stopped"))]
    found += [
        _permission("pause", "waiting", say("control.paused_because", reason=why)) for why in snapshot.paused
    ]
    if not snapshot.intensity:
        found.append(_permission("intensity", "waiting", say("control.no_intensity")))
    if snapshot.spatial_used and snapshot.spatial_active:
        found.append(_permission("activation", "ok", say("control.activated")))
    elif snapshot.spatial_used:
        text = say("control.not_activated")
        fix = Fix.sending(say("control.activate"), Activate())
        found.append(_permission("activation", "broken" if snapshot.hearing else "waiting", text, fix=fix))
    return found


def _stop_key(snapshot: Snapshot) -> Check:
    if snapshot.no_display:
        return _hotkey("unknown", say("control.no_display"))
    if DESKTOP.of(snapshot.settings).hotkey.strip().lower() == "none":
        return _hotkey("unknown", say("control.stop_key_off"))
    return _hotkey("ok", say("control.stop_key_ok"))
