"""Joins the devices to the engine, the settings and the faces."""

import logging
import time
from collections.abc import Callable
from functools import partial
from weakref import WeakSet

from sensa_tray.config.home import Home
from sensa_tray.config.settings_schema import Settings
from sensa_tray.control.checks import Check
from sensa_tray.control.snapshot import Snapshot
from sensa_tray.devices import feel, pairing, wiring
from sensa_tray.devices.member import Member
from sensa_tray.devices.roster import Roster, read_spec
from sensa_tray.errors import SensaError
from sensa_tray.features.devices import report as device_report
from sensa_tray.features.devices.api import (
    DEVICE_STATUSES,
    PAIRING_STATUS,
    AvatarPart,
    DeviceStatus,
    ListAvatarParts,
    PairingStatus,
    left_running,
)
from sensa_tray.features.devices.checks import checks
from sensa_tray.features.devices.commands import DeviceCommands
from sensa_tray.features.devices.diagnosis import Diagnosis
from sensa_tray.features.devices.settings import DEVICES, PAIRING
from sensa_tray.features.devices.setup import avatar_parts
from sensa_tray.features.vrchat.api import GAME_STATUS, GameStatus
from sensa_tray.messages import say
from sensa_tray.runtime.service import Context, Handlers, Report, Service

log = logging.getLogger(__name__)

# Readings wander, so the notice is given again only after the battery has clearly been charged.
RECHARGED_PERCENT = 30


class DeviceService(Service):
    tables = (PAIRING, DEVICES)
    status_keys = (DEVICE_STATUSES, PAIRING_STATUS)

    def __init__(self, context: Context, clock: Callable[[], float] = time.perf_counter) -> None:
        super().__init__(context)
        self._roster = Roster(
            context.settings, context.home, context.latch, only_named=context.options.demo, clock=clock
        )
        self._roster.witnesses = context.witnesses
        context.settings.checks[PAIRING.name, "intiface"] = _check_server
        self._commands = DeviceCommands(self._roster, context.profile, context.options.discovery)
        self._diagnosis = Diagnosis(self._roster)
        self._connected: WeakSet[Member] = WeakSet()
        self._battery_announced: WeakSet[Member] = WeakSet()

    @classmethod
    def check_from_outside(cls, home: Home, settings: Settings, may_probe: bool) -> list[Check]:
        devices = [
            DeviceStatus(name=name, spec=device.spec, connected=False, enabled=device.enabled)
            for name, device in DEVICES.of(settings).items()
            if device.paired
        ]
        return checks(devices, PairingStatus(), hearing=False)

    def handlers(self) -> Handlers:
        return {**self._commands.handlers(), ListAvatarParts: self._list_parts}

    def start(self) -> None:
        self._roster.name_for_this_run(self.context.options.devices)
        self._narrow()
        self.context.engine.add_output(partial(self._roster.drive, around=self.context.view.surroundings()))

    def tick(self, now_s: float) -> None:
        self._roster.demand.hear_input(self.context.view.last_input_s)
        self._roster.refresh()
        self._narrow()
        self._roster.note_missed(self.context.view.channels())
        # An idle level begins with no change in any channel.
        if any(
            member.is_connected and feel.has_idle(member.entry.settings) for member in self._roster.members
        ):
            self.context.engine.redrive()
        for member in self._roster.members:
            self._notice_connection(member)
            self._notice_battery(member)

    def settings_changed(self) -> None:
        self._roster.refresh()
        self._narrow()

    def resumed(self) -> None:
        self._roster.demand.end_release()
        self._roster.retry()

    def stop_outputs(self, reason: str, wait_s: float) -> None:
        self._roster.stop(wait_s)

    def report(self, core: Snapshot) -> Report:
        profile = self.context.profile.current.profile
        devices = device_report.device_statuses(self._roster, profile)
        status = device_report.pairing_status(self._roster, profile, self._commands.scan)
        return Report(
            {DEVICE_STATUSES: devices, PAIRING_STATUS: status}, checks(devices, status, core.hearing)
        )

    def conclude(self, whole: Snapshot) -> list[Check]:
        # A run may be made of some features only.
        game = getattr(whole, GAME_STATUS.name, None) or GameStatus()
        return self._diagnosis.fill_in(DEVICE_STATUSES.of(whole), self.context.profile.current, whole, game)

    def close(self) -> None:
        if self._commands.scan is not None:
            self._commands.scan.cancel()
        if names := self._roster.close():
            raise left_running(names)

    def _list_parts(self, _: ListAvatarParts) -> list[AvatarPart]:
        listed = GAME_STATUS.of(self.context.controller.snapshot()).avatar.parts
        return avatar_parts(listed, self.context.view.entries())

    def _narrow(self) -> None:
        reaches = (wiring.reaches_of(member.entry.settings) for member in self._roster.members)
        self.context.engine.narrow_to(frozenset().union(*reaches))

    def _notice_connection(self, member: Member) -> None:
        if member.is_connected and member not in self._connected:
            self._connected.add(member)
            log.info("A %s device is connected.", member.entry.spec.driver)
            try:
                pairing.record_findings(self._roster, member)
            except SensaError as error:
                log.warning("What a device reported could not be saved: %s", error)
        elif not member.is_connected and member in self._connected:
            self._connected.remove(member)
            if member.wanted:
                log.warning("A %s device was lost: %s", member.entry.spec.driver, member.status.error)
                self.context.notify("device_lost", say("devices.disconnected", name=member.name))

    def _notice_battery(self, member: Member) -> None:
        percent = member.status.battery_percent
        if percent is None:
            return
        if percent >= RECHARGED_PERCENT:
            self._battery_announced.discard(member)
        elif percent <= device_report.LOW_BATTERY_PERCENT and member not in self._battery_announced:
            self._battery_announced.add(member)
            self.context.notify("battery_low", say("devices.battery_low", name=member.name, percent=percent))


def _check_server(address: str) -> None:
    if address:
        read_spec(f"buttplug:{address}")
