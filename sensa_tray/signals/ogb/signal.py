"""The `ogb` signal: the largest of some features over some parts."""

from typing import Annotated

from msgspec import Meta

from sensa_tray.errors import FieldError, suggestion
from sensa_tray.messages import say
from sensa_tray.signals.contest import STALE, UNHEARD, Contest
from sensa_tray.signals.node import MAX_MATCHES, NEVER, TOO_WIDE, Signal, too_wide
from sensa_tray.signals.ogb.names import KINDS, FeatureName
from sensa_tray.signals.ogb.parts import Part, Parts
from sensa_tray.signals.patterns import canonical
from sensa_tray.signals.spec import DEFAULT_MAX_HOLD_S, Builder, MaxHoldSeconds, SignalSpec, View
from sensa_tray.signals.speed import SpeedMeter

Paths = str | tuple[str, ...]
Feature = tuple[Part, FeatureName]

_IGNORES = {
    "self": say("signals.ignores_own"),
    "others": say("signals.ignores_others"),
    "kind": say("signals.ignores_kind"),
}


class OgbSpec(SignalSpec, tag="ogb", frozen=True, kw_only=True):
    path: Annotated[Paths, Meta(description="socket, plug, zone or *, then / and an id or *.")] = "*"
    exclude: Annotated[Paths, Meta(description="Parts to leave out, written like path.")] = ()
    features: Annotated[tuple[FeatureName, ...], Meta(min_length=1, description="The kinds of contact.")] = (
        "touch_others",
        "pen_others",
        "frot_others",
    )
    max_hold_s: MaxHoldSeconds = DEFAULT_MAX_HOLD_S

    def build(self, builder: Builder, view: View) -> Signal:
        return OgbSignal(self, builder.shared(Parts), view)

    def has_own_speed(self) -> bool:
        return True


def selectors(paths: Paths, key: str) -> set[str]:
    found = set()
    for path in [paths] if isinstance(paths, str) else paths:
        kind, _, part_id = (word.strip() for word in path.partition("/"))
        if kind.lower() not in (*KINDS, "*"):
            raise FieldError(
                key, say("signals.no_such_kind_of_part", kind=kind, hint=suggestion(kind, (*KINDS, "*")))
            )
        if "/" in part_id:
            raise FieldError(key, say("signals.part_path_too_long", path=path))
        found.add(f"{kind.lower()}/{canonical(part_id) or '*'}")
    return found


class OgbSignal(Signal):
    def __init__(self, spec: OgbSpec, parts: Parts, view: View) -> None:
        self.inputs = (parts,)
        self._parts = parts
        self._included, self._excluded = selectors(spec.path, "path"), selectors(spec.exclude, "exclude")
        self._features = spec.features
        self._as_speed = view is View.SPEED
        self._contest: Contest[Feature] = Contest(view, spec.max_hold_s)
        # The chosen features of each part that is there and is selected.
        self._chosen: dict[Part, list[FeatureName]] = {}
        self._meters: dict[Feature, SpeedMeter] = {}
        self._touched: set[Feature] = set()
        self._moving: dict[Part, float] = {}
        # Why the contact that each of these parts has does not count.
        self._ignored: dict[Part, str] = {}
        self._started = False

    @property
    def leader(self) -> Feature | None:
        """The part and feature that the reading comes from."""
        return self._contest.winner

    def update(self, now_s: float) -> bool:
        parts = self._parts.changed if self._started else list(self._parts)
        self._started = True
        if self.has_given_up:
            self.wake_s = NEVER
            return self.publish(None, TOO_WIDE)
        included, excluded = self._included, self._excluded
        parts = [
            p for p in parts if not included.isdisjoint(p.selectors) and excluded.isdisjoint(p.selectors)
        ]
        most = MAX_MATCHES // max(self._parts.dependant_count, 1)
        if len(parts) + len(self._chosen) > most and sum(p.present for p in {*parts, *self._chosen}) > most:
            self.has_given_up, self.problem = True, too_wide("; ".join(sorted(included)))
            return self.update(now_s)
        if self._moving:
            parts = parts + [part for part, still_s in self._moving.items() if still_s <= now_s]
        for part in parts:
            self._read(part, now_s)
        self.is_touched = bool(self._touched)
        reading, reason = self._contest.result(now_s)
        if reason == UNHEARD:
            # The game sends no value that has never left 0.
            live = next((p for p, chosen in self._chosen.items() if chosen and p.body.source.alive), None)
            if live:
                reading, reason = self._contest.unheard_rest(live.body.source, now_s), ""
        if reason == STALE:
            reason = self._why_ignored(parts) or reason
        else:
            self._ignored.clear()
        self.wake_s = min([self._contest.wake_s, *self._moving.values()])
        return self.publish(reading, reason)

    def _why_ignored(self, changed: list[Part]) -> str:
        """A contact that it does not read explains more than an old silence of one that it does."""
        for part in changed:
            self._ignored.pop(part, None)
            for feature in part.rules.LEAVES if part.present else ():
                level, leaves = part.rules.measure(feature)
                is_fresh = any(not part.leaves[leaf].stale for leaf in leaves if leaf in part.leaves)
                if level > 0 and is_fresh and feature not in self._features:
                    party = feature.partition("_")[2]
                    reads_party = any(each.endswith(party) for each in self._features)
                    self._ignored[part] = _IGNORES["kind" if reads_party else party]
        return next(iter(self._ignored.values()), "")

    def _read(self, part: Part, now_s: float) -> None:
        self._moving.pop(part, None)
        if not part.present:
            for feature in self._chosen.pop(part, ()):
                self._withdraw((part, feature))
            return
        if part not in self._chosen:
            self._chosen[part] = [name for name in self._features if name in part.rules.LEAVES]
        for feature in self._chosen[part]:
            self._enter(part, feature, now_s)

    def _enter(self, part: Part, feature: FeatureName, now_s: float) -> None:
        key = part, feature
        level, leaves = part.rules.measure(feature)
        entries = [part.leaves[leaf] for leaf in leaves if leaf in part.leaves]
        if not entries:
            self._withdraw(key)
            return
        value = min(max(level, 0.0), 1.0)
        stale = all(entry.stale for entry in entries)
        if self._as_speed:
            (self._touched.add if value and not stale else self._touched.discard)(key)
            velocity = part.leaves.get(f"{leaves[0]}_SenderVelocityMagnitude")
            if velocity and part.name.generation == "sps3":
                # The reported speed lingers after a contact, and on a socket starts a metre away.
                value = max(velocity.value, 0.0) * part.body.speed_scale if value else 0.0
                entries.append(velocity)
            else:
                value = self._measured_speed(key, value, stale, now_s)
        if close := part.leaves.get(f"{leaves[0]}Close"):
            entries.append(close)
        self._contest.enter(
            key,
            value,
            part.body.source,
            stale=stale,
            changed_s=max(entry.changed_s for entry in entries),
            heard_s=max(entry.received_s for entry in entries),
        )

    def _measured_speed(self, key: Feature, level: float, stale: bool, now_s: float) -> float:
        if stale:
            self._meters.pop(key, None)
            return 0.0
        meter = self._meters.get(key) or self._meters.setdefault(key, SpeedMeter(level, now_s))
        meter.note(level, now_s)
        if now_s < meter.still_s:
            self._moving[key[0]] = min(meter.still_s, self._moving.get(key[0], meter.still_s))
        return meter.speed_at(now_s)

    def _withdraw(self, key: Feature) -> None:
        self._contest.withdraw(key)
        self._touched.discard(key)
        self._meters.pop(key, None)
