"""One device's feels: the values of its channels in, the values for its driver out."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from sensa_tray.motion.channels import LEVEL_CHANNELS, Route
from sensa_tray.motion.feels.follow import MOVE_TICK_S, Follower, Pace
from sensa_tray.motion.feels.levels import Vibration
from sensa_tray.motion.feels.spec import Feel
from sensa_tray.motion.feels.strokes import AutoStroke, Sway
from sensa_tray.motion.feels.switches import FrozenFade, Sleeper
from sensa_tray.signals.node import NEVER

_LEVEL_TICK_S = 0.02
# Often enough to renew a device's lease.
_IDLE_TICK_S = 0.1
_IDLE_RISE_S = 1.0


class Surroundings(Protocol):
    """What a feel must know besides the values, so that it adds nothing that is not allowed."""

    @property
    def intensity(self) -> float: ...

    @property
    def heard_s(self) -> float:
        """When any input was last heard."""

    @property
    def live_until_s(self) -> float:
        """When the game counts as gone, unless it is heard again."""

    def lead(self, routes: Sequence[Route]) -> tuple[object, float]:
        """Of the mapping whose value is in use: its origin, and the most that it can give."""

    def gives_speed(self, routes: Sequence[Route]) -> bool:
        """Whether the profile drives these routes by speed alone."""

    def is_touched(self, routes: Sequence[Route]) -> bool:
        """Whether a contact whose speed they follow is still there."""

    def allowance(self, routes: Sequence[Route]) -> float:
        """The most that these routes may give now. 0 under a stop, a pause or a shut gate."""


class Part(NamedTuple):
    """A feature that has a feel."""

    name: str
    channel: str
    feel: Feel
    # For `auto`, those of a level.
    routes: Sequence[Route]
    pace: Pace = Pace(math.inf)
    wave_delay: float = 0.0


class _Level:
    """A motor or, with `auto`, a stroker that follows a level."""

    def __init__(self, part: Part) -> None:
        self.part, feel = part, part.feel
        self.due_s = NEVER
        self._auto = AutoStroke(feel, part.pace) if feel.name == "auto" else None
        self._vibration = None if feel.name in ("direct", "auto") else Vibration(feel, part.wave_delay)
        self._sleeper = Sleeper() if feel.sleep else None
        self._fade = FrozenFade() if feel.ease_frozen else None
        self._idle_from_s = NEVER

    def step(self, value: float | None, around: Surroundings, now_s: float) -> float | None:
        origin, ceiling = around.lead(self.part.routes) if value is not None else (None, 0.0)
        # The profile's ceiling and the intensity bound what a feel adds too.
        ceiling = max(ceiling, value or 0.0)
        contact = value / ceiling if value else value
        level = self._felt(contact, origin, around, now_s) * ceiling
        if self._fade:
            level *= self._fade.share(contact, now_s)
        if self._sleeper and not self._sleeper.is_awake(contact, now_s):
            level = 0.0
        if self._auto:
            stroke = self._auto.step(level, around.intensity, now_s)
            self.due_s = NEVER if stroke is None else now_s + MOVE_TICK_S
            return stroke
        self.due_s = now_s + _LEVEL_TICK_S if self._vibration and self._vibration.is_moving else NEVER
        if self.part.feel.idle and (idle := self._idle(around, now_s)):
            return max(level, idle)
        return None if value is None else level

    def _felt(self, contact: float | None, origin: object, around: Surroundings, now_s: float) -> float:
        vibration, routes = self._vibration, self.part.routes
        if vibration is None:
            return contact or 0.0
        if contact is not None and self.part.feel.name != "pulse" and around.gives_speed(routes):
            return vibration.follow_speed(contact, around.is_touched(routes), now_s)
        return vibration.step(contact, origin, now_s)

    def _idle(self, around: Surroundings, now_s: float) -> float:
        allowed = around.allowance(self.part.routes) if now_s < around.live_until_s else 0.0
        if not allowed:
            self._idle_from_s = NEVER
            return 0.0
        self._idle_from_s = min(self._idle_from_s, now_s)
        self.due_s = min(self.due_s, now_s + _IDLE_TICK_S, around.live_until_s)
        risen = min((now_s - self._idle_from_s) / _IDLE_RISE_S, 1.0)
        return min(self.part.feel.idle * around.intensity, allowed) * risen


class _Position:
    def __init__(self, part: Part) -> None:
        self.part = part
        self.due_s = NEVER
        self.follower = None if part.feel.name == "direct" else Follower(part.feel, part.pace)
        self._sleeper = Sleeper() if part.feel.sleep else None

    def step(self, value: float | None, around: Surroundings, now_s: float) -> float | None:
        if self._sleeper:
            whole = None if value is None else value / (around.intensity or 1.0)
            value = value if self._sleeper.is_awake(whole, now_s) else None
        if self.follower:
            value = self.follower.step(value, around.lead(self.part.routes)[0], around.heard_s, now_s)
            self.due_s = self.follower.due_s
        return value


class Feeling:
    def __init__(self, parts: Sequence[Part], stroke_name: str = "") -> None:
        """`stroke_name` is the feature whose movement `lively` follows."""
        self.parts = parts
        # When `step` is next needed, though no value changes.
        self.due_s = NEVER
        # The positions whose last value does not continue the one before.
        self.jumped: list[str] = []
        self._stroke_name = stroke_name
        self.reset()

    def reset(self) -> None:
        """Nothing is carried across a stop."""
        parts, self.due_s = self.parts, NEVER
        self._intensity: float | None = None
        self._fed = [
            _Level(part) if part.channel in LEVEL_CHANNELS or part.feel.name == "auto" else _Position(part)
            for part in parts
            if part.routes
        ]
        self._sways = {
            part.name: Sway(part.feel, part.channel)
            for part in parts
            if part.feel.name == "lively" and part.channel != "stroke" and not part.routes
        }

    def step(self, given: Mapping[str, float], around: Surroundings, now_s: float) -> dict[str, float]:
        values: dict[str, float | None] = dict(given)
        intensity, self.due_s, self.jumped = around.intensity, NEVER, []
        for each in self._fed:
            values[each.part.name] = each.step(given.get(each.part.name), around, now_s)
            self.due_s = min(self.due_s, each.due_s)
            if isinstance(each, _Position) and each.follower and each.follower.has_jumped:
                self.jumped.append(each.part.name)
        if intensity != self._intensity:
            self._intensity = intensity
            self.jumped += [*self._sways, *(part.name for part in self.parts if part.feel.name == "auto")]
        for name, sway in self._sways.items():
            values[name] = sway.step(
                values.get(self._stroke_name), intensity, self._stroke_name in self.jumped
            )
        return {name: value for name, value in values.items() if value is not None}
