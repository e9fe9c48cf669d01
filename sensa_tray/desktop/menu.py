"""The tray's menu, the same on every OS.

Its top level never gains or loses a line. A menu that opens upwards would move Emergency stop for any line,
above or below it, so what applies only at times is in a submenu. It holds no live numbers.
"""

from sensa_tray.control.commands import PauseOutput, Quit, Resume, SetMasterIntensity, Stop
from sensa_tray.control.snapshot import Snapshot
from sensa_tray.desktop import APP_NAME
from sensa_tray.desktop.actions import Actions
from sensa_tray.desktop.device_menu import device_menu
from sensa_tray.desktop.headset_menu import headset_menu
from sensa_tray.desktop.menu_parts import DesktopState, MenuParts, separated
from sensa_tray.desktop.menu_tasks import MenuTasks
from sensa_tray.desktop.profile_menu import profile_menu
from sensa_tray.desktop.settings_menu import settings_menu
from sensa_tray.desktop.status_menu import first_line, intensity_percent
from sensa_tray.desktop.view import Item, View, one_line
from sensa_tray.messages import say, worded

_INTENSITIES = (100, 75, 50, 25, 10)


def build_view(snapshot: Snapshot, desktop: DesktopState, actions: Actions, tasks: MenuTasks) -> View:
    parts = MenuParts(snapshot, desktop, actions, tasks)
    stop = say("desktop.menu.stop")
    if desktop.stop_key:
        stop = say("desktop.menu.with_detail", text=stop, detail=one_line(desktop.stop_key))
    menu = separated(
        [first_line(parts)],
        [
            Item("stop", stop, actions.sending(Stop(say("desktop.by_tray")))),
            Item("pause", say("desktop.menu.pause"), actions.sending(PauseOutput())),
            # Never greyed out: it also clears a stop that happened after the menu was opened.
            Item("resume", say("desktop.menu.resume"), actions.sending(Resume())),
            Item("intensity", say("desktop.menu.intensity"), children=_intensities(parts)),
        ],
        [
            Item("profiles", say("desktop.menu.profiles"), children=profile_menu(parts)),
            Item("devices", say("desktop.menu.devices"), children=device_menu(parts)),
            Item("headset", say("desktop.menu.headset"), children=headset_menu(parts)),
            Item("workbench", say("desktop.menu.workbench"), parts.opening()),
        ],
        [
            Item("settings", say("desktop.menu.settings"), children=settings_menu(parts)),
            Item("help", say("desktop.menu.help"), children=_help(parts)),
            Item("log", say("desktop.menu.log"), actions.doing(tasks.open_log)),
            Item("quit", say("desktop.menu.quit"), actions.sending(Quit())),
        ],
    )
    tooltip = say("core.about", name=APP_NAME, text=say(f"desktop.look.{snapshot.state}"))
    if snapshot.spatial_active:
        tooltip = say("desktop.menu.spatial_tooltip", text=tooltip)
    return View(
        snapshot.state, snapshot.spatial_active, worded(tooltip, desktop.language), parts.in_language(menu)
    )


def _help(parts: MenuParts) -> tuple[Item, ...]:
    return (
        Item("manual", say("desktop.menu.manual"), parts.actions.doing(parts.tasks.open_manual)),
        Item("report", say("desktop.menu.report"), parts.opening("report")),
        Item("check", say("desktop.menu.check"), parts.opening("report?check")),
    )


def _intensities(parts: MenuParts) -> tuple[Item, ...]:
    now = intensity_percent(parts.snapshot)
    return tuple(
        parts.option(str(percent), f"{percent}%", SetMasterIntensity(percent), percent == now)
        for percent in sorted({*_INTENSITIES, now}, reverse=True)
    )
