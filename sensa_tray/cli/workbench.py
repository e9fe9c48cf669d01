"""`sensa workbench`."""

import webbrowser

import click

from sensa_tray.cli import support
from sensa_tray.control.commands import WorkbenchUrl
from sensa_tray.errors import SensaError


@click.command()
@click.option("--print-url", is_flag=True, help="Print the page's address and open no browser.")
def workbench(print_url: bool) -> None:
    """Open the workbench in your browser."""
    url = support.send(WorkbenchUrl())
    if print_url:
        print(url, flush=True)
    elif not webbrowser.open(url):
        raise SensaError("No browser could be opened. For the address, run: sensa workbench --print-url")
