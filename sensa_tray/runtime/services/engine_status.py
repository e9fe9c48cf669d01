"""Shows the engine's state. It only reads, so it works while the engine is hung."""

import time

from sensa_tray.control.commands import ListParameters
from sensa_tray.control.snapshot import MappingStatus, Parameter, Snapshot
from sensa_tray.motion.channels import route_label
from sensa_tray.runtime.service import Handlers, Service
from sensa_tray.signals.store import Entry

# The engine steps at least once a second.
_HUNG_AFTER_S = 3.0


class EngineStatusService(Service):
    def handlers(self) -> Handlers:
        return {ListParameters: self._list_parameters}

    def report(self, snapshot: Snapshot) -> None:
        loop = self.context.loop
        engine, wiring = loop.engine, loop.engine.wiring
        snapshot.paused = list(engine.permit.pauses)
        snapshot.intensity = engine.permit.intensity
        snapshot.hearing = any(source.alive for source in list(engine.store.sources.values()))
        snapshot.signals = engine.signal_values()
        snapshot.channels = engine.channel_values()
        for mixer in wiring.mixers:
            if wiring.channels.values[mixer.route] is None:
                snapshot.reasons[route_label(mixer.route)] = mixer.reason
        for mapping in wiring.mappings:
            spec, reading = mapping.spec, mapping.signal.reading
            number = reading.value if reading else None
            snapshot.mappings.append(
                MappingStatus(spec.signal, spec.channel, spec.device, number, mapping.value, mapping.reason)
            )
        for node in engine.graph.nodes:
            if problem := node.problem:
                snapshot.faults[problem] = problem
        if time.perf_counter() - loop.stepped_s > _HUNG_AFTER_S:
            snapshot.faults["engine"] = "The engine has stalled, so devices are stopped. Restart Sensa Tray."
            _blank_channels(snapshot, "the engine has stalled")
        if self.context.latch.is_set:
            _blank_channels(snapshot, "the emergency stop is on")

    def _list_parameters(self, command: ListParameters) -> list[Parameter]:
        now_s = time.perf_counter()
        return [parameter_of(entry, now_s) for entry in self.context.loop.engine.store.entries()]


def _blank_channels(snapshot: Snapshot, reason: str) -> None:
    snapshot.channels = dict.fromkeys(snapshot.channels)
    snapshot.reasons = dict.fromkeys(snapshot.channels, reason)


def parameter_of(entry: Entry, now_s: float) -> Parameter:
    value = entry.value
    return Parameter(
        name=entry.name,
        value=value,
        type="bool" if isinstance(value, bool) else "int" if isinstance(value, int) else "float",
        source=entry.source.name,
        age_s=max(now_s - entry.changed_s, 0.0),
        stale=entry.stale,
        used=entry.watched,
    )
