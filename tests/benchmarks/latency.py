"""OSC datagram to serial write, beside a bare relay and a 15 Hz polling loop.

python -m tests.benchmarks.latency
"""

import contextlib
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from tests.rigs.app import App, Game, datagram
from tests.rigs.tcode_firmware import PtyFirmware

CONTACT = "OGB/Touch/Head/Others"
TRIALS = 150
TAPS, TAP_S = 40, 0.022
TARGET_RATIO = 25
_GIVE_UP_S = 1.0


class Latency(NamedTuple):
    median_ms: float
    p95_ms: float

    def __str__(self):
        return f"median {self.median_ms:7.3f} ms   p95 {self.p95_ms:7.3f} ms"


def measure_latency(game, board, trials=TRIALS):
    """Each trial sends a new level at a random moment, and waits for that level on the wire."""
    chance, delays_ms = random.Random(1), []
    for trial in range(trials):
        time.sleep(chance.uniform(0.02, 0.087))
        wanted = 2000 + trial % 2 * 4000 + trial
        data = datagram(CONTACT, wanted / 10000)
        sent_s = time.perf_counter()
        game.send_raw(data)
        arrival = None
        while arrival is None and time.perf_counter() < sent_s + _GIVE_UP_S:
            time.sleep(0.01)
            arrival = next((c for c in board.sent_to("V0", sent_s) if abs(c.value - wanted) <= 2), None)
        delays_ms.append(1000 * (arrival.at_s - sent_s if arrival else _GIVE_UP_S))
    game.send(CONTACT, 0.0)
    return Latency(statistics.median(delays_ms), statistics.quantiles(delays_ms, n=20)[-1])


def count_taps(game, board):
    chance, felt = random.Random(2), 0
    for _ in range(TAPS):
        time.sleep(chance.uniform(0.08, 0.147))
        start_s = time.perf_counter()
        game.send(CONTACT, 0.8)
        time.sleep(TAP_S)
        game.send(CONTACT, 0.0)
        time.sleep(0.08)
        felt += any(command.value for command in board.sent_to("V0", start_s))
    return felt


@contextlib.contextmanager
def yardstick(kind, target):
    """Yields a game that sends to it, whose `pid` is the yardstick's."""
    command = [sys.executable, "-m", "tests.benchmarks.baselines", kind, target]
    with contextlib.closing(Game()) as game, subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            game.osc_port, game.pid = int(process.stdout.readline()), process.pid
            yield game
        finally:
            process.kill()


@contextlib.contextmanager
def baseline(kind):
    """Yields the game and the board, for "relay" or "polling"."""
    with PtyFirmware() as board, yardstick(kind, board.path) as game:
        yield game, board


@contextlib.contextmanager
def product(*words, env=None, guardian=True):
    """Yields the running program, with the default profile unless `words` name one, and its board."""
    with (
        tempfile.TemporaryDirectory() as home,
        PtyFirmware() as board,
        App(Path(home), "--device", board.spec, *words, env=env, guardian=guardian) as app,
    ):
        app.wait_connected()
        if guardian:
            app.wait_guardian()
        yield app, board


def polling_latency():
    with baseline("polling") as (game, board):
        return measure_latency(game, board)


def report_against(polling, ours):
    """Print the ratios, and return whether they meet the target."""
    ratios = polling.median_ms / ours.median_ms, polling.p95_ms / ours.p95_ms
    met = min(ratios) >= TARGET_RATIO
    print(
        f"  {ratios[0]:.0f} times lower than the polling loop at the median, {ratios[1]:.0f} at p95 "
        f"(target {TARGET_RATIO}): {'met' if met else 'MISSED'}"
    )
    return met


def main():
    results = {}
    for kind in ("relay", "polling"):
        with baseline(kind) as (game, board):
            results[kind] = measure_latency(game, board), count_taps(game, board)
    for name, guardian in ("Unguarded", False), ("Sensa Tray", True):
        with product(guardian=guardian) as (app, board):
            results[name] = measure_latency(app.game, board), count_taps(app.game, board)
    for name, (latency, taps) in results.items():
        print(f"{name:<11} {latency}   taps {taps} of {TAPS}")
    ours, taps = results["Sensa Tray"]
    print(f"  {ours.median_ms / results['relay'][0].median_ms:.1f} times the bare relay at the median")
    return 0 if report_against(results["polling"][0], ours) and taps == TAPS else 1


if __name__ == "__main__":
    sys.exit(main())
