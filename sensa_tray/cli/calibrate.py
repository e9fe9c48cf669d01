"""`sensa calibrate`: set a mapping's input range by doing."""

import math
import sys
import threading
from typing import Any

import click
import msgspec

from sensa_tray.cli import support
from sensa_tray.errors import BadInputError, suggestion
from sensa_tray.features.calibration import api as spatial

_MOVEMENT_S = 5.0
_HOLD_S = 0.5


@click.command()
@click.argument("mapping")
@click.option("--ends", is_flag=True, help="Hold still at 0% and then at 100%, in place of moving.")
@click.option(
    "--seconds",
    type=click.FloatRange(0.1, spatial.LONGEST_MEASUREMENT_S),
    metavar="N",
    help=f"How long to measure.  [default: {_MOVEMENT_S:g}, or {_HOLD_S:g} at each end]",
)
@click.option(
    "--countdown",
    type=click.IntRange(0, spatial.LONGEST_COUNTDOWN_S),
    default=3,
    show_default=True,
    metavar="N",
    help="Seconds of beeps before each measurement.",
)
def calibrate(mapping: str, ends: bool, seconds: float | None, countdown: int) -> None:
    """Fit a mapping of the running profile to your movement, and save it.

    MAPPING is its channel, its signal, or its number from 1.
    """
    if seconds is not None and math.isnan(seconds):
        raise click.BadParameter("it must be a number.", param_hint="--seconds")
    status = support.status()
    position = _find(mapping, status["mappings"])
    signal, channel = (status["mappings"][position][key] for key in ("signal", "channel"))
    support.echo(f"Calibrating mapping {position + 1}: {signal} to {channel}.")
    if ends:
        hold = spatial.MeasureMapping(position, seconds or _HOLD_S, countdown)
        first = _measure(hold, "Go to the place for 0%, and hold still.")
        readings = spatial.ends_of(first, _measure(hold, "Go to the place for 100%, and hold still."))
    else:
        move = spatial.MeasureMapping(position, seconds or _MOVEMENT_S, countdown)
        moved = _measure(move, f"After the countdown, move through the whole range for {move.seconds:g} s.")
        readings = moved.low, moved.high
    start, end = support.send(spatial.SaveCalibration(position, readings, not ends, signal))
    support.echo(f"Saved input = [{start:g}, {end:g}] in the profile {status['profile']}.")


def _find(wanted: str, mappings: list[dict[str, Any]]) -> int:
    if not mappings:
        raise BadInputError("The profile in use has no mappings. Choose another with: sensa profile use")
    names = [(str(number), each["channel"], each["signal"]) for number, each in enumerate(mappings, 1)]
    found = [place for place, own in enumerate(names) if wanted.casefold() in map(str.casefold, own)]
    if len(found) == 1:
        return found[0]
    if found:
        listed = "; ".join("{0}: {2} to {1}".format(*names[place]) for place in found)
        raise BadInputError(f'"{wanted}" fits several mappings ({listed}). Give its number.')
    hint = suggestion(wanted, (name for own in names for name in own[1:]))
    raise BadInputError(f'The profile in use has no mapping "{wanted}". {hint}')


def _measure(command: spatial.MeasureMapping, instruction: str) -> spatial.Measured:
    support.echo(instruction)
    done = threading.Event()
    counter = threading.Thread(target=_count_down, args=(command.countdown_s, done), daemon=True)
    counter.start()
    try:
        measured = msgspec.convert(support.send(command), spatial.Measured)
    finally:
        done.set()
        counter.join()
    _ring("Done.")
    return measured


def _count_down(seconds: int, done: threading.Event) -> None:
    """In step with the program's own beeps, which a headless run cannot play."""
    for left_s in range(seconds, 0, -1):
        _ring(str(left_s))
        if done.wait(1.0):
            return
    _ring("Measuring.")


def _ring(text: str) -> None:
    sys.stdout.write("\a")
    support.echo(text)
