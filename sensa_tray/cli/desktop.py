"""`sensa autostart`."""

import sys

import click

from sensa_tray.errors import SensaError

_SENTENCES = {
    "on": "Start at login is on.",
    "off": "Start at login is off.",
    "disabled": "Start at login is off: it was disabled in the system's settings. Run: sensa autostart on",
}


@click.group()
def autostart() -> None:
    """Start Sensa Tray when you log in."""


@autostart.command()
def on() -> None:
    """Start at login."""
    _change(True)


@autostart.command()
def off() -> None:
    """Do not start at login."""
    _change(False)


@autostart.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def status(as_json: bool) -> None:
    """Show whether it will start at login."""
    import json

    from sensa_tray.desktop.login import LoginStart

    state = LoginStart().state()
    click.echo(json.dumps({"autostart": state}) if as_json else _SENTENCES[state])


@autostart.command("menu-entry", hidden=sys.platform != "linux")
@click.option("--remove", is_flag=True, help="Take it out again.")
def menu_entry(remove: bool) -> None:
    """Add Sensa Tray to Linux's applications menu."""
    if sys.platform != "linux":
        raise SensaError("This command is for Linux. On Windows, the installer makes the Start menu entry.")
    from sensa_tray.desktop.linux.login import add_menu_entry, menu_entry_files
    from sensa_tray.launching import launch_command

    try:
        if remove:
            for path in menu_entry_files():
                path.unlink(missing_ok=True)
        else:
            add_menu_entry(launch_command())
    except OSError as error:
        raise SensaError(
            f"The menu could not be changed: {error}. Check that you may write there."
        ) from error
    click.echo(f"Sensa Tray is {'no longer' if remove else 'now'} in the applications menu.")


def _change(start: bool) -> None:
    from sensa_tray.desktop.login import LoginStart

    login = LoginStart()
    login.set(start)
    click.echo(_SENTENCES[login.state()])
