"""Keeps a child running while SteamVR does, and starts another when it hangs or ends."""

import logging
import math
import threading
import time

from sensa_tray.features.steamvr import system
from sensa_tray.features.steamvr.api import SteamVrStatus
from sensa_tray.features.steamvr.child_link import ChildLink
from sensa_tray.features.steamvr.headset import Headset
from sensa_tray.features.steamvr.settings import STEAMVR
from sensa_tray.features.steamvr.wire import BEAT_S
from sensa_tray.messages import say
from sensa_tray.runtime.service import Context

log = logging.getLogger(__name__)

LOOK_S = 3.0
SILENCE_S = 2.0
CONNECT_S = 30.0
# SteamVR's monitor is there before it takes clients, and still there after it has told them to leave.
AFTER_FOUND_S, AFTER_QUIT_S = 1.0, 5.0
RETRIES_S = (0.5, 2.0, 5.0, 5.0, 15.0, 30.0)
# A child that lasts this long starts the list of retries again.
_SETTLED_S = 60.0
_NOT_RUNNING = "InitError_Init_NoServerForBackgroundApp"
_QUIET_TRIES = 4


class Supervisor:
    def __init__(self, context: Context) -> None:
        self.status = SteamVrStatus(installed=True)
        self._context = context
        self._wake = threading.Event()
        self._headset = Headset(context, self._wake.set)
        self._child: ChildLink | None = None
        self._running = self._was_connected = self._as_overlay = self._closed = False
        self._look_s = self._spawn_s = self._spawned_s = self._stepped_s = self._awake_s = -math.inf
        self._failures = 0
        self._thread = self._start_thread()

    def resumed(self) -> None:
        self._headset.resumed()

    def close(self) -> None:
        self._closed = True
        self._wake.set()
        self._thread.join(2.0)
        self._headset.close()

    def _start_thread(self, delay_s: float = 0.0) -> threading.Thread:
        thread = threading.Thread(target=self._run, args=[delay_s], name="steamvr", daemon=True)
        thread.start()
        return thread

    def _run(self, delay_s: float) -> None:
        time.sleep(delay_s)
        try:
            while not self._closed:
                self._wake.clear()
                self._step(time.perf_counter())
                self._wake.wait(BEAT_S if self._running else LOOK_S)
            self._end_child()
        except Exception:
            # The error is an emergency stop, and the controller stop must work again after Resume.
            self._end_child()
            self.status = SteamVrStatus(installed=True, link="failed", failure=say("control.internal_error"))
            self._thread = self._start_thread(LOOK_S)
            raise

    def _step(self, now_s: float) -> None:
        if now_s - self._stepped_s > SILENCE_S:
            # We were stalled or asleep ourselves, which says nothing of the child.
            self._awake_s = now_s
        self._stepped_s = now_s
        if not STEAMVR.of(self._context.settings.current).enabled:
            self._leave()
        elif now_s >= self._look_s or (self._child and self._child.ended):
            self._look(now_s)
        if self._child:
            self._watch(self._child, now_s)
        elif self._running and now_s >= self._spawn_s:
            self._spawn(now_s)
        self._headset.keep_pauses(now_s)

    def _look(self, now_s: float) -> None:
        self._look_s = now_s + LOOK_S
        running = system.is_running()
        if running and not self._running:
            self._running, self._spawn_s = True, max(self._spawn_s, now_s + AFTER_FOUND_S)
            self.status = SteamVrStatus(installed=True, link="connecting")
        elif running is False and self._running:
            if self._was_connected:
                self._headset.steamvr_closed()
            self._leave()

    def _leave(self) -> None:
        self._end_child()
        self._running, self._was_connected, self._failures = False, False, 0
        self.status = SteamVrStatus(installed=True)

    def _spawn(self, now_s: float) -> None:
        self._spawned_s = now_s
        try:
            scene = self._headset.begin()
            self._child = ChildLink(
                self._context.home, self._as_overlay, scene, self._headset.hear, self._wake.set
            )
        except OSError as error:
            self._fail(_cause(type(error).__name__), now_s)

    def _watch(self, child: ChildLink, now_s: float) -> None:
        silent_s = now_s - max(child.heard_s, self._awake_s)
        if child.quitting:
            self._leave()
            self._spawn_s = now_s + AFTER_QUIT_S
        elif child.ended and child.error == "PanelRefusedError":
            self._end_child()
            self._as_overlay = True
        elif child.ended:
            self._fail(
                _cause(child.error),
                now_s,
                quietly=child.error == _NOT_RUNNING and self._failures < _QUIET_TRIES,
            )
        elif silent_s > (SILENCE_S if child.beat else CONNECT_S):
            self._fail(say("steamvr.cause.silent"), now_s)
        elif beat := child.beat:
            if self.status.link == "failed" and self._was_connected:
                self._headset.notices.add(say("steamvr.restarted"), now_s)
            self._was_connected = True
            self.status = SteamVrStatus(
                installed=True,
                link="connected",
                controller_stop=beat.controller_stop,
                start_refused=beat.start_refused,
            )
            child.show(self._headset.follow(beat, now_s))

    def _fail(self, cause: str, now_s: float, quietly: bool = False) -> None:
        if now_s - self._spawned_s > _SETTLED_S:
            self._failures = 0
        if not quietly:
            if self.status.link != "failed":
                log.warning("The link to SteamVR failed: %s", cause)
                self._context.notify("info", say("steamvr.lost"))
            self.status = SteamVrStatus(installed=True, link="failed", failure=cause)
        self._end_child()
        self._spawn_s = now_s + RETRIES_S[min(self._failures, len(RETRIES_S) - 1)]
        self._failures += 1

    def _end_child(self) -> None:
        child, self._child = self._child, None
        if child:
            self._headset.end_feeling()
            child.close()


def _cause(error: str) -> str:
    # The package raises its base class only for an interface that SteamVR lacks.
    if error in ("OpenVRError", "InitError_Init_InterfaceNotFound"):
        return say("steamvr.cause.too_old")
    return say("steamvr.cause.error", name=error) if error else say("steamvr.cause.ended")
