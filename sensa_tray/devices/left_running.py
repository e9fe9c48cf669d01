"""Devices whose motor may still be on: noted on disk, and looked for until they have been stopped."""

import contextlib
import hashlib
import logging
import math
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import msgspec

from sensa_drivers import Device, Latch, SpecError
from sensa_drivers.running import Motor, Running
from sensa_drivers.specs import Drivers, Spec, parse_spec
from sensa_drivers.witness import Witnesses
from sensa_tray.config.home import Home
from sensa_tray.devices.member import Member, driver_options

log = logging.getLogger(__name__)

FORGET_AFTER_S = 7 * 24 * 3600.0
# A note outlasts its stop by this long, so that a run of touches writes one file.
LINGER_S = 5.0
# Intiface serves one program at a time, so it is not kept for a toy that stays away.
INTIFACE_SEARCH_S = 30.0


class _Note(msgspec.Struct, frozen=True):
    spec: str
    options: dict[str, str]


class _Case:
    """One piece of hardware, however many members have stood for it."""

    def __init__(self, spec: Spec, path: Path, inherited: _Note | None = None) -> None:
        self.spec = spec
        self.running = Running(Motor.IN_DOUBT if inherited else Motor.STOPPED, self._on_change)
        self.member: Member | None = None
        self.devices: list[Device] = []
        self.stopper: Device | None = None
        self.search_end_s: float | None = None
        self.owed_s = -math.inf
        self._path = path
        self._note = inherited or _Note(str(spec), {})
        self._is_saved = inherited is not None
        self._disk = threading.Lock()

    @property
    def note(self) -> _Note:
        if (member := self.member) is None:
            return self._note
        reported = member.description.options if member.description else {}
        return _Note(str(self.spec), {**reported, **driver_options(member.entry.settings)})

    def save(self) -> None:
        with self._disk:
            if not self.running.owes_stop:
                return
            try:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._path.write_bytes(msgspec.json.encode(self.note))
            except OSError as error:
                log.warning("A running device could not be noted: %s", error.strerror)
            self._is_saved = True

    def erase(self) -> None:
        with self._disk:
            # Cleared before the motor is looked at, so that a start at this moment saves it again.
            was_saved, self._is_saved = self._is_saved, False
            if self.running.owes_stop:
                self._is_saved = was_saved
            elif was_saved:
                with contextlib.suppress(OSError):
                    self._path.unlink()

    def _on_change(self) -> None:
        # This is the device's thread, which must not wait for the disk.
        if self.running.owes_stop and not self._is_saved:
            threading.Thread(target=self.save, name="left-running", daemon=True).start()


class LeftRunning:
    """Its caller makes one call at a time. Without `searches`, it opens no device of its own accord."""

    def __init__(self, home: Home, drivers: Drivers, clock: Callable[[], float], *, searches: bool) -> None:
        self._folder = home.run / "left-running"
        self._drivers = drivers
        self._clock = clock
        self._searches = searches
        # Never opened, so that a search can write nothing but stops, and makes no handshake that moves.
        self._gate = Latch()
        self._gate.hold("stopping a device")
        self._cases: dict[Spec, _Case] = {}
        for path in self._folder.glob("*.json"):
            with contextlib.suppress(OSError, ValueError, msgspec.MsgspecError):
                self._inherit(path)

    def watch(self, members: Iterable[Member], witnesses: Witnesses) -> None:
        """Call it before they connect."""
        for member in members:
            spec = member.entry.spec
            if member.device is None or spec.driver == "virtual":
                continue
            if spec not in self._cases:
                name = hashlib.sha256(str(spec).encode()).hexdigest()[:16]
                self._cases[spec] = _Case(spec, self._folder / f"{name}.json")
            case = self._cases[spec]
            if case.member is not member:
                case.member = member
                case.devices = [*(device for device in case.devices if not device.join(0)), member.device]
                member.device.share_running(case.running)
                member.device.show_to(witnesses.make(spec, driver_options(member.entry.settings)))

    def search(self) -> None:
        """Look for each device that is owed a stop, unless its own member is doing so."""
        now_s = self._clock()
        for case in self._cases.values():
            if case.running.owes_stop:
                case.owed_s = now_s
            elif now_s - case.owed_s >= LINGER_S:
                case.erase()
            if self._searches and case.running.owes_stop and all(device.join(0) for device in case.devices):
                self._look_for(case, now_s)
            else:
                case.search_end_s = None
                if case.stopper is not None:
                    case.stopper.release()

    def close(self, timeout_s: float) -> list[str]:
        """Call it once the members have let go. Returns those that this run started and could not stop."""
        deadline_s = time.perf_counter() + timeout_s
        stoppers = [case.stopper for case in self._cases.values() if case.stopper is not None]
        for stopper in stoppers:
            stopper.release()
        for stopper in stoppers:
            stopper.join(deadline_s - time.perf_counter())
        names = []
        for case in self._cases.values():
            if case.running.motor is Motor.RUNNING and case.member is not None:
                names.append(case.member.name)
                case.save()
            case.erase()
        return names

    def _inherit(self, path: Path) -> None:
        if time.time() - path.stat().st_mtime > FORGET_AFTER_S:
            path.unlink()
            return
        note = msgspec.json.decode(path.read_bytes(), type=_Note)
        spec = parse_spec(note.spec)
        self._cases[spec] = _Case(spec, path, note)

    def _look_for(self, case: _Case, now_s: float) -> None:
        if case.search_end_s is None:
            case.search_end_s = now_s + INTIFACE_SEARCH_S if case.spec.toy else math.inf
            with contextlib.suppress(SpecError):
                if case.stopper is None or case.stopper.join(0):
                    link = self._drivers.link(case.spec, case.note.options)
                    case.stopper = Device(link, self._gate, clock=self._clock)
                    case.stopper.share_running(case.running)
                case.stopper.connect()
        elif now_s >= case.search_end_s and case.stopper is not None:
            case.stopper.release()
