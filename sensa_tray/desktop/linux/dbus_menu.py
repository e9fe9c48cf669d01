"""Serves the menu as com.canonical.dbusmenu."""

from typing import Annotated, Any

from dbus_fast import PropertyAccess, Variant
from dbus_fast.annotations import DBusBool, DBusInt32, DBusSignature, DBusStr, DBusUInt32, DBusVariant
from dbus_fast.service import ServiceInterface, dbus_method, dbus_property, dbus_signal

from sensa_tray.desktop.view import Item

ROOT_ID = 0
# Items that left the menu are remembered for a while, since a panel may still be showing them.
MAX_REMEMBERED = 2000

Properties = dict[str, Variant]
Ids = Annotated[list[int], DBusSignature("ai")]
Names = Annotated[list[str], DBusSignature("as")]


class DBusMenu(ServiceInterface):
    """An item keeps its id for as long as it keeps its key, and no id is used twice.

    So a click on a menu that was drawn before a refresh still reaches the item that the user saw.
    """

    def __init__(self) -> None:
        super().__init__("com.canonical.dbusmenu")
        self._revision = self._last_id = 0
        self._ids: dict[tuple[int, str], int] = {}
        self._items: dict[int, Item] = {}
        self._children: dict[int, list[int]] = {}

    def update(self, menu: tuple[Item, ...]) -> None:
        items_before, children_before = dict(self._items), self._children
        self._children = {}
        self._enter(ROOT_ID, Item("root", "root", children=menu))
        changed = [
            [number, _properties(self._items[number])]
            for number in self._children
            if number in items_before
            and _properties(items_before[number]) != _properties(self._items[number])
        ]
        if changed:
            self.ItemsPropertiesUpdated(changed)
        if self._children != children_before:
            self._revision += 1
            self.LayoutUpdated()
        if len(self._ids) > len(self._children) + MAX_REMEMBERED:
            self._ids = {key: number for key, number in self._ids.items() if number in self._children}
            self._items = {number: self._items[number] for number in self._children}

    def _enter(self, number: int, item: Item) -> None:
        self._items[number], self._children[number] = item, []
        for child in item.children:
            if (number, child.key) not in self._ids:
                self._last_id += 1
                self._ids[number, child.key] = self._last_id
            self._children[number].append(self._ids[number, child.key])
            self._enter(self._ids[number, child.key], child)

    def _layout(self, number: int, depth: int) -> list[Any]:
        below = self._children.get(number, []) if depth else []
        children = [Variant("(ia{sv}av)", self._layout(child, depth - 1)) for child in below]
        return [number, self._properties_of(number), children]

    def _properties_of(self, number: int) -> Properties:
        return _properties(self._items[number]) if number in self._items else {}

    def _handle(self, number: int, event: str) -> None:
        item = self._items.get(number)
        if event == "clicked" and item and item.enabled and item.action:
            item.action()

    @dbus_property(PropertyAccess.READ)
    def Version(self) -> DBusUInt32:
        return 3

    @dbus_property(PropertyAccess.READ)
    def Status(self) -> DBusStr:
        return "normal"

    @dbus_property(PropertyAccess.READ)
    def TextDirection(self) -> DBusStr:
        return "ltr"

    @dbus_method()
    def GetLayout(
        self, parent: DBusInt32, depth: DBusInt32, names: Names
    ) -> Annotated[list[Any], DBusSignature("u(ia{sv}av)")]:
        return [self._revision, self._layout(parent, depth)]

    @dbus_method()
    def GetGroupProperties(self, ids: Ids, names: Names) -> Annotated[list[Any], DBusSignature("a(ia{sv})")]:
        return [[number, self._properties_of(number)] for number in ids or self._children]

    @dbus_method()
    def GetProperty(self, number: DBusInt32, name: DBusStr) -> DBusVariant:
        return self._properties_of(number).get(name, Variant("s", ""))

    @dbus_method()
    def Event(self, number: DBusInt32, event: DBusStr, data: DBusVariant, time: DBusUInt32) -> None:
        self._handle(number, event)

    @dbus_method()
    def EventGroup(self, events: Annotated[list[Any], DBusSignature("a(isvu)")]) -> Ids:
        for number, event, _, _ in events:
            self._handle(number, event)
        return [number for number, *_ in events if number not in self._items]

    @dbus_method()
    def AboutToShow(self, number: DBusInt32) -> DBusBool:
        return False

    @dbus_method()
    def AboutToShowGroup(self, ids: Ids) -> Annotated[list[Any], DBusSignature("aiai")]:
        return [[], []]

    @dbus_signal()
    def LayoutUpdated(self) -> Annotated[list[int], DBusSignature("ui")]:
        return [self._revision, ROOT_ID]

    @dbus_signal()
    def ItemsPropertiesUpdated(
        self, changed: list[Any]
    ) -> Annotated[list[Any], DBusSignature("a(ia{sv})a(ias)")]:
        return [changed, []]


def _properties(item: Item) -> Properties:
    if item.is_separator:
        return {"type": Variant("s", "separator")}
    # A single underscore would mark an access key.
    found = {"label": Variant("s", item.label.replace("_", "__")), "enabled": Variant("b", item.enabled)}
    if item.checked is not None:
        found["toggle-type"] = Variant("s", "radio" if item.radio else "checkmark")
        found["toggle-state"] = Variant("i", int(item.checked))
    if item.children:
        found["children-display"] = Variant("s", "submenu")
    return found
