"""Gathers one tracker's fields, which arrive one by one in any order, into whole samples.

Rules that this file keeps:
- A sample is handed on when all its fields have come. The game leaves out those that did not change,
  so it is also handed on after a short quiet, or when the next one begins. Until then the last one holds.
- A step that comes late may find the rest of a sample, and further samples behind it. Where these begin
  is unknown, so none is handed on before the next quiet.
- A value that is wrong by itself ends the last sample at once: no later field could put it right.
- Only a clock that was heard, and is not stale, dates a sample. The other fields may be of any age.
- With no clock, the newest change that was heard dates a sample, and no measurement may be stale.
"""

from msgspec import Struct, field

from sensa_tray.messages import say
from sensa_tray.signals.contest import STALE, UNHEARD
from sensa_tray.signals.node import NEVER, SLACK_S
from sensa_tray.signals.store import Entry
from sensa_tray.signals.tracking.family import Family, InvalidSampleError, Metrics

QUIET_S = 0.010
LONGEST_WAIT_S = 0.030


class Sample(Struct, frozen=True):
    metrics: Metrics
    time_s: float


class _Burst(Struct):
    """Every field as last heard, and which of them have come since the last sample."""

    values: dict[str, float] = field(default_factory=dict)
    orders: dict[str, int] = field(default_factory=dict)
    clock_s: float | None = None
    come: set[str] = field(default_factory=set)
    first_s: float = NEVER
    # False while it holds only repeats, which are no part of the next sample.
    has_news: bool = False
    # It holds several samples whose bounds are unknown.
    is_backlog: bool = False

    def emptied(self) -> "_Burst":
        return _Burst(dict(self.values), dict(self.orders), self.clock_s)


class Instance:
    def __init__(self, family: Family, prefix: str, source: str, life_s: float) -> None:
        self.prefix = prefix
        self.source = source
        self.sample: Sample | None = None
        self.reason = UNHEARD
        # Counts the times that it lost its sample.
        self.losses = 0
        self._family = family
        self._life_s = life_s
        self._burst = _Burst()
        self._stale: set[str] = set()
        # What had come when the present burst seemed to begin. `settle` decides whether it was a sample.
        self._earlier: _Burst | None = None
        # The last step that found a burst overdue.
        self._late_s = NEVER
        self._due_s = NEVER
        self._expires_s = NEVER

    @property
    def is_empty(self) -> bool:
        return not self._burst.values

    def hear(self, name: str, entry: Entry, now_s: float) -> None:
        family, value = self._family, float(entry.value)
        written = entry.order != self._burst.orders.get(name, 0)
        if written or value != self._burst.values.get(name):
            self._take(name, value, entry.order, now_s)
        burst = self._burst
        if name == family.clock:
            burst.clock_s = entry.changed_s if entry.order and not entry.stale else None
            if entry.stale:
                self._lose(STALE)
        elif not family.clock:
            self._date_by(name, entry)
        if written and name in family.fields:
            burst.come.add(name)
        if written and not burst.is_backlog:
            self._hand_on_if_whole(now_s)

    def forget(self, name: str) -> None:
        self._burst.values.pop(name, None)
        self._burst.orders.pop(name, None)
        self._burst.come.discard(name)
        self._stale.discard(name)
        # A forgotten field must not pass for one that never left 0, so wait for the clock again.
        self._burst.clock_s = None
        self._lose(UNHEARD)

    def settle(self, now_s: float) -> float:
        """Bring `sample` up to date, and return when that is next needed."""
        if self._earlier:
            self._resolve(self._earlier, now_s)
        if now_s >= self._due_s:
            self._hand_on()
        if self.sample and self.sample.time_s > now_s + SLACK_S:
            self._lose(say("signals.track.future_sample"))
        if self.sample and now_s >= self._expires_s:
            # The next sample has begun in time, and only waits for its quiet.
            clock_s = self._burst.clock_s
            if clock_s is not None and clock_s > max(self.sample.time_s, now_s - LONGEST_WAIT_S):
                return self._due_s
            stuck = say("signals.stuck", seconds=f"{self._life_s:g}")
            self._lose(say("signals.track.expired") if self._family.clock else stuck)
        return min(self._due_s, self._expires_s)

    def _date_by(self, name: str, entry: Entry) -> None:
        if not entry.stale:
            self._stale.discard(name)
            burst = self._burst
            if entry.order and (burst.clock_s is None or entry.changed_s > burst.clock_s):
                burst.clock_s = entry.changed_s
        elif name not in self._family.lasting:
            self._stale.add(name)
            self._lose(STALE)

    def _take(self, name: str, value: float, order: int, now_s: float) -> None:
        burst, family = self._burst, self._family
        is_news = value != burst.values.get(name) or not burst.orders.get(name)
        if now_s >= self._due_s:
            self._earlier, self._late_s = (burst, now_s) if burst.has_news else (None, NEVER)
            burst = self._burst = burst.emptied()
        elif is_news and name in burst.come and not burst.is_backlog:
            if now_s == self._late_s:
                self._enter_backlog()
            elif family.can_be_whole(burst.come):
                self._earlier = burst
                burst = self._burst = burst.emptied()
        burst.has_news |= is_news
        burst.values[name], burst.orders[name] = value, order
        # The further fields of a burst's first step change neither time.
        if now_s != burst.first_s:
            burst.first_s = min(burst.first_s, now_s)
            self._wait_from(now_s)
        if fault := family.fault(name, value):
            self._lose(fault)

    def _enter_backlog(self) -> None:
        # If every step is late, no quiet is ever seen, and the end of the last backlog has to serve.
        if self._earlier and self._earlier.is_backlog:
            self._decode(self._earlier)
        self._earlier, self._burst.is_backlog = None, True

    def _wait_from(self, now_s: float) -> None:
        self._due_s = min(now_s + QUIET_S, self._burst.first_s + LONGEST_WAIT_S) - SLACK_S

    def _hand_on_if_whole(self, now_s: float) -> None:
        come, earlier, family = self._burst.come, self._earlier, self._family
        if earlier is None or now_s != self._late_s:
            if family.is_whole(come):
                self._hand_on()
        # Otherwise the rest of the step decides, unless this can only be the end of the earlier sample.
        elif not family.can_be_whole(earlier.come) and self._completes(earlier):
            self._hand_on()

    def _completes(self, earlier: _Burst) -> bool:
        come = self._burst.come
        return come.isdisjoint(earlier.come) and self._family.is_whole(come | earlier.come)

    def _resolve(self, earlier: _Burst, now_s: float) -> None:
        self._earlier = None
        burst, family = self._burst, self._family
        # A step that came late finds the rest of a sample waiting. That was no quiet.
        may_go_on = now_s - earlier.first_s < LONGEST_WAIT_S or not family.can_be_whole(earlier.come)
        if family.is_whole(burst.come) or self._completes(earlier):
            self._hand_on()
        elif may_go_on and burst.come.isdisjoint(earlier.come):
            burst.come |= earlier.come
            burst.first_s, burst.has_news = earlier.first_s, True
            self._wait_from(now_s)
        else:
            self._decode(earlier)

    def _hand_on(self) -> None:
        self._decode(self._burst)
        self._burst = self._burst.emptied()
        self._due_s = self._late_s = NEVER
        self._earlier = None

    def _decode(self, burst: _Burst) -> None:
        family = self._family
        if self._stale or (burst.clock_s is None and not family.clock):
            self._lose(STALE if self._stale else UNHEARD)
            return
        if burst.clock_s is None:
            self._lose(
                STALE
                if burst.orders.get(family.clock)
                else say("signals.track.field_unheard", names=family.clock)
            )
            return
        try:
            # The clock first: "switched off" explains the cleared fields that go with it.
            for name in (family.clock, *burst.values) if family.clock else burst.values:
                if fault := family.fault(name, burst.values[name]):
                    raise InvalidSampleError(fault)
            metrics = family.decode(burst.values, burst.orders)
        except InvalidSampleError as error:
            self._lose(str(error))
            return
        frozen = self.sample is not None and self.sample.time_s == burst.clock_s
        frozen |= burst.first_s < NEVER and burst.first_s - burst.clock_s > family.frozen_life_s
        life_s = min(self._life_s, family.frozen_life_s) if frozen else self._life_s
        self.sample, self.reason = Sample(metrics, burst.clock_s), ""
        self._expires_s = burst.clock_s + life_s + SLACK_S

    def _lose(self, reason: str) -> None:
        self.losses += self.sample is not None
        self.sample, self.reason, self._expires_s = None, reason, NEVER
        self._earlier = None
