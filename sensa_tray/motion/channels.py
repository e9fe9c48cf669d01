"""The channels that profiles speak of, each 0 to 1."""

from typing import Literal, get_args

PositionChannel = Literal["stroke", "surge", "sway", "twist", "roll", "pitch", "valve"]
LevelChannel = Literal["vibrate", "vibrate2", "vibrate3", "suck", "rotate", "constrict", "thrust"]
Channel = Literal[PositionChannel, LevelChannel]

POSITION_CHANNELS: tuple[str, ...] = get_args(PositionChannel)
LEVEL_CHANNELS: tuple[str, ...] = get_args(LevelChannel)

# The device or feature that a mapping is aimed at (None for all), and its channel.
Route = tuple[str | None, str]


def route_label(route: Route) -> str:
    device, channel = route
    return channel if device is None else f"{channel}@{device}"
