"""`sensa run`."""

import contextlib
import signal
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sensa_tray.cli import support
from sensa_tray.config.home import Home
from sensa_tray.control.commands import Show
from sensa_tray.control.controller import Controller
from sensa_tray.desktop.platforms import import_shared_libraries
from sensa_tray.errors import SensaError
from sensa_tray.features.registry import SERVICES
from sensa_tray.features.vrchat.api import OSC_PORT
from sensa_tray.runtime.app import Runtime
from sensa_tray.runtime.instance import AlreadyRunningError, running
from sensa_tray.runtime.options import Options

if TYPE_CHECKING:
    from aiohttp import web

# How long another thread's Python can keep the engine waiting, after each of the several system calls
# between a datagram and its write. The default is 5 ms.
_SWITCH_INTERVAL_S = 0.0001
_FILE = click.Path(path_type=Path, dir_okay=False)

device_option = click.option(
    "--device", "devices", multiple=True, metavar="SPEC", help="Drive this device in this run. Repeatable."
)


@click.command()
@click.option("--headless", is_flag=True, help="Show no tray icon.")
@click.option("--profile", metavar="NAME_OR_FILE", help="Use this profile in this run.")
@device_option
@click.option("--osc-port", type=click.IntRange(0, 65535), metavar="N", help="Listen here; 0 picks a port.")
@click.option("--game-port", type=click.IntRange(1, 65535), metavar="N", help="Write to the game here.")
@click.option("--no-discovery", is_flag=True, help="Use no mDNS, and do not read the game's log.")
@click.option("--vrchat", "vrchat_url", metavar="URL", help="The game's OSCQuery address.")
@click.option("--registration", "registrations", multiple=True, type=_FILE, help="A screen tile. Repeatable.")
@click.option("--posy", "posy_url", metavar="URL", help="Watch this Posy relay.")
@click.option("--activate", is_flag=True, help="Start with spatial input activated.")
@click.option("--record", type=_FILE, help="Record every step to this file.")
def run(headless: bool, no_discovery: bool, **chosen: Any) -> None:
    """Start Sensa Tray."""
    from sensa_tray.desktop import session

    options = Options(discovery=not no_discovery, restart=_restart_command(), **chosen)
    try:
        with started(Home(), options) as runtime:
            snapshot = runtime.snapshot()
            port = f", OSC port {OSC_PORT.of(snapshot)}" if OSC_PORT.of(snapshot) else ""
            support.echo(f"Sensa Tray is running: profile {snapshot.profile}{port}.")
            for problem in snapshot.problems:
                support.echo(problem, error=True)
            session.run(runtime, runtime.done, headless=headless)
    except AlreadyRunningError:
        with contextlib.suppress(SensaError):
            support.send(Show())
        raise


@contextlib.contextmanager
def started(home: Home, options: Options) -> Iterator[Runtime]:
    """The running program, which the signals that end a process now end in good order."""
    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    import_shared_libraries()
    with running(home, options, SERVICES, _add_workbench) as runtime:

        def end(number: int, frame: object) -> None:
            # On another thread: the one that was interrupted may hold the event's own lock.
            threading.Thread(target=runtime.quit).start()

        for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), end)
        yield runtime


def _restart_command() -> tuple[str, ...]:
    """The same flags, but for --record, which would write over the recording of what went wrong."""
    words, kept = iter(sys.argv[1:]), []
    for word in words:
        if word == "--record":
            next(words, None)
        elif not word.startswith("--record="):
            kept.append(word)
    return (sys.executable, "-P", "-m", "sensa_tray", *kept)


def _add_workbench(app: "web.Application", controller: Controller) -> None:
    # Imported here, on the server's thread, so that aiohttp does not delay the tray.
    from sensa_tray.workbench.routes import add_routes

    add_routes(app, controller)
