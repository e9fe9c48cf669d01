"""One value over the time of a replay: as points to plot, as CSV and as a funscript."""

import bisect
import math
from array import array
from collections.abc import Iterable, Iterator

import msgspec

from sensa_tray.runtime.pacing import politely

Point = tuple[float, float | None]
Action = tuple[int, int]

# Changes that are closer than this are one movement. Before a later one, the value has been holding.
_LONGEST_MOVE_MS = 150
_MOVE_AFTER_HOLD_MS = 20
_TOLERANCE_PERCENT = 1


class Trace:
    """Only the changes are kept. A value holds until the next."""

    def __init__(self) -> None:
        self._times_s = array("d")
        # NaN stands for no value.
        self._values = array("d")
        self._last: float | None = math.nan

    def __len__(self) -> int:
        return len(self._times_s)

    def add(self, t_s: float, value: float | None) -> bool:
        """Whether it was a change."""
        if value == self._last:
            return False
        self._last = value
        self._times_s.append(t_s)
        self._values.append(math.nan if value is None else value)
        return True

    def points(self, end_s: float) -> Iterator[Point]:
        yield from politely(map(self._point, range(len(self))))
        if self and end_s > self._times_s[-1]:
            yield end_s, self._last

    def outline(self, from_s: float, to_s: float, columns: int) -> list[Point]:
        """At most four points for each column: its lowest, its highest, a gap, and its last."""
        if not self or to_s < from_s:
            return []
        edges_s = (from_s + (to_s - from_s) * column / columns for column in range(columns))
        edges = [*(bisect.bisect_left(self._times_s, s) for s in edges_s), bisect.bisect(self._times_s, to_s)]
        kept = {max(edges[0] - 1, 0)}
        for column in politely(range(columns)):
            kept.update(self._telling(range(edges[column], edges[column + 1])))
        points = [self._point(index) for index in sorted(kept)]
        return [*points, (to_s, points[-1][1])]

    def _telling(self, indexes: range) -> list[int]:
        values = self._values
        numbers = [index for index in indexes if not math.isnan(values[index])]
        gap = next((index for index in indexes if math.isnan(values[index])), None)
        extremes = [pick(numbers, key=values.__getitem__) for pick in (min, max) if numbers]
        return [*extremes, *([] if gap is None else [gap]), *indexes[-1:]]

    def _point(self, index: int) -> Point:
        value = self._values[index]
        return self._times_s[index], None if math.isnan(value) else value


def as_csv(points: Iterable[Point]) -> str:
    rows = (f"{t_s:.4f},{'' if value is None else f'{value:.6f}'}\n" for t_s, value in points)
    return "time_s,value\n" + "".join(rows)


def as_funscript(points: Iterable[Point], *, is_level: bool) -> str:
    """Without a value, a level is 0 and a position holds, as on a device."""
    actions = [{"at": at_ms, "pos": percent} for at_ms, percent in _thinned(_actions(points, is_level))]
    return msgspec.json.encode(
        {"version": "1.0", "inverted": False, "range": 100, "actions": actions}
    ).decode()


def _actions(points: Iterable[Point], is_level: bool) -> Iterator[Action]:
    """A player moves in a straight line from one action to the next, so a hold needs one at its end."""
    last: Action | None = None
    for t_s, value in points:
        if value is None and not is_level:
            continue
        at_ms = round(t_s * 1000)
        if last and at_ms - last[0] > _LONGEST_MOVE_MS:
            yield at_ms - _MOVE_AFTER_HOLD_MS, last[1]
        # A tap's rise and fall share one moment, and actions cannot.
        last = max(at_ms, last[0] + 1 if last else 0), round(100 * (value or 0.0))
        yield last


def _thinned(actions: Iterator[Action]) -> Iterator[Action]:
    """Leaves out those that a straight line between their neighbours passes within the tolerance."""
    if (anchor := next(actions, None)) is None:
        return
    yield anchor
    last, lowest, highest = anchor, -math.inf, math.inf
    for action in actions:
        if not lowest <= (action[1] - anchor[1]) / (action[0] - anchor[0]) <= highest:
            yield last
            anchor, lowest, highest = last, -math.inf, math.inf
        rise, run_ms = action[1] - anchor[1], action[0] - anchor[0]
        # Off stays off: no line may pass through a rest at 1%.
        tolerance = _TOLERANCE_PERCENT if action[1] else 0
        lowest, highest = max(lowest, (rise - tolerance) / run_ms), min(highest, (rise + tolerance) / run_ms)
        last = action
    if last is not anchor:
        yield last
