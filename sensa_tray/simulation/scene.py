"""What a scene is, and playing one as the game would send it."""

import struct
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from sensa_tray.signals.events import Event, Received, Traffic, Value

SOURCE = "simulation"
FRAME_S = 1 / 60


class Scene:
    """A little performance for one built-in profile."""

    profile = "default"
    # Inputs other than OSC that the scene provides, once started.
    registrations: tuple[Path, ...] = ()
    posy_url: str | None = None

    def start(self, scratch: Path) -> None:
        """Open whatever the scene needs. `scratch` is a folder that lasts until `close`."""

    def values_at(self, t_s: float) -> dict[str, Value]:
        """Every avatar parameter at this time, in the order in which the game would send them."""
        return {}

    def is_frozen_at(self, t_s: float) -> bool:
        """Whether the game has a hitch, in which it sends nothing."""
        return False

    def close(self) -> None:
        """Also called if `start` failed."""


class Sender:
    """Sends as the game does: 32-bit floats, and only what changed."""

    def __init__(self, source: str = SOURCE) -> None:
        self._source = source
        self._sent: dict[str, Value] = {}

    def events(self, values: dict[str, Value]) -> list[Event]:
        events: list[Event] = []
        for name, value in values.items():
            if isinstance(value, float):
                (value,) = struct.unpack("f", struct.pack("f", value))
            if self._sent.get(name) != value:
                self._sent[name] = value
                events.append(Received(self._source, name, value))
        return events or [Traffic(self._source)]


def play(scene: Scene, post: Callable[[Sequence[Event]], None], done: threading.Event) -> None:
    """Until `done` is set."""
    sender, start_s = Sender(), time.perf_counter()
    while not done.wait(FRAME_S):
        t_s = time.perf_counter() - start_s
        if not scene.is_frozen_at(t_s):
            post(sender.events(scene.values_at(t_s)))
