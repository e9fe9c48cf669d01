"""Reads a snapshot as a user would: what is wrong, and how things stand."""

from sensa_tray.control import devices, game, posy, tiles
from sensa_tray.control.snapshot import Snapshot

NOT_ACTIVATED = "Spatial input is not activated. Choose Activate spatial input, or run: sensa activate"


def assess(snapshot: Snapshot) -> None:
    """Fill in `problems` (in the order of the chain from game to device), `state` and `summary`."""
    faults = dict(snapshot.faults)
    desktop = [faults.pop(topic) for topic in ("hotkey", "tray") if topic in faults]
    found = [
        *faults.values(),
        *game.problems(snapshot),
        *tiles.problems(snapshot),
        *posy.problems(snapshot),
        *_held_back(snapshot),
        *devices.problems(snapshot),
        *desktop,
    ]
    snapshot.problems = list(dict.fromkeys(found))
    if snapshot.stopped:
        snapshot.state, snapshot.summary = "stopped", stop_sentence(snapshot)
    elif snapshot.problems:
        snapshot.state, snapshot.summary = "problem", snapshot.problems[0]
    elif snapshot.paused:
        snapshot.state, snapshot.summary = "waiting", f"Paused: {snapshot.paused[0]}."
    elif snapshot.hearing:
        snapshot.state, snapshot.summary = "running", f"Running with the profile {snapshot.profile}."
    else:
        snapshot.state, snapshot.summary = "waiting", "Waiting for VRChat."


def stop_sentence(snapshot: Snapshot) -> str:
    return f"Stopped by {snapshot.stop_reason}. Choose Resume, or run: sensa resume"


def _held_back(snapshot: Snapshot) -> list[str]:
    if snapshot.stopped:
        return [stop_sentence(snapshot)]
    if snapshot.spatial_used and snapshot.hearing and not snapshot.spatial_active:
        return [NOT_ACTIVATED]
    return []
