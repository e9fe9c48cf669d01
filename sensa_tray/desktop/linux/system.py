"""Stops the devices before the computer sleeps or shuts down, by logind's signals."""

import asyncio
import logging
import os

from dbus_fast import BusType, Message
from dbus_fast.aio import MessageBus

from sensa_tray.desktop import APP_NAME
from sensa_tray.desktop.host import SystemEvents
from sensa_tray.desktop.linux.bus import BUS_ERRORS, Remote, call, connected, listen

log = logging.getLogger(__name__)

LOGIND = Remote("org.freedesktop.login1", "/org/freedesktop/login1", "org.freedesktop.login1.Manager")


async def watch_logind(events: SystemEvents) -> None:
    try:
        async with connected(BusType.SYSTEM) as bus:
            signals: asyncio.Queue[Message] = asyncio.Queue()
            await listen(bus, LOGIND, "PrepareForSleep", signals.put_nowait)
            await listen(bus, LOGIND, "PrepareForShutdown", signals.put_nowait)
            while True:
                delay = await _take_delay(bus)
                try:
                    while not (await signals.get()).body[0]:
                        pass
                    await asyncio.to_thread(events.suspend)
                finally:
                    for descriptor in delay:
                        os.close(descriptor)
                while (await signals.get()).body[0]:
                    pass
                await asyncio.to_thread(events.wake)
    except BUS_ERRORS as error:
        log.info("Sleep cannot be noticed, since the system bus cannot be reached: %s", error)


async def _take_delay(bus: MessageBus) -> list[int]:
    """logind waits until these descriptors are closed. Without them, a stop races the suspend."""
    try:
        reply = await call(
            bus, LOGIND, "Inhibit", "ssss", "sleep:shutdown", APP_NAME, "Stopping output", "delay"
        )
    except BUS_ERRORS as error:
        log.info("logind will not wait for output to stop: %s", error)
        return []
    for descriptor in reply.unix_fds:
        os.set_inheritable(descriptor, False)
    return reply.unix_fds
