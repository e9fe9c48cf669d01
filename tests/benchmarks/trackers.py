"""What one whole sample of each tracker costs the engine, and how soon a Pose reaches the serial port."""

import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from sensa_tray.motion.engine import Engine
from sensa_tray.motion.events import SetActivation
from sensa_tray.signals.events import Received
from sensa_tray.simulation import references
from sensa_tray.simulation.catalogue import make_scene
from sensa_tray.simulation.geometry import SAMPLE_GAP_S, Pose
from sensa_tray.simulation.scene import Sender
from tests.benchmarks import latency
from tests.rigs.app import datagram
from tests.rigs.bench import plan_of
from tests.rigs.trackers import profile, table, track

# The yardstick: six axes from two Tracking Frames, which have 30 fields to Pose's 24.
YARDSTICK = "six-axis"
SCENES = (YARDSTICK, "partner", "point", "handle", "paired-pose")
SAMPLES = 1000
POSE = "Sensa/Pose/v1/a/Others"


def costs_us(name):
    """Yields the processor time of the step that takes each sample."""
    scene, sender = make_scene(name), Sender()
    engine = Engine(plan_of(scene.profile))
    engine.step([SetActivation(True)], 0.0)
    for number in range(SAMPLES):
        now_s = number * SAMPLE_GAP_S
        while (wake_s := engine.next_deadline_s()) < now_s:
            engine.step([], wake_s)
        events = sender.events(scene.values_at(now_s))
        began_s = time.thread_time()
        engine.step(events, now_s)
        cost_us = 1e6 * (time.thread_time() - began_s)
        yield cost_us if engine.driving and type(events[0]) is Received else None


def pose_latency(game, board):
    """From the last of a sample's 24 datagrams, which are sent back to back."""
    chance, delays_ms = random.Random(1), []
    for trial in range(latency.TRIALS):
        time.sleep(chance.uniform(0.02, 0.087))
        wanted = 2000 + trial % 2 * 4000 + trial
        markers = references.plug_markers(Pose().moved(0.2 * wanted / 10000), 0.2)
        for data in [datagram(*pair) for pair in references.paired_pose(POSE, markers).items()]:
            sent_s = time.perf_counter()
            game.send_raw(data)
        time.sleep(0.1)
        arrivals_s = (c.at_s for c in board.sent_to("V0", sent_s) if abs(c.value - wanted) <= 2)
        delays_ms.append(1000 * (next(arrivals_s, sent_s + 0.1) - sent_s))
    return latency.Latency(statistics.median(delays_ms), statistics.quantiles(delays_ms, n=20)[-1])


def meets_latency_target():
    with latency.product() as (app, board):
        print(f"One contact {latency.measure_latency(app.game, board)}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "pose.toml")
        path.write_text(profile(table(signal="depth", channel="vibrate"), depth=track(POSE, "depth")))
        with latency.product("--profile", str(path), "--activate") as (app, board):
            ours = pose_latency(app.game, board)
    print(f"One Pose    {ours}")
    return latency.report_against(latency.polling_latency(), ours)


def main():
    # In turns, so that a busy moment costs each alike.
    columns = zip(*zip(*map(costs_us, SCENES), strict=True), strict=True)
    medians = {
        name: statistics.median(filter(None, each)) for name, each in zip(SCENES, columns, strict=True)
    }
    for name, cost_us in medians.items():
        print(f"{name}: {cost_us:.0f} us, x{cost_us / medians[YARDSTICK]:.2f}")
    return int(not meets_latency_target() or max(medians.values()) > medians[YARDSTICK])


if __name__ == "__main__":
    sys.exit(main())
