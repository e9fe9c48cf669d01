"""Centres and turns the `partner` signal of the profile in use."""

import threading

from sensa_tray.errors import SensaError
from sensa_tray.features.calibration.api import CentrePartner, MountStatus, ResetCentre, ShowMount, TurnMount
from sensa_tray.features.calibration.countdown import count_down
from sensa_tray.messages import say
from sensa_tray.runtime.service import Context, Handlers
from sensa_tray.signals.geometry import length
from sensa_tray.signals.partner.mount import FULL_ANGLES_M, MOST_CENTRE_DEG, lean_of
from sensa_tray.signals.partner.signal import Partner, PartnerSpec


class MountEditor:
    """Of several `partner` signals, it edits the first."""

    def __init__(self, context: Context, closed: threading.Event) -> None:
        self._context = context
        self._closed = closed

    def handlers(self) -> Handlers:
        return {
            ShowMount: self._show,
            CentrePartner: self._centre,
            ResetCentre: lambda command: self._save("centre", None),
            TurnMount: lambda command: self._save("rotation", command.rotation_deg),
        }

    @property
    def has_partner(self) -> bool:
        return self._find() is not None

    def _find(self) -> tuple[str, PartnerSpec] | None:
        signals = self._context.profile.current.profile.signals
        return next(((name, spec) for name, spec in signals.items() if isinstance(spec, PartnerSpec)), None)

    def _needed(self) -> tuple[str, PartnerSpec]:
        if found := self._find():
            return found
        raise SensaError(say("calibration.no_partner"))

    def _show(self, command: ShowMount) -> MountStatus | None:
        found = self._find()
        return found and MountStatus(found[1].rotation, found[1].centre)

    def _centre(self, command: CentrePartner) -> MountStatus:
        name, _ = before = self._needed()
        count_down(self._context, command.countdown_s, self._closed)
        self._context.engine.settle()
        signal = self._context.view.signal(name)
        if self._find() != before or not isinstance(signal, Partner):
            raise SensaError(say("calibration.profile_changed"))
        position = signal.position
        if position is None:
            raise SensaError(say("calibration.no_position", reason=signal.reason))
        if length(position) < FULL_ANGLES_M:
            raise SensaError(say("calibration.too_deep"))
        lean_deg = [round(angle, 1) for angle in lean_of(position)]
        if position[2] <= 0 or max(map(abs, lean_deg)) > MOST_CENTRE_DEG:
            raise SensaError(say("calibration.too_far_aside", limit=MOST_CENTRE_DEG))
        return self._save("centre", lean_deg)

    def _save(self, key: str, value: object) -> MountStatus:
        name, _ = self._needed()
        self._context.profile.edit({("signals", name, key): value})
        self._context.engine.settle()
        _, spec = self._needed()
        return MountStatus(spec.rotation, spec.centre)
