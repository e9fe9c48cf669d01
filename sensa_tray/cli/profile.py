"""`sensa profile`."""

import click

from sensa_tray.cli import support
from sensa_tray.cli.profile_import import import_profile
from sensa_tray.config.home import Home
from sensa_tray.config.library import BUILT_IN, ProfileLibrary
from sensa_tray.config.profile import load_profile
from sensa_tray.config.profile_warnings import warnings
from sensa_tray.control.client import NotRunningError
from sensa_tray.control.commands import UseProfile
from sensa_tray.errors import BadInputError
from sensa_tray.features.registry import open_settings


@click.group()
def profile() -> None:
    """List, choose, check and import profiles."""


profile.add_command(import_profile)


@profile.command("list")
@support.json_option
def list_profiles(as_json: bool) -> None:
    """List the profiles; * marks the one in use."""
    home = Home()
    try:
        in_use = support.status()["profile"]
    except NotRunningError:
        in_use = open_settings(home).current.profile
    rows = []
    for name, path in ProfileLibrary(home).paths().items():
        try:
            description = load_profile(path).profile.description
        except BadInputError as error:
            description = f"Cannot be used. {error}"
        active, built_in = name.casefold() == in_use.casefold(), path.parent == BUILT_IN
        rows.append(
            {
                "name": name,
                "description": description,
                "path": str(path),
                "built_in": built_in,
                "active": active,
            }
        )
    if as_json:
        support.echo_json(rows)
        return
    width = max(len(str(row["name"])) for row in rows)
    for row in rows:
        support.echo(f"{'*' if row['active'] else ' '} {row['name']:<{width}}  {row['description']}")
    support.echo("", f"Your own go in {home.profiles}", f"The built-in ones, to copy from, are in {BUILT_IN}")


@profile.command()
@click.argument("name")
def use(name: str) -> None:
    """Use this profile, now and at later starts."""
    home = Home()
    library = ProfileLibrary(home)
    loaded = library.load(name)
    choice = library.choice_for(loaded.path)
    if loaded.path.parent != BUILT_IN:
        # The running program opens a file by its path only once it is known.
        library.accept(loaded)
    try:
        support.send(UseProfile(choice))
    except NotRunningError:
        open_settings(home).change({("profile",): choice})
        if loaded.path.parent == BUILT_IN and library.known.text(library.user_path(choice)) is not None:
            support.echo(f"Your own {loaded.name} is missing. The built-in one may be stronger.", error=True)
        library.accept(loaded)
    support.echo(f"The profile is now {loaded.name}.")


@profile.command()
@click.argument("file")
def check(file: str) -> None:
    """Check a profile, given by its file or its name."""
    loaded = ProfileLibrary(Home()).load(file)
    for warning in warnings(loaded):
        support.echo(f"Warning: {loaded.path}: {warning}")
    signals, mappings = len(loaded.profile.signals), len(loaded.profile.mappings)
    support.echo(f"{loaded.name} is valid. Signals: {signals}. Mappings: {mappings}.")
