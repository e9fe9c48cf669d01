"""How a part of the program joins the runtime."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sensa_tray.config.home import Home
from sensa_tray.config.settings import SettingsFile
from sensa_tray.control.commands import Command
from sensa_tray.control.controller import Controller
from sensa_tray.control.snapshot import NoticeKind, Snapshot
from sensa_tray.runtime.options import Options

if TYPE_CHECKING:
    from sensa_drivers import Latch
    from sensa_tray.runtime.active_profile import ActiveProfile
    from sensa_tray.runtime.engine_loop import EngineLoop

Handlers = Mapping[type[Command], Callable[[Any], Any]]


@dataclass(frozen=True, kw_only=True)
class Context:
    home: Home
    options: Options
    # `settings.current` to read, `settings.change(...)` to save.
    settings: SettingsFile
    # `profile.current` is the profile in use; `profile.library` has the others.
    profile: "ActiveProfile"
    latch: "Latch"
    loop: "EngineLoop"
    controller: Controller
    notify: Callable[[NoticeKind, str], None]


class Service:
    """Override what applies. Hooks must be quick; slow work belongs on a thread of the service's own.

    An exception that ends any thread is an emergency stop.
    """

    def __init__(self, context: Context) -> None:
        self.context = context

    def handlers(self) -> Handlers:
        """The commands that it carries out. They run on their callers' threads, and raise SensaError."""
        return {}

    def start(self) -> None:
        """Runs before the engine's first step. Raise BadInputError for a bad option."""

    def tick(self, now_s: float) -> None:
        """Four times a second, on the housekeeping thread."""

    def settings_changed(self) -> None:
        """After a command or an outside edit changed them."""

    def profile_changed(self) -> None:
        """After a switch or a reload; not for the first profile."""

    def resumed(self) -> None:
        """After the user chose Resume, whether or not output was stopped."""

    def stop_outputs(self, reason: str, wait_s: float) -> None:
        """Stop every device without latching, and wait up to `wait_s` for the stops to be written."""

    def report(self, snapshot: Snapshot) -> None:
        """Fill in its own fields. Any thread; it must not wait for the engine or a device."""

    def close(self) -> None:
        """Runs after the engine's last step and `stop_outputs`; also if `start` failed or never ran."""
