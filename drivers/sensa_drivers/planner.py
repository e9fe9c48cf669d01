"""What to write to one device, and when. Pure: the time is an argument.

Values replace each other and nothing queues. Whoever feeds a device holds a lease, which each
call renews; when it runs out, the device stops. Levels at zero need none.
"""

import math
from collections.abc import Iterable, Mapping
from enum import Enum

from sensa_drivers.features import Description, Feature, Kind, Limits, default_limits, with_shared_speeds
from sensa_drivers.levels import Level
from sensa_drivers.link import Write
from sensa_drivers.positions import Position

LEASE_S = 0.5
_WIDENING_TICK_S = 0.02

Values = Mapping[str, float | None]


class Stop(Enum):
    """The order to stop the whole device."""

    STOP = "stop"


def _checked(value: float | None) -> float | None:
    if value is None or not math.isfinite(value):
        return None
    return 0.0 if value < 0 else 1.0 if value > 1 else value


class Planner:
    """One for each connection. The first thing that it asks for is a stop."""

    def __init__(self, description: Description, limits: Mapping[str, Limits]) -> None:
        self._timing = description.timing
        limits = with_shared_speeds(description.features, limits)
        self._levels: dict[str, Level] = {}
        self._positions: dict[str, Position] = {}
        for feature in description.features:
            if feature.kind is Kind.LEVEL:
                self._levels[feature.name] = Level(feature, _limits_of(feature, limits), self._timing.gap_s)
            else:
                self._positions[feature.name] = Position(feature, _limits_of(feature, limits), self._timing)
        self._parts: dict[str, Level | Position] = {**self._levels, **self._positions}
        self._thrusts = [level for level in self._levels.values() if level.feature.thrusts]
        self._values: dict[str, float] = {}
        self._lease_end_s = math.inf
        self._jogs: dict[str, float] = {}
        self._jog_end_s = math.inf
        self._stop_wanted = True
        self._next_slot_s = -math.inf
        self._written_s = -math.inf
        self._widen_s = math.inf
        # True from when a lease runs out until it is next renewed.
        self.lease_expired = False

    def set_limits(self, limits: Mapping[str, Limits]) -> None:
        """What is narrowed applies at once. What is widened ramps in, from the next `take`."""
        limits = with_shared_speeds([part.feature for part in self._parts.values()], limits)
        for part in self._parts.values():
            part.set_limits(_limits_of(part.feature, limits))
        self._widen_s = -math.inf

    def drive(self, values: Values, now_s: float) -> None:
        """Take the newest values. A feature that is left out has none."""
        self._expire(now_s)
        before, self._values = self._values, self._known(values)
        is_active = any(value or name in self._positions for name, value in self._values.items())
        self._lease_end_s = now_s + LEASE_S if is_active else math.inf
        self.lease_expired = False
        self._follow(before, self._values, now_s)

    def jog(self, values: Values, now_s: float) -> None:
        """Override some features, under a lease of their own."""
        self._expire(now_s)
        self._set_jogs(self._known(values), now_s)

    def ease(self, features: Iterable[str]) -> None:
        """The next values of these positions do not continue the last ones."""
        for name in self._positions.keys() & features:
            self._positions[name].ease()

    def halt(self, now_s: float) -> None:
        """Discard all that is pending, and stop the device."""
        self._values, self._jogs = {}, {}
        self._lease_end_s = self._jog_end_s = math.inf
        self._stop_wanted = True
        for part in self._parts.values():
            part.halt(now_s)

    @property
    def wants_stop(self) -> bool:
        return self._stop_wanted

    def due_s(self) -> float:
        """When `take` should next be called, unless new values come first."""
        if self._stop_wanted:
            return -math.inf
        timing = self._timing
        paced_s = self._written_s + timing.keep_alive_s if timing.keep_alive_s < math.inf else math.inf
        due_s = min(self._lease_end_s, self._jog_end_s, self._widen_s)
        for level in self._levels.values():
            due_s = min(due_s, level.off_due_s(timing.gap_s))
            if level.rises_at_once:
                due_s = min(due_s, self._next_slot_s - timing.early_s)
            elif not level.is_settled:
                paced_s = -math.inf
            elif level.sent_step:
                paced_s = min(paced_s, level.sent_s + timing.refresh_s)
        if not self._is_thrusting():
            for position in self._positions.values():
                paced_s = min(paced_s, position.due_s())
        return min(due_s, max(paced_s, self._next_slot_s))

    def take(self, now_s: float) -> Write | Stop | None:
        """What must be written now. It counts as written."""
        self._expire(now_s)
        if now_s >= self._widen_s:
            self._widen(now_s)
        if self._stop_wanted:
            self._stop_wanted = False
            self._written_s = now_s
            return Stop.STOP
        if now_s < self.due_s():
            return None
        timing = self._timing
        in_slot = now_s >= self._next_slot_s
        may_rise = now_s >= self._next_slot_s - timing.early_s
        keep_alive = now_s >= self._written_s + timing.keep_alive_s
        levels = {}
        for name, level in self._levels.items():
            # Ahead of its slot a level may rise but not fall, so that a tap lasts for a whole gap.
            rested = may_rise and (level.rises_at_once or now_s >= level.sent_s + timing.gap_s)
            if in_slot or rested or now_s >= level.off_due_s(timing.gap_s):
                step = level.take_step(now_s)
                if (
                    step != level.sent_step
                    or keep_alive
                    or (step and now_s >= level.sent_s + timing.refresh_s)
                ):
                    levels[name] = level.sent_step = step
                    level.sent_s = now_s
        moves = {}
        if self._is_thrusting():
            for position in self._positions.values():
                position.forget()
        elif may_rise:
            for name, position in self._positions.items():
                if (move := position.take_move(now_s)) is not None:
                    moves[name] = move
        self._next_slot_s = min(max(now_s, self._next_slot_s), now_s + timing.early_s) + timing.gap_s
        if not (levels or moves or keep_alive):
            return None
        self._written_s = now_s
        return Write(levels, moves, {name: level.sent_step for name, level in self._levels.items()})

    def take_stop(self, now_s: float) -> Write | Stop | None:
        """Like `take`, for a device that has fallen behind: only a stop, or levels that switch off."""
        self._expire(now_s)
        if self._stop_wanted:
            return self.take(now_s)
        off = {
            name: 0 for name, level in self._levels.items() if now_s >= level.off_due_s(self._timing.gap_s)
        }
        for name in off:
            self._levels[name].sent_step = 0
        return (
            Write(off, {}, {name: level.sent_step for name, level in self._levels.items()}) if off else None
        )

    def outputs(self) -> dict[str, float | None]:
        """What each feature was last told, from 0 to 1."""
        return {
            name: None if part.sent_step is None else part.sent_step / part.feature.steps
            for name, part in self._parts.items()
        }

    def _widen(self, now_s: float) -> None:
        bounds = [bound for part in self._parts.values() for bound in part.bounds]
        for bound in bounds:
            bound.advance(now_s)
        self._widen_s = now_s + _WIDENING_TICK_S if any(bound.is_widening for bound in bounds) else math.inf

    def _is_thrusting(self) -> bool:
        """Where a device has both, one motor does both, so positions give way to a thrust speed."""
        return bool(self._thrusts) and any(level.sent_step for level in self._thrusts)

    def _known(self, values: Values) -> dict[str, float]:
        return {
            name: checked
            for name, value in values.items()
            if name in self._parts and (checked := _checked(value)) is not None
        }

    def _set_jogs(self, jogs: dict[str, float], now_s: float) -> None:
        before, self._jogs = self._jogs, jogs
        self._jog_end_s = now_s + LEASE_S if jogs else math.inf
        self.ease(before.keys() ^ jogs.keys())
        self._follow(before, jogs, now_s)

    def _follow(self, before: dict[str, float], after: dict[str, float], now_s: float) -> None:
        for name in before.keys() | after.keys():
            self._parts[name].follow(self._jogs.get(name, self._values.get(name)), now_s)
        nothing_left = before and not self._values and not self._jogs
        # A soft start is the one move too long to be left to finish.
        if nothing_left and any(position.is_starting(now_s) for position in self._positions.values()):
            self.halt(now_s)

    def _expire(self, now_s: float) -> None:
        if now_s >= self._lease_end_s:
            self.halt(now_s)
            self.lease_expired = True
        elif now_s >= self._jog_end_s:
            self._set_jogs({}, now_s)


def _limits_of(feature: Feature, limits: Mapping[str, Limits]) -> Limits:
    return limits.get(feature.name) or default_limits(feature.kind)
