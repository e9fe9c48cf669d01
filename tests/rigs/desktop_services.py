"""A private D-Bus, and stand-ins on it for the notification daemon, logind and the shortcuts portal."""

import asyncio
import os
import select
import subprocess
import tempfile
import threading
from pathlib import Path

from dbus_fast import Message, MessageType, Variant
from dbus_fast.aio import MessageBus

from tests.rigs import needs

_CONFIG = """<busconfig><type>session</type><listen>unix:dir={folder}</listen>
<servicedir>{folder}</servicedir>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>"""
# The one service that may start by itself: the panel reads its layout through it.
_XFCONF = Path("/usr/share/dbus-1/services/org.xfce.Xfconf.service")
_DAEMON = ("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")


class PrivateBus:
    def __init__(self, env=None):
        program = needs.program("dbus-daemon")
        # Not pytest's folder, whose path can be too long for a socket.
        self._folder = tempfile.TemporaryDirectory()
        folder = Path(self._folder.name)
        (folder / "bus.conf").write_text(_CONFIG.format(folder=folder))
        if _XFCONF.exists():
            (folder / _XFCONF.name).symlink_to(_XFCONF)
        self._daemon = subprocess.Popen(
            [program, f"--config-file={folder}/bus.conf", "--print-address", "--nofork"],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            env=env,
        )
        self.address = self._daemon.stdout.readline().strip()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._connections = []
        self._client = self.connect()

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(30)

    def connect(self):
        async def connect():
            return await MessageBus(self.address, negotiate_unix_fd=True).connect()

        self._connections.append(self.run(connect()))
        return self._connections[-1]

    def call(self, name, path, interface, member, signature="", *body):
        """The reply's body, or None for an error."""
        message = Message(name, path, interface, member, signature=signature, body=list(body))
        reply = self.run(self._client.call(message))
        return None if reply.message_type is MessageType.ERROR else reply.body

    def property(self, name, path, interface, member):
        body = self.call(name, path, "org.freedesktop.DBus.Properties", "Get", "ss", interface, member)
        return body and body[0].value

    def has(self, name):
        return self.call(*_DAEMON, "NameHasOwner", "s", name)[0]

    def close(self):
        for connection in self._connections:
            self._loop.call_soon_threadsafe(connection.disconnect)
        self.run(asyncio.sleep(0.01))
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        self._daemon.terminate()
        self._daemon.communicate()
        self._folder.cleanup()


class Service:
    """Answers each call with the method of the same name."""

    def __init__(self, bus):
        self._bus, self._connection = bus, bus.connect()
        self._connection.add_message_handler(self._receive)
        bus.run(self._connection.request_name(self.NAME))

    def _receive(self, message):
        if message.message_type is MessageType.METHOD_CALL and hasattr(self, message.member):
            return getattr(self, message.member)(message) or Message.new_method_return(message)
        return None

    def emit(self, path, interface, member, signature, *body):
        async def emit():
            await self._connection.send(Message.new_signal(path, interface, member, signature, list(body)))

        self._bus.run(emit())

    def leave(self):
        self._bus.run(self._connection.release_name(self.NAME))


class Notifications(Service):
    NAME = "org.freedesktop.Notifications"

    def __init__(self, bus):
        self.texts = []
        super().__init__(bus)

    def Notify(self, call):
        self.texts.append(call.body[4])
        return Message.new_method_return(call, "u", [len(self.texts)])


class Logind(Service):
    NAME = "org.freedesktop.login1"

    def __init__(self, bus):
        self.delays = []
        super().__init__(bus)

    def Inhibit(self, call):
        assert (call.body[0], call.body[3]) == ("sleep:shutdown", "delay")
        ours, theirs = os.pipe()

        def sent(_):
            os.close(theirs)
            self.delays.append(ours)

        self._connection.send(Message.new_method_return(call, "h", [0], [theirs])).add_done_callback(sent)
        return True

    def is_held_up(self):
        """Whether anyone still holds the other end of a delay."""
        return any(not select.select([delay], [], [], 0)[0] for delay in self.delays)

    def announce(self, member, starting):
        self.emit("/org/freedesktop/login1", "org.freedesktop.login1.Manager", member, "b", starting)


class ShortcutsPortal(Service):
    """`trigger` is the key that the desktop picks; None is a user who declines."""

    NAME = "org.freedesktop.portal.Desktop"
    PATH = "/org/freedesktop/portal/desktop"

    def __init__(self, bus, trigger):
        self.trigger, self.app_ids, self.asked = trigger, [], []
        super().__init__(bus)

    def Register(self, call):
        self.app_ids.append(call.body[0])

    def CreateSession(self, call):
        return self._respond(call, 0, {"session_handle": Variant("s", f"{self.PATH}/session/1")})

    def BindShortcuts(self, call):
        [[self._id, wishes]] = call.body[1]
        self.asked.append(wishes["preferred_trigger"].value)
        if self.trigger is None:
            return self._respond(call, 1, {})
        bound = [[self._id, {"trigger_description": Variant("s", self.trigger)}]]
        return self._respond(call, 0, {"shortcuts": Variant("a(sa{sv})", bound)})

    def press(self):
        body = (f"{self.PATH}/session/1", self._id, 0, {})
        self.emit(self.PATH, "org.freedesktop.portal.GlobalShortcuts", "Activated", "osta{sv}", *body)

    def _respond(self, call, code, results):
        # The response may come ahead of the reply that names its request.
        request = f"{self.PATH}/request/{call.serial}"
        response = Message.new_signal(
            request, "org.freedesktop.portal.Request", "Response", "ua{sv}", [code, results]
        )
        self._connection.send(response)
        return Message.new_method_return(call, "o", [request])
