"""Carries out what the child reports, and gives it what to show."""

import contextlib
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from sensa_tray.control.commands import Activate, PauseOutput
from sensa_tray.control.panel import Press
from sensa_tray.errors import SensaError
from sensa_tray.features.remote.api import obey
from sensa_tray.features.steamvr.api import ControllerStop, controller_check
from sensa_tray.features.steamvr.notices import Notices
from sensa_tray.features.steamvr.pauses import CLOSED, Pauses
from sensa_tray.features.steamvr.scenes import scene_of
from sensa_tray.features.steamvr.settings import STEAMVR
from sensa_tray.features.steamvr.wire import Beat, News, Pressed, Quitting, Scene, Stopped
from sensa_tray.features.vrchat.api import LiftAfkPause
from sensa_tray.messages import say
from sensa_tray.motion.events import Pause
from sensa_tray.runtime.service import Context

_REFUSAL_S = 5.0


class Headset:
    def __init__(self, context: Context, wake: Callable[[], None]) -> None:
        self.notices = Notices()
        self._context, self._wake = context, wake
        self._presses = ThreadPoolExecutor(1, "steamvr panel")
        self._pauses = Pauses()
        self._posted: set[str] = set()
        self._pausing = threading.Lock()
        self._stops_made = 0
        self._refusal = "", -math.inf
        self._followed: Beat | None = None
        self._controller_stop: ControllerStop = "untested"
        self._feeling = False

    def hear(self, news: News) -> None:
        """On the reading thread, where nothing may wait: the next line may be a stop."""
        match news:
            case Stopped(gesture):
                self._context.latch.set(say(f"steamvr.by.{gesture}"))
                self._stops_made += 1
            case Pressed(Press(control="stop")):
                self._context.latch.set(say("steamvr.by.panel"))
            case Pressed(Press(control="pause")):
                threading.Thread(target=self._context.controller.send, args=[PauseOutput()]).start()
            case Pressed(press):
                # It is refused once the program is closing.
                with contextlib.suppress(RuntimeError):
                    self._presses.submit(self._obey, press)
            case Quitting():
                self.steamvr_closed()

    def begin(self) -> Scene:
        """For a new child."""
        snapshot = self._context.controller.snapshot()
        self._stops_made = 0
        self.notices.begin(snapshot)
        return scene_of(snapshot, None, Notices(), "", 0)

    def follow(self, beat: Beat, now_s: float) -> Scene:
        # Each beat counts once, so a child that hangs renews nothing.
        if beat is not self._followed:
            self._followed = beat
            self._take(beat, now_s)
        stops_made, snapshot = self._stops_made, self._context.controller.snapshot()
        self.notices.update(snapshot, now_s)
        refusal, until_s = self._refusal
        return scene_of(snapshot, beat, self.notices, refusal if now_s < until_s else "", stops_made)

    def end_feeling(self) -> None:
        if self._feeling:
            self._feeling = False
            self._context.controller.send(LiftAfkPause(lifted=False))

    def keep_pauses(self, now_s: float) -> None:
        settings = STEAMVR.of(self._context.settings.current)
        with self._pausing:
            if not (settings.enabled and settings.pause_when_off):
                self._pauses.ignore_sensor()
            if CLOSED in self._pauses.reasons:
                hearing = any(source.alive for source in self._context.view.sources().values())
                self._pauses.follow_input(hearing, now_s)
            self._post_pauses()

    def steamvr_closed(self) -> None:
        with self._pausing:
            self._pauses.closed(time.perf_counter())
            self._post_pauses()

    def resumed(self) -> None:
        with self._pausing:
            self._pauses.resumed()
            self._post_pauses()

    def close(self) -> None:
        self._presses.shutdown(wait=False, cancel_futures=True)

    def _take(self, beat: Beat, now_s: float) -> None:
        settings = STEAMVR.of(self._context.settings.current)
        if settings.pause_when_off:
            with self._pausing:
                self._pauses.sense(beat.worn)
                self._post_pauses()
        if beat.controller_stop != self._controller_stop:
            self._controller_stop = beat.controller_stop
            if (check := controller_check(beat.controller_stop, settings)).state == "broken":
                self.notices.add(check.text, now_s)
        if beat.feeling_since is None:
            self.end_feeling()
            return
        try:
            self._context.controller.send(LiftAfkPause(seen=beat.feeling_since))
            self._feeling = True
        except SensaError:
            # A stop or a pause has come since it was chosen.
            self.end_feeling()

    def _post_pauses(self) -> None:
        """New ones first, so that output does not run between two."""
        reasons = set(self._pauses.reasons)
        added, ended = reasons - self._posted, self._posted - reasons
        if added or ended:
            self._context.engine.post(*map(Pause, added), *(Pause(reason, False) for reason in ended))
        self._posted = reasons

    def _obey(self, press: Press) -> None:
        try:
            if press.control == "activate":
                self._context.controller.send(Activate(seen=press.seen))
            else:
                obey(self._context.controller, press, say("steamvr.by.panel"))
            self._refusal = "", -math.inf
        except SensaError as error:
            self._refusal = str(error), time.perf_counter() + _REFUSAL_S
        self._wake()
