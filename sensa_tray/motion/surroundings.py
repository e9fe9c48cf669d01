"""What the feels are told of a running engine. Read it on the engine's thread."""

from collections.abc import Callable, Iterator, Sequence

from sensa_tray.motion.channels import LEVEL_CHANNELS, Route
from sensa_tray.motion.engine import Engine
from sensa_tray.motion.mapping import Mapping
from sensa_tray.signals.node import NEVER
from sensa_tray.signals.store import Source

# The game sends these of any avatar.
_BUILT_IN = ("VelocityX", "AngularY", "Upright", "Grounded", "Voice", "Viseme", "AFK")


class EngineSurroundings:
    def __init__(self, engine: Callable[[], Engine]) -> None:
        self._engine = engine

    @property
    def intensity(self) -> float:
        return self._engine().permit.intensity

    @property
    def heard_s(self) -> float:
        return self._engine().permit.last_input_s

    @property
    def live_until_s(self) -> float:
        store = self._engine().store
        heard = (each.heard_s for each in store.sources.values() if each.alive and _is_game(each))
        return max(heard, default=-NEVER) + store.source_timeout_s

    def lead(self, routes: Sequence[Route]) -> tuple[object, float]:
        engine = self._engine()
        channels, intensity = engine.wiring.channels, engine.permit.intensity
        live = [route for route in routes if route in channels.live]
        if not live:
            return None, 0.0
        is_level = live[0][1] in LEVEL_CHANNELS
        route = max(live, key=lambda each: channels.values[each] or 0.0) if is_level else live[0]
        mapping = channels.mixers[route].leader
        return (mapping, mapping.breaks, intensity), mapping.ceiling * intensity

    def allowance(self, routes: Sequence[Route]) -> float:
        ceilings = (each.ceiling for each in self._mappings(routes) if each.is_allowed)
        return max(ceilings, default=0.0) * self.intensity

    def gives_speed(self, routes: Sequence[Route]) -> bool:
        return all(each.spec.response == "speed" for each in self._mappings(routes))

    def is_touched(self, routes: Sequence[Route]) -> bool:
        return any(each.value is not None and each.signal.is_touched for each in self._mappings(routes))

    def _mappings(self, routes: Sequence[Route]) -> Iterator[Mapping]:
        mixers = self._engine().wiring.channels.mixers
        return (mapping for route in routes if route in mixers for mapping in mixers[route].mappings)


def _is_game(source: Source) -> bool:
    """Another program's traffic must not keep an idle level on."""
    return bool(source.avatar_id) or any(name in source.entries for name in _BUILT_IN)
