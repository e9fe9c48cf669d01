import asyncio
import contextlib

import pytest

from sensa_drivers import Latch, ble
from sensa_drivers.link import LinkEvents, Write
from tests.rigs.bluez import BlueZ
from tests.rigs.devices import Rack


@pytest.fixture
def bluez(monkeypatch):
    from sensa_drivers.ble.radio import shared_radio

    with BlueZ() as stand_in:
        monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", stand_in.env["DBUS_SYSTEM_BUS_ADDRESS"])
        yield stand_in
    # Gives bleak a turn in which to notice that this bus has gone, before the next test's is used.
    shared_radio().run(asyncio.sleep(0.001), 20)


@pytest.fixture
def rack(bluez):
    with Rack() as devices:
        yield devices


@pytest.fixture
def short_look(monkeypatch):
    monkeypatch.setattr("sensa_drivers.ble.connection.LOOK_S", 0.3)


class Opened:
    """A link worked by hand, as its device's thread would work it."""

    def __init__(self, toy, options):
        self.now_s = 0.0
        self.latch = Latch()
        self.events = LinkEvents(self.latch)
        self.link = ble.make_link(toy.address, options)
        self.link._clock = lambda: self.now_s
        self.levels = {}

    def open(self):
        self.description = self.link.open(self.events)
        self.features = self.description.features
        self.levels = {feature.name: 0 for feature in self.features if feature.kind == "level"}
        return self

    def set(self, **levels):
        changed = {name: step for name, step in levels.items() if step != self.levels[name]}
        self.levels |= levels
        self.link.write(Write(changed, {}, self.levels))


@pytest.fixture
def by_hand(bluez):
    with contextlib.ExitStack() as stack:

        def make(toy, **options):
            opened = Opened(toy if toy.bluez else bluez.add(toy), options)
            stack.callback(opened.link.close)
            return opened

        yield make
