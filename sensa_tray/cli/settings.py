"""`sensa settings`: with or without a running program."""

import click

from sensa_tray.cli import support
from sensa_tray.config.home import Home
from sensa_tray.control.settings import ConfirmSettings, RestoreSettings
from sensa_tray.features.registry import open_settings


@click.group()
def settings() -> None:
    """Confirm an edit of the settings file, or undo damage to it."""


@settings.command()
def confirm() -> None:
    """Put the file in force as it is now, wider limits included."""
    if support.is_running():
        support.send(ConfirmSettings())
    else:
        open_settings(Home()).confirm()
    support.echo("The settings file is in force as it is.")


@settings.command()
def restore() -> None:
    """Put back the last whole version of a file that is missing, cut short or faulty."""
    if support.is_running():
        support.send(RestoreSettings())
    else:
        open_settings(Home()).restore()
    support.echo("The last whole settings file is back.")
