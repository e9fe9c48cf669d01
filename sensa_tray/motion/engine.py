"""The one step that live runs and replays share: events and the time in, channel values out."""

from collections.abc import Iterable

from msgspec import Struct

from sensa_tray.messages import say
from sensa_tray.motion import events as told
from sensa_tray.motion.channels import LEVEL_CHANNELS, Route, is_narrowed, route_label
from sensa_tray.motion.permit import Permit
from sensa_tray.motion.plan import Plan, Wiring
from sensa_tray.signals.builder import Shared
from sensa_tray.signals.events import (
    Alive,
    AvatarChange,
    Event,
    Learned,
    Listed,
    Lost,
    Received,
    Traffic,
    Unconfirmed,
)
from sensa_tray.signals.graph import Graph
from sensa_tray.signals.ogb.parts import Parts
from sensa_tray.signals.ogb.reach import Reach
from sensa_tray.signals.store import Source, Store


class Output(Struct, gc=False):
    values: dict[Route, float | None]
    # Levels that rose above their value and fell again within this step.
    taps: dict[Route, float]
    # Another plan is in force, so whatever the last one set going must stop first.
    reloaded: bool


class Engine:
    def __init__(self, plan: Plan, source_timeout_s: float = 2.0) -> None:
        # Takes effect at the next `Reload`.
        self.plan = plan
        # What the devices react to. Takes effect at the next step.
        self.reaches: frozenset[Reach] = frozenset()
        self.permit = Permit()
        self.graph = Graph(self._note_peaks)
        self.store = Store(self.graph, source_timeout_s)
        self._peaks: dict[Route, float] = {}
        self._reloaded = False
        self._avatar_id = ""
        self._wire({})

    @property
    def driving(self) -> bool:
        """Whether devices need their lease renewed, which levels at zero do not."""
        channels = self.wiring.channels
        return any(channels.values[route] or route[1] not in LEVEL_CHANNELS for route in channels.live)

    @property
    def parts(self) -> Parts | None:
        """None if the profile reads no body contact."""
        parts = self.wiring.shared.get(Parts)
        return parts if isinstance(parts, Parts) else None

    def next_deadline_s(self) -> float:
        """When a step is needed even if no event comes."""
        return min(self.graph.next_wake_s(), self.store.next_expiry_s(), self.permit.lapses_s)

    def step(self, events: Iterable[Event], now_s: float) -> Output | None:
        """None if no channel changed."""
        store, permit = self.store, self.permit
        if self.reaches is not self.wiring.reaches:
            self._narrow()
        # Before the events: traffic that ends a silence does not undo it.
        store.expire(now_s)
        if now_s >= permit.lapses_s:
            permit.revoke(say("motion.by.idle"))
            self.graph.refresh_all()
        for event in events:
            if type(event) is Received:
                store.write(event.source, event.name, event.value, now_s, event.age_s)
                permit.last_input_s = now_s
            else:
                self._apply(event, now_s)
        self.graph.update(now_s)
        channels = self.wiring.channels
        if not channels.changed:
            self._peaks.clear()
            return None
        taps = {route: peak for route, peak in self._peaks.items() if peak > (channels.values[route] or 0)}
        output = Output(dict(channels.values), taps, self._reloaded)
        self._peaks.clear()
        channels.changed = self._reloaded = False
        return output

    def signal_values(self) -> dict[str, float | None]:
        signals = self.wiring.signals
        return {label: value for name in signals for label, value in signals[name].shown(name).items()}

    def channel_values(self) -> dict[str, float | None]:
        values = self.wiring.channels.values.copy()
        return {route_label(route): value for route, value in values.items() if not is_narrowed(route)}

    def _apply(self, event: Event, now_s: float) -> None:
        match event:
            case Traffic(source):
                self.store.touch(source, now_s)
                self.permit.last_input_s = now_s
            case Alive(source):
                self.store.touch(source, now_s)
            case Unconfirmed(source, names) if source in self.store.sources:
                self.store.forget_listed(self.store.sources[source], names)
            case Listed(source, values, avatar_id, valueless):
                self.store.fill(source, values, now_s)
                listed = self.store.sources[source]
                self.store.note_names(listed, valueless, now_s)
                if avatar_id and not listed.avatar_id:
                    listed.avatar_id = avatar_id
                    if self._avatar_id not in ("", avatar_id):
                        self._revoke(say("motion.by.avatar"))
                    self._avatar_id = avatar_id
            case Learned(source):
                if self.parts and source in self.store.sources:
                    self.parts.recall(self.store.sources[source], event)
                    self.graph.refresh_all()
            case AvatarChange(source, avatar_id):
                self._change_avatar(self.store.touch(source, now_s), avatar_id, now_s)
            case Lost(name):
                self._peaks.clear()
                for each in self.store.sources.values():
                    if each.alive and name in (None, each.name):
                        self.store.lose(each, now_s)
            case told.SetSourceTimeout(seconds):
                self.store.source_timeout_s = seconds
            case _:
                self._obey(event, now_s)
                self._peaks.clear()
                self.graph.refresh_all()

    def _obey(self, event: Event, now_s: float) -> None:
        permit = self.permit
        match event:
            case told.Halt():
                if not permit.halted:
                    permit.halted_s = now_s
                permit.halted = True
                permit.revoke(say("motion.by.stop"))
                self.graph.reset()
            case told.Release() if permit.halted:
                permit.halted = False
                if event.doubts_held:
                    self.store.doubt_held(permit.halted_s, now_s)
                self.graph.reset()
            case told.Pause(reason, True):
                permit.pauses[reason] = None
            case told.Pause(reason):
                permit.pauses.pop(reason, None)
            case told.SetActivation(True):
                permit.activate(now_s)
            case told.SetActivation(_, reason):
                permit.revoke(reason)
            case told.SetIntensity(intensity):
                permit.intensity = min(intensity, 1.0) if intensity > 0 else 0.0
            case told.Reload(keep_activation):
                if not keep_activation:
                    permit.revoke(say("motion.by.profile"))
                self._wire(self.wiring.shared)
                self._reloaded = True

    def _change_avatar(self, source: Source, avatar_id: str, now_s: float) -> None:
        # After a start in mid-game the avatar may be unknown, and in doubt it counts as another.
        if avatar_id != self._avatar_id and (self._avatar_id or source.entries):
            self._revoke(say("motion.by.avatar"))
        source.avatar_id = self._avatar_id = avatar_id
        self.permit.last_input_s = now_s
        self.store.clear(source)
        self._peaks.clear()
        self.graph.reset()
        if any(node.has_given_up for node in self.graph.nodes):
            # This avatar may have fewer parameters.
            self._wire(self.wiring.shared)
            self._reloaded = True

    def _revoke(self, reason: str) -> None:
        self.permit.revoke(reason)
        self.graph.refresh_all()

    def _wire(self, inherited: Shared) -> None:
        plan = self.plan
        self.permit.allow_spatial = plan.allow_spatial
        self.wiring = Wiring(plan, self.permit, inherited)
        self.wiring.narrow_to(self.reaches)
        self.graph.use(self.wiring.roots)
        self.graph.introduce(self.store.rewatch(), veterans=set(inherited.values()))

    def _narrow(self) -> None:
        veterans = set(self.graph.nodes)
        self.wiring.narrow_to(self.reaches)
        self.graph.use(self.wiring.roots)
        self.graph.introduce(self.store.rewatch(), veterans)

    def _note_peaks(self, now_s: float) -> None:
        self.graph.update(now_s)
        channels = self.wiring.channels
        for route in channels.live:
            if route[1] in LEVEL_CHANNELS:
                self._peaks[route] = max(channels.values[route] or 0.0, self._peaks.get(route, 0.0))
