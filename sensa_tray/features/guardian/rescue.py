"""Stops the devices of a program that has gone, through the drivers, behind a gate that never opens."""

import contextlib
import importlib
import sys
import time
from collections.abc import Iterable, Mapping
from pathlib import Path

from sensa_drivers import Device, Drivers, Latch, parse_spec
from sensa_drivers.link import Link
from sensa_drivers.running import Motor, Running
from sensa_tray.features.guardian.ledger import Order

POLL_S = 0.05
_BLEAK_BACKEND = {"linux": "bluezdbus", "win32": "winrt", "darwin": "corebluetooth"}


class Rescue:
    def __init__(self, state_folder: Path) -> None:
        self._gate = Latch()
        self._gate.hold("stopping a device")
        self._drivers = Drivers(self._gate, state_folder)
        self._stoppers: list[tuple[str, Device, Running]] = []
        # The kinds of device that it has no way to reach.
        self._beyond_reach: list[str] = []

    def prepare(self, orders: Iterable[Order]) -> bool:
        """Import their drivers now, which would take too long when they are needed. False if one fails."""
        is_ready = True
        for order in orders:
            try:
                # Making a link does no I/O, so any descriptor will do.
                self._link(order, -1)
                if parse_spec(order.spec).driver == "ble":
                    importlib.import_module("sensa_drivers.ble.connection")
                    importlib.import_module(f"bleak.backends.{_BLEAK_BACKEND.get(sys.platform)}.client")
            # One faulty driver must not cost the other devices their guardian.
            except Exception:
                is_ready = False
        return is_ready

    def begin(self, orders: Mapping[int, Order], descriptors: Mapping[int, int]) -> None:
        """Each device gets a thread, so that none waits for another."""
        for slot, order in orders.items():
            spec, link = parse_spec(order.spec), None
            with contextlib.suppress(Exception):
                link = self._link(order, descriptors.get(slot))
            if link is not None:
                link.inherit_levels(order.levels)
                device, running = Device(link, self._gate), Running(Motor.RUNNING)
                device.share_running(running)
                device.connect()
                self._stoppers.append((spec.driver, device, running))
            elif spec.driver != "buttplug":
                self._beyond_reach.append("serial" if spec.is_serial else spec.driver)

    def wait(self, timeout_s: float) -> None:
        deadline_s = time.perf_counter() + timeout_s
        while any(running.owes_stop for _, _, running in self._stoppers) and time.perf_counter() < deadline_s:
            time.sleep(POLL_S)

    def finish(self, timeout_s: float) -> list[str]:
        """Let go of the devices. Returns the kinds of those that no stop is known to have reached."""
        deadline_s = time.perf_counter() + timeout_s
        for _, device, _ in self._stoppers:
            device.release()
        for _, device, _ in self._stoppers:
            device.join(deadline_s - time.perf_counter())
        return self._beyond_reach + [kind for kind, _, running in self._stoppers if running.owes_stop]

    def _link(self, order: Order, descriptor: int | None) -> Link | None:
        spec = parse_spec(order.spec)
        # Intiface stops its toys when the program's socket closes. A serial port is never opened again.
        if spec.driver == "buttplug" or (spec.is_serial and descriptor is None):
            return None
        if spec.is_serial and descriptor is not None:
            from sensa_drivers.tcode.link import TCodeLink
            from sensa_drivers.tcode.shared_port import SharedPort

            return TCodeLink(SharedPort(descriptor), order.options)
        return self._drivers.link(spec, order.options)
