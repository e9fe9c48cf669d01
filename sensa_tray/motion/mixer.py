"""Chooses among the mappings of one channel."""

from collections.abc import Sequence
from functools import partial

from sensa_tray.motion.channels import Route
from sensa_tray.motion.mapping import Mapping
from sensa_tray.motion.offers import Offers
from sensa_tray.motion.permit import Permit
from sensa_tray.signals.node import Node


class Channels:
    """Every route's value, written by its mixer."""

    def __init__(self) -> None:
        self.values: dict[Route, float | None] = {}
        self.live: set[Route] = set()
        self.changed = True


class Mixer(Node):
    """The largest level wins; of positions, the first that has a value."""

    def __init__(self, mappings: Sequence[Mapping], permit: Permit, channels: Channels) -> None:
        self.inputs = self.mappings = mappings
        self.route = mappings[0].spec.route
        self._is_level = mappings[0].spec.drives_level
        self._offers = Offers()
        for number, mapping in enumerate(mappings):
            mapping.offer = partial(self._offers.put, number)
        self._permit = permit
        self._channels = channels
        channels.values[self.route] = None

    @property
    def reason(self) -> str:
        return "; ".join(dict.fromkeys(mapping.reason for mapping in self.mappings if mapping.reason))

    def update(self, now_s: float) -> bool:
        value = self._offers.largest() if self._is_level else self._offers.first()
        channels, intensity = self._channels, self._permit.intensity
        if value is None:
            channels.live.discard(self.route)
        else:
            # Less intensity shortens a stroke about its middle.
            value = value * intensity if self._is_level else value * intensity + (1 - intensity) / 2
            channels.live.add(self.route)
        if value != channels.values[self.route]:
            channels.values[self.route] = value
            channels.changed = True
        return False
