"""Runs unsaved drafts on the live input."""

from collections.abc import Sequence
from pathlib import Path

from sensa_tray.config.drafts import profile_of
from sensa_tray.config.profile import LoadedProfile
from sensa_tray.config.profile_warnings import warnings
from sensa_tray.control.snapshot import MappingStatus
from sensa_tray.errors import BadInputError, FieldError
from sensa_tray.features.profiles.api import CheckedDraft, MappingPreview, Preview, PreviewDraft, ReadPreview
from sensa_tray.motion.plan import Plan
from sensa_tray.runtime.page_sessions import PageSessions
from sensa_tray.runtime.preview_engine import PreviewEngine
from sensa_tray.runtime.service import Context
from sensa_tray.signals.events import Event

CURVE_SAMPLES = 65


class RunningDraft:
    def __init__(self, context: Context, plan: Plan) -> None:
        self.preview = PreviewEngine(context, plan)
        self._extremes: dict[int, tuple[float, float]] = {}

    def read(self) -> Preview:
        self._extremes = {}
        self.preview.catch_up(self._note_extremes)
        self._note_extremes(())
        engine = self.preview.engine
        mappings = []
        for index, (mapping, curve) in enumerate(
            zip(engine.wiring.mappings, engine.plan.curves, strict=True)
        ):
            spec, reading = mapping.spec, mapping.signal.reading
            number = reading.value if reading else None
            share = None if number is None else spec.calibrated(number)
            status = MappingStatus(
                spec.signal, spec.channel, spec.device, number, mapping.value, mapping.reason
            )
            point = None if share is None else (share, curve(share))
            mappings.append(MappingPreview(status, point, self._extremes.get(index)))
        reasons = {name: signal.reason for name, signal in engine.wiring.signals.items() if signal.reason}
        return Preview(engine.signal_values(), reasons, mappings, engine.channel_values())

    def close(self) -> None:
        self.preview.close()

    def _note_extremes(self, events: Sequence[Event]) -> None:
        for index, mapping in enumerate(self.preview.engine.wiring.mappings):
            if reading := mapping.signal.reading:
                low, high = self._extremes.get(index, (reading.value, reading.value))
                self._extremes[index] = min(low, reading.value), max(high, reading.value)


class Previews:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.sessions: PageSessions[RunningDraft] = PageSessions()

    def check(self, command: PreviewDraft) -> CheckedDraft:
        profile = profile_of(command.draft)
        try:
            # Spatial whatever the draft says: a tracker is calibrated before it is allowed to drive.
            plan = Plan(profile.signals, profile.mappings, allow_spatial=True)
        except FieldError as error:
            raise BadInputError(error.fault, error.key) from error
        with self.sessions.lock:
            if running := self.sessions.get(command.session):
                running.preview.use(plan)
            else:
                running = self.sessions.put(command.session, RunningDraft(self._context, plan))
            readings = list(running.preview.engine.signal_values())
        inputs = [step / (CURVE_SAMPLES - 1) for step in range(CURVE_SAMPLES)]
        curves = [[round(curve(x), 4) for x in inputs] for curve in plan.curves]
        return CheckedDraft(warnings(LoadedProfile("", Path(), "", profile, plan)), curves, readings)

    def read(self, command: ReadPreview) -> Preview | None:
        with self.sessions.lock:
            running = self.sessions.get(command.session)
            return running.read() if running else None
