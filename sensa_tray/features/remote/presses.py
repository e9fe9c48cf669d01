"""What a press of the panel does. This is all that the remote's token allows."""

import time
from collections.abc import Sequence
from typing import Any, cast

from sensa_tray.control.commands import Command, PauseOutput, Resume, SetMasterIntensity, Stop, UseProfile
from sensa_tray.control.controller import Controller
from sensa_tray.control.panel import Press
from sensa_tray.control.snapshot import Snapshot
from sensa_tray.errors import BadInputError
from sensa_tray.features.devices.api import (
    DEVICE_STATUSES,
    PRESETS,
    STRENGTHS,
    ConfigureDevice,
    DeviceStatus,
    LimitDevice,
    SetFeel,
)
from sensa_tray.features.profiles.api import PROFILE_NAMES
from sensa_tray.messages import say

INTENSITIES = range(0, 101, 10)


def obey(controller: Controller, press: Press, stopped_by: str) -> None:
    """Steps must come one at a time, since each starts from the present value. Raises SensaError."""
    command: Command[Any] | None
    if press.control == "stop":
        command = Stop(stopped_by)
    elif press.control == "pause":
        command = PauseOutput()
    elif press.control == "resume":
        # No stop can have been shown from the future.
        command = (
            Resume(seen=press.seen) if press.seen is not None and press.seen <= time.perf_counter() else None
        )
    elif press.control == "activate":
        command = None
    else:
        command = _adjustment(press, controller.snapshot())
    if command is None:
        raise BadInputError(say("remote.not_offered"))
    controller.send(command)


def _adjustment(press: Press, snapshot: Snapshot) -> Command[Any] | None:
    if press.control == "intensity":
        return SetMasterIntensity(_stepped(round(snapshot.intensity * 100), press.step, INTENSITIES))
    if press.control == "profile":
        # Only a listed name: the command would also take a path.
        return UseProfile(press.choice) if press.choice in PROFILE_NAMES.of(snapshot) else None
    device = next((each for each in DEVICE_STATUSES.of(snapshot) if each.name == press.device), None)
    return _device_adjustment(press, device) if device else None


def _device_adjustment(press: Press, device: DeviceStatus) -> Command[Any] | None:
    if press.control == "strength":
        return ConfigureDevice(device.name, strength=_stepped(device.strength, press.step, STRENGTHS))
    if press.control == "preset":
        preset = press.choice
        if press.step and device.preset in PRESETS:
            preset = PRESETS[_stepped(PRESETS.index(device.preset), press.step, range(len(PRESETS)))]
        return LimitDevice(device.name, preset=cast(Any, preset)) if preset in PRESETS else None
    feel = device.feel if press.control == "feel" else device.stroke_feel
    if feel is None or press.choice not in feel.fits:
        return None
    return SetFeel(device.name, press.choice, kind="level" if press.control == "feel" else "position")


def _stepped(value: int, step: int, stops: Sequence[int]) -> int:
    beyond = [stop for stop in stops if (stop - value) * step > 0]
    return min(beyond, key=lambda stop: abs(stop - value), default=value)
