"""Decides whether the program has frozen. Pure.

It has if all its threads are silent for 2 s. One silent thread among others that run may only be waiting
for the processor, so its silence counts in full only while the engine shows that there is enough to spare.
A silent engine alone is no hurry: the devices' lease stops them.
"""

from sensa_tray.features.guardian.ledger import EXCUSED, Reading

LOOK_S = 0.25
FREEZE_S = 2
# A Bluetooth toy or Intiface that falls silent keeps its thread waiting for up to 4 s, which is no freeze.
SLOW_LINK_FREEZE_S = 5
# Quitting ends the engine first, and then waits several seconds for devices that are out of reach.
LEAVING_FREEZE_S = 15
# If the guardian was itself kept waiting, the computer slept or stalled, and that time does not count.
MOST_PER_LOOK_S = 1.5 * LOOK_S
# An engine that drives steps at least this often between two looks, unless the computer is overloaded.
BRISK_STEPS = 2
OVERLOADED_SHARE = 0.3
ENGINE = -1


class FreezeJudge:
    def __init__(self) -> None:
        # For each thread that owes a pulse: its last one, and for how long that has stood.
        self._stood: dict[int, tuple[int, float]] = {}
        self._all_stood_s = 0.0
        self._was_leaving = False
        self._engine_pulse = 0

    def frozen(self, reading: Reading, elapsed_s: float) -> list[int]:
        """The slots whose threads have frozen, and ENGINE. `elapsed_s` is since the last reading."""
        pulses = {slot: owed for slot, owed in reading.active.items() if owed[0] != EXCUSED}
        if reading.active:
            pulses[ENGINE] = reading.engine_pulse, FREEZE_S
        before = self._stood if reading.is_leaving == self._was_leaving else {}
        is_brisk = (reading.engine_pulse - self._engine_pulse) % 255 >= BRISK_STEPS
        self._stood, self._was_leaving, self._engine_pulse = {}, reading.is_leaving, reading.engine_pulse
        elapsed_s = min(elapsed_s, MOST_PER_LOOK_S)
        counted_s = elapsed_s if is_brisk else elapsed_s * OVERLOADED_SHARE
        for thread, (pulse, _) in pulses.items():
            last, stood_s = before.get(thread, (None, 0.0))
            self._stood[thread] = pulse, stood_s + counted_s if pulse == last else 0.0
        all_stand = bool(pulses) and all(stood_s for _, stood_s in self._stood.values())
        self._all_stood_s = self._all_stood_s + elapsed_s if all_stand else 0.0
        if reading.is_leaving:
            return list(pulses) if self._all_stood_s >= LEAVING_FREEZE_S else []
        if self._all_stood_s >= FREEZE_S:
            return list(pulses)
        return [thread for thread, (_, limit_s) in pulses.items() if self._stood[thread][1] >= limit_s]
