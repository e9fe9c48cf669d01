"""`sensa game`: answers to what the doctor asks about VRChat."""

import click

from sensa_tray.cli import support
from sensa_tray.features.vrchat.api import AdmitHeadset, EndAfkPause, UseOtherClient


@click.group()
def game() -> None:
    """Say which VRChat is yours, or that you are back."""


@game.command()
def switch() -> None:
    """Follow the other of two clients."""
    support.send(UseOtherClient())
    support.echo("The other VRChat client is now followed.")


@game.command()
@click.argument("address", default="")
def admit(address: str) -> None:
    """Accept a standalone headset: by default, the one that the doctor names."""
    support.echo(f"Messages from {support.send(AdmitHeadset(address=address))} are now accepted.")


@game.command()
def back() -> None:
    """End an AFK pause that VRChat has not ended."""
    support.send(EndAfkPause())
    support.echo("You no longer count as AFK.")
