"""The whole chain from game to device, as a function of the snapshot."""

from sensa_tray.control import devices, game
from sensa_tray.control.game import Check
from sensa_tray.control.problems import NOT_ACTIVATED, stop_sentence
from sensa_tray.control.snapshot import Snapshot

_NO_DEVICE = "No device is paired. Choose Add a device, or run: sensa devices scan"


def diagnose(snapshot: Snapshot) -> list[Check]:
    """Every sentence of `snapshot.problems` is here, as a broken link."""
    faults = snapshot.faults
    start = [Check(topic, "broken", faults[topic]) for topic in ("settings", "profile") if topic in faults]
    start += [*game.checks(snapshot.game), *_interaction(snapshot.game)]
    end = [*_permission(snapshot), *_devices(snapshot), _hotkey(snapshot)]
    said = {check.text for check in (*start, *end)} | {faults.get("tray")}
    others = [Check("other", "broken", text) for text in snapshot.problems if text not in said]
    tray = [Check("tray", "broken", faults["tray"])] if "tray" in faults else []
    return [*start, *others, *end, *tray]


def first_break(checks: list[Check]) -> Check | None:
    return next((check for check in checks if check.state in ("broken", "waiting")), None)


def _interaction(status: game.GameStatus) -> list[Check]:
    """Who may touch is the user's own choice, so it is explained and never a fault."""
    if status.everyone_may_touch is None:
        return []
    who = "everyone" if status.everyone_may_touch else "only some people, or nobody,"
    own = " Self interaction is off, so your own touch does nothing." if status.self_touch is False else ""
    return [Check("interaction", "ok", f"VRChat's avatar interaction setting lets {who} touch you.{own}")]


def _permission(snapshot: Snapshot) -> list[Check]:
    if snapshot.stopped:
        return [Check("latch", "broken", stop_sentence(snapshot))]
    found = [Check("latch", "ok", "The emergency stop is off.")]
    found += [Check("pause", "waiting", f"Output is paused, because {why}.") for why in snapshot.paused]
    if not snapshot.intensity:
        found.append(
            Check("intensity", "waiting", "The master intensity is 0. Raise it in your avatar's menu.")
        )
    if snapshot.spatial_used and snapshot.spatial_active:
        found.append(Check("activation", "ok", "Spatial input is active."))
    elif snapshot.spatial_used:
        found.append(Check("activation", "broken" if snapshot.hearing else "waiting", NOT_ACTIVATED))
    return found


def _devices(snapshot: Snapshot) -> list[Check]:
    if problems := devices.problems(snapshot):
        return [Check("device", "broken", text) for text in problems]
    if not snapshot.devices:
        return [Check("device", "waiting", _NO_DEVICE)]
    if connected := [device.name for device in snapshot.devices if device.connected]:
        return [Check("device", "ok", f"Connected: {', '.join(connected)}.")]
    if not any(device.enabled for device in snapshot.devices):
        return [Check("device", "waiting", "Every device is disabled. Enable one in the tray's menu.")]
    if snapshot.pairing.released:
        return [Check("device", "waiting", "The devices are released to other programs. Choose Resume.")]
    return [Check("device", "unknown", "No device is connected yet. They connect when input is heard.")]


def _hotkey(snapshot: Snapshot) -> Check:
    if "hotkey" in snapshot.faults:
        return Check("hotkey", "broken", snapshot.faults["hotkey"])
    if snapshot.no_display:
        return Check("hotkey", "unknown", "There is no display, and so no stop key. To stop, run: sensa stop")
    if snapshot.settings.desktop.hotkey.strip().lower() == "none":
        return Check("hotkey", "unknown", "The stop key is off. Bind a key of the system's to: sensa stop")
    return Check("hotkey", "ok", "No fault is reported for the stop key.")
