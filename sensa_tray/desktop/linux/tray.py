"""The tray as a StatusNotifierItem, which needs no GTK."""

import asyncio
import html
import logging
from typing import Annotated, Any

from dbus_fast import PropertyAccess, Variant
from dbus_fast.annotations import DBusBool, DBusInt32, DBusObjectPath, DBusSignature, DBusStr
from dbus_fast.service import ServiceInterface, dbus_method, dbus_property, dbus_signal
from PIL import Image

from sensa_drivers.loop_thread import LoopThread
from sensa_tray.desktop import APP_ID, APP_NAME
from sensa_tray.desktop.icons import icon
from sensa_tray.desktop.linux.bus import BUS_ERRORS, Remote, call, connected, watch_owner
from sensa_tray.desktop.linux.dbus_menu import DBusMenu
from sensa_tray.desktop.view import View
from sensa_tray.messages import say

log = logging.getLogger(__name__)

WATCHER = Remote("org.kde.StatusNotifierWatcher", "/StatusNotifierWatcher", "org.kde.StatusNotifierWatcher")
NOTIFICATIONS = Remote(
    "org.freedesktop.Notifications", "/org/freedesktop/Notifications", "org.freedesktop.Notifications"
)
MENU_PATH = "/Menu"
NO_TRAY = say("desktop.no_tray")
# At login the panel often starts after us, which is no problem worth showing.
PATIENCE_S = 3.0
RETRY_S = 5.0
_SIZES_PX = (16, 22, 32, 48)


class StatusItem(ServiceInterface):
    def __init__(self, view: View) -> None:
        super().__init__("org.kde.StatusNotifierItem")
        self._view = view

    def update(self, view: View) -> None:
        before, self._view = self._view, view
        if (before.look, before.spatial) != (view.look, view.spatial):
            self.NewIcon()
        if before.tooltip != view.tooltip:
            self.NewToolTip()

    @dbus_property(PropertyAccess.READ)
    def Category(self) -> DBusStr:
        return "ApplicationStatus"

    @dbus_property(PropertyAccess.READ)
    def Id(self) -> DBusStr:
        return APP_ID

    @dbus_property(PropertyAccess.READ)
    def Title(self) -> DBusStr:
        return APP_NAME

    @dbus_property(PropertyAccess.READ)
    def Status(self) -> DBusStr:
        return "Active"

    @dbus_property(PropertyAccess.READ)
    def IconName(self) -> DBusStr:
        return ""

    @dbus_property(PropertyAccess.READ)
    def IconPixmap(self) -> Annotated[list[Any], DBusSignature("a(iiay)")]:
        return [[size, size, _argb(icon(self._view.look, self._view.spatial, size))] for size in _SIZES_PX]

    @dbus_property(PropertyAccess.READ)
    def ToolTip(self) -> Annotated[list[Any], DBusSignature("(sa(iiay)ss)")]:
        return ["", [], self._view.tooltip, ""]

    @dbus_property(PropertyAccess.READ)
    def ItemIsMenu(self) -> DBusBool:
        return True

    @dbus_property(PropertyAccess.READ)
    def Menu(self) -> DBusObjectPath:
        return MENU_PATH

    @dbus_method()
    def Scroll(self, delta: DBusInt32, orientation: DBusStr) -> None:
        """Panels log an error at each turn of the wheel unless this exists."""

    @dbus_signal()
    def NewIcon(self) -> None:
        pass

    @dbus_signal()
    def NewToolTip(self) -> None:
        pass


class LinuxTray:
    def __init__(self, thread: LoopThread, view: View) -> None:
        self.problem = ""
        self._thread, self._view = thread, view
        self._item, self._menu = StatusItem(view), DBusMenu()
        self._menu.update(view.menu)
        self._serving = thread.spawn(self._serve())

    def show(self, view: View) -> None:
        if view != self._view:
            self._view = view
            self._thread.loop.call_soon_threadsafe(self._item.update, view)
            self._thread.loop.call_soon_threadsafe(self._menu.update, view.menu)

    def notify(self, text: str) -> None:
        self._thread.spawn(_notify(text))

    def close(self) -> None:
        self._serving.cancel()

    async def _serve(self) -> None:
        while True:
            try:
                await self._stay_registered()
            except BUS_ERRORS:
                self.problem = NO_TRAY
            await asyncio.sleep(RETRY_S)

    async def _stay_registered(self) -> None:
        async with connected() as bus:
            bus.export("/StatusNotifierItem", self._item)
            bus.export(MENU_PATH, self._menu)
            panel_changed = asyncio.Event()
            await watch_owner(bus, WATCHER, panel_changed.set)
            while True:
                panel_changed.clear()
                try:
                    await call(bus, WATCHER, "RegisterStatusNotifierItem", "s", bus.unique_name)
                    self.problem = ""
                except BUS_ERRORS:
                    if not bus.connected:
                        raise
                    if not await _happens_within(panel_changed, RETRY_S if self.problem else PATIENCE_S):
                        self.problem = NO_TRAY
                else:
                    await panel_changed.wait()


async def _happens_within(event: asyncio.Event, limit_s: float) -> bool:
    try:
        return await asyncio.wait_for(event.wait(), limit_s)
    except TimeoutError:
        return False


async def _notify(text: str) -> None:
    # Transient, so that it stays out of the desktop's history. The body is read as markup.
    hints = {"transient": Variant("b", True), "suppress-sound": Variant("b", True)}
    body = html.escape(text, quote=False)
    try:
        async with connected() as bus:
            await call(
                bus, NOTIFICATIONS, "Notify", "susssasa{sv}i", APP_NAME, 0, "", APP_NAME, body, [], hints, -1
            )
    except BUS_ERRORS as error:
        log.info("A notification could not be shown: %s", error)


def _argb(image: Image.Image) -> bytes:
    red, green, blue, alpha = image.split()
    return Image.merge("RGBA", (alpha, red, green, blue)).tobytes()
