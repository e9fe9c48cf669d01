"""The numbers that an operation can be given besides its inputs."""

from typing import NamedTuple


class Settings(NamedTuple):
    time_s: float
    threshold: float
    release_threshold: float
    frequency_hz: float
    amplitude: float
    offset: float
    weights: tuple[float, ...]
    opposed: bool
