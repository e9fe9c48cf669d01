"""Steps shared by the tests that drive Bluetooth devices on a `Rack`."""

import threading

from sensa_drivers import ble
from tests.rigs.waiting import wait_for

BUZZ, WEVIBE_STOP = bytes.fromhex("0f03009900030000"), bytes.fromhex("0f00000000000000")


def running(rack, toy, **options):
    driven = rack.add(toy.spec, **options)
    driven.hold(motor1=0.5, motor2=0.5, V0=0.5)
    wait_for(lambda: toy.running, lambda: f"it to run, not {driven.status}")
    return driven


def wait_fault(driven, fault):
    wait_for(lambda: driven.fault is fault, lambda: f"{fault}, not {driven.status}")
    return str(driven.status.error)


def scan(enough):
    found, done = {}, threading.Event()

    def note(each):
        found[each.spec] = each
        if enough(found):
            done.set()

    ble.scan(20, note, done)
    return found
