"""Commands that steer the running program."""

import contextlib
import math
import time

import click

from sensa_tray.cli import support
from sensa_tray.cli.stop import stop_now
from sensa_tray.config.home import Home
from sensa_tray.control import commands
from sensa_tray.control.client import NoAnswerError, address_file
from sensa_tray.errors import BadInputError, SensaError

_QUIT_WAIT_S = 15.0


@click.command()
def stop() -> None:
    """Emergency stop. It lasts, across restarts too, until `sensa resume`."""
    stop_now()


@click.command()
def pause() -> None:
    """Rest until `sensa resume`, or the next start."""
    support.send(commands.PauseOutput())
    support.echo("Paused. To go on, run: sensa resume")


@click.command()
@click.argument("percent")
def intensity(percent: str) -> None:
    """Set the master intensity for this run, from 0 to 100."""
    try:
        number = float(percent.strip().removesuffix("%").replace(",", "."))
    except ValueError:
        number = math.nan
    if not 0 <= number <= 100:
        raise BadInputError(f'"{percent[:40]}" is not a percentage. Give a number from 0 to 100, such as 60.')
    support.send(commands.SetMasterIntensity(number))
    support.echo(f"The intensity is {number:g}%.")


@click.command()
def resume() -> None:
    """Let output go on after a stop or a pause."""
    support.send(commands.Resume())
    pauses = support.status()["paused"]
    support.echo(f"Output is still paused, because {pauses[0]}." if pauses else "Resumed.")


@click.command()
def activate() -> None:
    """Let spatial input drive devices in this run."""
    support.send(commands.Activate())
    used = support.status()["spatial_used"]
    support.echo("Spatial input is active." + ("" if used else " The profile in use drives nothing with it."))


@click.command()
def deactivate() -> None:
    """Stop spatial input from driving devices."""
    support.send(commands.Deactivate())
    support.echo("Spatial input is not active.")


@click.command()
def quit() -> None:
    """Stop every device and end the program."""
    support.send(commands.Quit())
    deadline_s = time.monotonic() + _QUIT_WAIT_S
    while address_file(Home()).exists() and support.is_running():
        if time.monotonic() > deadline_s:
            raise NoAnswerError
        time.sleep(0.05)
    with contextlib.suppress(OSError):
        raise SensaError(Home().parting_problem.read_text(encoding="utf-8"))
    support.echo("Sensa Tray has ended.")
