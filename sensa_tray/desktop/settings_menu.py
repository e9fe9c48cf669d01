"""The Settings submenu."""

from functools import partial

from sensa_tray.chord import DEFAULT_CHORD
from sensa_tray.config.desktop_settings import DESKTOP
from sensa_tray.desktop.menu_parts import MenuParts, separated
from sensa_tray.desktop.view import Item
from sensa_tray.messages import LANGUAGES, say

_OFFERED_KEYS = (str(DEFAULT_CHORD), "Ctrl+Shift+F10", "Pause", "ScrollLock")


def settings_menu(parts: MenuParts) -> tuple[Item, ...]:
    saved = DESKTOP.of(parts.snapshot.settings)
    return separated(
        [_login(parts), parts.switch("start_paused", say("desktop.menu.start_paused"), saved.start_paused)],
        [
            Item("key", say("desktop.menu.stop_key"), children=_stop_key(parts)),
            parts.switch("sounds", say("desktop.menu.sounds"), saved.sounds),
            parts.switch("notifications", say("desktop.menu.notifications"), saved.notifications),
            Item("language", say("desktop.menu.language"), children=_languages(parts, saved.language)),
        ],
        [
            Item("import", say("desktop.menu.import"), children=_import(parts)),
            Item("all", say("desktop.menu.all_settings"), parts.opening("settings")),
        ],
    )


def _login(parts: MenuParts) -> Item:
    state = parts.desktop.login
    label = say("desktop.menu.login_disabled" if state == "disabled" else "desktop.menu.login")
    action = parts.actions.doing(partial(parts.tasks.set_login, state != "on"))
    return Item("login", label, action, checked=state == "on")


def _stop_key(parts: MenuParts) -> tuple[Item, ...]:
    actions, current = parts.actions, parts.desktop.stop_key
    keys = [
        Item(key, key, actions.setting("hotkey", key), checked=key == current, radio=True)
        for key in _OFFERED_KEYS
    ]
    # Not beside a key that works, where a slip of the hand would take a stop away.
    if "hotkey" in parts.snapshot.faults:
        keys.append(Item("none", say("desktop.menu.no_key"), actions.setting("hotkey", "none")))
    test = actions.doing(parts.tasks.test_stop_key)
    return separated(
        [*keys, Item("other", say("desktop.menu.other_key"), parts.opening("settings"))],
        [Item("test", say("desktop.menu.test_key"), test, enabled=bool(current))],
    )


def _languages(parts: MenuParts, saved: str) -> tuple[Item, ...]:
    return tuple(
        Item(
            code,
            say(f"desktop.language.{code}"),
            parts.actions.setting("language", code),
            checked=code == saved,
            radio=True,
        )
        for code in ("auto", *LANGUAGES)
    )


def _import(parts: MenuParts) -> tuple[Item, ...]:
    return separated(
        parts.paragraph("about", say("desktop.menu.import_about"), "profiles"),
        [
            Item("now", say("desktop.menu.import_now"), parts.actions.doing(parts.tasks.import_settings)),
            Item("file", say("desktop.menu.import_file"), parts.opening("profiles")),
        ],
    )
