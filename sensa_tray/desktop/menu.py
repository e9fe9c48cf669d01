"""The tray's menu, the same on every OS.

Its top level never gains or loses a line, so Emergency stop cannot move from under the pointer.
It holds no live numbers, so it seldom changes at all.
"""

import textwrap
from dataclasses import dataclass
from functools import partial

from sensa_tray.config.desktop_settings import DESKTOP
from sensa_tray.control.commands import Activate, Deactivate, Quit, Resume, Stop, UseProfile
from sensa_tray.control.snapshot import Snapshot
from sensa_tray.desktop import APP_NAME
from sensa_tray.desktop.actions import Actions
from sensa_tray.desktop.chord import DEFAULT_CHORD
from sensa_tray.desktop.device_menu import device_menu
from sensa_tray.desktop.host import LoginState
from sensa_tray.desktop.menu_tasks import MenuTasks
from sensa_tray.desktop.view import Item, View, note, one_line
from sensa_tray.features.profiles.api import PROFILE_NAMES
from sensa_tray.messages import lines_of, say

LINE_LENGTH = 60
MAX_PROBLEMS = 5
_OFFERED_KEYS = (str(DEFAULT_CHORD), "Ctrl+Shift+F10", "Pause", "ScrollLock")


@dataclass(frozen=True)
class DesktopState:
    """What the menu shows that the snapshot does not hold."""

    stop_key: str
    login: LoginState


def build_view(snapshot: Snapshot, desktop: DesktopState, actions: Actions, tasks: MenuTasks) -> View:
    key_hint = f" ({one_line(desktop.stop_key)})" if desktop.stop_key else ""
    menu = (
        _first_line(snapshot, actions, tasks),
        Item("after status"),
        Item("stop", f"Emergency stop{key_hint}", actions.sending(Stop(say("desktop.by_tray")))),
        # Never greyed out: it also clears a stop that happened after the menu was opened.
        Item("resume", "Resume", actions.sending(Resume())),
        _activation(snapshot, actions),
        Item("after safety"),
        Item("profiles", "Profiles", children=_profiles(snapshot, actions)),
        Item("devices", "Devices", children=device_menu(snapshot, actions, tasks.pairing)),
        Item("tiles", "Find screen tiles", actions.doing(tasks.find_tiles)),
        Item("workbench", "Open workbench", actions.doing(tasks.open_workbench)),
        Item("folder", "Open profiles folder", actions.doing(tasks.open_profiles_folder)),
        Item("after tools"),
        _login(desktop.login, actions, tasks),
        Item("settings", "Settings", children=_settings(snapshot, desktop, actions, tasks)),
        Item("quit", "Quit", actions.sending(Quit())),
    )
    tooltip = f"{APP_NAME}: {snapshot.state}" + (", spatial input active" if snapshot.spatial_active else "")
    return View(snapshot.state, snapshot.spatial_active, tooltip, menu)


def _first_line(snapshot: Snapshot, actions: Actions, tasks: MenuTasks) -> Item:
    """The summary's first sentence. Every problem, with its fix, unfolds from it."""
    headline = one_line(next(iter(lines_of(snapshot.summary)), "").removesuffix("."), LINE_LENGTH)
    lines: list[Item] = []
    for number, problem in enumerate(snapshot.problems[:MAX_PROBLEMS]):
        if lines:
            lines.append(Item(f"before {number}"))
        # Each sentence starts a line, which keeps a command at its end in one piece.
        sentences = (one_line(sentence, 600) for sentence in lines_of(problem))
        rows = (text for sentence in sentences for text in textwrap.wrap(sentence, LINE_LENGTH))
        for row, text in enumerate(rows):
            # Not greyed out, which would make the one text that must be read the hardest to read.
            lines.append(Item(f"{number}.{row}", text, actions.doing(partial(tasks.tell, problem))))
    return Item("problems", headline, children=tuple(lines)) if lines else note("status", headline)


def _activation(snapshot: Snapshot, actions: Actions) -> Item:
    # Two keys, so that a click meant to switch it off cannot switch it on after it was revoked.
    if snapshot.spatial_active:
        return Item("deactivate", "Activate spatial input", actions.sending(Deactivate()), checked=True)
    usable = snapshot.spatial_used and not snapshot.stopped
    return Item(
        "activate", "Activate spatial input", actions.sending(Activate()), enabled=usable, checked=False
    )


def _profiles(snapshot: Snapshot, actions: Actions) -> tuple[Item, ...]:
    # A profile given as a file is in use without being in the list.
    outside = [] if snapshot.profile in PROFILE_NAMES.of(snapshot) else [snapshot.profile]
    return tuple(
        Item(
            name,
            one_line(name),
            actions.sending(UseProfile(name)),
            enabled=name not in outside,
            checked=name == snapshot.profile,
            radio=True,
        )
        for name in (*PROFILE_NAMES.of(snapshot), *outside)
    )


def _login(state: LoginState, actions: Actions, tasks: MenuTasks) -> Item:
    label = "Start at login" + (" (disabled in the system's settings)" if state == "disabled" else "")
    return Item("login", label, actions.doing(partial(tasks.set_login, state != "on")), checked=state == "on")


def _settings(
    snapshot: Snapshot, desktop: DesktopState, actions: Actions, tasks: MenuTasks
) -> tuple[Item, ...]:
    saved = DESKTOP.of(snapshot.settings)
    keys = [
        Item(key, key, actions.setting("hotkey", key), checked=key == desktop.stop_key, radio=True)
        for key in _OFFERED_KEYS
    ]
    stop_key = (
        *keys,
        Item("other", "Another key…", actions.doing(tasks.choose_stop_key)),
        Item("before test"),
        Item(
            "test", "Test the stop key…", actions.doing(tasks.test_stop_key), enabled=bool(desktop.stop_key)
        ),
    )
    return (
        Item("key", "Stop key", children=stop_key),
        Item("sounds", "Sounds", actions.setting("sounds", not saved.sounds), checked=saved.sounds),
        Item(
            "notifications",
            "Notifications",
            actions.setting("notifications", not saved.notifications),
            checked=saved.notifications,
        ),
        Item("import", "Import from OscGoesBrrr…", actions.doing(tasks.pairing.offer_import)),
    )
