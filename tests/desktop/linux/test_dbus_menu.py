import pytest

pytest.importorskip("dbus_fast")

from sensa_tray.desktop.linux import dbus_menu
from sensa_tray.desktop.view import Item


def test_a_late_click_reaches_the_item_that_the_user_saw():
    clicked, menu = [], dbus_menu.DBusMenu()

    def show(*keys):
        menu.update(tuple(Item(key, key, lambda key=key: clicked.append(key)) for key in keys))
        return dict(zip(keys, menu._children[dbus_menu.ROOT_ID], strict=True))

    seen = show("deactivate", "stop")
    now = show("new", "activate", "stop")
    assert now["stop"] == seen["stop"] and seen["deactivate"] not in now.values()
    menu.Event(seen["deactivate"], "clicked", None, 0)
    menu.Event(now["activate"], "hovered", None, 0)
    menu.Event(10**6, "clicked", None, 0)
    assert clicked == ["deactivate"]

    for number in range(3 * dbus_menu.MAX_REMEMBERED):
        now = show(f"passer-by {number}", "stop")
    assert now["stop"] == seen["stop"] and len(menu._items) < dbus_menu.MAX_REMEMBERED + 10
