"""Calibration and the avatar's target selectors."""

import contextlib
import statistics
import threading
from collections.abc import Sequence

from sensa_tray.control.commands import Activate
from sensa_tray.control.snapshot import Snapshot
from sensa_tray.errors import BadInputError, SensaError
from sensa_tray.features.calibration.api import (
    FOLLOWS_PARTNER,
    SMALLEST_RANGE,
    Measured,
    MeasureMapping,
    SaveCalibration,
)
from sensa_tray.features.calibration.countdown import count_down
from sensa_tray.features.calibration.mount import MountEditor
from sensa_tray.features.calibration.settings import SPATIAL
from sensa_tray.features.vrchat.api import WriteParameter
from sensa_tray.messages import say
from sensa_tray.motion.mapping_spec import MappingSpec
from sensa_tray.runtime.service import Context, Handlers, Report, Service
from sensa_tray.signals.events import Event, Listed
from sensa_tray.signals.tracking.selectors import SELECTOR_PREFIX, Selectors

_SAVED_DECIMALS = 5
_CHANGED = say("calibration.profile_changed")


class CalibrationService(Service):
    tables = (SPATIAL,)
    status_keys = (FOLLOWS_PARTNER,)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._selectors: Selectors | None = None
        self._chosen_s: float | None = None
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._mount = MountEditor(context, self._closed)

    def handlers(self) -> Handlers:
        return {MeasureMapping: self._measure, SaveCalibration: self._save, **self._mount.handlers()}

    def start(self) -> None:
        self.settings_changed()

    def settings_changed(self) -> None:
        settings, engine = SPATIAL.of(self.context.settings.current), self.context.engine
        wanted = settings.restore_selection or settings.activate_on_selection
        with self._lock:
            if wanted and self._selectors is None:
                self._selectors = Selectors()
                self._selectors.hear(self._known_selectors(), 0.0)
                engine.add_listener(self._hear)
            elif not wanted:
                self._selectors = None
                engine.remove_listener(self._hear)

    def tick(self, now_s: float) -> None:
        settings, send = SPATIAL.of(self.context.settings.current), self.context.controller.send
        with self._lock:
            restoring = (
                self._selectors.restorations(now_s) if self._selectors and settings.restore_selection else {}
            )
            chosen_s, self._chosen_s = self._chosen_s, None
        # Both can be refused: by a stop, or in a run that has no game.
        with contextlib.suppress(SensaError):
            if chosen_s and settings.activate_on_selection and not self.context.view.permit.active:
                send(Activate(seen=chosen_s))
        with contextlib.suppress(SensaError):
            for name, value in restoring.items():
                send(WriteParameter(name, value))

    def report(self, core: Snapshot) -> Report:
        return Report({FOLLOWS_PARTNER: self._mount.has_partner})

    def close(self) -> None:
        self._closed.set()

    def _known_selectors(self) -> list[Event]:
        """For when the settings are switched on in mid-game."""
        return [
            Listed(entry.source.name, {entry.name: entry.value}, entry.source.avatar_id)
            for entry in self.context.view.entries()
            if entry.name.startswith(SELECTOR_PREFIX) and entry.source.alive
        ]

    def _hear(self, events: Sequence[Event], now_s: float) -> None:
        with self._lock:
            if self._selectors and self._selectors.hear(events, now_s):
                self._chosen_s = None if self.context.latch.is_closed else now_s

    def _measure(self, command: MeasureMapping) -> Measured:
        engine, notify = self.context.engine, self.context.notify
        spec = self._mapping(command.mapping)
        count_down(self.context, command.countdown_s, self._closed)
        engine.settle()
        view = self.context.view
        first = view.mapping(command.mapping)
        if first is None or first.spec != spec:
            raise SensaError(_CHANGED)
        values: list[float] = []

        def note(*step: object) -> None:
            if (reading := view.mapping(command.mapping)) and reading.value is not None:
                values.append(reading.value)

        note()
        engine.add_listener(note)
        self._closed.wait(command.seconds)
        engine.remove_listener(note)
        if command.countdown_s:
            notify("countdown", say("calibration.ended"))
        last = view.mapping(command.mapping)
        if last is None or last.generation is not first.generation:
            raise SensaError(_CHANGED)
        if not values:
            raise SensaError(say("calibration.no_value", signal=spec.signal, reason=last.reason))
        return Measured(min(values), max(values), statistics.median(values), len(values))

    def _save(self, command: SaveCalibration) -> tuple[float, float]:
        spec = self._mapping(command.mapping)
        if command.signal not in ("", spec.signal):
            raise SensaError(_CHANGED)
        start, end = (round(number, _SAVED_DECIMALS) for number in command.input)
        if abs(end - start) < SMALLEST_RANGE:
            raise SensaError(say("calibration.hardly_moved", signal=spec.signal))
        if command.keep_direction and spec.input[0] > spec.input[1]:
            start, end = end, start
        self.context.profile.edit({("mappings", command.mapping, "input"): [start, end]})
        self.context.engine.settle()
        return start, end

    def _mapping(self, position: int) -> MappingSpec:
        mappings = self.context.profile.current.profile.mappings
        if position >= len(mappings):
            raise BadInputError(say("calibration.no_such_mapping", number=position + 1, count=len(mappings)))
        return mappings[position]
