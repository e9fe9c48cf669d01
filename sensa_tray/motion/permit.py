"""Whether mappings may drive anything: the stop, pauses and spatial activation."""

from sensa_tray.messages import say
from sensa_tray.signals.node import NEVER

ACTIVATION_IDLE_S = 60.0


class Permit:
    """The engine refreshes every node after changing this."""

    def __init__(self) -> None:
        self.halted = False
        # When the newest halt began.
        self.halted_s = 0.0
        self.pauses: dict[str, None] = {}
        self.intensity = 1.0
        self.allow_spatial = False
        self.active = False
        # Counts the times that activation ended, and says why it last did.
        self.revocations = 0
        self.revoked_by = ""
        self.last_input_s = -NEVER
        self._activated_s = -NEVER

    def activate(self, now_s: float) -> None:
        if not self.halted:
            self.active, self._activated_s = True, now_s

    def revoke(self, reason: str) -> None:
        if self.active:
            self.active, self.revoked_by = False, reason
            self.revocations += 1

    def refusal(self, spatial: bool) -> str:
        if self.halted:
            return say("motion.stopped")
        if self.pauses:
            return next(iter(self.pauses))
        if not self.intensity:
            return say("motion.no_intensity")
        if spatial and not self.allow_spatial:
            return say("motion.spatial_not_allowed")
        if spatial and not self.active:
            return say("motion.not_activated")
        return ""

    @property
    def lapses_s(self) -> float:
        return max(self.last_input_s, self._activated_s) + ACTIVATION_IDLE_S if self.active else NEVER
