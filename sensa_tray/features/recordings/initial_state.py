"""Steps that bring a new engine to where a running one is, for a recording that starts in mid-run.

They rebuild the store (values, order, ages, staleness and liveness), the permit and learned lengths. What
else a signal has worked out from earlier values, such as a filter's state, starts afresh.
"""

from collections import defaultdict
from collections.abc import Iterator

from sensa_tray.inputs.recording import MAX_SECONDS, Step
from sensa_tray.motion import events as told
from sensa_tray.motion.permit import ACTIVATION_IDLE_S
from sensa_tray.runtime.engine_access import EngineView
from sensa_tray.signals.events import Alive, Event, Listed, Lost, Received, Value
from sensa_tray.signals.store import Entry, Source

# Keeps a line under the reader's limit, whatever the names hold.
_EVENTS_PER_STEP = 2000
# These share a line with a full step of writes.
_MAX_LEARNED = 256
# The first step has no values yet, so it must fall before the part that is plotted.
_LEAD_S = 0.001


def initial_state(view: EngineView) -> list[Step]:
    """On the engine's thread, between two steps."""
    permit, now_s = view.permit, view.stepped_s
    sources = sorted(view.sources().values(), key=lambda source: source.heard_s)
    steps = [step for source in sources for step in _steps_of(source)]
    if permit.active:
        steps.append(Step(min(permit.lapses_s - ACTIVATION_IDLE_S, now_s), [told.SetActivation(True)]))
    if permit.halted and any(step.t_s <= permit.halted_s for step in steps):
        # Begun again at its true time, since Resume doubts what was heard before it.
        steps.append(Step(permit.halted_s, [told.Release(), told.Halt()]))
    steps.sort(key=lambda step: step.t_s)
    # The traffic that kept each source alive between these steps is gone, so none may time out.
    opening: list[Event] = [told.SetSourceTimeout(MAX_SECONDS), told.SetIntensity(permit.intensity)]
    opening += [told.Pause(reason) for reason in permit.pauses]
    opening += [told.Halt()] if permit.halted else []
    opening += [Listed(source.name, {}, source.avatar_id) for source in sources]
    first = Step((steps[0].t_s if steps else now_s) - _LEAD_S, opening)
    steps.append(Step(now_s, [told.SetSourceTimeout(view.source_timeout_s)]))
    # After every step that is plotted, since rebuilding a value can cast a false vote.
    learned = view.learned()[:_MAX_LEARNED]
    return [first, *(Step(t_s, [*events, *learned] if t_s >= now_s else events) for t_s, events in steps)]


def _steps_of(source: Source) -> Iterator[Step]:
    entries = sorted(source.entries.values(), key=lambda entry: entry.order)
    stale = [entry for entry in entries if entry.stale]
    fresh = [entry for entry in entries if not entry.stale]
    lost_s = max((entry.received_s for entry in stale), default=-MAX_SECONDS)
    if stale:
        yield from _rebuilt(source, stale, -MAX_SECONDS)
        yield Step(lost_s, [Lost(source.name)])
    yield from _rebuilt(source, fresh, lost_s)
    yield Step(source.heard_s, [Alive(source.name) if source.alive else Lost(source.name)])


def _rebuilt(source: Source, entries: list[Entry], earliest_s: float) -> Iterator[Step]:
    listed: dict[float, dict[str, Value]] = defaultdict(dict)
    for entry in entries:
        if not entry.order:
            listed[max(entry.changed_s, earliest_s)][entry.name] = entry.value
    for t_s, values in listed.items():
        yield Step(t_s, [Listed(source.name, values)])
    heard = [entry for entry in entries if entry.order]
    t_s = max([earliest_s, *(entry.received_s for entry in heard)])
    # A value that was repeated needs two writes: one for when it changed, one for when it was last heard.
    writes = [(entry, entry.changed_s) for entry in heard if entry.changed_s != entry.received_s]
    writes += [(entry, entry.received_s) for entry in heard]
    events: list[Event] = [
        Received(source.name, entry.name, entry.value, t_s - at_s) for entry, at_s in writes
    ]
    for start in range(0, len(events), _EVENTS_PER_STEP):
        yield Step(t_s, events[start : start + _EVENTS_PER_STEP])
