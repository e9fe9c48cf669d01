"""The fault campaign: `python -m tests.campaign.run --faults 1000`."""

import argparse
import random
import sys
import tempfile
import time
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.campaign.catalogue import FAULTS
from tests.campaign.world import World


def inject(world, name, seed):
    chance = random.Random(seed)
    world.get_moving()
    time.sleep(chance.uniform(0, 0.3))
    FAULTS[name](world, chance)
    world.check_limits()
    world.check_files()


def run_share(trials, slack_s):
    """Returns the failures, and the longest time for each kind of deadline. A failure gets a new world."""
    failures, slowest_s, trials = [], Counter(), list(trials)
    while trials:
        with tempfile.TemporaryDirectory() as folder:
            world, trial = None, trials[0]
            try:
                with World(Path(folder), slack_s) as world:
                    while trials:
                        inject(world, *(trial := trials.pop(0)))
            except Exception:
                if world is None:
                    raise
                failures.append(trial)
                print(f"FAILED {trial}\n{traceback.format_exc(-3)}", flush=True)
            slowest_s |= Counter(world.slowest_s)
    return failures, slowest_s


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=4, help="programs tried side by side")
    parser.add_argument("--slack", type=float, default=0.25, help="seconds allowed for scheduling")
    parser.add_argument("--only", nargs="+", choices=list(FAULTS), default=list(FAULTS))
    options = parser.parse_args()
    chance = random.Random(options.seed)
    trials = [(options.only[n % len(options.only)], chance.getrandbits(32)) for n in range(options.faults)]
    chance.shuffle(trials)
    shares = [trials[job :: options.jobs] for job in range(options.jobs)]
    failed, slowest_s = 0, Counter()
    with ProcessPoolExecutor(options.jobs) as pool:
        for failures, slowest in pool.map(run_share, shares, [options.slack] * options.jobs):
            failed += len(failures)
            slowest_s |= slowest
    for kind, seconds in sorted(slowest_s.items()):
        print(f"{kind:<20} slowest {1000 * seconds:6.0f} ms")
    print(f"{len(trials)} faults of {len(options.only)} kinds, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
