"""The Devices submenu."""

from functools import partial
from typing import Literal

from sensa_tray.config.desktop_settings import DESKTOP
from sensa_tray.control.settings import SETTINGS_EDIT, ConfirmSettings, RestoreSettings
from sensa_tray.desktop.menu_parts import MenuParts, separated
from sensa_tray.desktop.view import Item, note, one_line
from sensa_tray.features.devices import api as devices
from sensa_tray.features.devices.api import (
    DEVICE_STATUSES,
    PAIRING_STATUS,
    ConfigureDevice,
    DeviceStatus,
    FeelStatus,
    FoundDevice,
)
from sensa_tray.messages import say, worded

MAX_OFFERED = 8
_NAME_LENGTH = 36


def device_menu(parts: MenuParts) -> tuple[Item, ...]:
    sending = parts.actions.sending
    known = [
        Item(f"device {device.name}", _headline(device), children=_choices(parts, device))
        for device in DEVICE_STATUSES.of(parts.snapshot)
    ]
    links = [
        Item("connect", say("desktop.device.connect"), sending(devices.ConnectDevices())),
        Item("release", say("desktop.device.release"), sending(devices.ReleaseDevices())),
    ]
    welcome = parts.switch(
        "welcome", say("desktop.device.welcome"), DESKTOP.of(parts.snapshot.settings).welcome
    )
    return separated(
        known or [note("none", say("desktop.device.none"))],
        links if known else [welcome],
        [Item("add", say("desktop.device.add"), parts.opening("setup")), *_search(parts)],
        _settings_edit(parts),
    )


def _search(parts: MenuParts) -> list[Item]:
    status = PAIRING_STATUS.of(parts.snapshot)
    if status.scanning:
        label = say("desktop.device.searching", percent=int(status.progress * 4) * 25)
        items = [Item("searching", label, parts.actions.sending(devices.StopScan()))]
    else:
        items = [Item("search", say("desktop.device.search"), parts.actions.doing(parts.tasks.search))]
    items += [_found(parts, found) for found in status.found if not found.paired][:MAX_OFFERED]
    if status.notes:
        notes = (parts.paragraph(str(number), text, "setup") for number, text in enumerate(status.notes))
        items.append(Item("notes", say("desktop.device.not_searched"), children=separated(*notes)))
    return items


def _found(parts: MenuParts, found: FoundDevice) -> Item:
    key, name = f"found {found.spec}", one_line(found.name, _NAME_LENGTH)
    if found.detail:
        detail = one_line(worded(found.detail, parts.desktop.language), 30)
        name = say("desktop.menu.with_detail", text=name, detail=detail)
    if not found.can_pair:
        return Item(
            f"named {key}", name, children=separated(parts.paragraph("warning", found.warning, "setup"))
        )
    label, pair = say("desktop.device.pair", name=name), parts.actions.doing(partial(parts.tasks.pair, found))
    if not found.warning:
        return Item(key, label, pair)
    # A step further in, past the warning.
    agree = Item("pair", say("desktop.device.pair_anyway"), pair)
    return Item(
        f"warned {key}",
        label,
        children=separated(parts.paragraph("warning", found.warning, "setup"), [agree]),
    )


def _settings_edit(parts: MenuParts) -> list[Item]:
    edit, sending, items = SETTINGS_EDIT.of(parts.snapshot), parts.actions.sending, []
    if edit.can_restore:
        items.append(Item("restore", say("desktop.device.restore"), sending(RestoreSettings())))
    if edit.missing:
        afresh = sending(ConfirmSettings(edit.revision))
        agree = Item(f"confirm {edit.revision}", say("desktop.device.afresh_now"), afresh)
        items.append(Item("afresh", say("desktop.device.afresh"), children=(agree,)))
    elif edit.waiting or edit.cut_short:
        # A step further in, since it can make a running device stronger.
        confirm = sending(ConfirmSettings(edit.revision))
        apply = Item(f"confirm {edit.revision}", say("desktop.device.apply_now"), confirm)
        items.append(Item("edited", say("desktop.device.apply"), children=(apply,)))
    return items


def _headline(device: DeviceStatus) -> str:
    state = say(f"desktop.state.{device.state}")
    text = say("core.about", name=one_line(device.name, _NAME_LENGTH), text=state)
    if device.battery is None:
        return text
    if device.battery_low:
        return say("desktop.device.battery_low", text=text)
    # In steps, because a reading wavers while the motor runs.
    return say("desktop.device.battery", text=text, percent=round(device.battery / 10) * 10)


def _choices(parts: MenuParts, device: DeviceStatus) -> tuple[Item, ...]:
    name, sending = device.name, parts.actions.sending
    test = Item(
        "test",
        say("desktop.device.test"),
        sending(devices.RunDeviceTest(name)),
        enabled=device.enabled and not device.is_server,
    )
    # Last, so that the choices above keep their order as these come and go.
    findings = [
        line
        for key, finding in (("obstacle", device.obstacle), ("shortened", device.shortened))
        if finding
        for line in parts.explained(key, finding.text, finding.fix)
    ]
    if not device.paired:
        return separated([test, note("unpaired", say("desktop.device.unpaired"))], findings)
    strengths = [
        parts.option(
            f"strength {percent}",
            say("desktop.device.strength", percent=percent),
            ConfigureDevice(name, strength=percent),
            percent == device.strength,
        )
        for percent in sorted({*devices.STRENGTHS, device.strength})
    ]
    toggle = sending(ConfigureDevice(name, enabled=not device.enabled))
    keep = sending(ConfigureDevice(name, always_connected=not device.always_connected))
    forget = Item("confirm", say("desktop.device.forget_now"), sending(devices.ForgetDevice(name)))
    return separated(
        [] if device.is_server else strengths,
        [
            *_presets(parts, device),
            *_feels(parts, name, "position", device.stroke_feel),
            *_feels(parts, name, "level", device.feel),
        ],
        [
            test,
            Item(f"enabled {device.enabled}", say("desktop.device.enabled"), toggle, checked=device.enabled),
            Item("always", say("desktop.device.always"), keep, checked=device.always_connected),
            Item("more", say("desktop.device.more"), parts.opening("devices")),
            Item("forget", say("desktop.device.forget"), children=(forget,)),
        ],
        findings,
    )


def _presets(parts: MenuParts, device: DeviceStatus) -> list[Item]:
    if not device.preset:
        return []
    options = tuple(
        parts.option(
            preset,
            say(f"devices.preset.{preset}"),
            devices.LimitDevice(device.name, preset=preset),
            preset == device.preset,
        )
        for preset in devices.PRESETS
    )
    label = say("desktop.device.preset", name=say(f"devices.preset.{device.preset}"))
    return [Item("preset", label, children=options)]


def _feels(
    parts: MenuParts, name: str, kind: Literal["position", "level"], feel: FeelStatus | None
) -> list[Item]:
    if not feel or not feel.fits:
        return []
    options = tuple(
        parts.option(
            each, devices.feel_label(each), devices.SetFeel(name, each, kind=kind), each == feel.name
        )
        for each in feel.fits
    )
    chosen = devices.feel_label(feel.name)
    label = say("desktop.device.feel" if kind == "level" else "desktop.device.stroke_feel", name=chosen)
    return [Item(f"feel {kind}", label, children=options)]
