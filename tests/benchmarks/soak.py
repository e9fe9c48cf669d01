"""Memory, threads and handles of the real process through an hour of play, with three drivers.

python -m tests.benchmarks.soak [--minutes 60]
"""

import argparse
import itertools
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import psutil

from tests.benchmarks.load import face_tracking, verdict
from tests.campaign.catalogue import FAULTS
from tests.campaign.world import World

MESSAGES_PER_S = 2000
PLAY_S = 10
NEW_NAMES = 500
# All that an evening brings and that leaves the process running.
UPSETS = ("change_avatar", "kill_game", "unplug_serial", "reboot_bluetooth", "drop_intiface", "hang_engine")
TARGET_GROWTH_MB = 2.0
# Only the long campaign judges deadlines.
NO_HURRY_S = 20


class Usage(NamedTuple):
    memory_mb: float
    threads: float
    handles: float

    def __str__(self):
        return f"{self.memory_mb:6.1f} MB   {self.threads:.0f} threads   {self.handles:.0f} handles"


def usage_of(process):
    return Usage(process.memory_info().rss / 1e6, process.num_threads(), process.num_fds())


def typical(samples):
    return Usage(*(statistics.median_low(column) for column in zip(*samples, strict=True)))


def play_round(world, number, chance):
    FAULTS[UPSETS[number % len(UPSETS)]](world, chance)
    for command in (
        {"command": "stop"},
        *({"command": "use_profile", "name": n} for n in ("gentle", "mine")),
    ):
        world.app.send(**command)
    world.get_moving()
    for name in range(NEW_NAMES):
        world.app.game.send(f"Novel/{number}/{name}", 0.5)
        if name % 50 == 0:
            world.app.status()
    time.sleep(PLAY_S)
    world.check_limits()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=60)
    end_s = time.monotonic() + 60 * parser.parse_args().minutes
    samples, chance = [], random.Random(1)
    with (
        tempfile.TemporaryDirectory() as folder,
        World(Path(folder), NO_HURRY_S, guardian=True) as world,
        face_tracking(world.app.game.osc_port, MESSAGES_PER_S),
    ):
        process = psutil.Process(world.app.process.pid)
        world.get_moving()
        for number in itertools.takewhile(lambda _: time.monotonic() < end_s, itertools.count()):
            play_round(world, number, chance)
            samples.append(usage_of(process))
            print(f"round {number + 1:3}  {samples[-1]}", flush=True)
    # The first sixth is the warm-up, in which the store and the caches fill to their limits.
    sixth = max(len(samples) // 6, 1)
    early, late = typical(samples[sixth : 2 * sixth]), typical(samples[-sixth:])
    flat = (
        late.memory_mb - early.memory_mb <= TARGET_GROWTH_MB
        and late.threads <= early.threads
        and late.handles <= early.handles
    )
    print(f"second sixth {early}\nlast sixth   {late}")
    print(f"At most {TARGET_GROWTH_MB} MB more, and no more threads or handles: {verdict(flat)}")
    return 0 if flat else 1


if __name__ == "__main__":
    sys.exit(main())
