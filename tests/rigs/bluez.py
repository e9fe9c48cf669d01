"""A stand-in for BlueZ on a private D-Bus, so that all of bleak's Linux backend runs.

    with BlueZ() as bluez:
        toy = bluez.add(ble_toys.lovense("P"))
        with App(home, "--device", toy.spec, env=bluez.env) as app: ...

For use in this process, put `bluez.env` in the environment first. Every method may be called from any
thread, and has taken effect when it returns. As in BlueZ, a connection outlives the program that made it.
"""

import asyncio
import subprocess
import tempfile
import threading
import time
from pathlib import Path

from tests.rigs import needs

ADAPTER = "/org/bluez/hci0"
ADVERTISING_GAP_S = 0.05
GENERIC_ATTRIBUTE = "00001801-0000-1000-8000-00805f9b34fb"
_DEVICE, _CHARACTERISTIC = "org.bluez.Device1", "org.bluez.GattCharacteristic1"
_MANAGER = "org.freedesktop.DBus.ObjectManager"
_SIGNATURES = {
    **dict.fromkeys(("Address", "Name", "Alias", "UUID"), "s"),
    **dict.fromkeys(("Powered", "Connected", "Paired", "ServicesResolved", "Primary"), "b"),
    **dict.fromkeys(("Adapter", "Device", "Service"), "o"),
    **dict.fromkeys(("Roles", "UUIDs", "Flags"), "as"),
    "RSSI": "n",
    "MTU": "q",
    "Value": "ay",
    "ManufacturerData": "a{qv}",
}


def _variants(properties):
    from dbus_fast import Variant

    def wrapped(name, value):
        if name == "ManufacturerData":
            value = {maker: Variant("ay", data) for maker, data in value.items()}
        return Variant(_SIGNATURES[name], value)

    return {name: wrapped(name, value) for name, value in properties.items()}


class BlueZ:
    def __init__(self):
        self.toys = []
        # Every method is refused, as by the bus's policy.
        self.denies = False
        self._objects = {}
        self._scanners = set()
        self._characteristics = {}
        self._subscribed = set()
        self._stalled_writes = []
        self._connecting = {}

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory(prefix="bluez")
        listen = f"--address=unix:path={Path(self._folder.name, 'bus')}"
        self._daemon = subprocess.Popen(
            [needs.program("dbus-daemon"), "--session", "--nofork", "--print-address", listen],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        self.env = {"DBUS_SYSTEM_BUS_ADDRESS": self._daemon.stdout.readline().strip()}
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="bluez", daemon=True)
        self._thread.start()
        self._await(self._start())
        self.plug_adapter()
        return self

    def __exit__(self, *details):
        self.act(self._advertiser.cancel)
        self.act(self._bus.disconnect)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        self._daemon.terminate()
        self._daemon.wait()
        self._daemon.stdout.close()
        self._folder.cleanup()

    @property
    def is_scanning(self):
        return bool(self._scanners)

    def add(self, toy):
        toy.bluez, toy.address = self, f"AA:BB:CC:DD:EE:{len(self.toys) + 1:02X}"
        self.act(self.toys.append, toy)
        return toy

    def plug_adapter(self):
        properties = {"Address": "AA:BB:CC:00:00:00", "Powered": True, "Roles": ["central"]}
        self.act(self._add_object, ADAPTER, "org.bluez.Adapter1", properties)

    def unplug_adapter(self):
        self.power(False)
        self.act(self._remove_objects, ADAPTER)

    def power(self, on):
        if not on:
            for toy in self.toys:
                toy.drop_link()
            self.act(self._scanners.clear)
        self.act(self._change, ADAPTER, Powered=on)

    def end_service(self):
        """The bus stays, and nobody answers for org.bluez."""
        self.unplug_adapter()
        self._await(self._bus.release_name("org.bluez"))

    def act(self, function, *arguments, **keywords):
        """Run something on the stand-in's own thread."""
        if threading.current_thread() is self._thread:
            return function(*arguments, **keywords)

        async def call():
            result = function(*arguments, **keywords)
            # The bus passes on our signals before it answers this.
            if self._bus.connected and function != self._bus.disconnect:
                await self._bus.request_name("org.bluez.StandIn")
            return result

        return self._await(call())

    def connect(self, toy):
        path = self._path(toy)
        self._announce(toy)
        toy.on_connected()
        self._change(path, Connected=True)
        handle = 0
        for service, characteristics in {
            GENERIC_ATTRIBUTE: [],
            **({} if toy.hides_services else toy.services),
        }.items():
            service_path = f"{path}/service{(handle := handle + 1):04x}"
            self._add_object(
                service_path, "org.bluez.GattService1", {"UUID": service, "Device": path, "Primary": True}
            )
            for role, uuid, flags in characteristics:
                own_path = f"{service_path}/char{(handle := handle + 1):04x}"
                properties = {
                    "UUID": uuid,
                    "Service": service_path,
                    "Flags": flags,
                    "Value": b"",
                    "MTU": toy.mtu,
                }
                self._add_object(own_path, _CHARACTERISTIC, properties)
                self._characteristics[own_path] = toy, role, flags
        self._change(path, UUIDs=[GENERIC_ATTRIBUTE, *toy.services], ServicesResolved=True)

    def disconnect(self, toy):
        if not toy.connected:
            return
        toy.connected = False
        path = self._path(toy)
        for message in self._take_stalled(toy):
            self._fail(message, "org.bluez.Error.Failed", "Not connected")
        self._change(path, ServicesResolved=False)
        self._remove_objects(f"{path}/")
        self._change(path, Connected=False)

    def notify(self, toy, data):
        for path, (owner, _, _) in self._characteristics.items():
            if owner is toy and path in self._subscribed:
                self._change(path, Value=data)

    def deliver_stalled(self, toy):
        for message in self._take_stalled(toy):
            self._write(message)

    async def _start(self):
        from dbus_fast.aio import MessageBus

        self._bus = await MessageBus(self.env["DBUS_SYSTEM_BUS_ADDRESS"]).connect()
        self._bus.add_message_handler(self._handle)
        await self._bus.request_name("org.bluez")
        self._advertise()

    def _await(self, work):
        async def wait():
            return await work

        return asyncio.run_coroutine_threadsafe(wait(), self._loop).result(30)

    def _advertise(self):
        self._advertiser = self._loop.call_later(ADVERTISING_GAP_S, self._advertise)
        for toy in self.toys:
            if toy.connected and time.perf_counter() - toy.heard_s > toy.hangs_up_after_s:
                self.disconnect(toy)
            if not toy.is_on or toy.connected:
                continue
            if toy in self._connecting and not toy.ignores_connections:
                self.connect(toy)
                self._reply(self._connecting.pop(toy))
            elif self._scanners:
                self._announce(toy)
                name = {"Name": toy.name, "Alias": toy.name} if toy.name else {}
                self._change(self._path(toy), RSSI=toy.signal_dbm, **name)

    def _announce(self, toy):
        """The first advertisement has no name, as when that comes in the scan response."""
        if self._path(toy) not in self._objects:
            properties = {
                "Address": toy.address,
                "Alias": toy.address.replace(":", "-"),
                "Adapter": ADAPTER,
                "Connected": False,
                "Paired": False,
                "ServicesResolved": False,
                "RSSI": toy.signal_dbm,
                "UUIDs": toy.advertised_services,
                "ManufacturerData": toy.manufacturer_data,
            }
            self._add_object(self._path(toy), _DEVICE, properties)
            if toy.name:
                self._change(self._path(toy), Name=toy.name, Alias=toy.name)

    def _handle(self, message):
        from dbus_fast import MessageType

        if message.message_type is not MessageType.METHOD_CALL:
            return False
        if self.denies:
            self._fail(message, "org.freedesktop.DBus.Error.AccessDenied", "Rejected send message")
        elif message.member == "GetManagedObjects":
            objects = {path: {name: _variants(values)} for path, (name, values) in self._objects.items()}
            self._reply(message, "a{oa{sa{sv}}}", objects)
        elif message.path not in self._objects:
            self._fail(message, "org.freedesktop.DBus.Error.UnknownObject", message.path)
        elif message.path == ADAPTER:
            self._handle_adapter(message)
        elif message.interface == _DEVICE:
            self._handle_device(message, next(toy for toy in self.toys if self._path(toy) == message.path))
        else:
            self._handle_characteristic(message)
        return True

    def _handle_adapter(self, message):
        if not self._objects[ADAPTER][1]["Powered"]:
            return self._fail(message, "org.bluez.Error.NotReady", "Resource Not Ready")
        if message.member == "StartDiscovery":
            if message.sender in self._scanners:
                return self._fail(message, "org.bluez.Error.InProgress", "Operation already in progress")
            self._scanners.add(message.sender)
        elif message.member == "StopDiscovery":
            if message.sender not in self._scanners:
                return self._fail(message, "org.bluez.Error.Failed", "No discovery started")
            self._scanners.remove(message.sender)
        return self._reply(message)

    def _handle_device(self, message, toy):
        if message.member == "Disconnect":
            if toy in self._connecting:
                self._fail(self._connecting.pop(toy), "org.bluez.Error.Failed", "Operation canceled")
            self.disconnect(toy)
        elif toy.connect_error:
            return self._fail(message, *toy.connect_error)
        elif not toy.connected:
            if not toy.is_on or toy.ignores_connections:
                self._connecting[toy] = message
                return None
            self.connect(toy)
        return self._reply(message)

    def _handle_characteristic(self, message):
        toy, role, flags = self._characteristics[message.path]
        if message.member == "ReadValue":
            return self._reply(message, "ay", toy.read(role))
        if message.member == "StartNotify":
            self._subscribed.add(message.path)
            toy.requests.append(("subscribe", role))
            self._reply(message)
            return toy.on_subscribed(toy)
        if message.member == "StopNotify":
            self._subscribed.discard(message.path)
            toy.requests.append(("unsubscribe", role))
            return self._reply(message)
        with_response = message.body[1]["type"].value == "request"
        if ("write" if with_response else "write-without-response") not in flags:
            return self._fail(message, "org.bluez.Error.NotSupported", "Operation is not supported")
        if not with_response and len(message.body[0]) > toy.mtu - 3:
            return self._fail(message, "org.bluez.Error.Failed", "Failed to initiate write")
        if toy.write_errors:
            return self._fail(message, *toy.write_errors.pop(0))
        if not toy.stalled:
            return self._write(message)
        if with_response and toy.waiting_writes:
            return self._fail(message, "org.bluez.Error.InProgress", "In Progress")
        toy.waiting_writes += 1
        return self._stalled_writes.append((toy, message))

    def _write(self, message):
        toy, role, _ = self._characteristics[message.path]
        data, with_response = bytes(message.body[0]), message.body[1]["type"].value == "request"
        connection = toy.connections

        def arrive():
            if toy.connected and toy.connections == connection:
                toy.receive(role, data, with_response)

        if toy.air_time_s and not with_response:
            self._loop.call_later(toy.air_time_s, arrive)
        else:
            arrive()
        self._reply(message)

    def _take_stalled(self, toy):
        taken = [message for owner, message in self._stalled_writes if owner is toy]
        self._stalled_writes = [entry for entry in self._stalled_writes if entry[0] is not toy]
        toy.waiting_writes = 0
        return taken

    def _path(self, toy):
        return f"{ADAPTER}/dev_{toy.address.replace(':', '_')}"

    def _add_object(self, path, interface, properties):
        self._objects[path] = interface, properties
        self._signal("/", _MANAGER, "InterfacesAdded", "oa{sa{sv}}", path, {interface: _variants(properties)})

    def _remove_objects(self, prefix):
        for path in sorted((path for path in self._objects if path.startswith(prefix)), reverse=True):
            self._subscribed.discard(path)
            self._signal("/", _MANAGER, "InterfacesRemoved", "oas", path, [self._objects.pop(path)[0]])

    def _change(self, path, **changes):
        interface, properties = self._objects[path]
        properties.update(changes)
        body = interface, _variants(changes), []
        self._signal(path, "org.freedesktop.DBus.Properties", "PropertiesChanged", "sa{sv}as", *body)

    def _signal(self, path, interface, member, signature, *body):
        from dbus_fast import Message

        self._bus.send(Message.new_signal(path, interface, member, signature, list(body)))

    def _reply(self, message, signature="", *body):
        self._bus.send(type(message).new_method_return(message, signature, list(body)))

    def _fail(self, message, name, text):
        self._bus.send(type(message).new_error(message, name, text))
