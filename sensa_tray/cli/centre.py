"""`sensa centre`: fit the partner profile to how you are lying, and to how the device is mounted."""

import math

import click

from sensa_tray.cli import support
from sensa_tray.features.calibration import api


@click.command()
@click.option("--reset", is_flag=True, help="Go back to the avatar's own straight.")
@click.option(
    "--rotation",
    type=click.FloatRange(-360, 360),
    metavar="DEGREES",
    help="Turn the sideways axes about the stroke, in place of centring.",
)
@click.option(
    "--countdown",
    type=click.IntRange(0, api.LONGEST_COUNTDOWN_S),
    default=0,
    metavar="N",
    help="Seconds of beeps before centring.",
)
def centre(reset: bool, rotation: float | None, countdown: int) -> None:
    """Make where your partner is now count as straight, and save it."""
    if rotation is not None:
        if math.isnan(rotation):
            raise click.BadParameter("it must be a number.", param_hint="--rotation")
        mount = support.send(api.TurnMount(rotation))
    if reset:
        mount = support.send(api.ResetCentre())
    elif rotation is None:
        mount = support.send(api.CentrePartner(countdown))
    roll, pitch = mount["centre_deg"]
    support.echo(
        f"Saved: centre at roll {roll:g} and pitch {pitch:g}, rotation {mount['rotation_deg']:g} degrees."
    )
