"""A TCode axis that follows a tracked stroke, on a virtual clock.

The path is the product's own: simulated four-anchor datagrams, the engine, and the drivers' planner.
The axis is modelled as firmware runs it: a straight ramp from where it is to each new target.
"""

import math
import random
from typing import NamedTuple

from sensa_drivers.features import Description, Limits, Timing
from sensa_drivers.link import Write
from sensa_drivers.planner import Planner
from sensa_drivers.positions import Ramp
from sensa_drivers.tcode.link import LINE_GAP_S
from sensa_drivers.tcode.protocol import STEPS, axis_feature
from sensa_tray.motion.events import SetActivation
from sensa_tray.simulation import geometry
from sensa_tray.simulation.scene import Sender
from tests.rigs.bench import Bench

STEP_S = 0.001
# Past the soft start and the easing in.
SETTLED_S = 3.0
PROFILE = """
allow_spatial = true
signals.z = {{ kind = "track", path = "Sensa/SPS/Tip", metric = "z" }}
mappings = [{{ signal = "z", channel = "stroke", input = [0.0, 0.2], predict_ms = {} }}]
"""


class Sample(NamedTuple):
    arrival_s: float
    value: float


def stroke(travel=1.0, halt_s=math.inf):
    """A 1 Hz stroke about the middle, as a function of time."""
    return lambda t_s: 0.5 + travel / 2 * math.sin(math.tau * min(t_s, halt_s))


def sampled(truth, seconds, seed, jitter_s=0.01):
    """Every 50 ms, taken up to `jitter_s` early or late, and delivered up to `jitter_s` / 2 after that."""
    chance = random.Random(seed)
    count = int(seconds / geometry.SAMPLE_GAP_S)
    taken = [n * geometry.SAMPLE_GAP_S + chance.uniform(-jitter_s, jitter_s) for n in range(1, count)]
    return [Sample(t_s + chance.uniform(0, jitter_s / 2), truth(t_s)) for t_s in taken]


def ramping(samples, seconds):
    """The usual method: ramp to each new sample over the 50 ms until the next, with no speed limit."""
    ramp, waiting, path = Ramp(0.5, 0.5, 0, 0), samples[::-1], []
    for now_s in times(seconds):
        if waiting and waiting[-1].arrival_s <= now_s:
            ramp = Ramp(ramp.position_at(now_s), waiting.pop().value, now_s, now_s + geometry.SAMPLE_GAP_S)
        path.append(ramp.position_at(now_s))
    return path


def following(samples, seconds, predict_ms, limits):
    """The axis's position at each of `times`, as a share of its range."""
    bench, sender = Bench(PROFILE.format(predict_ms)), Sender()
    bench.at(0.0, None, SetActivation(True))
    timing = Timing(gap_s=LINE_GAP_S, early_s=LINE_GAP_S, stop_freezes=True)
    planner = Planner(Description("model", (axis_feature("L0"),), timing), {"L0": limits})
    ramp, waiting, path = Ramp(0.5, 0.5, 0, 0), samples[::-1], []
    for now_s in times(seconds):
        events = []
        if waiting and waiting[-1].arrival_s <= now_s:
            clock = (len(samples) - len(waiting)) % 32 / 32 + 1 / 32
            marker = (0.0, 0.9, 0.2 * waiting.pop().value)
            events = sender.events(geometry.four_anchor("Sensa/SPS/Tip", marker, clock))
        if events or bench.engine.next_deadline_s() <= now_s:
            planner.drive({"L0": bench.at(now_s, None, *events).channels["stroke"]}, now_s)
        if isinstance(write := planner.take(now_s), Write) and write.moves:
            step, duration_ms = write.moves["L0"]
            ramp = Ramp(ramp.position_at(now_s), step / STEPS, now_s, now_s + duration_ms / 1000)
        path.append((ramp.position_at(now_s) - limits.low) / (limits.high - limits.low))
    return path


def times(seconds):
    return [n * STEP_S for n in range(round(seconds / STEP_S))]


def rms_error(path, truth):
    errors = [value - truth(n * STEP_S) for n, value in enumerate(path) if n * STEP_S >= SETTLED_S]
    return math.sqrt(sum(error * error for error in errors) / len(errors))


def error_ratio(predict_ms, limits, travel=1.0, seconds=8.0, seed=0):
    truth = stroke(travel)
    samples = sampled(truth, seconds, seed)
    ours = rms_error(following(samples, seconds, predict_ms, limits), truth)
    return ours / rms_error(ramping(samples, seconds), truth)


def overshoot(predict_ms, limits, halt_s, travel=1.0, seed=0):
    """How far the axis runs past a sudden halt, as a share of the stroke's travel."""
    truth, seconds = stroke(travel, halt_s), halt_s + 0.5
    path = following(sampled(truth, seconds, seed), seconds, predict_ms, limits)
    direction = math.copysign(1, math.cos(math.tau * halt_s))
    return max(direction * (value - truth(halt_s)) for value in path[round(halt_s / STEP_S) :]) / travel


NEW_DEVICE = Limits(0.2, 0.8, 2.0)
FAST_DEVICE = Limits(0.0, 1.0, 10.0)
