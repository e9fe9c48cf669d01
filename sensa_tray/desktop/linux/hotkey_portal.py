"""The stop key on Wayland, where only the desktop can listen for keys: the GlobalShortcuts portal."""

import asyncio
import contextlib
from collections.abc import Callable
from typing import Any

from dbus_fast import DBusError, Message, Variant
from dbus_fast.aio import MessageBus

from sensa_drivers.loop_thread import LoopThread
from sensa_tray.chord import KEYS, MODIFIERS, Chord
from sensa_tray.desktop import APP_ID
from sensa_tray.desktop.host import Hotkey
from sensa_tray.desktop.linux.bus import BUS_ERRORS, Remote, call, connected, listen, watch_owner
from sensa_tray.messages import say

SHORTCUTS = Remote(
    "org.freedesktop.portal.Desktop",
    "/org/freedesktop/portal/desktop",
    "org.freedesktop.portal.GlobalShortcuts",
)
REGISTRY = SHORTCUTS._replace(interface="org.freedesktop.host.portal.Registry")
REQUEST = SHORTCUTS._replace(interface="org.freedesktop.portal.Request")
BIND_BY_HAND = say("desktop.stop_key.not_granted")
_TRIGGERS = {"Ctrl": "CTRL", "Alt": "ALT", "Shift": "SHIFT", "Win": "LOGO"}


class PortalHotkey:
    """`in_x11_windows` is a second listener, which works while the game (an X11 window) has the focus."""

    def __init__(
        self, thread: LoopThread, chord: Chord, pressed: Callable[[], None], in_x11_windows: Hotkey | None
    ) -> None:
        self.problem, self.label = "", str(chord)
        self._chord, self._pressed, self._x11 = chord, pressed, in_x11_windows
        # Desktops remember the key of each id, and would ignore a new preference for an old id.
        self._id = f"stop-{chord}".lower().replace("+", "-")
        self._responses: asyncio.Queue[Message] = asyncio.Queue()
        self._listening = thread.spawn(self._listen())

    @property
    def vigilant(self) -> bool:
        return bool(self._x11 and self._x11.vigilant)

    @vigilant.setter
    def vigilant(self, vigilant: bool) -> None:
        if self._x11:
            self._x11.vigilant = vigilant

    def close(self) -> None:
        self._listening.cancel()
        if self._x11:
            self._x11.close()

    async def _listen(self) -> None:
        try:
            async with connected() as bus:
                portal_changed = asyncio.Event()
                await watch_owner(bus, SHORTCUTS, portal_changed.set)
                await listen(bus, REQUEST, "Response", self._responses.put_nowait)
                await listen(bus, SHORTCUTS, "Activated", self._activated)
                await listen(bus, SHORTCUTS, "ShortcutsChanged", lambda signal: self._bound(signal.body[1]))
                while True:
                    try:
                        await self._bind(bus, portal_changed)
                    except BUS_ERRORS:
                        self.problem = BIND_BY_HAND
                    await portal_changed.wait()
                    portal_changed.clear()
        except BUS_ERRORS:
            self.problem = BIND_BY_HAND

    async def _bind(self, bus: MessageBus, portal_changed: asyncio.Event) -> None:
        # Newer portals serve only programs that say who they are; older ones lack the call.
        with contextlib.suppress(DBusError):
            await call(bus, REGISTRY, "Register", "sa{sv}", APP_ID, {})
        options = {"session_handle_token": Variant("s", "stop_key")}
        session = await self._request(bus, "CreateSession", "a{sv}", options)
        # Our own call may have started the portal, which is no reason to ask the user twice.
        portal_changed.clear()
        modifiers = [_TRIGGERS[name] for name in MODIFIERS if name in self._chord.modifiers]
        shortcut = {
            "description": Variant("s", "Emergency stop"),
            "preferred_trigger": Variant("s", "+".join([*modifiers, KEYS[self._chord.key].keysym])),
        }
        # Until the user has answered the desktop's question, there is no key.
        self.problem = say("desktop.stop_key.awaits_consent")
        body: tuple[object, ...] = (session["session_handle"].value, [[self._id, shortcut]], "", {})
        answer = await self._request(bus, "BindShortcuts", "oa(sa{sv})sa{sv}", *body)
        self._bound(answer["shortcuts"].value if "shortcuts" in answer else [])

    async def _request(
        self, bus: MessageBus, member: str, signature: str, *body: object
    ) -> dict[str, Variant]:
        path = (await call(bus, SHORTCUTS, member, signature, *body)).body[0]
        while (response := await self._responses.get()).path != path:
            pass
        refused, results = response.body
        if refused:
            raise PermissionError(member)
        return dict(results)

    def _bound(self, shortcuts: list[Any]) -> None:
        details = dict(shortcuts).get(self._id, {})
        trigger = details["trigger_description"].value if "trigger_description" in details else ""
        self.label = trigger or str(self._chord)
        self.problem = "" if trigger else BIND_BY_HAND

    def _activated(self, signal: Message) -> None:
        if signal.body[1] == self._id:
            self._pressed()
