"""The conversation with a Bluetooth device of any family."""

import contextlib
import re
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from sensa_drivers.ble.claim import Claim
from sensa_drivers.ble.families import FAMILIES, Identity, recognise
from sensa_drivers.ble.family import Advertisement, Encoder, Lock, Packet, Setup
from sensa_drivers.ble.models import EDITION
from sensa_drivers.ble.not_driven import FORBIDDEN_NAMES, machine_name
from sensa_drivers.errors import DeviceError, Fault, NeedsButtonError, SpecError, StalledError
from sensa_drivers.features import Description
from sensa_drivers.link import Link, LinkEvents, Write
from sensa_drivers.messages import say
from sensa_drivers.options import Options, check_known
from sensa_drivers.tcode.protocol import parse_axis_names

if TYPE_CHECKING:
    from sensa_drivers.ble.connection import Connection
    from sensa_drivers.ble.radio import Sighting

OPTIONS = ("family", "model", "axes", "rotation", "edition")
IDLE_CHECK_S = 1.0
BATTERY_GAP_S = 60.0
# After this long a stalled connection is made anew, which also empties the system's queue.
MAX_STALL_S = 2.0


def read_options(options: Options) -> Identity | None:
    """Check them all, and return what they say the device is."""
    check_known(options, OPTIONS)
    if "axes" in options:
        parse_axis_names(options["axes"])
    if options.get("rotation", "clockwise").lower() not in ("clockwise", "anticlockwise"):
        raise SpecError(say("drivers.ble.bad_rotation", value=f"{options['rotation']!r}"))
    if not re.fullmatch(r"[1-9][0-9]{0,3}", options.get("edition", "1")):
        raise SpecError(say("drivers.ble.bad_edition", value=f"{options['edition']!r}"))
    if "family" not in options:
        if "model" in options:
            raise SpecError(say("drivers.ble.model_needs_family"))
        return None
    family, key = FAMILIES.get(options["family"].lower()), options.get("model", "")
    if family is None:
        raise SpecError(
            say("drivers.ble.no_such_family", name=f"{options['family']!r}", names=", ".join(FAMILIES))
        )
    if key and family.model(key) is None:
        raise SpecError(
            say(
                "drivers.ble.no_such_model",
                name=f"{key!r}",
                family=family.name,
                names=", ".join(family.models),
            )
        )
    return Identity(family, key)


class BleLink(Link):
    def __init__(
        self, address: str, options: Options, claim: Claim, clock: Callable[[], float] = time.perf_counter
    ) -> None:
        self._address = address
        self._options = options
        self._identity = read_options(options)
        self._edition = int(options.get("edition", EDITION))
        self._claim = claim
        self._clock = clock
        self._events: LinkEvents | None = None
        self._connection: Connection | None = None
        self._encoder: Encoder | None = None
        self._lock: Lock | None = None
        self._is_locked = False
        self._handshake_due = False
        # From finding it `left_running` until it has been stopped.
        self._is_inherited = False
        self._stalled_since_s: float | None = None
        self._battery_due_s = 0.0

    @property
    def left_running(self) -> bool:
        """True if an earlier run ended without letting go of it, so that it should be opened and stopped."""
        return self._events is None and self._claim.exists

    @property
    def opening_may_move(self) -> bool:
        # A motor that may be running must be reached, even while latched. The handshake then waits.
        if self.left_running or self._is_inherited or self.owes_stop:
            return False
        return self._identity is None or bool(self._identity.family.warning)

    def open(self, events: LinkEvents) -> Description:
        from sensa_drivers.ble.connection import Connection

        self._is_inherited |= self.left_running
        self._events, self._stalled_since_s = events, None
        connection = self._connection = Connection(self._address, events)
        device, advertisement, _ = self._find(connection)
        # Whatever the options say that it is.
        if advertisement.name in FORBIDDEN_NAMES:
            raise DeviceError(Fault.UNSUPPORTED, say("drivers.ble.forbidden"))
        identity = self._identify(advertisement)
        if identity is None:
            is_machine = machine_name(advertisement) is not None
            raise DeviceError(
                Fault.UNSUPPORTED,
                say("drivers.ble.machine") if is_machine else say("drivers.ble.unsupported"),
            )
        if self._is_too_new(identity, advertisement):
            raise self._unconfirmed(identity, advertisement)
        self._identity = identity
        self._claim.make()
        connection.connect(device, identity.family)
        try:
            return self._greet(connection, identity, advertisement)
        except DeviceError:
            # No stop follows a failed opening, and the handshake may have started a motor.
            with contextlib.suppress(DeviceError):
                self.stop()
            raise

    def write(self, write: Write) -> None:
        assert self._connection and self._encoder
        # Windows can report too small a size for a while after connecting.
        self._encoder.max_write_bytes = self._connection.max_write_bytes
        if self._shake_hands():
            self._send_unless_stopped(self._encoder.write(write))
            self._refresh_battery()

    def stop(self) -> None:
        if self._connection is None or self._encoder is None:
            return
        assert self._lock and self._events
        self._is_locked = self._is_locked and not self._lock.try_to_open(self._connection)
        # A link that was taken over may be unlocked already, and not say so again.
        if not self._is_locked or self.owes_stop or self._is_inherited or self._events.latch.is_closed:
            self._send_stop()
        if self._is_locked:
            raise NeedsButtonError
        self._is_inherited = False

    def check(self) -> None:
        """The system reports a lost link by itself; this only keeps it up, and the battery reading fresh."""
        assert self._connection and self._encoder and self._events
        if not self._handshake_due:
            for packet in self._encoder.keep_alive(is_stopped=self._events.latch.is_closed):
                self._connection.send(packet)
        self._refresh_battery()

    def stop_on_link_loss(self, wanted: bool | None) -> bool | None:
        from sensa_drivers.ble import faults

        connection, identity = self._connection, self._identity
        if connection is None or identity is None:
            raise DeviceError(*faults.LOST)
        return identity.family.stop_on_link_loss(connection, wanted)

    def has_recovered(self) -> bool:
        if self._is_locked or self._stalled_since_s is None:
            self._stalled_since_s = self._clock()
        elif self._clock() - self._stalled_since_s > MAX_STALL_S:
            raise DeviceError(Fault.NOT_ANSWERING, str(StalledError()))
        self.stop()
        self._stalled_since_s = None
        return True

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None and connection.close():
            self._claim.drop()

    def _send_stop(self) -> None:
        assert self._connection and self._encoder
        failure = None
        for packet in self._encoder.stop():
            try:
                self._connection.send(packet)
            except StalledError:
                raise
            except DeviceError as error:
                # The other motors may still be reached.
                failure = error
        if failure is not None:
            raise failure

    def _refresh_battery(self) -> None:
        assert self._connection and self._encoder and self._identity and self._events
        if self._clock() < self._battery_due_s or self._events.latch.is_closed:
            return
        self._battery_due_s = self._clock() + BATTERY_GAP_S
        if place := self._identity.family.battery_byte(self._identity.key):
            self._connection.read_battery(*place, self._report_battery)
        self._send_unless_stopped(self._encoder.ask_battery())

    def _find(self, connection: "Connection") -> "Sighting":
        from sensa_drivers.ble import faults

        if self._claim.exists and not connection.has_predecessor:
            if sighting := connection.find_connected():
                return sighting
            self._claim.drop()
        if sighting := connection.look(self._says_enough):
            return sighting
        if (sighting := connection.find_connected()) is None:
            raise DeviceError(*faults.ABSENT)
        # Windows itself may be all that holds it. If an app does, its service will be missing.
        if faults.IS_WINDOWS and not connection.has_predecessor:
            return sighting
        raise DeviceError(*faults.HELD)

    def _says_enough(self, advertisement: Advertisement) -> bool:
        identity = self._identify(advertisement)
        if identity is None or self._is_too_new(identity, advertisement):
            return False
        return bool(advertisement.name or not identity.family.has_forbidden_kin)

    def _is_too_new(self, identity: Identity, advertisement: Advertisement) -> bool:
        """Whether the version that paired it would have left it alone."""
        family, model = identity.family, identity.family.model(identity.key)
        since = 1 if self._identity else family.recognised_since(advertisement)
        return max(since, model.since if model else 1) > self._edition

    def _unconfirmed(self, identity: Identity, advertisement: Advertisement) -> DeviceError:
        family, model = identity.family, identity.family.model(identity.key)
        name = model.name if model else family.guess_name(advertisement)
        text = say("drivers.ble.unconfirmed", model=name, address=self._address)
        return DeviceError(
            Fault.UNCONFIRMED, say("drivers.both", text=text, more=family.warning) if family.warning else text
        )

    def _identify(self, advertisement: Advertisement) -> Identity | None:
        known = self._identity
        if known is None:
            return recognise(advertisement)
        return Identity(known.family, known.key or known.family.recognise(advertisement) or "")

    def _greet(
        self, connection: "Connection", identity: Identity, advertisement: Advertisement
    ) -> Description:
        family = identity.family
        key = family.identify(connection, identity.key, advertisement)
        if (model := family.model(key)) is None:
            # A guess could take a thrusting machine for a vibrator.
            raise DeviceError(
                Fault.NOT_ANSWERING,
                say("drivers.ble.model_unknown"),
            )
        if model.since > self._edition:
            raise self._unconfirmed(Identity(family, key), advertisement)
        self._identity = Identity(family, key)
        self._encoder = family.encoder(
            Setup(
                model, self._options, connection.max_write_bytes, self.owes_stop, connection.characteristics
            )
        )
        self._lock = self._lock or family.lock()
        self._is_locked = not self._lock.try_to_open(connection)
        connection.on_notification = lambda data: self._report_battery(family.battery_in(data))
        self._battery_due_s = self._clock()
        self._handshake_due = True
        self._shake_hands()
        timing = replace(family.timing_of(key), idle_check_s=IDLE_CHECK_S)
        return Description(model.name, self._encoder.features, timing, self._identity.options)

    def _shake_hands(self) -> bool:
        """False if the handshake would move the device and has to wait for the latch to be cleared."""
        assert self._connection and self._identity
        family = self._identity.family
        if self._handshake_due and family.warning:
            self._handshake_due = not self._send_unless_stopped(family.handshake)
        elif self._handshake_due:
            for packet in family.handshake:
                self._connection.send(packet)
            self._handshake_due = False
        return not self._handshake_due

    def _send_unless_stopped(self, packets: Iterable[Packet]) -> bool:
        """An emergency stop waits neither for the rest of the packets nor for one that is stuck."""
        assert self._connection and self._events
        latch, count = self._events.latch, self._events.latch.count

        def stopped() -> bool:
            return latch.is_closed or latch.count != count

        for packet in packets:
            if stopped():
                return False
            self._connection.send(packet, stopped)
        return not stopped()

    def _report_battery(self, percent: int | None) -> None:
        if self._events is not None and percent is not None and percent <= 100:
            self._events.battery(percent)
