"""One device of a Buttplug server."""

import asyncio
import math
import threading
import time
from collections.abc import Mapping

from sensa_drivers.buttplug.server import NOT_SCANNING, Hold, Server
from sensa_drivers.buttplug.session import REPLY_TIMEOUT_S, Session, toy_gone
from sensa_drivers.buttplug.toys import Toy
from sensa_drivers.errors import DeviceError, Fault
from sensa_drivers.features import Description, Kind
from sensa_drivers.link import Link, LinkEvents, Move, Write
from sensa_drivers.messages import say

APPEAR_TIMEOUT_S = 5.0
CANCEL_POLL_S = 0.1
BATTERY_GAP_S = 60.0
# Some servers hang a toy whose battery is read while it runs, so it must have rested this long.
BATTERY_REST_S = 3.0


class ButtplugLink(Link):
    def __init__(self, server: Server, identity: str) -> None:
        self._server = server
        self._identity = identity
        self._changed = threading.Event()
        self._hold = Hold(self._on_change, lambda present: identity not in present)
        self._holding = False
        self._attached: tuple[Session, Toy] | None = None
        self._rests_from_s = -math.inf

    def open(self, events: LinkEvents) -> Description:
        self._events = events
        if not self._holding:
            self._holding = True
            self._server.hold(self._hold)
        deadline_s = time.perf_counter() + APPEAR_TIMEOUT_S
        while not events.cancelled.is_set() and time.perf_counter() < deadline_s:
            self._changed.clear()
            view = self._server.view
            if view.error is not None:
                raise DeviceError(view.error.fault, str(view.error))
            if view.session is not None and (toy := view.toys.get(self._identity)) is not None:
                attached = self._attached = (view.session, toy)
                self._on_change()
                if toy.battery_sensor is not None:
                    self._server.spawn(self._watch_battery(attached, events))
                return toy.description
            self._changed.wait(CANCEL_POLL_S)
        if events.latch.is_closed:
            raise DeviceError(Fault.NOT_FOUND, NOT_SCANNING)
        raise DeviceError(Fault.NOT_FOUND, say("drivers.intiface.not_seen"))

    def write(self, write: Write) -> None:
        if any(write.all_levels.values()):
            self._rests_from_s = math.inf
        elif write.moves or self._rests_from_s == math.inf:
            longest_ms = max((move.duration_ms for move in write.moves.values()), default=0)
            self._rests_from_s = time.perf_counter() + longest_ms / 1000
        self._command(write.levels, write.moves)

    def stop(self) -> None:
        # Zeros, since on some servers a stop aimed at one device stops them all.
        assert self._attached is not None
        features = self._attached[1].description.features
        self._command({feature.name: 0 for feature in features if feature.kind is Kind.LEVEL}, {})
        if self._rests_from_s == math.inf:
            self._rests_from_s = time.perf_counter()

    def close(self) -> None:
        # The server stays held between attempts, so that it goes on looking for the device.
        self._attached = None

    def release(self) -> None:
        self._holding = False
        self._server.let_go(self._hold)

    def _command(self, levels: Mapping[str, int], moves: Mapping[str, Move]) -> None:
        assert self._attached is not None
        session, toy = self._attached
        if self._server.view.session is not session:
            raise self._loss()
        is_stop = not moves and not any(levels.values())

        async def send() -> None:
            # The latch may have been set, and everything stopped, while this crossed between threads.
            if is_stop or not self._events.latch.is_closed:
                await session.command(toy, levels, moves)

        try:
            self._server.call(send(), 2 * REPLY_TIMEOUT_S)
        except TimeoutError as error:
            raise self._loss() from error

    def _loss(self) -> DeviceError:
        error = self._server.view.error
        return toy_gone() if error is None else DeviceError(error.fault, str(error))

    def _on_change(self) -> None:
        self._changed.set()
        attached, toy = self._attached, self._server.view.toys.get(self._identity)
        if attached is not None and toy is attached[1]:
            return
        if attached is not None:
            self._events.lost(self._loss())
        if toy is not None:
            self._events.available()

    async def _watch_battery(self, attached: tuple[Session, Toy], events: LinkEvents) -> None:
        session, toy = attached
        while self._attached is attached:
            if time.perf_counter() - self._rests_from_s < BATTERY_REST_S:
                await asyncio.sleep(BATTERY_REST_S / 3)
                continue
            if (percent := await session.read_battery(toy)) is not None:
                events.battery(percent)
            await asyncio.sleep(BATTERY_GAP_S)
