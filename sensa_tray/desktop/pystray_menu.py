"""Our menu as pystray's."""

from collections.abc import Callable
from typing import Any

import pystray

from sensa_tray.desktop.view import Item


def pystray_menu(items: tuple[Item, ...], escape: Callable[[str], str] = str) -> Any:
    def convert(item: Item) -> Any:
        if item.is_separator:
            return pystray.Menu.SEPARATOR
        return pystray.MenuItem(
            escape(item.label),
            pystray_menu(item.children, escape) if item.children else lambda: item.action and item.action(),
            checked=None if item.checked is None else lambda _: bool(item.checked),
            radio=item.radio,
            enabled=item.enabled,
        )

    return pystray.Menu(*map(convert, items))
