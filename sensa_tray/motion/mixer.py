"""Chooses among the mappings of one channel."""

from collections.abc import Sequence
from functools import partial

from sensa_tray.messages import say
from sensa_tray.motion.channels import Route
from sensa_tray.motion.easing import Easing
from sensa_tray.motion.mapping import Mapping
from sensa_tray.motion.offers import Offers
from sensa_tray.motion.permit import Permit
from sensa_tray.signals.node import NEVER, TICK_S, Node

# After a gap, a mapping's own smoothing may make up less than this at its own rate.
_LEAST_LAG = 0.1


class Channels:
    """Every route's value, written by its mixer."""

    def __init__(self) -> None:
        self.values: dict[Route, float | None] = {}
        self.live: set[Route] = set()
        self.changed = True
        self.mixers: dict[Route, Mixer] = {}


class Mixer(Node):
    """The largest level wins; of positions, the first that has a value.

    A position eases whenever its origin changes: the mapping, that mapping's `breaks`, or the intensity.
    One that comes back after having no value is eased by each driver, which knows where its device is.
    """

    def __init__(self, mappings: Sequence[Mapping], permit: Permit, channels: Channels, route: Route) -> None:
        self.inputs = self.mappings = mappings
        self.route = route
        self._is_level = mappings[0].spec.drives_level
        self._offers = Offers()
        for number, mapping in enumerate(mappings):
            mapping.offer = partial(self._offers.put, number)
        self._permit = permit
        self._channels = channels
        channels.values[self.route] = None
        channels.mixers[self.route] = self
        self._origin: tuple[int, int, float] | None = None
        self._easing: Easing | None = None
        self._last_position = 0.0
        self._lost_s = -NEVER

    @property
    def reason(self) -> str:
        reasons = list(dict.fromkeys(mapping.reason for mapping in self.mappings if mapping.reason))
        return _joined(reasons) if reasons else ""

    @property
    def leader(self) -> Mapping:
        """The mapping whose value the route has, if it has one."""
        return self.mappings[
            (self._offers.largest_number if self._is_level else self._offers.first_number) or 0
        ]

    def update(self, now_s: float) -> bool:
        value = self._level() if self._is_level else self._position(now_s)
        channels = self._channels
        if value is None:
            channels.live.discard(self.route)
        else:
            channels.live.add(self.route)
        if value != channels.values[self.route]:
            channels.values[self.route] = value
            channels.changed = True
        return False

    def _level(self) -> float | None:
        value = self._offers.largest()
        return None if value is None else value * self._permit.intensity

    def _position(self, now_s: float) -> float | None:
        number, value = self._offers.first_number, self._offers.first()
        had_value = self.route in self._channels.live
        self.wake_s = NEVER
        if number is None or value is None:
            if had_value:
                self._origin, self._easing, self._lost_s = None, None, now_s
            return None
        mapping, intensity = self.mappings[number], self._permit.intensity
        # Less intensity shortens a stroke about its middle.
        margin = (1 - intensity) / 2
        value, goal = value * intensity + margin, mapping.goal * intensity + margin
        origin = number, mapping.breaks, intensity
        if origin != self._origin:
            self._origin = origin
            # No driver sees a gap that began within this step.
            was_seen = had_value or now_s == self._lost_s
            if was_seen or abs(goal - value) >= _LEAST_LAG:
                self._easing = self._easing or Easing(self._last_position if was_seen else value)
                self._easing.restart(value, goal)
        if self._easing:
            value = self._easing.follow(value, goal, now_s)
            if self._easing.is_over:
                self._easing = None
            else:
                self.wake_s = now_s + TICK_S
        self._last_position = value
        return value


def _joined(clauses: Sequence[str]) -> str:
    """By halves, so that hundreds of them do not nest hundreds deep."""
    if len(clauses) == 1:
        return clauses[0]
    half = len(clauses) // 2
    return say("core.clauses", first=_joined(clauses[:half]), second=_joined(clauses[half:]))
