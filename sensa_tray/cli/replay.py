"""`sensa replay`."""

from pathlib import Path

import click

from sensa_tray.cli import support
from sensa_tray.config.home import Home
from sensa_tray.config.library import ProfileLibrary
from sensa_tray.features.recordings import replay as replaying
from sensa_tray.features.registry import open_settings


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--profile", metavar="NAME_OR_FILE", help="Default: the profile that you chose last.")
@click.option("--activate", is_flag=True, help="Start with spatial input activated.")
@support.json_option
def replay(file: Path, profile: str | None, activate: bool, as_json: bool) -> None:
    """Run a recording through a profile, on a virtual clock and with no devices."""
    home = Home()
    settings = open_settings(home).current
    plan = ProfileLibrary(home).load(profile or settings.profile).plan
    shown = frame = None
    for frame in replaying.replay(file, plan, activate=activate, source_timeout_s=settings.source_timeout_s):
        if as_json:
            support.echo_json(frame)
        elif frame.channels != shown or frame.taps:
            shown = frame.channels
            cells = (
                f"{name} {'  -  ' if value is None else f'{value:.3f}'}" for name, value in shown.items()
            )
            taps = (f"({name} tapped {peak:.3f})" for name, peak in (frame.taps or {}).items())
            support.echo(f"{frame.t:9.3f} s  {'  '.join([*cells, *taps])}")
    if frame is None:
        click.echo(f"{click.format_filename(file)} holds no steps.", err=True)
