"""A stroker and a motor through a simulated evening, on a virtual clock.

The path is the product's own: the game's parameters, the engine, a device's wiring and feel, and the drivers'
planner. The axis is modelled as firmware runs it, and the motor as a lag behind its 20 steps.
"""

import math
from typing import NamedTuple

import numpy

from sensa_drivers.features import Description, Timing, features_for
from sensa_drivers.link import Write
from sensa_drivers.planner import Planner
from sensa_drivers.positions import Ramp
from sensa_drivers.tcode.link import LINE_GAP_S
from sensa_drivers.tcode.protocol import STEPS, axis_feature
from sensa_tray.devices import feel, wiring
from sensa_tray.devices.settings import DeviceSettings, FeatureSettings
from sensa_tray.motion.surroundings import EngineSurroundings
from sensa_tray.simulation.evening import Evening
from sensa_tray.simulation.scene import Sender
from tests.rigs.bench import Bench

STEP_S = 0.002
# Past the soft start, the easing in, and the first strokes.
SETTLED_S = 5.0
FULL_SPEED_PER_S = 5.0
FULL = FeatureSettings(range=(0.0, 1.0), speed=FULL_SPEED_PER_S)
MOTOR_LAG_S = 0.075
# Acceleration is the second difference over this long, which is a servo's period.
ACCELERATION_WINDOW_S = 0.02
STROKER = Description("model", (axis_feature("L0"),), Timing(LINE_GAP_S, LINE_GAP_S, stop_freezes=True))
MOTOR = Description("model", features_for([("vibrate", 20)]), Timing(0.075))


def strokes(hz, length=0.9, middle=0.5):
    return lambda t_s: middle - length / 2 * math.cos(math.tau * hz * t_s)


def times(evening):
    return numpy.arange(0, evening.frames[-1].time_s, STEP_S)


def writes(evening, description, settings):
    """For each of `times`, that time and what is written then."""
    bench, sender = Bench("default"), Sender()
    around, features = EngineSurroundings(lambda: bench.engine), description.features
    values = bench.engine.wiring.channels.values
    sources = wiring.sources_of([], *feel.as_fed(features, settings), values.keys())
    feeling, _ = feel.renewed(None, features, settings, sources)
    planner = Planner(description, {each.name: wiring.limits_of(each, settings) for each in features})
    frames, due_s = evening.frames[::-1], 0.0
    for now_s in times(evening).tolist():
        events = sender.events(evening.values_of(frames.pop())) if frames[-1].time_s <= now_s else []
        is_stepped = events or bench.engine.next_deadline_s() <= now_s
        if (is_stepped and bench.at(now_s, None, *events).output) or now_s >= due_s - 1e-9:
            given, due_s = wiring.read_sources(sources, values), now_s + 0.1
            if feeling:
                given, due_s = feeling.step(given, around, now_s), min(due_s, feeling.due_s)
                planner.ease(feeling.jumped)
            planner.drive(given, now_s)
        write = planner.take(now_s)
        yield now_s, write if isinstance(write, Write) else None


def stroker(evening, name):
    """The axis's path, as depth."""
    settings = DeviceSettings(spec="virtual", stroke_feel=name, features={"L0": FULL})
    ramp, path = Ramp(0.5, 0.5, 0, 0), []
    for now_s, write in writes(evening, STROKER, settings):
        if write and write.moves:
            step, duration_ms = write.moves["L0"]
            ramp = Ramp(ramp.position_at(now_s), step / STEPS, now_s, now_s + duration_ms / 1000)
        path.append(1 - ramp.position_at(now_s))
    return numpy.array(path)


def polled_stroker(evening):
    """Our model of OscGoesBrrr's defaults: 15 updates a second, 3 travels a second, 20 a second squared."""
    tick_s, top_speed, acceleration = 1 / 15, 3.0, 20.0
    frames, depth, speed, ramp, path = evening.frames[::-1], 0.0, 0.0, Ramp(0, 0, -1, 0), []
    for now_s in times(evening).tolist():
        if frames[-1].time_s <= now_s:
            depth = frames.pop().depth
        if now_s >= ramp.end_s:
            gap = depth - ramp.end
            wanted = math.copysign(
                min(top_speed, math.sqrt(2 * acceleration * abs(gap)), abs(gap) / tick_s), gap
            )
            speed += min(max(wanted - speed, -acceleration * tick_s), acceleration * tick_s)
            end = min(max(ramp.end + speed * tick_s, 0.0), 1.0)
            ramp = Ramp(ramp.end, end, ramp.end_s, ramp.end_s + tick_s)
        path.append(ramp.position_at(now_s))
    return numpy.array(path)


def motor(evening, name):
    """The steps that it is told, and its strength, both from 0 to 1."""
    told, strength, path = 0.0, 0.0, []
    for _, write in writes(evening, MOTOR, DeviceSettings(spec="virtual", feel=name)):
        told = write.levels["motor1"] / 20 if write and write.levels else told
        strength += (told - strength) * STEP_S / MOTOR_LAG_S
        path.append((told, strength))
    return numpy.array(path).T


def settled(path):
    return path[round(SETTLED_S / STEP_S) :]


class Figures(NamedTuple):
    # The mean, from end to end of each stroke.
    length: float
    lag_s: float
    rms_error: float
    # The peak of each hitch, from its start until 300 ms after its end.
    hitch_peaks: list[float]


def figures(evening, path, hz):
    t_s = times(evening)
    truth = numpy.array([evening.true_depth(each) for each in t_s])
    # From a quarter of one stroke to the next, so that both of its ends lie well within.
    rounds = numpy.floor((t_s - evening.delay_s) * hz - 0.25)
    lengths = [numpy.ptp(path[rounds == each]) for each in numpy.unique(settled(rounds))[1:-1]]
    wave = settled(numpy.exp(-1j * math.tau * hz * t_s))
    ours, true = (numpy.sum((settled(each) - settled(each).mean()) * wave) for each in (path, truth))
    n = round(ACCELERATION_WINDOW_S / STEP_S)
    acceleration = numpy.pad(abs(path[2 * n :] - 2 * path[n:-n] + path[: -2 * n]), n) / (n * STEP_S) ** 2
    return Figures(
        float(numpy.mean(lengths)),
        ((float(numpy.angle(true / ours)) / math.tau + 0.1) % 1 - 0.1) / hz,
        float(numpy.sqrt(numpy.mean(settled(path - truth) ** 2))),
        [
            float(acceleration[(t_s >= frame.time_s - frame.hitch_s) & (t_s <= frame.time_s + 0.3)].max())
            for frame in evening.frames
            if frame.hitch_s and frame.time_s - frame.hitch_s > SETTLED_S
        ],
    )


def evening_of(hz, seed, seconds=35.0, length=0.9):
    return Evening(strokes(hz, length), seconds, seed)


def allowed_length(hz, length=0.9):
    """The longest sine stroke within the speed limit."""
    return min(length, FULL_SPEED_PER_S / (math.pi * hz))
