"""The Devices submenu."""

from functools import partial

from sensa_tray.control.settings import SETTINGS_EDIT, ConfirmSettings, RestoreSettings
from sensa_tray.control.snapshot import Snapshot
from sensa_tray.desktop.actions import Actions
from sensa_tray.desktop.pairing import Pairing, found_label, unpaired
from sensa_tray.desktop.view import Item, note, one_line
from sensa_tray.features.devices import api as devices
from sensa_tray.features.devices.api import (
    DEVICE_STATUSES,
    PAIRING_STATUS,
    ConfigureDevice,
    DeviceState,
    DeviceStatus,
)

_STATES: dict[DeviceState, str] = {
    "disabled": "disabled",
    "released": "not in use",
    "connecting": "connecting",
    "connected": "connected",
    "held": "waits for Resume",
    "retrying": "not connected",
    "failed": "failed",
}


def device_menu(snapshot: Snapshot, actions: Actions, pairing: Pairing) -> tuple[Item, ...]:
    known = [
        Item(f"device {device.name}", _headline(device), children=_choices(device, actions, pairing))
        for device in DEVICE_STATUSES.of(snapshot)
    ]
    found = [
        Item(f"found {found.spec}", f"Pair {found_label(found)}", actions.doing(partial(pairing.pair, found)))
        for found in unpaired(snapshot)
    ]
    if PAIRING_STATUS.of(snapshot).scanning:
        label = f"Stop searching ({int(PAIRING_STATUS.of(snapshot).progress * 4) * 25}% done)"
        search = Item("searching", label, actions.sending(devices.StopScan()))
    else:
        search = Item("add", "Add a device…", actions.doing(pairing.add_device))
    return (
        *(known or [note("none", "No device is paired")]),
        Item("after devices"),
        Item("connect", "Connect devices", actions.sending(devices.ConnectDevices()), enabled=bool(known)),
        Item("release", "Release devices", actions.sending(devices.ReleaseDevices()), enabled=bool(known)),
        Item("before search"),
        search,
        *found,
        *_settings_edit(snapshot, actions),
    )


def _settings_edit(snapshot: Snapshot, actions: Actions) -> list[Item]:
    edit, items = SETTINGS_EDIT.of(snapshot), []
    if edit.can_restore:
        items.append(Item("restore", "Restore the settings", actions.sending(RestoreSettings())))
    if edit.waiting or edit.cut_short:
        # A step further in, since it can make a running device stronger.
        label, confirm = "Apply them now, wider limits included", ConfirmSettings(edit.revision)
        apply = Item(f"confirm {edit.revision}", label, actions.sending(confirm))
        items.append(Item("edited", "Apply the edited settings", children=(apply,)))
    return [Item("before settings"), *items] if items else []


def _headline(device: DeviceStatus) -> str:
    text = f"{one_line(device.name, 36)}: {_STATES[device.state]}"
    if device.battery is None:
        return text
    # In steps, because a reading wavers while the motor runs.
    return f"{text}, battery {'low' if device.battery_low else f'{round(device.battery / 10) * 10}%'}"


def _choices(device: DeviceStatus, actions: Actions, pairing: Pairing) -> tuple[Item, ...]:
    name = device.name
    test = Item(
        "test",
        "Test gently",
        actions.doing(partial(pairing.test, name)),
        enabled=device.enabled and not device.is_server,
    )
    if not device.paired:
        return test, note("unpaired", "Named for this run only")
    strengths = [
        Item(
            f"strength {percent}",
            f"Strength {percent}%",
            actions.sending(ConfigureDevice(name, strength=percent)),
            checked=percent == device.strength,
            radio=True,
        )
        for percent in sorted({*devices.STRENGTHS, device.strength})
        if not device.is_server
    ]
    toggle = ConfigureDevice(name, enabled=not device.enabled)
    keep = ConfigureDevice(name, always_connected=not device.always_connected)
    forget = Item("confirm", "Forget this device", actions.sending(devices.ForgetDevice(name)))
    return (
        *([*strengths, Item("after strengths")] if strengths else []),
        test,
        Item(f"enabled {device.enabled}", "Enabled", actions.sending(toggle), checked=device.enabled),
        Item("always", "Always connected", actions.sending(keep), checked=device.always_connected),
        Item("rename", "Rename…", actions.doing(partial(pairing.rename, name))),
        Item("forget", "Forget", children=(forget,)),
    )
