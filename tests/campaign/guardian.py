"""The guardian's targets: `python -m tests.campaign.guardian --trials 200`, or `--calm-s 3600`."""

import argparse
import os
import random
import signal
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from tests.campaign.world import DEVICES, World
from tests.rigs.app import has_ended
from tests.rigs.tcode_firmware import TcpFirmware, UdpFirmware, WebSocketFirmware
from tests.rigs.waiting import wait_for

# Each fault's signal, and the seconds within which every device must be off.
FAULTS = {"kill": (signal.SIGKILL, 1.0), "freeze": (signal.SIGSTOP, 3.0)}
MAX_MB, MAX_CPU_PERCENT = 30, 0.1


class GuardedWorld(World):
    """Also has a board on each network transport."""

    def __init__(self, folder):
        self.network = {"tcp": TcpFirmware(), "udp": UdpFirmware(), "websocket": WebSocketFirmware()}
        for board in self.network.values():
            board.__enter__()
        words = [word for board in self.network.values() for word in ("--device", board.spec)]
        super().__init__(folder, 30, words, guardian=True)

    def __exit__(self, *details):
        try:
            if details[0] is not None:
                time.sleep(10)
                print(f"At load {os.getloadavg()[0]:.1f}, the log ends:\n{self.log()}", flush=True)
            return super().__exit__(*details)
        finally:
            for board in self.network.values():
                board.__exit__(*details)

    def steps(self, device):
        if device in self.network:
            return [(command.at_s, command.value) for command in self.network[device].sent_to("V0")]
        return super().steps(device)

    def get_moving(self):
        since_s = time.perf_counter()
        super().get_moving()
        wait_for(
            lambda: all(self.is_running(name, since_s) for name in self.network), "the boards to run", 60
        )

    def off_s(self, device, since_s):
        """When it went off, or None. Intiface stops its toys on a close; this build of it does not."""
        if device == "intiface":
            events = self.server.events.copy()
            return next((at_s for at_s, event in events if "closed" in event and at_s >= since_s), None)
        steps = self.steps(device)
        last_on = max(index for index, (_, step) in enumerate(steps) if step)
        return steps[last_on + 1][0] if last_on + 1 < len(steps) else None

    def log(self):
        return (self.home / "logs" / "sensa.log").read_text()[-2500:]

    def check_limits(self):
        super().check_limits()
        for board in self.network.values():
            assert not board.malformed, board.malformed
            del board.commands[:-50], board.lines[:-50]


def strike(world, fault, delay_s):
    """The seconds that each device took to stop. It leaves the program dead."""
    guardian = world.app.wait_guardian()
    world.get_moving()
    # As if it had just been restarted, so that the rig can start the next program itself.
    (world.home / "run" / "restarted.pid").touch()
    time.sleep(delay_s)
    since_s = time.perf_counter()
    world.app.process.send_signal(FAULTS[fault][0])
    wait_for(lambda: has_ended(guardian), "the guardian to finish", 60)
    devices = (*DEVICES, *world.network)

    def still_on():
        return [device for device in devices if not world.off_s(device, since_s)]

    wait_for(lambda: not still_on(), lambda: f"{still_on()} to stop: {world.log()}")
    took_s = {device: world.off_s(device, since_s) - since_s for device in devices}
    assert world.app.process.wait(10) == -signal.SIGKILL
    assert (world.home / "run" / "latch").exists(), "the stop was not saved"
    world.check_limits()
    # One that had just lost its link, and was off already, shows nothing.
    return {device: seconds for device, seconds in took_s.items() if seconds >= 0}


def run_trials(world, count, seed, give_up_s):
    chance, times_s, began_s = random.Random(seed), defaultdict(list), time.monotonic()
    for _ in range(count):
        for fault in FAULTS:
            took_s = strike(world, fault, chance.uniform(0.3, 0.8))
            print(
                fault,
                f"load={os.getloadavg()[0]:.1f}",
                *(f"{d}={s:.3f}" for d, s in took_s.items()),
                flush=True,
            )
            for device, seconds in took_s.items():
                times_s[fault, device].append(seconds)
            world.start_program()
        if time.monotonic() > began_s + give_up_s:
            break
    for (fault, device), each in times_s.items():
        late = sum(seconds > FAULTS[fault][1] for seconds in each)
        print(
            f"{fault:<7}{device:<10} median {statistics.median(each):.3f} s, slowest {max(each):.3f} s,",
            end=" ",
        )
        print(f"{late} of {len(each)} late")
    return all(max(each) <= FAULTS[fault][1] for (fault, _), each in times_s.items())


def stay_calm(world, seconds):
    world.get_moving()
    guardian = world.app.wait_guardian()
    time.sleep(2)
    began_s, cpu_s, megabytes, loads = time.monotonic(), sum(guardian.cpu_times()[:2]), 0.0, []
    while (lasted_s := time.monotonic() - began_s) < seconds:
        time.sleep(5)
        if world.app.process.poll() is not None or (world.home / "run" / "latch").exists():
            print(f"ALARM after {lasted_s:.0f} s, at load {os.getloadavg()[0]:.1f}")
            print(world.log())
            return False
        # Only while something runs can there be an alarm.
        world.get_moving()
        world.check_limits()
        megabytes = max(megabytes, guardian.memory_info().rss / 1e6)
        loads.append(os.getloadavg()[0])
    percent = 100 * (sum(guardian.cpu_times()[:2]) - cpu_s) / lasted_s
    print(f"No alarm in {lasted_s:.0f} s. Load: mean {statistics.mean(loads):.1f}, least {min(loads):.1f}.")
    print(f"The guardian took {megabytes:.1f} MB and {percent:.3f}% of a core.")
    return megabytes <= MAX_MB and percent <= MAX_CPU_PERCENT


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=200, help="of each fault")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--give-up-s", type=float, default=float("inf"), help="begin no trial after this")
    parser.add_argument("--calm-s", type=float, help="inject nothing, and watch for a false alarm")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, GuardedWorld(Path(folder)) as world:
        if options.calm_s:
            is_met = stay_calm(world, options.calm_s)
        else:
            is_met = run_trials(world, options.trials, options.seed, options.give_up_s)
    print("PASSED" if is_met else "FAILED")
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
