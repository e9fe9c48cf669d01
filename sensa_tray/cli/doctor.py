"""`sensa doctor`."""

import click
import msgspec

from sensa_tray import __version__
from sensa_tray.cli import support
from sensa_tray.config.home import Home
from sensa_tray.config.saved_stop import SavedStop
from sensa_tray.control.assessment import assess
from sensa_tray.control.checks import Check, Stage, first_break
from sensa_tray.control.client import NoAnswerError, NotRunningError
from sensa_tray.control.snapshot import Snapshot

_MARKS = {"ok": "ok", "broken": "BROKEN", "waiting": "WAITING", "unknown": "?"}


@click.command()
@support.json_option
def doctor(as_json: bool) -> int:
    """Find out why nothing reacts."""
    try:
        checks = msgspec.convert(support.status()["checks"], list[Check])
        checks.insert(0, Check(Stage.PROGRAM, "program", "ok", "Sensa Tray is running."))
    except (NotRunningError, NoAnswerError) as error:
        checks = seen_from_outside(Home(), may_probe=isinstance(error, NotRunningError))
        checks.insert(0, Check(Stage.PROGRAM, "program", "broken", str(error)))
    first = first_break(checks)
    if as_json:
        support.echo_json({"checks": checks, "first_broken": first})
    else:
        for check in checks:
            support.echo(f"{_MARKS[check.state]:<8}{check.link:<14}{check.text}")
        support.echo("", f"First to fix: {first.text}" if first else "No broken link was found.")
    return 1 if first else 0


def seen_from_outside(home: Home, may_probe: bool) -> list[Check]:
    from sensa_tray.features.registry import SERVICES, open_settings
    from sensa_tray.runtime.settings_service import check_settings

    settings, stop_reason = open_settings(home), SavedStop(home).reason()
    snapshot = Snapshot(version=__version__, stopped=stop_reason is not None, stop_reason=stop_reason or "")
    found = [c for service in SERVICES for c in service.check_from_outside(home, settings.current, may_probe)]
    assess(snapshot, [*check_settings(settings), *found])
    # Only a running program can tell whether the stop key works.
    return [check for check in snapshot.checks if check.stage is not Stage.DESKTOP]
