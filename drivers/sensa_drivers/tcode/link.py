"""The conversation with TCode firmware, over any transport."""

import math
import threading
import time
from collections.abc import Callable

from sensa_drivers.errors import DeviceError, Fault, StalledError
from sensa_drivers.features import Description, Feature, Timing, plain_text
from sensa_drivers.link import Link, LinkEvents, Write
from sensa_drivers.options import Options, switch
from sensa_drivers.tcode import protocol
from sensa_drivers.tcode.transport import Transport

OPTIONS = ("axes", "stop_button")
LINE_GAP_S = 0.01
ASK_AGAIN_S = 0.5
# The list of axes has no end marker.
AXES_QUIET_S = 0.2
AXES_TIMEOUT_S = 2.0
# Buffers on the way swallow many seconds of motion without complaint, so only answers show that the
# device keeps up. It is asked this often while it is driven, and has this long to say anything.
PROBE_GAP_S = 0.25
ANSWER_TIMEOUT_S = 0.75
IDLE_PROBE_S = 1.0
MAX_UNANSWERED_PROBES = 3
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
        self._forget_device()

    @property
    def opening_may_move(self) -> bool:
        return self._transport.may_reset

    def open(self, events: LinkEvents) -> Description:
        self._events = events
        self._forget_device()
        remembered = self._transport.open()
        self._reader = threading.Thread(target=self._read, name="tcode-reader", daemon=True)
        self._reader.start()
        self._identify()
        features = self._features()
        # Zeroing suction would move the valve, so it is zeroed only once it has been used.
        self._zeroed_axes = dict.fromkeys(f.name for f in features if f.name[0] == "V" or f.name == "A2")
        version = self._version
        timing = Timing(
            gap_s=LINE_GAP_S,
            early_s=LINE_GAP_S,
            refresh_s=protocol.REFRESH_S,
            idle_check_s=IDLE_PROBE_S if version and not self._transport.notices_loss else math.inf,
            stop_freezes=version is not None and not protocol.is_v02(version),
        )
        model = f"TCode v{version[0]}.{version[1]}" if version else "TCode (did not answer)"
        return Description(plain_text(model), features, timing, remembered)

    def write(self, write: Write) -> None:
        now_s = self._clock()
        self._require_answers()
        self._zeroed_axes.update(dict.fromkeys(write.levels))
        self._send(protocol.encode_write(write))
        if self._version is not None and now_s - self._asked_s >= PROBE_GAP_S:
            self._ask()

    def stop(self) -> None:
        self._transport.discard_unsent()
        lines = protocol.encode_stop(self._zeroed_axes)
        # Datagrams get lost, and nothing will follow a stop to make up for it.
        self._send(lines if self._transport.notices_loss else lines * 2)

    def check(self) -> None:
        self._require_answers()
        self._ask()

    def has_recovered(self) -> bool:
        answers = self._answers
        self._ask()
        return self._version is None or self._wait(lambda: self._answers != answers, PROBE_GAP_S)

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
        self._answers = 0
        self._unanswered = 0
        self._unanswered_since_s = math.inf
        self._asked_s = -math.inf

    def _identify(self) -> None:
        """The board may be restarting, and loses what it is sent meanwhile, so keep asking."""
        deadline_s = self._clock() + self._transport.boot_s
        while self._version is None and self._clock() < deadline_s:
            self._ask()
            self._wait(lambda: self._version is not None, ASK_AGAIN_S)
        if self._version is None and not self._transport.notices_loss and not self._chosen_axes:
            raise DeviceError(
                Fault.NOT_FOUND,
                "Nothing answers at its address. Switch it on; if it never answers, set its axes option.",
            )
        if self._version is None or protocol.is_v02(self._version):
            return
        self._send([protocol.ASK_AXES])
        deadline_s = self._clock() + AXES_TIMEOUT_S
        # The first line gets longer, so that a slow link does not cost the owner's preferred ranges.
        quiet_s = 3 * AXES_QUIET_S
        while self._clock() < deadline_s and self._hears_more(quiet_s):
            quiet_s = AXES_QUIET_S if self._listed_axes else quiet_s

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
            raise DeviceError(Fault.NOT_FOUND, "It was released while connecting.")
        return done()

    def _require_answers(self) -> None:
        overdue = self._clock() - self._unanswered_since_s > ANSWER_TIMEOUT_S
        if overdue and self._unanswered >= MAX_UNANSWERED_PROBES and self._version is not None:
            raise self._stalled()

    def _ask(self) -> None:
        self._asked_s = self._clock()
        with self._news:
            self._unanswered += 1
            self._unanswered_since_s = min(self._unanswered_since_s, self._asked_s)
        self._send([protocol.ASK_VERSION])

    def _send(self, lines: list[bytes]) -> None:
        try:
            for line in lines:
                self._transport.send(line)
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
                self._version = version
                self._answers += 1
                self._unanswered, self._unanswered_since_s = 0, math.inf
            elif (axis := protocol.parse_axis(line, self._version)) is not None:
                self._listed_axes[axis.name] = axis
            self._news.notify_all()
