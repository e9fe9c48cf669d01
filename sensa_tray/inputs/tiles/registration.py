"""Where each producer's tile is: Sensa's registration file, and the limits on a set of them."""

import contextlib
import json
from collections.abc import Collection
from typing import Any, NamedTuple

from sensa_tray.errors import BadInputError
from sensa_tray.inputs.tiles.packet import MAX_PRODUCER
from sensa_tray.inputs.tiles.regions import Rect, enclosing
from sensa_tray.messages import say

MAX_REGISTRATIONS = 16
MIN_SIDE_PX, MAX_SIDE_PX = 196, 8192
MAX_TOTAL_PIXELS = 4_000_000
MAX_ENCLOSING_PIXELS = 16_000_000
MAX_FILE_BYTES = 65_536
COORDINATE_FRAME = "AvatarRootLocal"

_SCHEMA = {"schema": "sensa.shader-capture.v1"}
_SPACE = {"coordinateFrame": COORDINATE_FRAME, "center": [0.0, 1.0, 0.0], "halfRange": 2.0}
_FIND_AGAIN = say("tiles.file.find_again")


class Registration(NamedTuple):
    producer: int
    region: Rect


def parse_registration(text: str) -> Registration:
    document = _document(text)
    for key in (*_SCHEMA, "region", "producerId", *_SPACE):
        if key not in document:
            raise BadInputError(say("tiles.file.key_missing", key=key, hint=_FIND_AGAIN))
    for key, expected in (_SCHEMA | _SPACE).items():
        if document[key] != expected:
            raise BadInputError(
                say("tiles.file.wrong_value", key=key, wanted=json.dumps(expected), hint=_FIND_AGAIN)
            )
    region, producer = document["region"], document["producerId"]
    if not isinstance(region, list) or [type(number) for number in region] != [int] * 4:
        raise BadInputError(say("tiles.file.bad_region"))
    registration = Registration(producer, Rect(*region))
    check_registrations([registration])
    return registration


def format_registration(registration: Registration, earlier_text: str = "{}") -> str:
    """Keys of the earlier file that mean nothing here are kept."""
    place = {"region": list(registration.region), "producerId": registration.producer}
    document = _document(earlier_text) | _SCHEMA | place | _SPACE
    with contextlib.suppress(RecursionError):
        # A larger file would be refused when it is next read.
        if len(text := json.dumps(document, indent=2) + "\n") <= MAX_FILE_BYTES:
            return text
    raise BadInputError(say("tiles.file.too_much_else"))


def check_region(region: Rect, min_size_px: tuple[int, int] = (MIN_SIDE_PX, MIN_SIDE_PX)) -> None:
    if not all(least <= side <= MAX_SIDE_PX for least, side in zip(min_size_px, region[2:], strict=True)):
        raise BadInputError(
            say(
                "tiles.limit.size",
                min_width=min_size_px[0],
                min_height=min_size_px[1],
                max_width=MAX_SIDE_PX,
                max_height=MAX_SIDE_PX,
            )
        )
    if min(region.left, region.top) < -(2**31) or max(region.right, region.bottom) >= 2**31:
        raise BadInputError(say("tiles.limit.off_desktop"))
    if region.pixels > MAX_TOTAL_PIXELS:
        raise BadInputError(say("tiles.limit.pixels", limit=f"{MAX_TOTAL_PIXELS:,}"))


def check_registrations(registrations: Collection[Registration]) -> None:
    for producer, region in registrations:
        if type(producer) is not int or not 1 <= producer <= MAX_PRODUCER:
            raise BadInputError(say("tiles.limit.producer", limit=MAX_PRODUCER))
        check_region(region)
    producers, regions = [each.producer for each in registrations], [each.region for each in registrations]
    if len(registrations) > MAX_REGISTRATIONS:
        raise BadInputError(say("tiles.limit.count", limit=MAX_REGISTRATIONS))
    if twice := [producer for producer in producers if producers.count(producer) > 1]:
        raise BadInputError(say("tiles.limit.twice", producer=twice[0]))
    if len(set(regions)) < len(regions):
        raise BadInputError(say("tiles.limit.same_region"))
    if sum(region.pixels for region in regions) > MAX_TOTAL_PIXELS:
        raise BadInputError(say("tiles.limit.all_pixels", limit=f"{MAX_TOTAL_PIXELS:,}"))
    if regions and (
        max((all_ := enclosing(regions))[2:]) > MAX_SIDE_PX or all_.pixels > MAX_ENCLOSING_PIXELS
    ):
        raise BadInputError(say("tiles.limit.spread", side=MAX_SIDE_PX, limit=f"{MAX_ENCLOSING_PIXELS:,}"))


def region_around(tile: Rect) -> Rect:
    """The tile's own rectangle, widened if that is too small to register."""
    width, height = max(tile.width, MIN_SIDE_PX), max(tile.height, MIN_SIDE_PX)
    return Rect(tile.left - (width - tile.width) // 2, tile.top - (height - tile.height) // 2, width, height)


def _document(text: str) -> dict[str, Any]:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise BadInputError(
            say("tiles.file.not_json", line=error.lineno, cause=error.msg, hint=_FIND_AGAIN)
        ) from error
    except (ValueError, RecursionError) as error:
        raise BadInputError(say("tiles.file.too_complex", hint=_FIND_AGAIN)) from error
    if not isinstance(document, dict):
        raise BadInputError(say("tiles.file.not_an_object", hint=_FIND_AGAIN))
    return document
