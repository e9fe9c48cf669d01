"""The real process under face tracking's traffic, and the cost of a step as the store and profile grow.

python -m tests.benchmarks.load
"""

import contextlib
import multiprocessing
import socket
import statistics
import sys
import time
from pathlib import Path

import psutil

from sensa_tray.signals.events import Received
from tests.benchmarks import latency
from tests.rigs.app import datagram
from tests.rigs.bench import Bench
from tests.rigs.waiting import wait_for

FRAMES_PER_S = 90
CPU_SAMPLE_S = 8
STOP_TRIALS = 20
# A stop, or a closing zero, must not wait behind the flood for longer than this.
TARGET_FLOODED_MS = 50
TARGET_GROWTH = 1.5
# Processor use, as a multiple of a bare relay's under evenly spaced messages.
TARGET_CPU_RATIO = 1.4


def _send_faces(port, per_s, frames_per_s, done):
    per_frame = round(per_s / frames_per_s)
    frames = [
        [
            datagram(f"FT/v2/Shape{(frame * per_frame + n) % 700}", (frame + n) % 97 / 97)
            for n in range(per_frame)
        ]
        for frame in range(100)
    ]
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.connect(("127.0.0.1", port))
        start_s = time.perf_counter()
        # Bounded, so that it ends by itself if its parent dies.
        for frame in range(round(4000 * frames_per_s)):
            if done.value:
                return
            for data in frames[frame % 100]:
                udp.send(data)
            time.sleep(max(0.0, start_s + (frame + 1) * per_frame / per_s - time.perf_counter()))


@contextlib.contextmanager
def face_tracking(port, per_s, frames_per_s=FRAMES_PER_S):
    """From another process, in one burst for each rendered frame, as the game sends."""
    spawn = multiprocessing.get_context("spawn")
    done = spawn.Value("b", 0, lock=False)
    sender = spawn.Process(target=_send_faces, args=(port, per_s, frames_per_s, done), daemon=True)
    sender.start()
    try:
        time.sleep(2)
        yield
    finally:
        done.value = 1
        sender.join()


def cpu_percent(pid, seconds=CPU_SAMPLE_S):
    """Of one core, with its child processes. From the scheduler's own count, which is in nanoseconds."""

    def used_s():
        process = psutil.Process(pid)
        counts = (
            count
            for each in (process, *process.children(recursive=True))
            for count in Path(f"/proc/{each.pid}/task").glob("*/schedstat")
        )
        return sum(int(count.read_text().split()[0]) for count in counts) / 1e9

    before_s = used_s()
    time.sleep(seconds)
    return 100 * (used_s() - before_s) / seconds


def relay_percent(frames_per_s):
    with latency.baseline("relay") as (game, _), face_tracking(game.osc_port, 5000, frames_per_s):
        return cpu_percent(game.pid)


def slowest_stop_ms(app, board):
    delays_s = []
    for trial in range(STOP_TRIALS):
        app.send("resume")
        wait_for(lambda trial=trial: app.game.send(latency.CONTACT, 0.5 + trial / 100) or board.level())
        asked_s = time.perf_counter()
        app.send("stop")
        delays_s.append(wait_for(lambda asked_s=asked_s: board.stops(asked_s))[0] - asked_s)
        wait_for(lambda: board.level() == 0)
    app.send("resume")
    return 1000 * max(delays_s)


def step_cost_us(signals, names):
    profile = "".join(
        f'[signals.s{n}]\nkind = "parameter"\npath = "P{n}"\n'
        f'[[mappings]]\nsignal = "s{n}"\nchannel = "vibrate"\n'
        for n in range(signals)
    )
    resting = {f"P{n}": 0.0 for n in range(signals)} | {f"Other{n}": 0.5 for n in range(names)}
    engine, costs_us = Bench(profile).at(0, resting).engine, []
    for run in range(20):
        start_s = time.perf_counter()
        for step in range(run * 1000, run * 1000 + 1000):
            engine.step(
                [Received("game", "P0", step % 100 / 100), Received("game", "Other0", 0.1)], step / 1000
            )
        costs_us.append((time.perf_counter() - start_s) * 1000)
    return statistics.median(costs_us)


def verdict(met):
    return "met" if met else "MISSED"


def main():
    usual_us, large_us = step_cost_us(10, 700), step_cost_us(100, 7000)
    results = [large_us / usual_us <= TARGET_GROWTH]
    print(
        f"A step: {usual_us:.1f} us with 10 mappings and 700 names, {large_us:.1f} us with ten times both; "
        f"{large_us / usual_us:.2f} times (target {TARGET_GROWTH}): {verdict(results[-1])}"
    )
    polling = latency.polling_latency()
    print(f"The polling loop, with no load: {polling}")
    relay = relay_percent(5000)

    def report_cpu(case, percent):
        results.append(percent / relay <= TARGET_CPU_RATIO)
        print(
            f"{case}: {percent:.1f}% of a core, {percent / relay:.2f} times the relay's {relay:.1f}% "
            f"(target {TARGET_CPU_RATIO}): {verdict(results[-1])}"
        )

    with latency.product() as (app, board):
        with face_tracking(app.game.osc_port, 5000):
            report_cpu("5,000/s in bursts", cpu_percent(app.process.pid))
            loaded = latency.measure_latency(app.game, board)
            print(f"5,000/s: {loaded}")
            results.append(latency.report_against(polling, loaded))
        with face_tracking(app.game.osc_port, 5000, frames_per_s=5000):
            report_cpu("5,000/s spaced evenly", cpu_percent(app.process.pid))
            print(f"5,000/s spaced evenly: {latency.measure_latency(app.game, board, 60)}")
        with face_tracking(app.game.osc_port, 50_000):
            percent, flooded = cpu_percent(app.process.pid), latency.measure_latency(app.game, board)
            stop_ms = slowest_stop_ms(app, board)
        results.append(max(flooded.p95_ms, stop_ms) <= TARGET_FLOODED_MS)
        print(
            f"50,000/s: {percent:.0f}% of a core; {flooded}; slowest of {STOP_TRIALS} stops {stop_ms:.1f} ms "
            f"(target {TARGET_FLOODED_MS} ms): {verdict(results[-1])}"
        )
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
