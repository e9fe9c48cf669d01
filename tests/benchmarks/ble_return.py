"""How soon a Bluetooth device is in use again after it returns: python -m tests.benchmarks.ble_return

The real program drives one device of each family with a motor. They leave together and return at staggered
moments, which between them meet every phase of the cycle of looking and waiting. Radio time is not included.
"""

import itertools
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tests.rigs import ble_toys
from tests.rigs.app import App
from tests.rigs.bluez import BlueZ
from tests.rigs.waiting import wait_for

TARGET_S = 5.0
# By then the pause between tries has grown to its longest.
FIRST_RETURN_S = 12.0
STAGGER_S = 0.5
MAKERS = (
    ble_toys.lovense,
    ble_toys.wevibe,
    ble_toys.satisfyer,
    ble_toys.magic_motion,
    ble_toys.lovehoney,
    ble_toys.aneros,
    ble_toys.tcode,
)


def measure():
    with tempfile.TemporaryDirectory() as home, BlueZ() as bluez:
        toys = [bluez.add(make()) for make in itertools.islice(itertools.cycle(MAKERS), 10)]
        words = [word for toy in toys for word in ("--device", toy.spec)]
        with App(Path(home), *words, env=bluez.env) as app, app.game.alive():
            app.wait_connected(len(toys))
            app.game.set({"OGB/Orf/A/TouchOthersClose": True, "OGB/Orf/A/TouchOthers": 0.5})
            wait_for(lambda: all(toy.running for toy in toys))
            for toy in toys:
                toy.leave()
                toy.levels.clear()
            time.sleep(FIRST_RETURN_S)
            returned_s = {}
            for toy in toys:
                returned_s[toy] = time.perf_counter()
                toy.come_back()
                time.sleep(STAGGER_S)
            wait_for(lambda: all(toy.running for toy in toys))
    return [
        next(write.time_s for write in toy.writes if write.running and write.time_s > at_s) - at_s
        for toy, at_s in returned_s.items()
    ]


def main():
    delays_s = measure()
    median_s, worst_s = statistics.median(delays_s), max(delays_s)
    verdict = "met" if worst_s <= TARGET_S else "NOT met"
    print(f"Return to running, {len(delays_s)} devices: median {median_s:.2f} s, worst {worst_s:.2f} s")
    print(f"{worst_s / TARGET_S:.2f} of the {TARGET_S:g} s target: {verdict}")
    return int(worst_s > TARGET_S)


if __name__ == "__main__":
    sys.exit(main())
