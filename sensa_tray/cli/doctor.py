"""`sensa doctor`."""

import time

import click
import msgspec

from sensa_tray import __version__
from sensa_tray.cli import support
from sensa_tray.config.home import Home
from sensa_tray.config.library import ProfileLibrary
from sensa_tray.config.saved_stop import SavedStop
from sensa_tray.config.settings import Settings, SettingsFile
from sensa_tray.control.client import NoAnswerError, NotRunningError
from sensa_tray.control.devices import DeviceStatus
from sensa_tray.control.doctor import diagnose, first_break
from sensa_tray.control.game import Check, GameStatus
from sensa_tray.control.snapshot import Snapshot
from sensa_tray.errors import BadInputError
from sensa_tray.inputs.vrchat import network
from sensa_tray.inputs.vrchat.lookout import Lookout

_MARKS = {"ok": "ok", "broken": "BROKEN", "waiting": "WAITING", "unknown": "?"}
# Only a running program can tell these.
_NEED_THE_PROGRAM = ("traffic", "contacts", "hotkey")


@click.command()
@support.json_option
def doctor(as_json: bool) -> int:
    """Find out why nothing reacts."""
    try:
        snapshot = msgspec.convert(support.status(), Snapshot)
        checks = [Check("program", "ok", "Sensa Tray is running."), *diagnose(snapshot)]
    except (NotRunningError, NoAnswerError) as error:
        seen = diagnose(_seen_from_outside(Home(), may_probe=isinstance(error, NotRunningError)))
        checks = [
            Check("program", "broken", str(error)),
            *(c for c in seen if c.link not in _NEED_THE_PROGRAM),
        ]
    first = first_break(checks)
    if as_json:
        support.echo_json({"checks": checks, "first_broken": first})
    else:
        for check in checks:
            support.echo(f"{_MARKS[check.state]:<8}{check.link:<14}{check.text}")
        support.echo("", f"First to fix: {first.text}" if first else "No broken link was found.")
    return 1 if first else 0


def _seen_from_outside(home: Home, may_probe: bool) -> Snapshot:
    settings, stop_reason = SettingsFile(home.settings), SavedStop(home).reason()
    snapshot = Snapshot(
        version=__version__,
        stopped=stop_reason is not None,
        stop_reason=stop_reason or "",
        settings=settings.current,
        game=_game(settings.current, may_probe),
        devices=[
            DeviceStatus(name=name, spec=device.spec, connected=False, enabled=device.enabled)
            for name, device in settings.current.devices.items()
            if device.paired
        ],
    )
    if problem := settings.problem or settings.held_back():
        snapshot.faults["settings"] = problem
    try:
        ProfileLibrary(home).load_whole(settings.current.profile)
    except BadInputError as error:
        snapshot.faults["profile"] = str(error)
    return snapshot


def _game(settings: Settings, may_probe: bool) -> GameStatus:
    chosen, lookout = settings.vrchat, Lookout()
    if chosen.discovery:
        lookout.look(chosen.data_folder, time.perf_counter())
    preferences, log = lookout.preferences, lookout.log
    is_on = preferences.osc or (lookout.running and log.http_port)
    failed = lookout.running and log.osc_failed
    port = chosen.osc_port or (None if chosen.discovery else network.GAME_OUTPUT_PORT)
    return GameStatus(
        running=lookout.running,
        osc="failed" if failed else "off" if preferences.osc is False else "on" if is_on else "unknown",
        busy_port=port if port and may_probe and not _is_free(port) else None,
        spare_port=network.spare_port(port),
        game_port=chosen.game_port or network.GAME_INPUT_PORT,
        everyone_may_touch=preferences.everyone_may_touch,
        self_touch=preferences.self_touch,
    )


def _is_free(port: int) -> bool:
    try:
        network.listen(network.LOOPBACK, port).close()
    except OSError:
        return False
    return True
