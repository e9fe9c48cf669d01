"""A position moves only because the avatar moved: the engine and a driver's planner on a virtual clock."""

import random

import pytest

from sensa_tray.motion import events as told
from sensa_tray.signals.events import AvatarChange, Lost
from tests.drivers.test_easing import fastest
from tests.drivers.test_planner import RADIO, SERIAL, Wire
from tests.rigs.bench import Bench, plan_of

pytestmark = pytest.mark.portable

TICK_S = 0.02
# Half of the default speed limit, and a little for rounding.
EASE_PER_S = 1.03
PLUG, SOCKET = "OGB/Pen/a/PenOthers", "OGB/Orf/b/PenOthers"
NAMES = [PLUG, SOCKET, "A/1", "A/2", "B"]
SIGNALS = """format = 1
[signals.depth]
kind = "ogb"
max_hold_s = 1.3
[signals.a]
kind = "parameter"
path = "A/*"
max_hold_s = 2.1
[signals.b]
kind = "parameter"
path = "B"
max_hold_s = 0.9
[signals.sum]
kind = "computed"
op = "maximum"
inputs = ["a", "depth"]
"""
MAPPINGS = [
    'signal = "depth"\noutput = [1.0, 0.0]\nidle_s = 0.5',
    'signal = "a"',
    'signal = "a"\nattack_ms = 50\nrelease_ms = 50',
    'signal = "b"\noutput = [1.0, 0.0]\npredict_ms = 50',
    'signal = "sum"',
    'signal = "depth"\ngate = "b"',
]


def profile(*mappings):
    return SIGNALS + "".join(f'[[mappings]]\nchannel = "stroke"\n{each}\n' for each in mappings)


class Rig:
    def __init__(self, text, timing=SERIAL):
        self.bench, self.wire = Bench(text), Wire(timing)

    def step(self, values=(), *events, source="game"):
        self.bench.at(self.wire.now_s, dict(values), *events, source=source)
        if self.bench.output and self.bench.output.reloaded:
            self.wire.planner.halt(self.wire.now_s)
        self.wire.drive(stroke=self.bench.channels["stroke"]).wait(TICK_S)
        return self

    def rest(self, seconds):
        for _ in range(round(seconds / TICK_S)):
            self.step()
        return self


def test_a_contact_held_still_beside_an_idle_part_holds_the_stroker_and_a_twitch_goes_on_from_there():
    rig = Rig(profile('signal = "depth"\noutput = [1.0, 0.0]')).step({SOCKET: 0.0, PLUG: 0.9}).rest(5)
    assert rig.bench.channels["stroke"] is None
    assert "may be stuck" in rig.bench.engine.wiring.mixers[0].reason
    rig.step({PLUG: 0.901}).rest(1)
    assert [move.step for _, move in rig.wire.moves()] == [2600, 2594]


def test_a_stuck_contact_does_not_silence_another_part():
    rig = Rig(profile('signal = "a"')).step({"A/1": 0.9, "A/2": 0.0}).rest(3)
    assert rig.step({"A/2": 0.4}).bench.signals["a"] == 0.4
    assert rig.step({"A/2": 0.0}).bench.signals["a"] == 0.0


def test_the_avatars_own_movement_is_not_slowed_when_another_part_overtakes():
    rig = Rig(profile('signal = "a"')).step({"A/1": 0.2})
    for values, stroke in (({"A/2": 0.9}, 0.9), ({"A/2": 0.0}, 0.2), ({"A/1": 1.0}, 1.0)):
        assert rig.step(values).bench.channels["stroke"] == stroke


@pytest.mark.parametrize("seed", range(30))
def test_while_the_avatar_only_twitches_a_stroker_never_does_more_than_ease(seed):
    chance = random.Random(seed)

    def any_profile():
        return profile(*chance.sample(MAPPINGS, chance.randint(1, 3)))

    rig = Rig(any_profile(), chance.choice([SERIAL, RADIO]))
    poses = {
        source: {name: chance.choice([0.0, 0.15, 0.6, 0.95]) for name in NAMES}
        for source in ("game", "other")
    }
    rig.step(poses["game"])
    for _ in range(30):
        source = chance.choice(["game", "game", "other"])
        pose = poses[source]
        match chance.randrange(9):
            case 0 | 1:
                name = chance.choice(NAMES)
                pose[name] *= 1.0005
                # A name that the store does not hold would be a new contact, which is a movement.
                known = rig.bench.engine.store.sources.get(source)
                rig.step({name: pose[name]} if known and known.entries else pose, source=source)
            case 2:
                rig.step(pose, source=source)
            case 3:
                rig.step((), Lost(source))
            case 4:
                rig.step((), told.SetIntensity(chance.choice([0.0, 0.1, 1.0, 1.0])))
            case 5:
                rig.step((), told.Pause("paused")).rest(chance.choice([0, 0.3]))
                rig.step((), told.Pause("paused", False))
            case 6:
                rig.step((), told.Halt(), told.Release())
            case 7:
                rig.bench.engine.plan = plan_of(any_profile())
                rig.step((), told.Reload())
            case 8:
                pose.update(zip(NAMES, chance.sample(list(pose.values()), len(NAMES)), strict=True))
                rig.step(pose, AvatarChange(source, f"avtr_{chance.random()}"), source=source)
        rig.rest(chance.choice([0, 0.1, 0.5, 1.5]))
    assert rig.wire.moves()
    assert fastest(rig.wire, 0.5) <= EASE_PER_S
