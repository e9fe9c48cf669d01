"""Simulated Bluetooth devices for the stand-in BlueZ. They share no code or tables with the drivers.

Each records what it is sent, and keeps its motors' `levels` as it understands them. A motor runs on
when the link is lost, which is the worst that a real one does.
"""

import math
import re
import time
from typing import NamedTuple

BOTH = ["write", "write-without-response"]
FAILED = ("org.bluez.Error.Failed", "Operation failed with ATT error: 0x0e")


def short(uuid):
    return f"0000{uuid}-0000-1000-8000-00805f9b34fb"


BATTERY_SERVICE = {short("180f"): [("battery", short("2a19"), ["read"])]}


class Written(NamedTuple):
    time_s: float  # time.perf_counter
    role: str
    data: bytes
    with_response: bool
    # Whether any motor ran once it had been obeyed.
    running: bool


class Toy:
    def __init__(self, name, services, obey=lambda toy, data: None, **settings):
        self.name, self.services, self._obey = name, services, obey
        self.bluez = self.address = None
        self.advertised_services, self.manufacturer_data = [], {}
        self.readable = {}
        self.battery = 85
        self.mtu = 23
        self.signal_dbm = -60
        # As on Windows, while another program has them.
        self.hides_services = False
        # It drops the link after this long without a write.
        self.hangs_up_after_s, self.heard_s = math.inf, 0.0
        self.on_subscribed = lambda toy: None
        self.on_other_write = lambda toy, data: None
        # What it keeps through a power cut.
        self.stored = {}
        # How long a write without response takes to arrive. Disconnecting discards it.
        self.air_time_s = 0
        self.is_on, self.connected, self.connections = True, False, 0
        self.answers = True
        self.ignores_connections, self.connect_error = False, None
        # Each fails one write.
        self.write_errors = []
        self.stalled, self.waiting_writes = False, 0
        self.levels = {}
        self.writes = []
        # Subscriptions, reads and writes, in order.
        self.requests = []
        assert settings.keys() <= vars(self).keys()
        vars(self).update(settings)

    @property
    def spec(self):
        return f"ble:{self.address}"

    @property
    def running(self):
        return any(self.levels.copy().values())

    def sent(self, since=0):
        """The bytes of each write from that index on, leaving out questions about the battery."""
        return [write.data for write in self.writes[since:] if write.data != b"Battery;"]

    def drop_link(self):
        self.bluez.act(self.bluez.disconnect, self)

    def leave(self):
        """Out of range, or taken by a phone: it is not heard, and its motors run on."""
        self.is_on = False
        self.drop_link()

    def come_back(self):
        self.is_on = True

    def connect_another_app(self):
        self.bluez.act(self.bluez.connect, self)

    def stall(self):
        """Writes get no reply, and wait."""
        self.stalled = True

    def unstall(self):
        def deliver():
            self.stalled = False
            self.bluez.deliver_stalled(self)

        self.bluez.act(deliver)

    def fail_writes(self, count=1, error=FAILED):
        self.write_errors += [error] * count

    def notify(self, data):
        if self.answers:
            self.bluez.act(self.bluez.notify, self, data)

    def on_connected(self):
        self.heard_s = time.perf_counter()
        self.connected = True
        self.connections += 1

    def read(self, role):
        self.requests.append(("read", role))
        return bytes([self.battery]) if role == "battery" else self.readable[role]

    def receive(self, role, data, with_response):
        arrived_s = self.heard_s = time.perf_counter()
        if role == "tx":
            self._obey(self, data)
        else:
            self.on_other_write(self, data)
        self.requests.append(("write", role, data, with_response))
        self.writes.append(Written(arrived_s, role, data, with_response, self.running))


def _tx(service, uuid, flags=BOTH):
    return {service: [("tx", uuid, flags)]}


LOVENSE_SERVICES = {
    "fff0": (short("fff0"), short("fff2"), short("fff1")),
    "uart": tuple(f"6e40000{n}-b5a3-f393-e0a9-e50e24dcca9e" for n in (1, 2, 3)),
    "own": tuple(f"5a30000{n}-0023-4bd4-bbd5-a6920e4c5653" for n in (1, 2, 3)),
}


def lovense(code="Z", firmware="11", name=None, service="own", flags=BOTH, **settings):
    """Z is a Hush, P an Edge (two motors), A a Nora, F a thrusting machine."""

    def obey(toy, data):
        command, *numbers = data.decode().removesuffix(";").replace("Air:Level", "Air").split(":")
        if command == "DeviceType":
            return toy.notify(f"{code}:{firmware}:0082059AD3BD;".encode())
        if command == "Battery":
            return toy.notify(f"{'s' * toy.running}{toy.battery};".encode())
        if command in ("GetAS", "AutoSwith") and "AutoSwith" not in toy.stored:
            return toy.notify(b"ERR;")
        if command == "GetAS":
            return toy.notify("AutoSwith:{}:{};".format(*toy.stored["AutoSwith"]).encode())
        if command == "AutoSwith":
            toy.stored[command] = tuple(("Off", "On").index(word) for word in numbers)
        elif command == "Mply":
            toy.levels.update(enumerate(map(int, numbers if len(numbers) == 3 else numbers[:1])))
        elif numbers and command != "FSetSite":
            toy.levels[command] = int(numbers[0])
        return toy.notify(b"OK;")

    uuid, tx, rx = LOVENSE_SERVICES[service]
    services = {uuid: [("tx", tx, flags), ("rx", rx, ["notify"])]}
    settings.setdefault("stored", {"AutoSwith": (0, 1)})
    return Toy(f"LVS-{code}0{firmware}" if name is None else name, services, obey, **settings)


def wevibe(name="Moxie", **settings):
    """Sync and 4plus have the handshake that buzzes."""

    def obey(toy, data):
        toy.levels[0] = max(data[1:4]) if data[0] == 0xE0 else data[1] and max(data[3:5])

    services = _tx("f000bb03-0451-4000-b000-000000000000", "f000c000-0451-4000-b000-000000000000")
    return Toy(name, services, obey, **settings)


def satisfyer(number=10160, name="", advertises_number=True, **settings):
    def obey(toy, data):
        toy.levels.update(enumerate(data[::4]))

    service, command, tx = (f"5136150{n}-c5e7-47c7-8a6e-47ebc99d80e8" for n in range(3))
    services = {
        service: [("command", command, BOTH), ("tx", tx, BOTH)],
        short("180a"): [("model", short("2a24"), ["read"])],
        **BATTERY_SERVICE,
    }
    model = number.to_bytes(4, "big")
    marks = {0x5D: model} if advertises_number else {}
    return Toy(name, services, obey, readable={"model": model}, manufacturer_data=marks, **settings)


def magic_motion(name="Flamingo", **settings):
    def obey(toy, data):
        toy.levels.update(enumerate(data[9::5]))

    services = _tx("78667579-7b48-43db-b8c5-7928a6b0a335", "78667579-a914-49a4-8333-aa3c0cd8fedc")
    return Toy(name, services | BATTERY_SERVICE, obey, **settings)


def lovehoney(name="PROSTATE VIBE", **settings):
    def obey(toy, data):
        toy.levels.update(dict.fromkeys([data[1]] if data[1] else [1, 2], data[2]))

    return Toy(name, _tx(short("ff00"), short("ff01")), obey, **settings)


def aneros(name="Massage Demo", **settings):
    def obey(toy, data):
        toy.levels[data[0]] = data[1]

    return Toy(name, _tx(short("ff00"), short("ff01")), obey, **settings)


def keon(name="KEON", **settings):
    if name == "Onyx+":
        settings.setdefault("hangs_up_after_s", 3)
    return Toy(name, _tx(short("1900"), short("1800" if "wifi" in name.lower() else "1902")), **settings)


def handy3(name="The Handy", **settings):
    services = _tx("1775244d-6b43-439b-877c-060f2d9bed07", "1775ff55-6b43-439b-877c-060f2d9bed07")
    return Toy(name, services, **settings)


def handy4(name="OHD_hw2_1a2b", **settings):
    def obey(toy, data):
        toy.levels[0] = b"\xa2\x38" in data
        is_battery = data.endswith(bytes.fromhex("b22c00"))
        toy.notify(
            bytes.fromhex("0803 2207 b22c04 0a02 08") + bytes([toy.battery]) if is_battery else b"\x08\x03"
        )

    service, tx, rx = (
        f"{start}-40f7-11ee-be56-0242ac120002" for start in ("77834d26", "77835032", "77835410")
    )
    return Toy(name, {service: [("tx", tx, BOTH), ("rx", rx, ["notify"])]}, obey, **settings)


def tcode(name="My stroker", **settings):
    def obey(toy, data):
        if b"DSTOP" in data:
            toy.levels.clear()
        toy.levels.update({axis.decode(): int(level) for axis, level in re.findall(rb"(V\d)(\d{4})I", data)})

    service = "ff1b451d-3070-4276-9c81-5dc5ea1043bc"
    services = _tx(service, "c5f1543e-338d-47a0-8525-01e3c621359d", ["read", "write-without-response"])
    return Toy(name, services, obey, advertised_services=[service], **settings)
