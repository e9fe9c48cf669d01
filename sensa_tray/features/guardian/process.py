"""The guardian's own process. It stays small: import nothing here that it can do without.

Its arguments are the program's pid, its own number, the command that restarts the program as JSON, and the
name of the shared memory.
"""

import contextlib
import json
import os
import subprocess
import sys
import time

from sensa_tray.config.home import Home
from sensa_tray.config.saved_stop import SavedStop
from sensa_tray.features.guardian.freeze import ENGINE, LOOK_S, FreezeJudge
from sensa_tray.features.guardian.lean import leave_out_openssl
from sensa_tray.features.guardian.ledger import (
    GUARDIAN_NUMBER,
    GUARDIAN_PULSE,
    LACKS_DRIVER,
    VOLUME_PERCENT,
    Ledger,
)
from sensa_tray.features.guardian.rescue import Rescue
from sensa_tray.features.guardian.system import Lifeline, start_apart
from sensa_tray.messages import say

RESTART_GAP_S = 60.0
# A restarted program goes on looking for whatever was not reached. The installer waits 10 s in all.
RESCUE_S = 7.0
LET_GO_S = 1.5
# The sound is a process of its own, whose start must not slow the stops.
SOUND_AFTER_S = 1.0
SOUND_S = 5.0
ENDED_WITHIN_S = 0.3
_ALARM = [sys.executable, "-P", "-m", "sensa_tray.desktop.alarm"]


class Guardian:
    def __init__(self, pid: int, number: int, restart: list[str], lifeline: Lifeline) -> None:
        self._pid, self._number, self._restart, self._lifeline = pid, number, restart, lifeline
        self._home = Home()
        self._ledger = Ledger(lifeline.memory)
        self._rescue = Rescue(self._home.run)
        self._frozen: list[str] = []

    def run(self) -> None:
        is_frozen = self._watch()
        reading = self._ledger.read()
        # Read last: once this guardian has been dismissed, what the ledger holds is its successor's.
        if self._ledger.bytes[GUARDIAN_NUMBER] != self._number or not (is_frozen or reading.active):
            return
        if is_frozen:
            # It holds the links, and could start a motor again if it thawed.
            with contextlib.suppress(OSError):
                self._lifeline.end_program(self._pid)
            self._lifeline.is_cut(ENDED_WITHIN_S)
        reason = say("guardian.by_freeze") if is_frozen else say("guardian.by_death")
        self._stop_everything(reason, may_restart=not reading.is_leaving)

    def _watch(self) -> bool:
        """True if the program froze; False if it died, or has dismissed this guardian."""
        judge, prepared, looked_s = FreezeJudge(), b"", time.perf_counter()
        while not self._lifeline.is_cut(LOOK_S if prepared else 0):
            now_s = time.perf_counter()
            if frozen := judge.frozen(self._ledger.read(), now_s - looked_s):
                self._frozen = ["engine" if slot == ENGINE else f"device {slot + 1}" for slot in frozen]
                return True
            looked_s = now_s
            if (sides := self._ledger.sides()) != prepared:
                with contextlib.suppress(ValueError):
                    self._ledger.bytes[LACKS_DRIVER] = not self._rescue.prepare(
                        self._ledger.orders().values()
                    )
                    if not prepared:
                        with contextlib.suppress(OSError):
                            os.write(1, b"%d\n" % os.getpid())
                    prepared = sides
            self._ledger.beat(GUARDIAN_PULSE)
        return False

    def _stop_everything(self, reason: str, *, may_restart: bool) -> None:
        self._rescue.begin(self._ledger.orders(), self._lifeline.descriptors)
        is_saved = self._save_stop(reason)
        self._rescue.wait(SOUND_AFTER_S)
        alarm = self._sound()
        self._rescue.wait(RESCUE_S - SOUND_AFTER_S)
        missed = self._rescue.finish(LET_GO_S)
        self._lifeline.close_ports()
        # Without the saved stop, it would start unlatched.
        restarted = may_restart and is_saved and self._lifeline.is_cut(0) and self._start_program()
        if self._frozen:
            self._log(f"No pulse from: {', '.join(self._frozen)}.")
        self._log(f"After {reason}. Started again: {restarted}. Not reached: {', '.join(missed) or 'none'}.")
        if alarm is not None:
            try:
                alarm.wait(SOUND_S)
            except subprocess.TimeoutExpired:
                alarm.kill()

    def _save_stop(self, reason: str) -> bool:
        saved = SavedStop(self._home)
        with contextlib.suppress(OSError):
            # An earlier stop keeps its reason.
            if saved.reason() is None:
                saved.save(reason)
            return True
        return False

    def _sound(self) -> "subprocess.Popen[bytes] | None":
        with contextlib.suppress(OSError):
            if percent := self._ledger.bytes[VOLUME_PERCENT]:
                return start_apart([*_ALARM, str(percent / 100)])
        return None

    def _start_program(self) -> bool:
        note = self._home.run / "restarted.pid"
        with contextlib.suppress(OSError):
            if abs(time.time() - note.stat().st_mtime) < RESTART_GAP_S:
                return False
        if not self._restart:
            return False
        try:
            program = start_apart(self._restart)
        except OSError:
            return False
        with contextlib.suppress(OSError):
            note.write_text(str(program.pid), encoding="ascii")
        return True

    def _log(self, text: str) -> None:
        with contextlib.suppress(OSError), (self._home.logs / "sensa.log").open("a", encoding="utf-8") as log:
            log.write(f"{time.strftime('%Y-%m-%d %H:%M:%S')},000 WARNING guardian: {text}\n")


def main() -> None:
    leave_out_openssl()
    pid, number, restart, memory_name = sys.argv[1:]
    Guardian(int(pid), int(number), json.loads(restart), Lifeline(memory_name)).run()
    # A driver's thread that is still stuck must not keep it alive.
    os._exit(0)


if __name__ == "__main__":
    main()
