"""How a feature joins the runtime."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from sensa_drivers import Latch
from sensa_drivers.witness import Witnesses
from sensa_tray.config.active_profile import ActiveProfile
from sensa_tray.config.home import Home
from sensa_tray.config.keys import Key
from sensa_tray.config.settings import SettingsFile
from sensa_tray.config.settings_schema import Settings
from sensa_tray.config.tables import Table
from sensa_tray.control.checks import Check
from sensa_tray.control.commands import Command
from sensa_tray.control.controller import Controller
from sensa_tray.control.snapshot import NoticeKind, Snapshot
from sensa_tray.runtime.activity import Activity
from sensa_tray.runtime.engine_access import EnginePort, EngineView
from sensa_tray.runtime.options import Options

Handlers = Mapping[type[Command[Any]], Callable[[Any], Any]]


@dataclass(frozen=True, kw_only=True)
class Context:
    home: Home
    options: Options
    # `TABLE.of(settings.current)` to read, `settings.change(...)` to save.
    settings: SettingsFile
    # `profile.current` is the profile in use; `profile.library` has the others.
    profile: ActiveProfile
    # The gate: read it, hand it to drivers, or set it for an emergency stop. Only `Safety` opens it.
    latch: Latch
    engine: EnginePort
    view: EngineView
    # A service that needs its next `tick` soon, for a reason that drives no output, stirs it.
    activity: Activity
    controller: Controller
    notify: Callable[[NoticeKind, str], None]
    # Whoever drives devices shows each to a witness from here; the guardian supplies them.
    witnesses: Witnesses = field(default_factory=Witnesses)


@dataclass(frozen=True)
class Report:
    status: Mapping[Key[Any], object] = field(default_factory=dict)
    checks: Sequence[Check] = ()


class Service:
    """Override what applies. Hooks must be quick; slow work belongs on a thread of the service's own.

    No service may depend on its place among the others. An exception that ends any thread is an
    emergency stop.
    """

    tables: ClassVar[tuple[Table[Any], ...]] = ()
    status_keys: ClassVar[tuple[Key[Any], ...]] = ()

    def __init__(self, context: Context) -> None:
        self.context = context

    @classmethod
    def check_from_outside(cls, home: Home, settings: Settings, may_probe: bool) -> list[Check]:
        """For the doctor, while the program does not answer. With `may_probe`, it is not running at all."""
        return []

    def handlers(self) -> Handlers:
        """The commands that it carries out. They run on their callers' threads, and raise SensaError."""
        return {}

    def start(self) -> None:
        """Runs before the engine's first step. Raise BadInputError for a bad option."""

    def tick(self, now_s: float) -> None:
        """On the housekeeping thread: four times a second, or every 2 s while all is quiet."""

    def settings_changed(self) -> None:
        """After a command or an outside edit changed them."""

    def profile_changed(self) -> None:
        """After a switch or a reload; not for the first profile."""

    def resumed(self) -> None:
        """After the user chose Resume, whether or not output was stopped."""

    def stop_outputs(self, reason: str, wait_s: float) -> None:
        """Stop every device without latching, and wait up to `wait_s` for the stops to be written."""

    def report(self, core: Snapshot) -> Report:
        """`core` has no feature's fields yet. Any thread; it must not wait for the engine or a device."""
        return Report()

    def conclude(self, whole: Snapshot) -> Sequence[Check]:
        """After every `report`, for what depends on other features' status. It may add to its own."""
        return ()

    def close(self) -> None:
        """Runs after the engine's last step and `stop_outputs`; also if `start` failed or never ran.

        A SensaError is what the user is told as the program ends.
        """
