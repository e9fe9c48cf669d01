"""`sensa remote`."""

import webbrowser

import click

from sensa_tray.cli import support
from sensa_tray.config.home import Home
from sensa_tray.control.client import NotRunningError
from sensa_tray.errors import SensaError
from sensa_tray.features.remote import address
from sensa_tray.features.remote.api import RemoteUrl, RevokeRemote


@click.command()
@click.option("--print-url", is_flag=True, help="Print the page's address and open no browser.")
@click.option("--revoke", is_flag=True, help="Switch the remote off. Its address never works again.")
def remote(print_url: bool, revoke: bool) -> None:
    """Open the remote: large controls at an address that lasts."""
    if revoke and print_url:
        raise click.UsageError("Give --revoke first, and then --print-url for a new address.")
    if revoke:
        try:
            support.send(RevokeRemote())
        except NotRunningError:
            address.revoke(Home())
        support.echo("The remote is off, and its address no longer works.")
    elif print_url:
        print(support.send(RemoteUrl()), flush=True)
    elif not webbrowser.open(support.send(RemoteUrl())):
        raise SensaError("No browser could be opened. For the address, run: sensa remote --print-url")
