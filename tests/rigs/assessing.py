"""Assesses a made-up snapshot as the runtime would."""

from sensa_tray.control.assessment import assess
from sensa_tray.control.checks import Stage, fault
from sensa_tray.features.devices import checks as devices
from sensa_tray.features.vrchat import checks as game


def assessed(snapshot):
    checks = [
        *game.checks(snapshot.game),
        *devices.checks(snapshot.devices, snapshot.pairing, snapshot.hearing),
    ]
    for topic, text in snapshot.faults.items():
        checks += fault(topic, text, Stage.DESKTOP if topic in ("hotkey", "tray") else Stage.RUN)
    assess(snapshot, checks)
    return snapshot
