"""The running program, as its faces see it."""

import contextlib
import itertools
import logging
import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from sensa_tray import __version__
from sensa_tray.config.active_profile import ActiveProfile
from sensa_tray.config.desktop_settings import DESKTOP
from sensa_tray.config.home import Home
from sensa_tray.config.library import ProfileLibrary
from sensa_tray.config.settings import SettingsFile
from sensa_tray.control import commands
from sensa_tray.control.assessment import assess
from sensa_tray.control.checks import Stage, fault
from sensa_tray.control.commands import Result
from sensa_tray.control.language import chosen_language
from sensa_tray.control.snapshot import Notice, NoticeKind, Snapshot
from sensa_tray.errors import BadInputError, SensaError
from sensa_tray.messages import catalogue, say
from sensa_tray.motion.engine import Engine
from sensa_tray.motion.events import SetIntensity
from sensa_tray.runtime.activity import Activity
from sensa_tray.runtime.engine_access import EngineView
from sensa_tray.runtime.engine_loop import EngineLoop
from sensa_tray.runtime.engine_status import report_engine
from sensa_tray.runtime.options import Options
from sensa_tray.runtime.safety import ASLEEP, ENDING, PAUSED, UNREADABLE, Safety
from sensa_tray.runtime.schema import Services, settings_type, snapshot_type
from sensa_tray.runtime.service import Context

log = logging.getLogger(__name__)

TICK_S, QUIET_TICK_S = 0.25, 2.0
# Windows allows about two seconds before it suspends.
_STOP_WAIT_S = 1.5


class Runtime:
    def __init__(self, home: Home, options: Options, services: Services) -> None:
        # Set by Quit; whoever started the runtime then closes it.
        self.done = threading.Event()
        self.workbench_url = ""
        # What went wrong while it closed.
        self.parting_problem = ""
        self._notices: deque[Notice] = deque(maxlen=20)
        self._notice_numbers = itertools.count(1)
        self._activity = Activity()
        self._wakes: queue.SimpleQueue[None] = queue.SimpleQueue()
        self._activity.when_stirred(lambda: self._wakes.put(None))
        self._face_problems: dict[str, str] = {}
        self._no_display = threading.Event()
        self._system_languages: list[str] = []
        settings = SettingsFile(home.settings, settings_type(services))
        self._snapshot_type = snapshot_type(services)
        choice = options.profile or settings.current.profile
        profile = ActiveProfile(ProfileLibrary(home), choice, self._profile_changed)
        self._loop = EngineLoop(
            Engine(profile.current.plan), lambda reason: self._stop_outputs(reason, 0), self.fail
        )
        self._safety = safety = Safety(home, self._loop, self._notify, self._activity)
        self.context = Context(
            home=home,
            options=options,
            settings=settings,
            profile=profile,
            latch=safety.latch,
            engine=self._loop,
            view=EngineView(self._loop),
            activity=self._activity,
            controller=self,
            notify=self._notify,
        )
        self._settings_seen = settings.current, settings.loaded
        self._settings_lock = threading.RLock()
        self._services = [
            service(self.context) for service in sorted(services, key=lambda kind: kind.__name__)
        ]
        self._handlers: dict[type[commands.Command[Any]], Any] = {
            commands.Stop: lambda stop: safety.stop(stop.worded_reason),
            commands.Resume: self._resume,
            commands.Activate: safety.activate,
            commands.Deactivate: lambda _: safety.deactivate(),
            commands.PauseOutput: self._pause,
            commands.SetMasterIntensity: self._set_intensity,
            commands.Quit: lambda _: self.quit(),
            commands.Show: lambda _: self._notify("show", say("runtime.already_running")),
            commands.WorkbenchUrl: lambda _: self.workbench_url,
            commands.LogFile: lambda _: str(home.log_file),
            commands.Diagnose: lambda _: self.snapshot().checks,
            commands.Suspend: self._suspend,
            commands.Wake: lambda _: safety.wake(),
            commands.ReportNoDisplay: lambda _: self._no_display.set(),
            commands.ReportLanguages: self._take_languages,
            commands.ReportProblem: lambda report: self._face_problems.update({report.topic: report.text}),
        }
        for service in self._services:
            handlers = service.handlers()
            if twice := handlers.keys() & self._handlers.keys():
                raise TypeError(f"handled twice: {sorted(kind.__name__ for kind in twice)}")
            self._handlers.update(handlers)
        self._housekeeper = threading.Thread(target=self._keep_house, name="housekeeping", daemon=True)

    def start(self) -> None:
        # Now, so that neither the engine nor a stop has to read a file of it.
        catalogue()
        self._safety.start(activate=self.context.options.activate)
        self._hold_unless_settings_are_known()
        self._pause_if_set_to()
        for service in self._services:
            service.start()
        # Last, so that the devices are written first.
        self._loop.add_output(lambda values: self._activity.stir())
        self._loop.start()
        self._housekeeper.start()
        self._loop.settle()

    def quit(self) -> None:
        """Devices stop first: closing the faces takes a while, and takes the stop key with it."""
        self._safety.end()
        self.done.set()
        self._wakes.put(None)

    def close(self) -> None:
        self.quit()
        self._loop.close()
        self._stop_outputs(ENDING, _STOP_WAIT_S)
        if self._housekeeper.is_alive():
            self._housekeeper.join(_STOP_WAIT_S)
        for service in reversed(self._services):
            try:
                service.close()
            except SensaError as error:
                self.parting_problem = str(error)
                log.warning("%s", error)
            except Exception:
                log.exception("%s did not close", type(service).__name__)
        self._safety.close()

    def send(self, command: commands.Command[Result]) -> Result:
        handler = self._handlers.get(type(command))
        if handler is None:
            raise BadInputError(say("runtime.command_not_taken", name=command.__struct_config__.tag))
        try:
            command = command.asked_at(self.moment_s())
            if isinstance(command, commands.Start) and command.starts_output:
                self._safety.wait_out_stall()
                self._safety.admit(command)
            result: Result = handler(command)
            self._activity.stir()
            if command.lane != "stop":
                self._follow_settings()
        except SensaError:
            raise
        except Exception as error:
            self.fail()
            raise SensaError(say("runtime.internal_error", folder=self.context.home.logs)) from error
        return result

    def when_stirred(self, wake: Callable[[], None]) -> None:
        self._activity.when_stirred(wake)

    def moment_s(self) -> float:
        return self._safety.moment_s()

    def snapshot(self) -> Snapshot:
        settings, profile = self.context.settings.current, self.context.profile.current
        snapshot = self._snapshot_type(
            version=__version__,
            notices=list(self._notices),
            no_display=self._no_display.is_set(),
            language=chosen_language(DESKTOP.of(settings).language, self._system_languages),
            quiet=self._activity.is_quiet,
            profile=profile.name,
            spatial_used=profile.plan.allow_spatial and bool(profile.plan.spatial_mappings),
            settings=replace(settings, **{key.name: key.shown(key.of(settings)) for key in settings.keys}),
        )
        checks = [*self._safety.report(snapshot), *report_engine(self._loop, snapshot)]
        for topic, text in sorted(self._face_problems.copy().items()):
            checks += fault(topic, text, Stage.DESKTOP)
        for report in [service.report(snapshot) for service in self._services]:
            checks += report.checks
            for key, value in report.status.items():
                setattr(snapshot, key.name, value)
        checks += [check for service in self._services for check in service.conclude(snapshot)]
        assess(snapshot, checks)
        return snapshot

    def fail(self, error: BaseException | None = None) -> None:
        """An unhandled error, by default the one being handled, is an emergency stop."""
        self._safety.stop(say("control.internal_error"))
        log.error("Unhandled error in %s", threading.current_thread().name, exc_info=error or True)

    def _keep_house(self) -> None:
        while True:
            with contextlib.suppress(queue.Empty):
                self._wakes.get(timeout=QUIET_TICK_S if self._activity.is_quiet else TICK_S)
            if self.done.is_set():
                return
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
                self._activity.stir()
                self._hold_unless_settings_are_known()
                for service in self._services:
                    service.settings_changed()

    def _hold_unless_settings_are_known(self) -> None:
        """Defaults in place of the user's device limits could be too strong."""
        if not self.context.settings.loaded:
            self._safety.hold(UNREADABLE)
        elif UNREADABLE in self._safety.latch.holds:
            self._pause_if_set_to()
            self._safety.end_hold(UNREADABLE)

    def _pause_if_set_to(self) -> None:
        if DESKTOP.of(self.context.settings.current).start_paused:
            self._safety.pause()
            self._notify("info", say("runtime.started_paused"))

    def _profile_changed(self, own_edit: bool) -> None:
        self._loop.use(self.context.profile.current.plan, keep_activation=own_edit)
        for service in self._services:
            service.profile_changed()

    def _resume(self, command: commands.Resume) -> None:
        self._safety.resume(command)
        for service in self._services:
            service.resumed()
        self._loop.settle()

    def _pause(self, command: commands.PauseOutput) -> None:
        self._safety.pause()
        self._stop_outputs(PAUSED, 0)
        self._loop.settle()

    def _set_intensity(self, command: commands.SetMasterIntensity) -> None:
        self._loop.post(SetIntensity(command.percent / 100))
        self._loop.settle()

    def _take_languages(self, report: commands.ReportLanguages) -> None:
        self._system_languages = report.tags

    def _suspend(self, command: commands.Suspend) -> None:
        self._safety.sleep()
        self._stop_outputs(ASLEEP, _STOP_WAIT_S)
        self._loop.settle(0.2)

    def _stop_outputs(self, reason: str, wait_s: float) -> None:
        for service in self._services:
            service.stop_outputs(reason, wait_s)

    def _notify(self, kind: NoticeKind, text: str) -> None:
        # No lock, because a stop gives a notice.
        self._notices.append(Notice(next(self._notice_numbers), kind, text))
        self._activity.stir()
