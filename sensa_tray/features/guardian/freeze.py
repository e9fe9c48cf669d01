"""Decides whether the program has frozen. Pure."""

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
# A device's thread is then probably waiting for the processor too, so its silence counts for less.
OVERLOADED_SHARE = 0.3
ENGINE = -1


class FreezeJudge:
    def __init__(self) -> None:
        # For each thread that owes a pulse: its last one, and for how long that has stood.
        self._stood: dict[int, tuple[int, float]] = {}
        self._was_leaving = False
        self._engine_pulse = 0

    def frozen(self, reading: Reading, elapsed_s: float) -> list[int]:
        """The slots whose threads have frozen, and ENGINE. `elapsed_s` is since the last reading."""
        pulses = {slot: owed for slot, owed in reading.active.items() if owed[0] != EXCUSED}
        if reading.active:
            pulses[ENGINE] = reading.engine_pulse, FREEZE_S
        before = self._stood if reading.is_leaving == self._was_leaving else {}
        self._stood, self._was_leaving = {}, reading.is_leaving
        is_brisk = (reading.engine_pulse - self._engine_pulse) % 255 >= BRISK_STEPS
        self._engine_pulse = reading.engine_pulse
        for thread, (pulse, _) in pulses.items():
            counted_s = min(elapsed_s, MOST_PER_LOOK_S) * (
                1 if is_brisk or thread == ENGINE else OVERLOADED_SHARE
            )
            last, stood_s = before.get(thread, (None, 0.0))
            self._stood[thread] = pulse, stood_s + counted_s if pulse == last else 0.0
        return [
            thread
            for thread, (_, limit_s) in pulses.items()
            if self._stood[thread][1] >= (LEAVING_FREEZE_S if reading.is_leaving else limit_s)
        ]
