"""Feels behind the real engine and a device's real wiring, on a virtual clock."""

import math
from itertools import pairwise

import pytest

from sensa_drivers.features import features_for
from sensa_drivers.positions import Ramp
from sensa_drivers.tcode.protocol import axis_feature
from sensa_tray.devices import feel, wiring
from sensa_tray.devices.settings import DeviceSettings, FeatureSettings
from sensa_tray.motion.events import Halt, Pause, SetActivation, SetIntensity
from sensa_tray.motion.feels.follow import MOVE_TICK_S, Follower, Pace
from sensa_tray.motion.feels.spec import Feel
from sensa_tray.motion.surroundings import EngineSurroundings
from sensa_tray.signals.events import Received
from tests.rigs import evening_model
from tests.rigs.bench import Bench

pytestmark = pytest.mark.portable

FEATURES = (*features_for([("vibrate", 20)] * 2), axis_feature("L0"), axis_feature("R0"))
PROFILE = """
signals.x = {{ kind = "parameter", path = "X" }}
signals.open = {{ kind = "parameter", path = "Open" }}
mappings = [
  {{ signal = "x", channel = "vibrate", output = [0, {}], gate = "open" }},
  {{ signal = "x", channel = "stroke", gate = "open" }},
]
"""


def sine(hz, reach=0.4):
    return lambda t_s: 0.5 + reach * math.sin(math.tau * hz * t_s)


class Rig:
    def __init__(self, profile=None, ceiling=1, speed=5, **settings):
        self.bench, self.tick, self.eased = Bench(profile or PROFILE.format(ceiling)), 0, []
        self.bench.at(0, {"Open": 1.0, "Upright": 1.0})
        stroke = FeatureSettings(range=(0, 1), speed=speed)
        device = DeviceSettings(spec="virtual", features={"L0": stroke}, **settings)
        self.values = self.bench.engine.wiring.channels.values
        self.sources = wiring.sources_of([], *feel.as_fed(FEATURES, device), self.values.keys())
        self.feeling = feel.renewed(None, FEATURES, device, self.sources)[0]
        self.around = EngineSurroundings(lambda: self.bench.engine)
        self.last, self._ramp = {}, None
        self._is_ramped = settings.get("stroke_feel") == "follow"

    def run(self, seconds, x=None, *events, feature="motor1"):
        """A frame every 20 ms, unless `x` is None; an output every 10 ms."""
        path = []
        for _ in range(round(seconds * 100)):
            self.tick += 1
            now_s = self.tick / 100
            if self._is_ramped and now_s - 0.01 < self.feeling.due_s < now_s:
                self._step(self.feeling.due_s)
            is_frame = x is not None and self.tick % 2
            self.bench.at(now_s, {"X": x(now_s) if callable(x) else x} if is_frame else None, *events)
            events = ()
            self._step(now_s)
            is_ramping = self._is_ramped and feature == "L0" and self._ramp
            path.append(self._ramp.position_at(now_s) if is_ramping else self.last.get(feature))
        return path

    def _step(self, now_s):
        """`follow` keeps a tick of its own, and an axis takes that long over each of its moves."""
        before = self.last.get("L0")
        self.last = self.feeling.step(wiring.read_sources(self.sources, self.values), self.around, now_s)
        self.eased += self.feeling.jumped
        if (goal := self.last.get("L0")) is None:
            self._ramp = None
        elif goal != before:
            self._ramp = Ramp(goal if before is None else before, goal, now_s, now_s + MOVE_TICK_S)

    def stroke(self, *arguments):
        return self.run(*arguments, feature="L0")


def top_speed(path):
    return max(abs(b - a) for a, b in pairwise(path)) * 100


@pytest.mark.parametrize("name", ["natural", "motion", "pulse", "wave"])
def test_a_level_keeps_under_the_profiles_ceiling_and_the_intensity_and_ends_at_once(name):
    rig = Rig(feel=name, ceiling=0.5, accent=1)
    assert 0.15 < max(rig.run(2, sine(2), SetIntensity(0.5))) <= 0.25
    assert rig.run(0.01, 0.0) == [0.0]
    rig.run(0.51, sine(2))
    assert rig.run(0.02, sine(2), Pause("paused", True)) == [None, None]


def test_stillness_is_weaker_than_motion_and_a_returning_value_is_no_speed():
    natural, motion = Rig(feel="natural"), Rig(feel="motion")
    assert set(natural.run(1, 0.5)) == {0.25} and set(motion.run(1, 0.5)) == {0.0}
    assert min(natural.run(2, sine(2))[100:]) > 0.5 and min(motion.run(6, sine(0.3))[100:]) > 0
    assert motion.run(3, 0.5)[-1] == 0 and motion.feeling.due_s == math.inf


@pytest.mark.parametrize("name", ["natural", "motion", "wave"])
def test_a_speed_is_carried_across_slow_turns_and_no_further(name):
    profile = PROFILE.format(1).replace('"vibrate",', '"vibrate", response = "speed", dead_zone = 0.03,')
    direct, rig = Rig(profile, ease_frozen=True), Rig(profile, feel=name)
    plain, felt = (each.run(6, sine(0.4))[50:] for each in (direct, rig))
    assert min(plain) == 0 < min(felt) and max(felt) == max(plain)
    assert rig.run(2, 0.5)[-1] == 0
    # The contact ends at a turn, which changes no speed.
    rig.run(0.5, lambda t_s: 8.501 - t_s)
    assert rig.run(0.3, 0.001)[-1] > 0 == rig.run(0.02, 0.0)[-1]


def test_patterns_start_at_their_top_and_a_wave_reaches_the_motors_in_turn():
    pulse = Rig(feel="pulse").run(1, 0.5)
    assert (pulse[0], min(pulse), pulse[50]) == pytest.approx((0.5, 0.15, 0.5), abs=0.005)
    first, second = (Rig(feel="wave").run(2.5, 1.0, feature=each) for each in ("motor1", "motor2"))
    assert (first.index(min(first)), second.index(min(second))) == (100, 200)


def test_sleep_wakes_at_the_third_stroke_and_a_frozen_contact_halves():
    rig = Rig(sleep=True)
    rig.run(0.1, 0.1)
    levels = rig.run(3, lambda t_s: sine(1)(t_s - 0.35))
    assert not any(levels[:250]) and levels[-1] and "L0" in rig.last
    assert rig.run(46, 0.5)[-1] == 0 and "L0" not in rig.last
    rig = Rig(ease_frozen=True)
    levels = rig.run(6, 0.8)
    assert (levels[290], levels[400], levels[-1], *rig.run(0.01, 0.81)) == pytest.approx(
        (0.8, 0.6, 0.4, 0.81)
    )


@pytest.mark.parametrize(
    "end", [Halt(), Pause("paused", True), SetIntensity(0), Received("game", "Open", 0.0)]
)
def test_the_idle_level_rises_slowly_and_obeys_every_stop(end):
    rig = Rig(idle=0.4)
    levels = rig.run(1.5, 0.0, SetIntensity(0.5))
    assert levels[10] < 0.03 and levels[-1] == 0.2
    assert rig.run(0.01, 0.0, end) == [None]


def test_the_idle_level_needs_the_game_itself_and_activation():
    rig = Rig(idle=0.4)
    rig.run(1.5, 0.0)
    rig.run(1.5, None)
    assert rig.run(1, None, Received("127.0.0.1:5000", "HeartRate", 70))[-1] is None
    spatial = """allow_spatial = true
    signals.z = { kind = "track", path = "Sensa/SPS/Tip", metric = "z" }
    mappings = [{ signal = "z", channel = "vibrate" }]"""
    rig = Rig(spatial, idle=0.4)
    assert not any(rig.run(1.5, 0.0)) and rig.run(1.5, 0.0, SetActivation(True))[-1] == 0.4


def test_auto_strokes_from_a_level_within_the_speed_limit_and_holds_without_one():
    rig = Rig(stroke_feel="auto", speed=2)
    path = rig.stroke(2, 1.0)
    assert top_speed(path) <= 2.001 and max(path) - min(path) == pytest.approx(2 / math.pi / 1.5, abs=0.01)
    assert rig.stroke(0.01, 0.0) == [None]


def test_lively_twists_only_while_it_strokes():
    rig = Rig(stroke_feel="lively")
    twist = rig.run(4, sine(1), feature="R0")
    assert max(twist) - min(twist) > 0.1 and all(abs(each - 0.5) <= 0.15 for each in twist)
    assert len(set(rig.run(3, 0.5, feature="R0")[-100:])) == 1
    assert rig.run(0.01, 0.5, Halt(), feature="R0") == [None]


def test_follow_keeps_its_rhythm_through_a_hitch_and_rejoins_without_a_snap():
    rig, truth = Rig(stroke_feel="follow"), sine(1)
    rig.stroke(4.1, truth)
    path = rig.stroke(0.24, None) + rig.stroke(0.5, truth)
    assert max(abs(each - truth(4.11 + n / 100)) for n, each in enumerate(path)) < 0.1
    assert top_speed(path) < 3.2 and not rig.eased


def test_follow_loses_no_step_to_the_pace_of_a_serial_link():
    evening = evening_model.evening_of(0.5, seed=0, seconds=25)
    figures = evening_model.figures(evening, evening_model.stroker(evening, "follow"), 0.5)
    # The stroke itself reaches 4.4 travels a second squared, and a skipped step several times that.
    assert 0 < max(figures.hitch_peaks) < 15


def test_follow_does_not_ride_a_long_gap_a_stop_or_an_avatar_that_holds_still():
    def after(*arguments):
        rig = Rig(stroke_feel="follow")
        rig.stroke(4, sine(1))
        return rig, rig.stroke(*arguments)

    rig, path = after(0.7, None)
    assert top_speed(path[45:]) <= 0.51
    rig.stroke(0.02, 0.1)
    assert rig.eased == ["L0"]
    assert set(after(0.2, None, Received("game", "Open", 0.0))[1]) == {None}
    held = sine(1)(3.99)
    path = after(1, held)[1]
    assert max(path) < held + 0.15 and path[-1] == pytest.approx(held, abs=0.001)


def test_follow_shortens_a_fast_stroke_about_its_centre():
    path = Rig(stroke_feel="follow", speed=2).stroke(6, lambda t_s: sine(2, 0.3)(t_s) + 0.15)[400:]
    assert top_speed(path) <= 2.001 and (max(path) + min(path)) / 2 == pytest.approx(0.65, abs=0.02)
    assert max(path) - min(path) == pytest.approx(2 / math.pi / 2, rel=0.12)


def test_follow_leaves_a_jump_to_another_route_for_the_driver_to_ease():
    follower = Follower(Feel(name="follow"), Pace(5))
    follower.step(0.25, "one", 0, 0)
    assert (follower.step(0.75, "other", 1, 1), follower.has_jumped) == (0.75, True)
