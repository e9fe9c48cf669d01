"""Addresses as people type or paste them. Nothing is opened."""

import pytest

from sensa_drivers import SpecError
from sensa_tray.devices.addresses import typed_spec

pytestmark = pytest.mark.portable


@pytest.mark.parametrize(
    ("typed", "spec"),
    [
        (" com3 ", "tcode:COM3"),
        ("USB-SERIAL CH340 (COM12)", "tcode:COM12"),
        ("/dev/ttyUSB0", "tcode:/dev/ttyUSB0"),
        ("192.168.1.20", "tcode:udp://192.168.1.20"),
        ("192.168.1.20:8001", "tcode:udp://192.168.1.20:8001"),
        ("http://192.168.1.20/index.html", "tcode:udp://192.168.1.20"),
        ("ws://tcode.local/ws", "tcode:ws://tcode.local/ws"),
        ("tcp://192.168.1.20:23", "tcode:tcp://192.168.1.20:23"),
        ("ws://localhost:12345/", "buttplug:ws://127.0.0.1:12345"),
        ("192.168.1.5:12345", "buttplug:ws://192.168.1.5:12345"),
        ("aa-bb-cc-dd-ee-0f", "ble:AA:BB:CC:DD:EE:0F"),
        ("buttplug:ws://host:1#Toy (COM3)", "buttplug:ws://host:1#Toy (COM3)"),
        ("virtual", "virtual"),
    ],
)
def test_it_gives_the_spec(typed, spec):
    assert str(typed_spec(typed)) == spec


@pytest.mark.parametrize("typed", ["", "Lush", "COM", "ftp://host"])
def test_anything_else_is_refused(typed):
    with pytest.raises(SpecError):
        typed_spec(typed)
