"""What 250 wildcard signals cost the engine when 8,000 names are known, against a profile with one."""

import sys
import time

from sensa_tray.motion.engine import Engine
from sensa_tray.motion.events import Reload
from sensa_tray.signals.events import AvatarChange, Received
from tests.rigs.bench import plan_of

SIGNALS, NAMES = 250, 8000
# A tenth of what trying each signal on each name would cost.
MOST_TIMES_SLOWER = SIGNALS / 10
PLAIN = [f"Group{number % SIGNALS}/Item{number}/Value" for number in range(NAMES)]
PARTS = [
    f"OGB/Orf/Part{number // 8}/Leaf{number % 8}".replace("Leaf0", "PenOthers") for number in range(NAMES)
]
CASES = {
    "Each matches its own names": ('kind = "parameter"\npath = "**/Group{n}/**"', PLAIN),
    "All are alike and match every name": ('kind = "parameter"\npath = "**"', PLAIN),
    "All differ and match every name": ('kind = "parameter"\npath = "**;Other{n}"', PLAIN),
    "Contact receivers": ('kind = "contact"\npath = "Group{n}/**"', PLAIN),
    "Trackers": ('kind = "track"\npath = "Sensa/SPS/*;Sensa/SPS/t{n}"\nmetric = "x"', PLAIN),
    "One OGB part each": ('kind = "ogb"\npath = "*/Part{n}"', PARTS),
    "All OGB parts but one": ('kind = "ogb"\nexclude = "*/Part{n}"', PARTS),
}


def plan_with(signal, count):
    return plan_of("format = 1\n" + "".join(f"[signals.s{n}]\n{signal.format(n=n)}\n" for n in range(count)))


def step_ms(engine, events):
    began_s = time.process_time()
    engine.step(events, 0.0)
    return 1000 * (time.process_time() - began_s)


def measure(signal, names, count):
    """A switch of profile, an avatar change, and then all the names in one burst."""
    writes = [Received("game", name, 0.5) for name in names]
    engine = Engine(plan_with(signal, 0))
    engine.step(writes, 0.0)
    engine.plan = plan_with(signal, count)
    return [step_ms(engine, events) for events in ([Reload()], [AvatarChange("game", "other")], writes)]


def main():
    missed = False
    for title, (signal, names) in CASES.items():
        one, many = measure(signal, names, 1), measure(signal, names, SIGNALS)
        ratio = sum(many) / sum(one)
        missed |= ratio > MOST_TIMES_SLOWER
        print(
            f"{title}: switch {many[0]:.0f} ms, avatar {many[1]:.0f} ms, burst {many[2]:.0f} ms, x{ratio:.1f}"
        )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
