"""Calls and signals over D-Bus."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable
from typing import NamedTuple

from dbus_fast import AuthError, BusType, DBusError, InvalidAddressError, Message, MessageType
from dbus_fast.aio import MessageBus

CALL_TIMEOUT_S = 10.0
# What a bus that is absent, gone or unwilling raises. TimeoutError is an OSError.
BUS_ERRORS = (OSError, EOFError, DBusError, AuthError, InvalidAddressError)


class Remote(NamedTuple):
    name: str
    path: str
    interface: str


DAEMON = Remote("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")


@contextlib.asynccontextmanager
async def connected(kind: BusType = BusType.SESSION) -> AsyncIterator[MessageBus]:
    async with asyncio.timeout(CALL_TIMEOUT_S):
        bus = await MessageBus(bus_type=kind, negotiate_unix_fd=kind is BusType.SYSTEM).connect()
    try:
        yield bus
    finally:
        bus.disconnect()


async def call(bus: MessageBus, remote: Remote, member: str, signature: str = "", *body: object) -> Message:
    async with asyncio.timeout(CALL_TIMEOUT_S):
        reply = await bus.call(Message(*remote, member, signature=signature, body=list(body)))
    if reply is None or reply.message_type is MessageType.ERROR:
        raise DBusError(
            (reply and reply.error_name) or "org.freedesktop.DBus.Error.NoReply", f"{member} was refused"
        )
    return reply


async def listen(
    bus: MessageBus, remote: Remote, member: str, heard: Callable[[Message], None], rule: str = ""
) -> None:
    def receive(message: Message) -> None:
        wanted = (MessageType.SIGNAL, remote.interface, member)
        if (message.message_type, message.interface, message.member) == wanted:
            heard(message)

    bus.add_message_handler(receive)
    match = f"type='signal',sender='{remote.name}',interface='{remote.interface}',member='{member}'{rule}"
    await call(bus, DAEMON, "AddMatch", "s", match)


async def watch_owner(bus: MessageBus, remote: Remote, changed: Callable[[], None]) -> None:
    """Call `changed` whenever the program behind this name starts, restarts or ends."""
    await listen(bus, DAEMON, "NameOwnerChanged", lambda _: changed(), f",arg0='{remote.name}'")
