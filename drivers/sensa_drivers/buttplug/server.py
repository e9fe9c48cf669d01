"""The connection to one server, shared by its devices: a server takes a single client."""

import asyncio
import contextlib
import threading
import time
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any

from sensa_drivers.buttplug.session import Session
from sensa_drivers.buttplug.toys import Toy
from sensa_drivers.errors import DeviceError, internal_error
from sensa_drivers.latch import Latch
from sensa_drivers.loop_thread import LoopThread, raise_on_new_thread
from sensa_drivers.messages import say
from sensa_drivers.retry import Backoff

# Asking for the list of devices shows that the server is alive, and mends any missed event.
REFRESH_GAP_S = 1.0
# While nothing is sent or looked for.
IDLE_GAP_S = 10.0
NOT_SCANNING = say("drivers.intiface.no_scan_while_stopped")


@dataclass(eq=False)
class Hold:
    """Keeps the server connected. `on_change` is called on its thread, and must not block."""

    on_change: Callable[[], None]
    # Whether the server should be scanning, given the identities of the devices that it has.
    wants_scan: Callable[[set[str]], bool]


@dataclass(frozen=True, slots=True)
class View:
    session: Session | None = None
    toys: dict[str, Toy] = field(default_factory=dict)
    error: DeviceError | None = None


class Server:
    """Connects, and keeps reconnecting, for as long as it is held. No method blocks but `join`."""

    def __init__(self, url: str, latch: Latch) -> None:
        self.url = url
        self.view = View()
        self.latch = latch
        self._lock = threading.Lock()
        self._holds: list[Hold] = []
        self._thread: LoopThread | None = None
        self._nudged = asyncio.Event()
        self._idle = threading.Event()
        self._idle.set()

    def hold(self, hold: Hold) -> None:
        with self._lock:
            self._holds.append(hold)
            if self._thread is None:
                self._idle.clear()
                self._nudged = asyncio.Event()
                self._thread = LoopThread("buttplug")
                self._thread.spawn(self._run(self._thread))
            self._thread.loop.call_soon_threadsafe(self._nudged.set)

    def let_go(self, hold: Hold) -> None:
        with self._lock:
            if hold in self._holds:
                self._holds.remove(hold)
            if self._thread is not None:
                self._thread.loop.call_soon_threadsafe(self._nudged.set)

    def join(self, timeout_s: float) -> bool:
        """Wait until the connection has closed, after the last hold has gone."""
        return self._idle.wait(max(0.0, timeout_s))

    def call(self, work: Coroutine[Any, Any, None], timeout_s: float) -> None:
        """Run a session's coroutine and wait. Only while holding."""
        if (thread := self._thread) is None:
            work.close()
            raise TimeoutError
        thread.call(work, timeout_s)

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        """Run a coroutine in the background. Only while holding."""
        if (thread := self._thread) is None:
            work.close()
        else:
            thread.spawn(work)

    async def _run(self, thread: LoopThread) -> None:
        backoff = Backoff()
        while self._still_held():
            try:
                await self._serve(backoff)
            except DeviceError as error:
                self._show(View(error=error))
                await self._pause(backoff.after_absence())
            except Exception as bug:
                self._show(View(error=internal_error()))
                raise_on_new_thread(bug)
                await self._pause(REFRESH_GAP_S)
                while self.latch.is_closed and self._holds:
                    await self._pause(REFRESH_GAP_S)
        thread.finish()

    def _still_held(self) -> bool:
        with self._lock:
            if not self._holds:
                self._thread, self.view = None, View()
                self._idle.set()
            return bool(self._holds)

    async def _pause(self, delay_s: float) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(delay_s):
                while self._holds:
                    await self._nudged.wait()
                    self._nudged.clear()

    async def _serve(self, backoff: Backoff) -> None:
        """One session, until it fails or is no longer wanted."""
        loop = asyncio.get_running_loop()
        latched = asyncio.Event()

        def on_latch(closing: bool) -> None:
            with contextlib.suppress(RuntimeError):  # The loop has just closed.
                if closing:
                    loop.call_soon_threadsafe(latched.set)
                loop.call_soon_threadsafe(self._nudged.set)

        def on_toys() -> None:
            if self.view.session is session:
                self._show_session(session)

        session = Session(self.url, on_toys)
        unsubscribe = self.latch.subscribe(on_latch)
        tasks: list[asyncio.Future[Any]] = [asyncio.create_task(session.read())]
        try:
            await session.open()
            self._show_session(session)
            jobs = (
                self._steer_scan(session),
                _watch(session, backoff),
                _ping(session),
                _stop_on(latched, session),
            )
            tasks += map(asyncio.create_task, jobs)
            done, _ = await asyncio.wait([*tasks, session.failure], return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                task.result()
            if session.failure.done():
                raise session.failure.result()
            self._show(View())
        except DeviceError as error:
            self._show(View(error=error))
            raise
        finally:
            unsubscribe()
            await session.close()
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _steer_scan(self, session: Session) -> None:
        """Scan only while something is missing, since scanning costs radio time. Ends with the last hold."""
        scanning = False
        while self._holds:
            self._nudged.clear()
            present = set(self.view.toys)
            wanted = any(hold.wants_scan(present) for hold in self._holds.copy())
            # The server greets each device that it finds, and some greetings move or buzz.
            wanted = wanted and not self.latch.is_closed
            if wanted != scanning or (wanted and session.scan_finished):
                scanning = wanted
                await session.set_scanning(wanted)
            with contextlib.suppress(TimeoutError):
                gap_s = REFRESH_GAP_S if scanning or self.latch.is_closed else IDLE_GAP_S
                await asyncio.wait_for(self._nudged.wait(), gap_s)

    def _show_session(self, session: Session) -> None:
        self._show(View(session, {toy.identity: toy for toy in session.toys.values()}))
        self._nudged.set()

    def _show(self, view: View) -> None:
        self.view = view
        for hold in self._holds.copy():
            hold.on_change()


async def _watch(session: Session, backoff: Backoff) -> None:
    while True:
        if time.perf_counter() - session.used_s > IDLE_GAP_S and session.toys:
            session.used.clear()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(session.used.wait(), IDLE_GAP_S)
        else:
            await asyncio.sleep(REFRESH_GAP_S)
        await session.refresh_toys()
        backoff.reset()


async def _ping(session: Session) -> None:
    if session.ping_gap_s is None:
        await asyncio.Event().wait()
    while session.ping_gap_s is not None:
        await session.ping()
        await asyncio.sleep(session.ping_gap_s)


async def _stop_on(latched: asyncio.Event, session: Session) -> None:
    """This reaches even a device whose own thread is waiting for a reply."""
    while True:
        await latched.wait()
        latched.clear()
        await session.stop_all()
