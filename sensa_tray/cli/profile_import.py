"""`sensa profile import`."""

from pathlib import Path

import click

from sensa_tray.cli import support
from sensa_tray.config.home import Home
from sensa_tray.config.library import ProfileLibrary
from sensa_tray.features.registry import open_settings


@click.command("import")
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option("--name", default="", metavar="NAME", help='The new profile\'s name; by default "imported".')
def import_profile(file: Path | None, name: str) -> None:
    """Make a profile from OscGoesBrrr's settings.

    FILE is its config.json or config.txt, or their folder. Without it, the usual folder is searched.
    """
    from sensa_tray.devices.memory import Memory
    from sensa_tray.features.importing.oscgoesbrrr import import_config

    home = Home()
    # A running program picks both files up by itself.
    outcome = import_config(file, name, ProfileLibrary(home), open_settings(home), Memory(home))
    name = outcome.path.stem
    lines = [f"Saved the profile {name} as {outcome.path}", *outcome.done]
    if outcome.skipped:
        lines += ["", "Not carried over:", *(f"  {sentence}" for sentence in outcome.skipped), ""]
    quoted = f'"{name}"' if " " in name else name
    support.echo(*lines, f"To use it, run: sensa profile use {quoted}")
