"""Eight devices of mixed kinds: does a stalled one delay the rest, or build a backlog?

    python -m tests.benchmarks.stalled_device

Times run from sending a touch (OSC) or the stop command (control API) to the device's stand-in receiving it.
"""

import contextlib
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tests.rigs import ble_toys
from tests.rigs.app import App
from tests.rigs.bluez import BlueZ
from tests.rigs.buttplug_real import LUSH, RealButtplug
from tests.rigs.tcode_firmware import PtyFirmware, TcpFirmware, UdpFirmware, WebSocketFirmware
from tests.rigs.waiting import wait_for

TURNS, ROUNDS = 12, 4
TOUCH = "VFH/Zone/Touch/Head/Others"
STREAM_S, STREAM_HZ = 3.0, 100
# Medians of a millisecond or so swing with the scheduler, so a small difference also passes.
MAX_RATIO, MAX_DIFFERENCE_MS = 1.5, 1.0
# What can be under way before a stall is noticed: under a second of lines.
MAX_BACKLOG = 100


class Probe(NamedTuple):
    spec: str
    # (time, whether a motor then ran) for each level that it has received.
    levels: Callable[[], list[tuple[float, bool]]]
    stall: Callable[[], None] | None = None
    unstall: Callable[[], None] | None = None

    def first(self, running, since_s):
        return next((at_s for at_s, on in self.levels() if at_s >= since_s and on == running), None)


def tcode_probe(board):
    def levels():
        return [(command.at_s, command.value > 0) for command in board.sent_to("V0")]

    return Probe(board.spec, levels, board.reading.clear, board.reading.set)


def bluetooth_probe(toy):
    def levels():
        return [(write.time_s, write.running) for write in toy.writes.copy()]

    return Probe(toy.spec, levels, toy.stall, toy.unstall)


def buttplug_probe(server):
    def levels():
        writes = server.timed_writes(LUSH)
        return [(at_s, data != b"Vibrate:0;") for at_s, data in writes if data.startswith(b"Vibrate")]

    return Probe(server.spec, levels)


def time_until(action, probes, running):
    # Longer than the slowest device's pace, so that none is waiting for its turn.
    time.sleep(0.15)
    started_s = time.perf_counter()
    action()
    # Asking sooner would take the processor from the stand-ins.
    time.sleep(0.05)
    return {
        name: 1000 * (wait_for(lambda probe=probe: probe.first(running, started_s), name) - started_s)
        for name, probe in probes.items()
    }


def measure(app, probes, times_ms):
    for _ in range(ROUNDS):
        for event, action, running in (
            ("touch", lambda: app.game.send(TOUCH, 1.0), True),
            ("stop", lambda: app.send("stop"), False),
        ):
            for name, time_ms in time_until(action, probes, running).items():
                times_ms[name, event].append(time_ms)
        app.game.send(TOUCH, 0.0)
        app.wait_status(lambda status: not status["signals"]["contact"])
        app.send("resume")


def stream(app, seconds):
    for tick in range(round(seconds * STREAM_HZ)):
        app.game.send(TOUCH, 0.1 + tick % 40 / 50)
        time.sleep(1 / STREAM_HZ)
    app.game.send(TOUCH, 0.0)


def wake(app, probe, device_count):
    """Returns how many old levels it is then given."""
    woken_s = time.perf_counter()
    probe.unstall()
    wait_for(lambda: probe.first(False, woken_s) and not probe.levels()[-1][1])
    app.wait_connected(device_count)
    return sum(on for at_s, on in probe.levels() if at_s >= woken_s)


def compare(app, probes, stalled):
    """The two conditions take turns, so that the computer's other work weighs on both alike."""
    others = {name: probe for name, probe in probes.items() if name != stalled}
    healthy_ms, stalled_ms, backlog = defaultdict(list), defaultdict(list), 0
    for turn in range(TURNS):
        measure(app, others, healthy_ms)
        probes[stalled].stall()
        # Both a stall that has yet to be noticed and one that has lasted.
        stream(app, STREAM_S if turn % 4 == 0 else 0)
        measure(app, others, stalled_ms)
        backlog = max(backlog, wake(app, probes[stalled], len(probes)))
    return healthy_ms, stalled_ms, backlog


def report(stalled, healthy, times_ms, backlog):
    print(f"\n{stalled} stalled: median ms with none stalled, with it stalled (worst), and the ratio")
    met = backlog <= MAX_BACKLOG
    for name in dict.fromkeys(name for name, _ in times_ms):
        cells = []
        for event in ("stop", "touch"):
            before, after = (statistics.median(times[name, event]) for times in (healthy, times_ms))
            met &= after <= max(MAX_RATIO * before, before + MAX_DIFFERENCE_MS)
            worst = max(times_ms[name, event])
            cells.append(f"{event} {before:5.2f} {after:5.2f} ({worst:5.1f}) {after / before:4.2f}x")
        print(f"  {name:<20}{'    '.join(cells)}")
    print(f"  On waking it got at most {backlog} old levels of {STREAM_S * STREAM_HZ + ROUNDS:.0f}.")
    print(f"  No other device delayed, and at most {MAX_BACKLOG} old levels: {'met' if met else 'NOT MET'}")
    return met


def main():
    with contextlib.ExitStack() as stack:
        enter = stack.enter_context
        home, bluez = Path(enter(tempfile.TemporaryDirectory())), enter(BlueZ())
        probes = {
            "Serial 1": tcode_probe(enter(PtyFirmware())),
            "Serial 2": tcode_probe(enter(PtyFirmware())),
            "UDP": tcode_probe(enter(UdpFirmware())),
            "TCP": tcode_probe(enter(TcpFirmware())),
            "WebSocket": tcode_probe(enter(WebSocketFirmware())),
            "Buttplug": buttplug_probe(enter(RealButtplug(LUSH))),
            "Bluetooth Lovense": bluetooth_probe(bluez.add(ble_toys.lovense("S"))),
            "Bluetooth We-Vibe": bluetooth_probe(bluez.add(ble_toys.wevibe("Moxie"))),
        }
        app = enter(
            App(home, *(word for p in probes.values() for word in ("--device", p.spec)), env=bluez.env)
        )
        app.wait_connected(len(probes))
        enter(app.game.alive())
        stalls = ("Serial 2", "Bluetooth We-Vibe")
        results = [report(name, *compare(app, probes, name)) for name in stalls]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
