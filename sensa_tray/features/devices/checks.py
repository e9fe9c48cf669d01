"""Whether the devices are there at all, and the click that brings one back."""

from functools import partial

from sensa_tray.control.checks import Check, CheckState, Fix, Stage
from sensa_tray.features.devices.api import (
    ConfigureDevice,
    ConnectDevices,
    DeviceStatus,
    PairDevice,
    PairingStatus,
)
from sensa_tray.messages import say

_check = partial(Check, Stage.DEVICE, "device")


def connecting() -> Fix:
    return Fix.sending(say("devices.fix.connect"), ConnectDevices())


def reconnecting(device: DeviceStatus) -> Fix:
    if device.awaits_confirmation:
        return Fix.sending(say("devices.fix.confirm", name=device.name), PairDevice(device.spec))
    return connecting()


def enabling(name: str) -> Fix:
    return Fix.sending(say("devices.fix.enable", name=name), ConfigureDevice(name, enabled=True))


def checks(devices: list[DeviceStatus], pairing: PairingStatus, hearing: bool) -> list[Check]:
    enabled = [device for device in devices if device.enabled]
    connected = [device.name for device in enabled if device.connected]
    # People pair more devices than they switch on, so one that was never seen is not missed.
    missed = [d for d in enabled if d.expected or d.awaits_confirmation or d.connected or not connected]
    problems = [d.problem for d in missed if d.problem]
    no_device = say("devices.none_paired")
    if hearing and not any(d.paired or d.state != "released" or d.expected for d in devices):
        problems.append(no_device)
    add = Fix(say("devices.fix.add"), view="setup")
    if problems := [*problems, *pairing.problems]:
        fixes = {d.problem: reconnecting(d) for d in enabled if not d.connected} | {no_device: add}
        return [_check("broken", text, fix=fixes.get(text)) for text in problems]
    if not devices:
        return [_check("waiting", no_device, fix=add)]
    if connected:
        return [_check("ok", say("devices.connected_names", names=", ".join(connected)))]
    unused: CheckState = "broken" if hearing else "waiting"
    if not enabled:
        first = next((device for device in devices if device.is_server), devices[0])
        return [_check(unused, say("devices.all_disabled"), fix=enabling(first.name))]
    if pairing.released:
        return [_check(unused, say("devices.released"), fix=connecting())]
    return [_check("unknown", say("devices.none_connected"))]
