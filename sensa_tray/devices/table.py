"""The devices' tables of the settings, and what of an outside edit of them applies at once."""

from collections import Counter
from collections.abc import Mapping

from msgspec.structs import replace

from sensa_drivers import SpecError
from sensa_tray.config.tables import Edit, Table, harmless, is_on
from sensa_tray.devices.addresses import typed_spec
from sensa_tray.devices.narrowest import narrowest_device, same_device
from sensa_tray.devices.settings import DeviceSettings, PairingSettings

Devices = dict[str, DeviceSettings]
_Tables = dict[tuple[str, int], tuple[str, DeviceSettings]]


class _DeviceTable(Table[Devices]):
    def review(self, before: Devices, after: Devices, edit: Edit) -> tuple[Devices, list[str]]:
        if edit.unsaved:
            # A new table is kept only if it is there to limit a device that is already in use.
            after = {name: device for name, device in after.items() if name in before or not device.paired}
        waiting = []
        old, new = _by_spec(before), _by_spec(after)
        devices: dict[str, DeviceSettings] = {}
        held = {key for key in old | new if not edit.may_widen(key[0])}
        # The names that must stay as they are come first, since mappings are aimed at them.
        taken = {old[key][0] for key in held if key in old}
        for key in new | old:
            if key in held:
                name, device = _held_device(old.get(key), new.get(key), edit.growing)
            elif key in new:
                name, device = new[key]
            else:
                continue
            if key not in held or key not in old:
                name = _unused(name, taken)
            if key in new and new[key][0] == name and same_device(device, new[key][1]):
                device = new[key][1]
            else:
                waiting.append(f"devices.{name}")
            devices[name] = device
        return devices, waiting


DEVICES = _DeviceTable("devices", Devices, dict)
PAIRING = Table(
    "pairing", PairingSettings, PairingSettings, dict.fromkeys(PairingSettings.__struct_fields__, harmless)
)


def _held_device(
    before: tuple[str, DeviceSettings] | None, after: tuple[str, DeviceSettings] | None, growing: bool
) -> tuple[str, DeviceSettings]:
    if after is None:
        assert before is not None
        # Its limits stay, since a server or --device may still offer it.
        return before if growing else (before[0], replace(before[1], paired=False, always_connected=False))
    new = after[1]
    name, old = before or (after[0], DeviceSettings(spec=new.spec, paired=False, options=new.options))
    stop_button = {key: value for key, value in new.options.items() if key == "stop_button" and is_on(value)}
    return name, replace(
        narrowest_device(old, new),
        paired=old.paired and new.paired,
        always_connected=old.always_connected if growing else new.always_connected,
        options=old.options | stop_button,
    )


def _by_spec(devices: Mapping[str, DeviceSettings]) -> _Tables:
    """A device is known by where it is, whatever its table is called."""
    tables: _Tables = {}
    seen: Counter[str] = Counter()
    for name, device in devices.items():
        spec = _identify(device.spec)
        tables[spec, seen[spec]] = (name, device)
        seen[spec] += 1
    return tables


def _unused(name: str, taken: set[str]) -> str:
    while name in taken:
        name += " (new)"
    taken.add(name)
    return name


def _identify(text: str) -> str:
    try:
        return str(typed_spec(text))
    except SpecError:
        return text
