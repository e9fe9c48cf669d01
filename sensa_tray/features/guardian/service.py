"""Joins the guardian to the engine, the devices and the status."""

import math
import os

from sensa_tray.config.desktop_settings import DESKTOP
from sensa_tray.control.snapshot import Snapshot
from sensa_tray.features.guardian.api import GUARDIAN_STATUS, GuardianStatus, checks
from sensa_tray.features.guardian.entry import PULSE_S, Entry
from sensa_tray.features.guardian.handover import Handover
from sensa_tray.features.guardian.keeper import Keeper
from sensa_tray.features.guardian.ledger import ENGINE_PULSE, IS_LEAVING, VOLUME_PERCENT
from sensa_tray.messages import code_of, say
from sensa_tray.runtime.safety import ASLEEP, ENDING
from sensa_tray.runtime.service import Context, Report, Service


class GuardianService(Service):
    status_keys = (GUARDIAN_STATUS,)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._keeper: Keeper | None = None
        self._without = GuardianStatus(state="off")
        self._handover = Handover(context)
        if os.environ.get("SENSA_GUARDIAN", "").strip().lower() == "off":
            return
        try:
            self._keeper = keeper = Keeper(context.options.restart)
        except OSError as error:
            problem = say("guardian.cannot_run", cause=error.strerror)
            self._without = GuardianStatus(state="failed", problem=problem)
            return
        # Here, because another service's start may connect a device.
        context.witnesses.make = lambda spec, options: Entry(keeper, spec, options)
        context.engine.add_pulse(lambda: keeper.ledger.beat(ENGINE_PULSE))
        context.latch.subscribe(lambda _: self._note_leaving(keeper))
        self.settings_changed()

    def start(self) -> None:
        code = code_of(self.context.latch.reason or "")
        if code == "guardian.by_death":
            self.context.notify("info", say("guardian.after_death"))
        elif code == "guardian.by_freeze":
            self.context.notify("info", say("guardian.after_freeze"))
        else:
            return
        self._handover.take_over()

    def tick(self, now_s: float) -> None:
        if self._keeper is None:
            return
        self._keeper.tick(now_s)
        self._handover.tick()
        # During a test or a jog the engine is idle, and would step only once a second.
        if now_s - self.context.view.stepped_s > PULSE_S and self._keeper.ledger.read().active:
            self.context.engine.post()

    def settings_changed(self) -> None:
        if self._keeper is not None:
            desktop = DESKTOP.of(self.context.settings.current)
            self._keeper.ledger.bytes[VOLUME_PERCENT] = math.ceil(100 * desktop.volume * desktop.sounds)

    def report(self, core: Snapshot) -> Report:
        status = self._without if self._keeper is None else self._keeper.status()
        return Report({GUARDIAN_STATUS: status}, checks(status))

    def close(self) -> None:
        if self._keeper is not None:
            self._keeper.close()
            self._handover.close()

    def _note_leaving(self, keeper: Keeper) -> None:
        holds = self.context.latch.holds
        keeper.ledger.bytes[IS_LEAVING] = ASLEEP in holds or ENDING in holds
