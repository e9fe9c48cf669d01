"""The conversation with TCode firmware, over any transport."""

import math
import threading
import time
from collections.abc import Callable, Iterable, Sequence

from sensa_drivers.errors import DeviceError, Fault, StalledError
from sensa_drivers.features import Description, Feature, Kind, Timing, plain_text
from sensa_drivers.link import Link, LinkEvents, Write
from sensa_drivers.messages import say
from sensa_drivers.options import Options, switch
from sensa_drivers.tcode import protocol
from sensa_drivers.tcode.delivery import DATAGRAM_REPEAT_S, PROBE_GAP_S, Delivery
from sensa_drivers.tcode.transport import Transport

OPTIONS = ("axes", "stop_button")
LINE_GAP_S = 0.01
ASK_AGAIN_S = 0.5
# The list of axes has no end marker.
AXES_QUIET_S = 0.2
AXES_TIMEOUT_S = 2.0
AXES_TRIES = 3
IDLE_PROBE_S = 1.0
BUTTONS = ("edge", "left", "ok", "right")


class TCodeLink(Link):
    def __init__(
        self, transport: Transport, options: Options, clock: Callable[[], float] = time.perf_counter
    ) -> None:
        self._transport = transport
        self._clock = clock
        self._chosen_axes = protocol.parse_axis_names(options["axes"]) if "axes" in options else ()
        button = options.get("stop_button", "off").lower()
        if button not in BUTTONS:
            button = "edge" if switch(options, "stop_button", default=False) else ""
        self._stop_line = f"#{button}:1" if button else None
        self._reader: threading.Thread | None = None
        self._news = threading.Condition()
        # Zeroing suction would move the valve, so it is zeroed only once it has been used.
        self._zeroed_axes: dict[str, None] = {}
        self._forget_device()

    @property
    def opening_may_move(self) -> bool:
        return self._transport.may_reset

    @property
    def stop_has_arrived(self) -> bool:
        return self._delivery.stop_has_arrived

    @property
    def is_behind(self) -> bool:
        return self._delivery.is_behind

    @property
    def can_write_at_once(self) -> bool:
        return not self.is_behind and self._transport.can_send_at_once

    @property
    def descriptor(self) -> int | None:
        return self._transport.descriptor

    def inherit_levels(self, names: Iterable[str]) -> None:
        self._zeroed_axes.update(dict.fromkeys(names))

    def open(self, events: LinkEvents) -> Description:
        self._events = events
        self._stop_is_urgent = self.owes_stop or self._delivery.owes_stop
        self._forget_device()
        self._remembered = self._transport.open()
        self._reader = threading.Thread(target=self._read, name="tcode-reader", daemon=True)
        self._reader.start()
        if self._transport.needs_padding:
            self._send([b"\n"])
        if not self._await_answer() and not self._transport.notices_loss and not self._chosen_axes:
            raise DeviceError(
                Fault.NOT_FOUND,
                say("drivers.tcode.silent"),
            )
        return self._describe()

    def describe_again(self) -> Description | None:
        if not self._described_unheard or self._version is None:
            return None
        self.stop()
        return self._describe()

    def write(self, write: Write) -> None:
        self._write(write, self._transport.send)

    def write_at_once(self, write: Write) -> None:
        self._write(write, self._transport.send_at_once)

    def _write(self, write: Write, send: Callable[[bytes], None]) -> None:
        self._zeroed_axes.update(dict.fromkeys(write.levels))
        with self._news:
            self._delivery.wrote(write)
        self._send(protocol.encode_write(write), send)

    def stop(self) -> None:
        self._transport.discard_unsent()
        with self._news:
            self._delivery.stopped(self._zeroed_axes)
        self._send(protocol.encode_stop(self._zeroed_axes))

    def tend(self) -> float:
        delivery = self._delivery
        if self._clock() >= delivery.probe_due_s():
            with self._news:
                encode = protocol.encode_stop if delivery.owes_halt else protocol.encode_zeros
                owed = encode(delivery.owed_zeros) if delivery.repeats_stop else []
            self._ask(after=owed)
        if delivery.is_stalled(self._clock()):
            raise self._stalled()
        return delivery.probe_due_s() - self._clock()

    def check(self) -> None:
        self._ask()

    def has_recovered(self) -> bool:
        return self._answers_within(PROBE_GAP_S) or self._version is None

    def close(self) -> None:
        self._closing = True
        if self._reader is not None:
            self._transport.interrupt()
            self._reader.join(2.0)
            self._reader = None
        self._transport.close()

    def _forget_device(self) -> None:
        self._closing = False
        self._version: protocol.Version | None = None
        self._listed_axes: dict[str, Feature] = {}
        self._has_no_list = False
        self._described_unheard = False
        self._delivery = Delivery(lossy=not self._transport.notices_loss)
        self._padder = protocol.Padder()

    def _answers_within(self, timeout_s: float) -> bool:
        answers = self._delivery.answers
        self._ask()
        return self._wait(lambda: self._delivery.answers != answers, timeout_s)

    def _await_answer(self) -> bool:
        """The board may be restarting, and loses what it is sent meanwhile, so keep asking."""
        deadline_s = self._clock() + self._transport.boot_s
        hurry = self._stop_is_urgent and not self._transport.notices_loss
        while self._clock() < deadline_s:
            if self._stop_is_urgent:
                self._send(protocol.encode_stop(self._zeroed_axes))
            if self._answers_within(2 * DATAGRAM_REPEAT_S if hurry else ASK_AGAIN_S):
                return True
        return False

    def _describe(self) -> Description:
        with self._news:
            version = self._version
            self._described_unheard = version is None
        if version is not None and not protocol.is_v02(version):
            self._read_axes()
        features = self._features()
        # Which levels an earlier run used is not known.
        zeroes_all = self.owes_stop and not self._zeroed_axes
        for feature in features:
            if feature.name[0] == "V" or feature.name == "A2" or (zeroes_all and feature.kind is Kind.LEVEL):
                self._zeroed_axes[feature.name] = None
        self.confirms_stops = version is not None
        timing = Timing(
            gap_s=LINE_GAP_S,
            early_s=LINE_GAP_S,
            refresh_s=protocol.REFRESH_S,
            idle_check_s=IDLE_PROBE_S if version and not self._transport.notices_loss else math.inf,
            stop_freezes=version is not None and not protocol.is_v02(version),
        )
        model = f"TCode v{version[0]}.{version[1]}" if version else "TCode (did not answer)"
        return Description(plain_text(model), features, timing, self._remembered)

    def _read_axes(self) -> None:
        """Silence may be a lost query: a booting board gives its version before it reads anything."""
        for _ in range(AXES_TRIES):
            self._send([protocol.ASK_AXES])
            deadline_s = self._clock() + AXES_TIMEOUT_S
            # The first line gets longer, so that a slow link does not cost the owner's preferred ranges.
            quiet_s = 3 * AXES_QUIET_S
            while self._clock() < deadline_s and self._hears_more(quiet_s):
                quiet_s = AXES_QUIET_S
            if self._listed_axes or self._has_no_list:
                return
            if not self._await_answer():
                stall = StalledError()
                raise DeviceError(stall.fault, str(stall))

    def _hears_more(self, within_s: float) -> bool:
        count = len(self._listed_axes)
        return self._wait(lambda: len(self._listed_axes) != count, within_s)

    def _features(self) -> tuple[Feature, ...]:
        listed = self._listed_axes.copy()
        if self._chosen_axes:
            return tuple(
                listed.get(axis) or protocol.axis_feature(axis, self._version) for axis in self._chosen_axes
            )
        return tuple(listed.values()) or protocol.usual_features(self._version)

    def _wait(self, done: Callable[[], bool], timeout_s: float) -> bool:
        with self._news:
            self._news.wait_for(lambda: done() or self._events.error is not None, timeout_s)
        if self._events.error is not None:
            raise self._events.error
        if self._events.cancelled.is_set():
            raise DeviceError(Fault.NOT_FOUND, say("drivers.released"))
        return done()

    def _ask(self, after: Sequence[bytes] = ()) -> None:
        with self._news:
            self._delivery.asked(self._clock())
        self._send([*after, protocol.ASK_VERSION])

    def _send(self, lines: list[bytes], send: Callable[[bytes], None] | None = None) -> None:
        send = send or self._transport.send
        try:
            for line in lines:
                send(self._padder.pad(line) if self._transport.needs_padding else line)
        except StalledError as error:
            raise self._stalled() from error

    def _stalled(self) -> DeviceError:
        stall = StalledError()
        return DeviceError(stall.fault, str(stall)) if self._transport.reopen_when_stalled else stall

    def _read(self) -> None:
        events, splitter = self._events, protocol.LineSplitter()
        try:
            while not self._closing:
                for line in splitter.feed(self._transport.receive()):
                    self._hear(line)
        except DeviceError as error:
            events.lost(error)
        except Exception as error:
            events.crashed(error)
        with self._news:
            self._news.notify_all()

    def _hear(self, line: str) -> None:
        if line == self._stop_line:
            self._events.stop_pressed()
        elif line.endswith("Ready!"):
            self._events.restarted()
        with self._news:
            if (version := protocol.parse_version(line)) is not None:
                is_late = self._described_unheard and self._version is None
                self._version = version
                self._delivery.answered()
                # It has been driven without its saved ranges, which `describe_again` now reads.
                (self._events.restarted if is_late else self._events.answered)()
            elif line.startswith("D2"):
                self._has_no_list = True
            elif (axis := protocol.parse_axis(line, self._version)) is not None:
                self._listed_axes[axis.name] = axis
            self._news.notify_all()
