"""The channels that profiles speak of, each 0 to 1."""

from typing import Literal, get_args

PositionChannel = Literal["stroke", "surge", "sway", "twist", "roll", "pitch", "valve"]
LevelChannel = Literal["vibrate", "vibrate2", "vibrate3", "suck", "rotate", "constrict", "thrust"]
Channel = Literal[PositionChannel, LevelChannel]

POSITION_CHANNELS: tuple[str, ...] = get_args(PositionChannel)
LEVEL_CHANNELS: tuple[str, ...] = get_args(LevelChannel)

# The device or feature that a mapping is aimed at (None for all), and its channel.
Route = tuple[str | None, str]


# No device's name holds a line break.
_NARROWED = "\n"


def narrowed_route(route: Route, reach: object) -> Route:
    """The same route, for the devices that react only to `reach`."""
    return f"{_NARROWED}{reach!r}{route[0] or ''}", route[1]


def is_narrowed(route: Route) -> bool:
    return route[0] is not None and route[0].startswith(_NARROWED)


def route_label(route: Route) -> str:
    device, channel = route
    return channel if device is None else f"{channel}@{device}"
