"""Reads a snapshot as a user would: what is wrong, and how things stand."""

from collections.abc import Iterable
from functools import partial

from sensa_tray.config.desktop_settings import DESKTOP
from sensa_tray.control.checks import Check, Stage, in_order
from sensa_tray.control.snapshot import Snapshot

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
    if snapshot.stopped:
        snapshot.state, snapshot.summary = "stopped", _stop_message(snapshot)
    elif snapshot.problems:
        snapshot.state, snapshot.summary = "problem", snapshot.problems[0]
    elif snapshot.paused:
        snapshot.state, snapshot.summary = "waiting", f"Paused: {snapshot.paused[0]}."
    elif snapshot.hearing:
        snapshot.state, snapshot.summary = "running", f"Running with the profile {snapshot.profile}."
    else:
        snapshot.state, snapshot.summary = "waiting", "Waiting for VRChat."


def _stop_message(snapshot: Snapshot) -> str:
    return f"Stopped by {snapshot.stop_reason}. Choose Resume, or run: sensa resume"


def _permissions(snapshot: Snapshot) -> list[Check]:
    if snapshot.stopped:
        return [_permission("latch", "broken", _stop_message(snapshot))]
    found = [_permission("latch", "ok", "The emergency stop is off.")]
    found += [_permission("pause", "waiting", f"Output is paused, because {why}.") for why in snapshot.paused]
    if not snapshot.intensity:
        found.append(
            _permission("intensity", "waiting", "The master intensity is 0. Raise it in your avatar's menu.")
        )
    if snapshot.spatial_used and snapshot.spatial_active:
        found.append(_permission("activation", "ok", "Spatial input is active."))
    elif snapshot.spatial_used:
        text = "Spatial input is not activated. Choose Activate spatial input, or run: sensa activate"
        found.append(_permission("activation", "broken" if snapshot.hearing else "waiting", text))
    return found


def _stop_key(snapshot: Snapshot) -> Check:
    if snapshot.no_display:
        return _hotkey("unknown", "There is no display, and so no stop key. To stop, run: sensa stop")
    if DESKTOP.of(snapshot.settings).hotkey.strip().lower() == "none":
        return _hotkey("unknown", "The stop key is off. Bind a key of the system's to: sensa stop")
    return _hotkey("ok", "No fault is reported for the stop key.")
