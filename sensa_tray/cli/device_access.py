"""Reaches the devices through the running program or, when there is none, directly."""

import contextlib
import signal
import threading
from collections.abc import Iterator
from typing import Any, Protocol

import msgspec

from sensa_tray.cli import support
from sensa_tray.config.home import Home
from sensa_tray.control.commands import Command
from sensa_tray.errors import SensaError
from sensa_tray.features.devices.api import DeviceStatus, PairingStatus, left_running
from sensa_tray.messages import as_english, say

STOP_POLL_S = 0.05


class Overview(msgspec.Struct):
    devices: list[DeviceStatus]
    pairing: PairingStatus


class Access(Protocol):
    def send(self, command: Command[Any]) -> Any:
        """The result comes as plain JSON values."""

    def overview(self) -> Overview: ...


class _Remote:
    def send(self, command: Command[Any]) -> Any:
        return support.send(command)

    def overview(self) -> Overview:
        return msgspec.convert(support.status(), Overview)


class _Direct:
    def __init__(self, home: Home) -> None:
        from sensa_drivers import Latch
        from sensa_tray.config.active_profile import ActiveProfile
        from sensa_tray.config.library import ProfileLibrary
        from sensa_tray.config.saved_stop import SavedStop
        from sensa_tray.devices.roster import Roster
        from sensa_tray.features.devices.commands import DeviceCommands
        from sensa_tray.features.registry import open_settings

        settings = open_settings(home)
        self._profile = ActiveProfile(ProfileLibrary(home), settings.require().profile, lambda _: None)
        self._saved_stop = SavedStop(home)
        self._roster = Roster(settings, home, Latch(), only_when_asked=True)
        self._commands = DeviceCommands(self._roster, self._profile)
        self._closed = threading.Event()
        self._failure: BaseException | None = None
        threading.excepthook = self._fail
        self._follow_saved_stop()
        self._roster.refresh()
        threading.Thread(target=self._watch_saved_stop, name="saved-stop", daemon=True).start()

    def send(self, command: Command[Any]) -> Any:
        return msgspec.to_builtins(self._commands.handlers()[type(command)](command), enc_hook=as_english)

    def overview(self) -> Overview:
        from sensa_tray.control.snapshot import Snapshot
        from sensa_tray.features.devices.diagnosis import Diagnosis
        from sensa_tray.features.devices.report import device_statuses, pairing_status
        from sensa_tray.features.vrchat.api import GameStatus

        roster, profile = self._roster, self._profile.current.profile
        devices = device_statuses(roster, profile)
        Diagnosis(roster).fill_in(devices, self._profile.current, Snapshot(version=""), GameStatus())
        return Overview(devices, pairing_status(roster, profile, self._commands.scan))

    def close(self) -> None:
        from sensa_tray.devices.pairing import record_findings

        self._closed.set()
        try:
            self._roster.stop(wait_s=1.0)
            self._commands.stop_scan()
            for member in self._roster.members:
                record_findings(self._roster, member)
        finally:
            unstopped = self._roster.close()
        # The button on a device can set the latch, which must outlast this command like any other stop.
        if (reason := self._roster.latch.reason) is not None and self._saved_stop.reason() is None:
            with contextlib.suppress(OSError):
                self._saved_stop.save(reason)
        if self._failure is not None:
            raise self._failure
        if unstopped:
            raise left_running(unstopped)

    def _fail(self, hook: threading.ExceptHookArgs) -> None:
        self._failure = hook.exc_value
        self._roster.latch.set(say("control.internal_error"))

    def _watch_saved_stop(self) -> None:
        while not self._closed.wait(STOP_POLL_S):
            self._follow_saved_stop()

    def _follow_saved_stop(self) -> None:
        if not self._roster.latch.is_set and (reason := self._saved_stop.reason()) is not None:
            self._roster.latch.set(reason)


@contextlib.contextmanager
def reach_devices(*, drives: bool = False) -> Iterator[Access]:
    if support.is_running():
        yield _Remote()
        return
    home = Home()
    with contextlib.ExitStack() as stack:
        if drives:
            stack.enter_context(_as_the_instance(home))
        yield stack.enter_context(contextlib.closing(_Direct(home)))


@contextlib.contextmanager
def _as_the_instance(home: Home) -> Iterator[None]:
    """With the lock held, `sensa stop` saves a stop. Being ended by a signal stops the device too."""
    import filelock

    home.instance_lock.parent.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(home.instance_lock, timeout=0)
    try:
        lock.acquire()
    except filelock.Timeout as error:
        raise SensaError(
            "Sensa Tray is starting, or another test is running. Try again in a moment."
        ) from error
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    try:
        yield
    finally:
        lock.release()
