"""The desktop's share of a run: stop key, system hooks, sounds and tray, kept in step with the snapshot."""

import contextlib
import logging
import queue
import sys
import threading
import time
from typing import TYPE_CHECKING, Literal

from sensa_tray.config.desktop_settings import DESKTOP
from sensa_tray.control.commands import Quit, ReportLanguages, ReportNoDisplay, ReportProblem, Stop
from sensa_tray.control.controller import Controller
from sensa_tray.control.snapshot import NoticeKind, Snapshot
from sensa_tray.desktop import sounds
from sensa_tray.desktop.actions import Actions
from sensa_tray.desktop.notices import NoticePresenter
from sensa_tray.desktop.platforms import current_host
from sensa_tray.desktop.stop_key import StopKey
from sensa_tray.features.devices.api import DEVICE_STATUSES
from sensa_tray.messages import say

if TYPE_CHECKING:
    from sensa_tray.desktop.tray_face import TrayFace

log = logging.getLogger(__name__)

NO_DISPLAY = say("desktop.no_display")
# A pause between two touches should not change the system's timer twice.
LINGER_S = 5.0
# Waking up is most of what an idle program costs.
BUSY_REFRESH_S, IDLE_REFRESH_S, QUIET_REFRESH_S = 0.2, 0.5, 3.0


def run(controller: Controller, done: threading.Event, *, headless: bool) -> None:
    """Call it on the main thread. It returns when `done` is set."""
    with contextlib.ExitStack() as cleanup:
        session = Session(controller, cleanup, headless=headless)
        # However this ends, devices stop before the tray and the stop key go.
        cleanup.callback(controller.send, Quit())
        session.refresh_until(done)


class Session:
    def __init__(self, controller: Controller, cleanup: contextlib.ExitStack, *, headless: bool) -> None:
        self._controller = controller
        # Not an Event: a signal handler that sets one deadlocks if it interrupts a wait for the same one.
        self._wakes: queue.SimpleQueue[None] = queue.SimpleQueue()
        controller.when_stirred(lambda: self._wakes.put(None))
        self._actions = Actions(controller, lambda: self._wakes.put(None), self._tell)
        self._notices = NoticePresenter(self._play, self._notify, self._show)
        self._reported: dict[str, str] = {}
        self._live = False
        self._live_until_s = 0.0
        self._stop_key: StopKey | None = None
        self._face: TrayFace | None = None

        self._host = current_host(self._actions)
        cleanup.callback(self._host.close)
        self._host.watch_system()
        if languages := self._host.languages():
            controller.send(ReportLanguages(languages))
        if not self._host.has_display():
            controller.send(ReportNoDisplay())
            if not headless:
                log.info(NO_DISPLAY)
                print(NO_DISPLAY, file=sys.stderr, flush=True)
            return
        self._stop_key = StopKey(self._host, self._actions.sending(Stop(say("desktop.by_stop_key"))))
        cleanup.callback(self._stop_key.close)
        if not headless:
            from sensa_tray.desktop import tray_face

            self._face = tray_face.TrayFace(self._host, self._actions, self._stop_key)
            cleanup.callback(self._face.close)

    def refresh_until(self, done: threading.Event) -> None:
        def wake_when_done() -> None:
            done.wait()
            self._wakes.put(None)

        threading.Thread(target=wake_when_done, name="desktop exit", daemon=True).start()
        while not done.is_set():
            wait_s = self.refresh(time.perf_counter())
            with contextlib.suppress(queue.Empty):
                self._wakes.get(timeout=min(wait_s, self._host.max_wait_s))

    def refresh(self, now_s: float) -> float:
        """Returns how long the next refresh can wait."""
        snapshot = self._controller.snapshot()
        if _has_output(snapshot):
            self._live_until_s = now_s + LINGER_S
        if self._live != (now_s < self._live_until_s):
            self._live = not self._live
            self._host.set_output_live(self._live)
        if self._stop_key:
            self._stop_key.update(DESKTOP.of(snapshot.settings).hotkey, self._live)
            self._report("hotkey", self._stop_key.problem)
        if self._face:
            self._face.update(snapshot, now_s)
            self._report("tray", self._face.problem)
        self._notices.update(snapshot, now_s)
        if snapshot.quiet and not self._live:
            return QUIET_REFRESH_S
        return BUSY_REFRESH_S if snapshot.hearing or self._live else IDLE_REFRESH_S

    def _report(self, topic: Literal["hotkey", "tray"], text: str) -> None:
        if text != self._reported.get(topic, ""):
            self._reported[topic] = text
            self._controller.send(ReportProblem(topic, text))
            if text:
                log.warning("%s", text)
                self._notify(text)

    def _play(self, kinds: list[NoticeKind], volume: float) -> None:
        def play() -> None:
            try:
                self._host.play(sounds.render(kinds, volume))
            except OSError as error:
                log.warning("A sound could not be played: %s", error)

        threading.Thread(target=play, name="sound", daemon=True).start()

    def _notify(self, text: str) -> None:
        if self._face:
            self._face.notify(text)

    def _tell(self, text: str) -> None:
        log.warning("%s", text)
        if self._face:
            self._face.answers.tell(text)

    def _show(self) -> None:
        if self._face:
            self._actions.start(self._face.tasks.show_status)


def _has_output(snapshot: Snapshot) -> bool:
    values = (*snapshot.channels.values(), *(mapping.value for mapping in snapshot.mappings))
    has_value = not snapshot.quiet and any(value is not None for value in values)
    return has_value or any(device.testing for device in DEVICE_STATUSES.of(snapshot))
