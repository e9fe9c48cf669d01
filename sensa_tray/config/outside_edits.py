"""What of an edit made by another program applies at once, and what has to wait. Pure."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from sensa_tray.config.device_settings import DeviceSettings
from sensa_tray.config.narrowest import differences, is_on, narrowest_device, narrowest_general, same_device

if TYPE_CHECKING:
    from sensa_tray.config.settings import Settings

# Given a device's spec, or "" for all of them: whether it may be widened now.
MayWiden = Callable[[str], bool]
_Tables = dict[tuple[str, int], tuple[str, DeviceSettings]]


class Review(NamedTuple):
    allowed: "Settings"
    # The keys whose new values are not in `allowed`, such as "devices.Lush".
    waiting: tuple[str, ...]


def review(
    old: "Settings",
    new: "Settings",
    may_widen: MayWiden,
    identify: Callable[[str], str],
    *,
    partial: bool = False,
    growing: bool = False,
) -> Review:
    """A `partial` file lacks its end. While it may be `growing`, a device that it lacks stays connected.

    `identify` turns every way of writing a device's spec into one.
    """
    general = new if may_widen("") else narrowest_general(old, new, partial=partial)
    waiting = differences(general, new)
    before, after = _by_spec(old.devices, identify), _by_spec(new.devices, identify)
    devices: dict[str, DeviceSettings] = {}
    held = {key for key in before | after if not may_widen(key[0])}
    # The names that must stay as they are come first, since mappings are aimed at them.
    taken = {before[key][0] for key in held if key in before}
    for key in after | before:
        if key in held:
            name, device = _held_device(before.get(key), after.get(key), growing)
        elif key in after:
            name, device = after[key]
        else:
            continue
        if key not in held or key not in before:
            name = _unused(name, taken)
        if key in after and after[key][0] == name and same_device(device, after[key][1]):
            device = after[key][1]
        else:
            waiting.append(f"devices.{name}")
        devices[name] = device
    return Review(replace(general, devices=devices), tuple(waiting))


def lacks_the_end(whole_text: str, text: str) -> bool:
    """Whether the last setting of the earlier text is gone, or ends early."""
    whole, now = _settings_in(whole_text), _settings_in(text)
    if not whole:
        return False
    key, value = whole.popitem()
    return key not in now or (now[key] != value and whole_text.startswith(text) and "#" not in value)


def _settings_in(text: str) -> dict[tuple[str, str], str]:
    found, table = {}, ""
    for line in text.splitlines():
        key, equals, value = "".join(line.split()).casefold().partition("=")
        if key.startswith("["):
            table = key.partition("#")[0]
        elif equals and not key.startswith("#") and key != "format":
            found[table, key] = value
    return found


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


def _by_spec(devices: Mapping[str, DeviceSettings], identify: Callable[[str], str]) -> _Tables:
    """A device is known by where it is, whatever its table is called."""
    tables: _Tables = {}
    seen: Counter[str] = Counter()
    for name, device in devices.items():
        spec = identify(device.spec)
        tables[spec, seen[spec]] = (name, device)
        seen[spec] += 1
    return tables


def _unused(name: str, taken: set[str]) -> str:
    while name in taken:
        name += " (new)"
    taken.add(name)
    return name
