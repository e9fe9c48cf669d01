"""An asyncio loop on its own thread, for whatever uses an asynchronous library."""

import asyncio
import concurrent.futures
import threading
import time
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

T = TypeVar("T")

CANCEL_POLL_S = 0.05
CLOSE_TIMEOUT_S = 2.0


def raise_on_new_thread(error: BaseException) -> None:
    """An event loop would only log it; from a thread it reaches `threading.excepthook`."""

    def fail() -> None:
        raise error

    threading.Thread(target=fail, name="failed-task").start()


class LoopThread:
    """`on_crash` is given whatever escapes a task that was started with `spawn`."""

    def __init__(
        self,
        name: str,
        on_crash: Callable[[BaseException], None] = raise_on_new_thread,
        make_loop: Callable[[], asyncio.AbstractEventLoop] = asyncio.new_event_loop,
    ) -> None:
        self.loop = make_loop()
        self._on_crash = on_crash
        self._finishing = False
        self._tasks: set[concurrent.futures.Future[Any]] = set()
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self._thread.start()

    def call(
        self, work: Coroutine[Any, Any, T], timeout_s: float, cancelled: threading.Event | None = None
    ) -> T:
        """Run `work` and wait. If it takes too long or is cancelled, it ends with TimeoutError."""
        future = asyncio.run_coroutine_threadsafe(asyncio.wait_for(work, timeout_s), self.loop)
        while cancelled is not None and not concurrent.futures.wait([future], CANCEL_POLL_S).done:
            if cancelled.is_set():
                future.cancel()
                raise TimeoutError
        try:
            # The margin covers work that ignores being cancelled.
            return future.result(timeout_s + CLOSE_TIMEOUT_S)
        except concurrent.futures.CancelledError:
            raise TimeoutError from None

    def spawn(self, work: Coroutine[Any, Any, T]) -> concurrent.futures.Future[T]:
        """Run `work` in the background. It may be called from any thread, and never blocks."""
        future = asyncio.run_coroutine_threadsafe(work, self.loop)
        self._tasks.add(future)
        future.add_done_callback(self._finished)
        return future

    def finish(self) -> None:
        """Cancel every task and end the thread, without waiting. Its own tasks may call this."""
        # A turn of the loop later, so that the result of the task that asked is still delivered.
        self.loop.call_soon_threadsafe(self.loop.call_soon, self._stop)

    def close(self) -> None:
        """Cancel every task and end the thread."""
        if self._thread.is_alive():
            self.finish()
            self._thread.join(2 * CLOSE_TIMEOUT_S)

    def _stop(self) -> None:
        self._finishing = True
        self.loop.stop()

    def _finished(self, future: concurrent.futures.Future[Any]) -> None:
        self._tasks.discard(future)
        if not future.cancelled() and (error := future.exception()) is not None:
            self._on_crash(error)

    def _run(self) -> None:
        asyncio.set_event_loop(self.loop)
        while not self._finishing:
            try:
                self.loop.run_forever()
            except Exception as error:
                # The loop goes on, since it may be the only way to stop a device, or to resume.
                self._on_crash(error)
                time.sleep(CANCEL_POLL_S)
        if tasks := asyncio.all_tasks(self.loop):
            for task in tasks:
                task.cancel()
            self.loop.run_until_complete(asyncio.wait(tasks, timeout=CLOSE_TIMEOUT_S))
        self.loop.close()
