"""`sensa shader`: screen tiles. The image libraries are imported only by the commands that use them."""

import contextlib
import functools
import math
import signal
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import msgspec

from sensa_tray.cli import support
from sensa_tray.config.files import save_text
from sensa_tray.config.home import Home
from sensa_tray.errors import BadInputError
from sensa_tray.features.tiles.api import (
    STATE_WORDS,
    FindTiles,
    ForgetTile,
    FoundTiles,
    TilesStatus,
    TileStatus,
)
from sensa_tray.features.tiles.tile_registry import TileRegistry, load_registrations
from sensa_tray.inputs.tiles.freshness import FREEZE_S
from sensa_tray.inputs.tiles.packet import MAX_PRODUCER, Measurement, prefix_of
from sensa_tray.inputs.tiles.regions import Rect
from sensa_tray.inputs.tiles.registration import (
    MAX_TOTAL_PIXELS,
    Registration,
    check_region,
    format_registration,
)

_FILE = click.Path(path_type=Path, dir_okay=False)
_PRODUCER = click.IntRange(1, MAX_PRODUCER)
_ANY_PICTURE = Rect(0, 0, MAX_TOTAL_PIXELS, MAX_TOTAL_PIXELS)
_DIAGNOSTIC_SIZE_PX = (64, 32)


@click.group()
def shader() -> None:
    """Find and read the tiles that an avatar draws on the screen."""


@shader.command()
@click.argument("images", metavar="IMAGE...", nargs=-1, required=True)
@support.json_option
def decode(images: tuple[str, ...], as_json: bool) -> int:
    """Read the tiles in pictures: single tiles or whole desktops."""
    exit_status = 0
    for name in images:
        try:
            result = _decoded(name)
        except BadInputError as error:
            result, exit_status = {"file": name, "tiles": [], "error": str(error)}, error.exit_status
            support.echo(str(error), error=True)
        if as_json:
            support.echo_json(result)
        elif "error" not in result:
            for line in _decoded_lines(result) or ["no valid tile"]:
                support.echo(f"{name}: {line}")
    return exit_status


def _decoded(name: str) -> dict[str, Any]:
    from sensa_tray.inputs.tiles.diagnostic import read_diagnostic
    from sensa_tray.inputs.tiles.picture import load_picture
    from sensa_tray.inputs.tiles.search import find_tiles

    picture = load_picture(Path(name))
    sightings = find_tiles(picture)
    tiles = [
        msgspec.structs.asdict(sighting.report) | {"rect": list(sighting.rect)}
        for sighting in sightings
        if isinstance(sighting.report, Measurement)
    ]
    result: dict[str, Any] = {"file": name, "tiles": tiles}
    if no_target := [each.report.producer for each in sightings if not isinstance(each.report, Measurement)]:
        result["no_target"] = no_target
    if not sightings and (diagnostic := read_diagnostic(picture)):
        result["diagnostic"] = msgspec.structs.asdict(diagnostic)
    return result


def _decoded_lines(result: dict[str, Any]) -> list[str]:
    position = "frame {frame}, x {x:.4f}, y {y:.4f}, z {z:.4f}"
    lines = [f"tile {t['producer']} at {_place(t['rect'])}: {position.format(**t)}" for t in result["tiles"]]
    lines += [f"tile {producer} is {STATE_WORDS['no_target']}" for producer in result.get("no_target", ())]
    if diagnostic := result.get("diagnostic"):
        lines.append(f"the diagnostic picture, which drives nothing: {position.format(**diagnostic)}")
    return lines


def _place(region: Sequence[int]) -> str:
    return "({}, {}), {}x{}".format(*region)


@shader.command()
@support.json_option
def find(as_json: bool) -> int:
    """Search every monitor, and register each tile that is there."""
    if support.is_running():
        found = msgspec.convert(support.send(FindTiles()), FoundTiles)
    else:
        found = TileRegistry(Home()).find()
    if as_json:
        support.echo_json(found)
    else:
        for tile in found.tiles:
            support.echo(f"{prefix_of(tile.producer)} at {_place(tile.region)}")
        support.echo(found.summary, error=not found.tiles)
    return 0 if found.tiles else 1


@shader.command("list")
@support.json_option
def list_tiles(as_json: bool) -> None:
    """Show the registered tiles."""
    if running := support.is_running():
        status = msgspec.convert(support.status()["tiles"], TilesStatus)
    else:
        registry = TileRegistry(Home())
        tiles = [
            TileStatus(producer=producer, region=region) for producer, region in registry.regions.items()
        ]
        status = TilesStatus(tiles=tiles, file_errors=list(registry.errors))
    for error in status.file_errors:
        support.echo(error, error=True)
    if as_json:
        support.echo_json(status.tiles)
        return
    for tile in status.tiles:
        rate = f", {tile.rate_hz:.0f} frames a second" if tile.state == "live" else ""
        state = f": {STATE_WORDS[tile.state]}{rate}" if running else ""
        support.echo(f"{prefix_of(tile.producer)} at {_place(tile.region)}{state}")
    if not status.tiles:
        support.echo("No tile is registered. Show one on the screen and run: sensa shader find")


@shader.command()
@click.argument("producer", metavar="ID", type=_PRODUCER)
def forget(producer: int) -> None:
    """Remove a tile's registration."""
    if support.is_running():
        support.send(ForgetTile(producer))
    else:
        TileRegistry(Home()).forget(producer)
    support.echo(f"Tile {producer} is forgotten.")


def _not_nan(context: click.Context, option: click.Parameter, seconds: float) -> float:
    if math.isnan(seconds):
        raise click.BadParameter("must be a number.")
    return seconds


_seconds_option = functools.partial(click.option, metavar="S", show_default=True, callback=_not_nan)


@shader.command()
@click.option("--image", type=_FILE, help="Read this picture, anew in each cycle.")
@click.option("--region", type=int, nargs=4, metavar="L T W H", help="Read this rectangle of the screen.")
@click.option("--registration", "files", multiple=True, type=_FILE, help="Read this tile. Repeatable.")
@click.option("--producer-id", type=_PRODUCER, metavar="N", help="Refuse any other producer.")
@click.option("--save-registration", "save_as", type=_FILE, help="Write this file once the tile is seen.")
@click.option("--port", type=click.IntRange(1, 65535), metavar="N", help="Send OSC here, on this computer.")
@click.option("--watch", is_flag=True, help="Go on reading, instead of looking once.")
@_seconds_option(
    "--timeout", type=click.FloatRange(0.05, 5), default=FREEZE_S, help="Frozen after this long."
)
@_seconds_option(
    "--duration", type=click.FloatRange(0, 3600, min_open=True), default=30, help="Ends --watch."
)
def bridge(
    image: Path | None,
    region: tuple[int, int, int, int] | None,
    files: tuple[Path, ...],
    producer_id: int | None,
    save_as: Path | None,
    port: int | None,
    watch: bool,
    timeout: float,
    duration: float,
) -> None:
    """Read tiles and send them as OSC, in place of Sensa's own bridge."""
    from sensa_tray.inputs.tiles.bridge import Bridge
    from sensa_tray.inputs.tiles.screen import Desktop, PictureFile
    from sensa_tray.inputs.tiles.track import Track

    if [bool(image), bool(region), bool(files)].count(True) != 1:
        raise click.UsageError("Give exactly one of --image, --region and --registration.")
    if region and port and not producer_id:
        raise click.UsageError("--region with --port needs --producer-id.")
    places = _bridge_places(region, files, producer_id)
    if save_as and (image or len(places) > 1 or not places[0][0]):
        raise click.UsageError("--save-registration needs one region of the screen, and its --producer-id.")
    tracks = [Track(producer, place, timeout) for producer, place in places]
    done = threading.Event()
    signal.signal(signal.SIGINT, lambda *_: threading.Thread(target=done.set).start())
    signal.signal(signal.SIGTERM, signal.getsignal(signal.SIGINT))
    cycles = Bridge(functools.partial(PictureFile, image) if image else Desktop, tracks, port, watch)
    printed = None
    with contextlib.closing(cycles.run(duration, done)) as reports:
        for sources in reports:
            if save_as and isinstance(shown := tracks[0].shown, Measurement):
                save_text(save_as, format_registration(Registration(shown.producer, tracks[0].region)))
                save_as = None
            if (states := [(source["valid"], source["error"]) for source in sources]) != printed:
                printed = states
                support.echo_json(sources[0] if len(sources) == 1 else {"sources": sources})


def _bridge_places(
    region: tuple[int, int, int, int] | None, files: Sequence[Path], producer: int | None
) -> Sequence[tuple[int | None, Rect]]:
    if files:
        registrations = load_registrations(files)
        if producer and [each.producer for each in registrations] != [producer]:
            raise click.UsageError("--producer-id can only repeat the ID of a single --registration.")
        return registrations
    if region is None:
        return [(producer, _ANY_PICTURE)]
    if producer:
        check_region(Rect(*region))
    else:
        check_region(Rect(*region), _DIAGNOSTIC_SIZE_PX)
    return [(producer, Rect(*region))]
