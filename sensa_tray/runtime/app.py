"""The running program, as its faces see it."""

import logging
import threading
import time
from collections import deque
from collections.abc import Sequence
from typing import Any

from sensa_drivers import Latch
from sensa_tray import __version__
from sensa_tray.config.home import Home
from sensa_tray.config.library import ProfileLibrary
from sensa_tray.config.settings import SettingsFile
from sensa_tray.control import commands
from sensa_tray.control.problems import assess
from sensa_tray.control.snapshot import Notice, NoticeKind, Snapshot
from sensa_tray.errors import BadInputError, SensaError
from sensa_tray.motion.engine import Engine
from sensa_tray.motion.events import Pause, SetActivation
from sensa_tray.runtime.active_profile import ActiveProfile
from sensa_tray.runtime.engine_loop import EngineLoop
from sensa_tray.runtime.options import Options
from sensa_tray.runtime.service import Context, Service
from sensa_tray.signals.events import Lost

log = logging.getLogger(__name__)

TICK_S = 0.25
# Windows allows about two seconds before it suspends.
_STOP_WAIT_S = 1.5
_ASLEEP = "the computer is going to sleep or logging off"


class Runtime:
    def __init__(self, home: Home, options: Options, services: Sequence[type[Service]]) -> None:
        # Set by Quit; whoever started the runtime then closes it.
        self.done = threading.Event()
        self.workbench_url = ""
        self._notices: deque[Notice] = deque(maxlen=20)
        self._notice_lock = threading.Lock()
        self._face_problems: dict[str, str] = {}
        self._no_display = threading.Event()
        settings = SettingsFile(home.settings)
        choice = options.profile or settings.current.profile
        profile = ActiveProfile(ProfileLibrary(home), choice, self._profile_changed)
        self._loop = EngineLoop(
            Engine(profile.current.plan), lambda: self._stop_outputs("the profile changed", 0), self.fail
        )
        self.context = Context(
            home=home,
            options=options,
            settings=settings,
            profile=profile,
            latch=Latch(),
            loop=self._loop,
            controller=self,
            notify=self._notify,
        )
        self._settings_seen = settings.current, settings.loaded
        self._settings_lock = threading.RLock()
        self._services = [service(self.context) for service in services]
        self._handlers: dict[type[commands.Command], Any] = {
            commands.Quit: lambda _: self.done.set(),
            commands.Show: lambda _: self._notify("show", "Sensa Tray is already running."),
            commands.WorkbenchUrl: lambda _: self.workbench_url,
            commands.Suspend: self._suspend,
            commands.Wake: lambda _: self._wake(),
            commands.ReportNoDisplay: lambda _: self._no_display.set(),
            commands.ReportProblem: lambda report: self._face_problems.update({report.topic: report.text}),
        }
        for service in self._services:
            self._handlers.update(service.handlers())
        self._housekeeper = threading.Thread(target=self._keep_house, name="housekeeping", daemon=True)

    def start(self) -> None:
        for service in self._services:
            service.start()
        self._loop.start()
        self._housekeeper.start()
        self._loop.settle()

    def close(self) -> None:
        self.done.set()
        self._loop.close()
        self._stop_outputs("the program is ending", _STOP_WAIT_S)
        if self._housekeeper.is_alive():
            self._housekeeper.join(_STOP_WAIT_S)
        for service in reversed(self._services):
            try:
                service.close()
            except Exception:
                log.exception("%s did not close", type(service).__name__)

    def send(self, command: commands.Command) -> Any:
        handler = self._handlers.get(type(command))
        if handler is None:
            raise BadInputError(f"This run does not take the command {command.__struct_config__.tag}.")
        try:
            result = handler(command)
            if isinstance(command, commands.Resume):
                # No wake message follows a logoff that another program vetoes.
                if _ASLEEP in self._loop.engine.permit.pauses:
                    self._wake()
                for service in self._services:
                    service.resumed()
                self._loop.settle()
            if not isinstance(command, commands.Stop):
                self._follow_settings()
        except SensaError:
            raise
        except Exception as error:
            if not isinstance(command, commands.Stop):
                self.fail()
            raise SensaError(f"An internal error stopped output. See {self.context.home.logs}.") from error
        return result

    def snapshot(self) -> Snapshot:
        snapshot = Snapshot(
            version=__version__, notices=list(self._notices), no_display=self._no_display.is_set()
        )
        for service in self._services:
            service.report(snapshot)
        snapshot.faults |= {topic: text for topic, text in list(self._face_problems.items()) if text}
        assess(snapshot)
        return snapshot

    def fail(self, error: BaseException | None = None) -> None:
        """An unhandled error, by default the one being handled, is an emergency stop."""
        self.send(commands.Stop("an internal error"))
        log.error("Unhandled error in %s", threading.current_thread().name, exc_info=error or True)

    def _keep_house(self) -> None:
        while not self.done.wait(TICK_S):
            try:
                for service in self._services:
                    service.tick(time.perf_counter())
                self._follow_settings()
            except Exception:
                self.fail()

    def _follow_settings(self) -> None:
        settings = self.context.settings
        if (settings.current, settings.loaded) == self._settings_seen:
            return
        with self._settings_lock:
            if (now := (settings.current, settings.loaded)) != self._settings_seen:
                self._settings_seen = now
                for service in self._services:
                    service.settings_changed()

    def _profile_changed(self, own_edit: bool) -> None:
        self._loop.use(self.context.profile.current.plan, keep_activation=own_edit)
        for service in self._services:
            service.profile_changed()

    def _suspend(self, command: commands.Suspend) -> None:
        self._loop.post(Pause(_ASLEEP), SetActivation(False, "sleep"), Lost())
        # First, so that no step under way restarts a device after its stop.
        self._loop.settle(0.2)
        self._stop_outputs(_ASLEEP, _STOP_WAIT_S)

    def _wake(self) -> None:
        self._loop.post(Lost(), Pause(_ASLEEP, False))

    def _stop_outputs(self, reason: str, wait_s: float) -> None:
        for service in self._services:
            service.stop_outputs(reason, wait_s)

    def _notify(self, kind: NoticeKind, text: str) -> None:
        with self._notice_lock:
            self._notices.append(Notice(self._notices[-1].number + 1 if self._notices else 1, kind, text))
