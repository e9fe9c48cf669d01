"""Reads a group of parameters that share a name and differ in their endings.

Rules that this file keeps:
- Some endings say whether anything is there at all. They may be stale, as the game does not repeat them.
- The measurement itself must not be stale, nor stuck, unless it serves as a gate.
- Nothing waits for the rest of a group.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sensa_tray.messages import say
from sensa_tray.signals.choice import AMBIGUOUS, ambiguity
from sensa_tray.signals.contest import STALE, UNHEARD
from sensa_tray.signals.node import NEVER, TOO_WIDE, Node, Reading, Signal, too_wide
from sensa_tray.signals.patterns import canonical
from sensa_tray.signals.spec import View
from sensa_tray.signals.store import Entry, Source
from sensa_tray.signals.tracking.plain_pattern import PlainPattern
from sensa_tray.signals.vector import Vector

Group = Mapping[str, Entry]
_Key = tuple[Source, str]


class Measurement(NamedTuple):
    values: tuple[float, ...]
    time_s: float
    source: str
    stuck_s: float


class Reports(Node):
    """Subclasses name the endings and say when a group holds no measurement."""

    # Every ending that such a group can have, with "" last.
    endings: Sequence[str]
    # The endings that `absence` reads.
    conditions: Sequence[str]
    # What a measured ending holds if it has never been sent.
    resting = 0.0

    def __init__(self, path: str, measured: Sequence[str], view: View, max_hold_s: float) -> None:
        self.measurement: Measurement | None = None
        self.reason = UNHEARD
        self.breaks = 0
        self._pattern = PlainPattern(path)
        self.spatial = self._pattern.spatial
        self._measured = measured
        self._as_gate = view is View.GATE
        self._max_hold_s = NEVER if self._as_gate or not max_hold_s else max_hold_s
        self._groups: dict[_Key, dict[str, Entry]] = {}
        # The groups that changed or have a measurement, the last one heard at the end.
        self._busy: dict[_Key, None] = {}
        self._followed: _Key | None = None

    def absence(self, group: Group) -> str:
        """A clause that says why the group measures nothing now, or nothing."""
        raise NotImplementedError

    def sought(self) -> list[str]:
        found = list(self._pattern.alternatives)
        for base in self._pattern.alternatives:
            segments = base.split("/")
            while segments and segments[-1] == "**":
                segments.pop()
            # A wildcard covers the ending too, unless the ending has segments of its own.
            for ending in {*self._measured, *self.conditions}:
                if segments:
                    last = segments[-1] if segments[-1] == "*" else segments[-1] + ending
                    found.append("/".join([*segments[:-1], last]))
                if "/" in ending:
                    found.append(f"{base}/**")
        return found

    def give_up(self) -> bool:
        if self._pattern.has_wildcard:
            self.has_given_up, self.problem = True, too_wide("; ".join(self._pattern.alternatives))
        return self.has_given_up

    def watches(self, name: str) -> bool:
        base, ending = self._split(name)
        wanted = ending in self._measured or ending in self.conditions
        return wanted and self._pattern.matches(base)

    def named(self) -> list[str]:
        endings = dict.fromkeys((*self._measured, self.conditions[0]))
        bases = self._pattern.alternatives
        return [base + ending for base in bases for ending in ([""] if base.endswith("*") else endings)]

    def heard(self, entry: Entry, changed: bool, now_s: float) -> bool:
        base, ending = self._split(entry.name)
        self._groups.setdefault((entry.source, base), {})[ending] = entry
        self._busy.pop((entry.source, base), None)
        self._busy[entry.source, base] = None
        return True

    def may_stick(self, entry: Entry) -> bool:
        return self._max_hold_s < NEVER and self._split(entry.name)[1] in self._measured

    def dropped(self, entry: Entry) -> None:
        base, ending = self._split(entry.name)
        group = self._groups.get((entry.source, base), {})
        group.pop(ending, None)
        if not group:
            self._groups.pop((entry.source, base), None)
        self._busy[entry.source, base] = None

    def update(self, now_s: float) -> bool:
        before = self.measurement, self.reason
        if self.has_given_up:
            self.measurement, self.reason, self.wake_s = None, TOO_WIDE, NEVER
            return before != (None, TOO_WIDE)
        valid: dict[_Key, Measurement] = {}
        for key in self._busy:
            result = self._measure(self._groups.get(key, {}), key[0], now_s)
            if isinstance(result, str):
                self.reason = result
            else:
                valid[key] = result
        self._busy = dict.fromkeys(valid)
        if self._pattern.partials:
            existing = self._pattern.partials.intersection(base for _, base in self._groups)
            valid = {
                key: each for key, each in valid.items() if not self._pattern.is_displaced(key[1], existing)
            }
        self.wake_s = min((each.stuck_s for each in valid.values()), default=NEVER)
        followed, self.measurement, self.problem = None, None, ""
        if len(valid) == 1:
            (followed, self.measurement), self.reason = valid.popitem(), ""
        elif valid:
            self.reason = AMBIGUOUS
            path = "; ".join(self._pattern.alternatives)
            self.problem = ambiguity(path, [(base, source.name) for source, base in valid])
        self.breaks += followed != self._followed
        self._followed = followed
        return (self.measurement, self.reason) != before

    def _split(self, name: str) -> tuple[str, str]:
        name = canonical(name)
        ending = next(filter(name.endswith, self.endings))
        return name.removesuffix(ending), ending

    def _measure(self, group: Group, source: Source, now_s: float) -> Measurement | str:
        if not group:
            return UNHEARD
        if absence := self.absence(group):
            return absence
        heard = [group[ending] for ending in self._measured if ending in group]
        if not heard:
            return say("signals.report_unheard", name=self._measured[0] or "proximity")
        if all(entry.stale for entry in heard) and not (self._as_gate and source.alive):
            return STALE
        # A new sender, or a new hit, is a change even at the same place.
        arrival = group.get(self.conditions[0], heard[0])
        stuck_s = max(entry.changed_s for entry in (*heard, arrival)) + self._max_hold_s
        if now_s >= stuck_s:
            return say("signals.stuck", seconds=f"{self._max_hold_s:g}")
        values = tuple(float(group[each].value) if each in group else self.resting for each in self._measured)
        return Measurement(values, max(entry.received_s for entry in heard), source.name, stuck_s)


class ReportedNumber(Signal):
    """One report, or the length of three."""

    def __init__(self, reports: Reports) -> None:
        self.inputs, self.spatial = (reports,), reports.spatial
        self._reports = reports

    def named(self) -> Sequence[str]:
        return self._reports.named()

    def update(self, now_s: float) -> bool:
        reports, found = self._reports, self._reports.measurement
        if found is None:
            return self.publish(None, reports.reason)
        value = found.values[0] if len(found.values) == 1 else math.hypot(*found.values)
        return self.publish(Reading(value, found.time_s, found.source, "", reports.breaks))


class ReportedVector(Vector):
    def __init__(self, reports: Reports) -> None:
        super().__init__(dict.fromkeys("xyz", ""))
        self.inputs, self.spatial = (reports,), reports.spatial
        self._reports = reports

    def named(self) -> Sequence[str]:
        return self._reports.named()

    def update(self, now_s: float) -> bool:
        reports, found = self._reports, self._reports.measurement
        if found is None:
            return self.publish(None, reports.reason)
        return self.publish_values(found.values, found.time_s, found.source, reports.breaks)
