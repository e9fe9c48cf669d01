"""`sensa devices link-loss`, and its offer at pairing."""

import sys

import click

from sensa_tray.cli.device_access import reach_devices
from sensa_tray.cli.support import echo
from sensa_tray.features.devices.api import SetStopOnLinkLoss

_OFFER = (
    "It can be set to stop by itself if its link is lost, as in a power cut. "
    "The toy stores this, for other apps too."
)


@click.command("link-loss")
@click.argument("name")
@click.argument("choice", required=False, type=click.Choice(["stop", "run-on"], False))
def link_loss(name: str, choice: str | None) -> None:
    """Show or set what a Lovense toy does by itself when its Bluetooth link is lost."""
    _store(name, None if choice is None else choice == "stop")


def offer_stop_on_link_loss(name: str) -> None:
    echo(_OFFER)
    if sys.stdin.isatty() and sys.stdout.isatty() and click.confirm("Set it now?", default=True):
        _store(name, True)
    else:
        echo(f'To set it, run: sensa devices link-loss "{name}" stop')


def _store(name: str, stops: bool | None) -> None:
    with reach_devices(drives=True) as access:
        echo(access.send(SetStopOnLinkLoss(name, stops))["text"])
