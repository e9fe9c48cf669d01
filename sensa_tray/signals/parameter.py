"""The `parameter` signal: one parameter, or the largest that a pattern matches."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta

from sensa_tray.signals.contest import Contest
from sensa_tray.signals.node import NEVER, TOO_WIDE, Signal, too_wide
from sensa_tray.signals.patterns import canonical
from sensa_tray.signals.spec import DEFAULT_MAX_HOLD_S, Builder, MaxHoldSeconds, SignalSpec, View
from sensa_tray.signals.store import Entry
from sensa_tray.signals.tracking.plain_pattern import PlainPattern


class ParameterSpec(SignalSpec, tag="parameter", frozen=True, kw_only=True):
    path: Annotated[
        str | tuple[str, ...],
        Meta(description="A parameter's name, or a pattern in which * is any text in a segment."),
    ]
    max_hold_s: MaxHoldSeconds = DEFAULT_MAX_HOLD_S

    def build(self, builder: Builder, view: View) -> Signal:
        text = self.path if isinstance(self.path, str) else ";".join(self.path)
        return ParameterSignal(PlainPattern(text), Contest(view, self.max_hold_s))


class ParameterSignal(Signal):
    def __init__(self, pattern: PlainPattern, contest: Contest[Entry]) -> None:
        self.spatial = pattern.spatial
        self._pattern = pattern
        self._contest = contest
        # Kept only for a path that may be a parameter's very name: all that match, and those so named.
        self._matched: dict[Entry, None] = {}
        self._namesakes: dict[Entry, str] = {}

    def sought(self) -> Sequence[str]:
        return self._pattern.alternatives

    def watches(self, name: str) -> bool:
        return self._pattern.admits(name)

    def give_up(self) -> bool:
        if self._pattern.has_wildcard:
            self.has_given_up, self.problem = True, too_wide("; ".join(self._pattern.alternatives))
        return self.has_given_up

    def named(self) -> Sequence[str]:
        return self._pattern.alternatives

    def heard(self, entry: Entry, changed: bool, now_s: float) -> bool:
        if self._pattern.partials and entry not in self._matched:
            self._matched[entry] = None
            if (name := canonical(entry.name)) in self._pattern.partials:
                self._namesakes[entry] = name
                for other in self._matched:
                    self._enter(other)
        self._enter(entry)
        return True

    def _enter(self, entry: Entry) -> None:
        if self._namesakes and self._pattern.is_displaced(entry.name, self._namesakes.values()):
            self._contest.withdraw(entry)
            return
        self._contest.enter(
            entry,
            float(entry.value),
            entry.source,
            stale=entry.stale,
            changed_s=entry.changed_s,
            heard_s=entry.received_s,
        )

    def may_stick(self, entry: Entry) -> bool:
        return bool(entry.value) and self._contest.max_hold_s < NEVER

    def dropped(self, entry: Entry) -> None:
        self._matched.pop(entry, None)
        self._namesakes.pop(entry, None)
        self._contest.withdraw(entry)

    def update(self, now_s: float) -> bool:
        if self.has_given_up:
            self.wake_s = NEVER
            return self.publish(None, TOO_WIDE)
        reading, reason = self._contest.result(now_s)
        self.wake_s = self._contest.wake_s
        return self.publish(reading, reason)
