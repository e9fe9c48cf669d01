"""What a user feels: the lag behind continuous motion, a busy computer, and the cost of idling.

python -m tests.benchmarks.felt [wave] [busy] [idle]
"""

import contextlib
import io
import os
import re
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

from tests.benchmarks import latency
from tests.benchmarks.load import cpu_percent, verdict
from tests.rigs import ble_toys, needs
from tests.rigs.app import App
from tests.rigs.bluez import BlueZ
from tests.rigs.buttplug_real import LUSH, RealButtplug
from tests.rigs.lag import lag_s, wave
from tests.rigs.vrchat import VRChat

WAVE_S, FRAMES_PER_S = 12, 90
TARGET_LAG_RATIO, TARGET_BUSY_RATIO, TARGET_IDLE_RATIO = 0.5, 3, 1 / 3
FIRST_RELEASE = "07b014a"
IDLE_S = 30


def follow_wave(game, timed_writes):
    """The lag in ms at the toy, and its commands a second."""
    start_s = time.perf_counter()
    while (now_s := time.perf_counter()) < start_s + WAVE_S + 2:
        game.send(latency.CONTACT, wave(now_s))
        time.sleep(1 / FRAMES_PER_S - (time.perf_counter() - start_s) % (1 / FRAMES_PER_S))
    found = ((at_s, re.match(rb"Vibrate:(\d+)", data)) for at_s, data in timed_writes())
    levels = [(at_s, int(match[1]) / 20) for at_s, match in found if match]
    from_s = start_s + 2
    return 1000 * lag_s(levels, from_s, from_s + WAVE_S), sum(at_s > from_s for at_s, _ in levels) / WAVE_S


@contextlib.contextmanager
def driving(spec, *words, env=None, guardian=True):
    with (
        tempfile.TemporaryDirectory() as home,
        App(Path(home), "--device", spec, *words, env=env, guardian=guardian) as app,
    ):
        app.wait_connected()
        yield app


def waves():
    with RealButtplug(LUSH) as server, latency.yardstick("polling", server.url) as game:
        loop_ms, _ = follow_wave(game, lambda: server.timed_writes(LUSH))
    results = {}
    with RealButtplug(LUSH) as server, driving(server.spec) as app:
        results["Intiface"] = follow_wave(app.game, lambda: server.timed_writes(LUSH))
    with BlueZ() as bluez:
        toy = bluez.add(ble_toys.lovense("S"))
        with driving(toy.spec, env=bluez.env) as app:
            results["Bluetooth"] = follow_wave(
                app.game, lambda: [(write.time_s, write.data) for write in toy.writes]
            )
    print(f"A 1 Hz wave through a 15 Hz loop: {loop_ms:.1f} ms late")
    for name, (lag_ms, rate) in results.items():
        met = abs(lag_ms) <= TARGET_LAG_RATIO * loop_ms and rate <= 15
        print(
            f"  {name}: {lag_ms:.1f} ms, {lag_ms / loop_ms:.2f} times, at {rate:.1f} a second: {verdict(met)}"
        )
        yield met


@contextlib.contextmanager
def every_core_busy():
    spin = "import time\nend_s = time.time() + 600\nwhile time.time() < end_s: pass"
    with contextlib.ExitStack() as stack:
        for _ in os.sched_getaffinity(0):
            stack.callback(stack.enter_context(subprocess.Popen([sys.executable, "-c", spin])).kill)
        yield


def busy():
    with latency.baseline("relay") as (game, board), every_core_busy():
        relay = latency.measure_latency(game, board, 400)
    with latency.product() as (app, board), every_core_busy():
        ours = latency.measure_latency(app.game, board, 400)
    ratio = ours.p95_ms / relay.p95_ms
    print(f"Every core busy: the relay {relay}\n  Sensa Tray {ours}")
    print(f"  {ratio:.1f} times at p95 (target {TARGET_BUSY_RATIO}): {verdict(ratio <= TARGET_BUSY_RATIO)}")
    yield ratio <= TARGET_BUSY_RATIO


def idle_percent(**options):
    """With the game answering and a toy connected, after a touch that has ended."""
    with (
        VRChat() as game,
        RealButtplug(LUSH) as server,
        driving(server.spec, "--vrchat", game.url, **options) as app,
    ):
        game.send_to(app.game.osc_port)
        for level in (0.5, 0.0):
            game.send(latency.CONTACT, level)
            time.sleep(1)
        time.sleep(10)
        return cpu_percent(app.process.pid, IDLE_S)


def idle():
    archive = subprocess.check_output([needs.program("git"), "archive", FIRST_RELEASE], cwd=needs.REPOSITORY)
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        then = idle_percent(
            env={"PYTHONPATH": os.pathsep.join([folder, f"{folder}/drivers"])}, guardian=False
        )
    now = idle_percent()
    met = now / then <= TARGET_IDLE_RATIO
    print(
        f"Idle: {now:.2f}% of a core, {now / then:.2f} times the first release's {then:.2f}%: {verdict(met)}"
    )
    yield met


def main(names):
    cases = {"wave": waves, "busy": busy, "idle": idle}
    results = [met for name in names or cases for met in cases[name]()]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
