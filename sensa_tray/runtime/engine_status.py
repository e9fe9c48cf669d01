"""The engine's part of the snapshot. It only reads, so it works while the engine is hung."""

import time

from sensa_tray.control.checks import Check, fault
from sensa_tray.control.snapshot import MappingStatus, Snapshot
from sensa_tray.messages import say
from sensa_tray.motion.channels import route_label
from sensa_tray.runtime.engine_loop import EngineLoop

# The engine steps at least once a second.
_HUNG_AFTER_S = 3.0


def report_engine(loop: EngineLoop, snapshot: Snapshot) -> list[Check]:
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
    # A signal that is built again for a device's own parts can have the same problem.
    problems = dict.fromkeys(node.problem for node in engine.graph.nodes)
    checks = [check for problem in problems for check in fault("signal", problem)]
    if time.perf_counter() - loop.stepped_s > _HUNG_AFTER_S:
        checks += fault("engine", say("runtime.engine_stalled"))
        _blank_channels(snapshot, say("runtime.because_stalled"))
    if snapshot.stopped:
        _blank_channels(snapshot, say("motion.stopped"))
    return checks


def _blank_channels(snapshot: Snapshot, reason: str) -> None:
    snapshot.channels = dict.fromkeys(snapshot.channels)
    snapshot.reasons = dict.fromkeys(snapshot.channels, reason)
