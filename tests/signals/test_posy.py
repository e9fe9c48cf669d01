"""The `posy` signal in the real engine, fed by the real receiver on a virtual clock."""

from itertools import pairwise

import pytest

from sensa_tray.errors import BadInputError
from sensa_tray.inputs.posy.watcher import SAMPLE_S
from sensa_tray.motion.events import Reload, SetActivation
from sensa_tray.signals.events import Lost, Received
from sensa_tray.simulation.posy import PARTS
from sensa_tray.simulation.posy_loopback import Loopback
from tests.rigs.bench import Bench, plan_of

pytestmark = pytest.mark.portable

HEAD = "format = 1\nallow_spatial = true\n"
MOUTH = '[signals.mouth]\nkind = "posy"\npath = "alice/jawOpen"\n'
VIBRATE = '[[mappings]]\nsignal = "mouth"\nchannel = "vibrate"\n'


def bone(name, path, metric):
    return f'[signals.{name}]\nkind = "posy"\npath = "{path}"\nmetric = "{metric}"\n'


def computed(op, *inputs):
    return f'[signals.result]\nkind = "computed"\nop = "{op}"\ninputs = {list(inputs)}\n'


def sample(values, age_s=0.0, source="posy:alice"):
    writes = [Received(source, f"Posy/alice/{name}", value) for name, value in values.items()]
    return [*writes, Received(source, "Posy/alice", len(writes), age_s)]


def active(text):
    return Bench(text).at(0, None, SetActivation(True))


class Stream:
    def __init__(self, text, pose, tier="FULL"):
        self.bench, self.loopback = active(text), Loopback()
        self.relay = self.loopback.relay
        self.relay.pose = pose
        specs = self.bench.engine.plan.signals.values()
        self.loopback.choose(PARTS, tier, {w for s in specs if hasattr(s, "wants") for w in s.wants()})

    def steps(self, duration_s):
        for _ in range(round(duration_s / SAMPLE_S)):
            events = self.loopback.run(SAMPLE_S)
            yield self.bench.idle_until(self.loopback.now_s).at(self.loopback.now_s, None, *events)


def test_it_is_seen_at_once_but_drives_only_when_activated():
    bench = Bench(HEAD + MOUTH + VIBRATE).at(0, None, *sample({"jawOpen": 0.5}))
    assert (bench.signals["mouth"], bench.channels["vibrate"]) == (0.5, None)
    assert bench.at(0.1, None, SetActivation(True)).channels["vibrate"] == 0.5


def test_the_engine_alone_stops_350_ms_after_the_last_frame():
    bench = active(HEAD + MOUTH + VIBRATE).at(1, None, *sample({"jawOpen": 0.5}))
    # Samples that are carried on from an old frame do not extend it.
    bench.at(1.2, None, *sample({"jawOpen": 0.5}, age_s=0.2))
    assert bench.idle_until(1.349).channels["vibrate"] == 0.5
    assert bench.idle_until(1.351).channels["vibrate"] is None
    assert "stale" in bench.engine.wiring.signals["mouth"].reason
    assert bench.at(1.4, None, *sample({"jawOpen": 0.5})).channels["vibrate"] == 0.5


def test_a_lost_peer_stops_at_once_and_its_other_values_revive_nothing():
    bench = active(HEAD + MOUTH + VIBRATE).at(1, None, *sample({"jawOpen": 0.5}))
    assert bench.at(1.01, None, Lost("posy:alice")).channels["vibrate"] is None
    assert bench.at(1.02, None, *sample({"aa": 1.0})).channels["vibrate"] is None


def test_a_value_that_the_newest_sample_lacks_is_gone():
    bench = active(HEAD + MOUTH + VIBRATE).at(1, None, *sample({"jawOpen": 0.5}))
    assert bench.at(1.01, None, *sample({})).channels["vibrate"] is None
    assert bench.at(1.02, None, Reload(True)).channels["vibrate"] is None


def test_an_edit_keeps_the_sample_and_its_deadline():
    bench = active(HEAD + MOUTH + VIBRATE).at(1, None, *sample({"jawOpen": 0.5}, age_s=0.1))
    assert bench.at(1.1, None, Reload(True)).channels["vibrate"] == 0.5
    assert bench.idle_until(1.251).channels["vibrate"] is None


@pytest.mark.parametrize("source", ["game", "127.0.0.1:9001", "tiles", "posy:bob"])
def test_no_other_sender_can_pass_for_a_peer_or_keep_it_alive(source):
    bench = active(HEAD + MOUTH + VIBRATE).at(1, None, *sample({"jawOpen": 1.0}, source=source))
    assert bench.signals["mouth"] is None
    bench.at(2, None, *sample({"jawOpen": 0.5}))
    assert bench.at(2.3, None, *sample({"jawOpen": 1.0}, source=source)).signals["mouth"] == 0.5
    assert bench.idle_until(2.36).signals["mouth"] is None


def test_a_parameter_signal_cannot_read_a_peer_and_so_avoid_activation():
    everything = '[signals.mouth]\nkind = "parameter"\npath = "**"\n'
    assert Bench(HEAD + everything + VIBRATE).at(1, None, *sample({"jawOpen": 1.0})).signals["mouth"] is None


def test_half_a_sample_is_never_shown():
    bench = active(HEAD + bone("head", "alice/head", "position"))
    bench.at(1, None, *sample({"head/x": 1.0, "head/y": 1.0, "head/z": 1.0}))
    following = sample({"head/x": 2.0, "head/y": 2.0, "head/z": 2.0})
    assert set(bench.at(1.01, None, following[0]).signals.values()) == {1.0}
    assert set(bench.at(1.02, None, *following[1:]).signals.values()) == {2.0}


def test_one_peers_points_feed_computed_signals():
    hands = bone("a", "demo/left_hand", "position") + bone("b", "demo/RightHand", "position")
    *_, bench = Stream(HEAD + hands + computed("point_distance", "a", "b"), "t_pose").steps(0.5)
    assert bench.signals["result"] == pytest.approx(1.4, abs=0.01)


def test_one_bone_can_be_measured_in_anothers_frame():
    bones = bone("a", "demo/head", "pose") + bone("b", "demo/hips", "pose")
    *_, bench = Stream(HEAD + bones + computed("pose", "a", "b"), "t_pose").steps(0.5)
    assert max(abs(v) for name, v in bench.signals.items() if name.startswith("result.")) > 0.59


@pytest.mark.parametrize("other", ["bob", "alice:2"])
def test_points_of_two_peers_cannot_be_combined(other):
    points = bone("a", "alice/head", "position") + bone("b", f"{other}/head", "position")
    with pytest.raises(BadInputError, match="Posy/alice"):
        plan_of(HEAD + points + computed("point_distance", "a", "b"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (MOUTH.replace("alice/", ""), "PEER/NAME"),
        (MOUTH.replace("alice", "*"), "no wildcard"),
        (MOUTH.replace("jawOpen", "head"), "metric: is missing"),
        (bone("a", "alice/jawOpen", "x"), "has no metrics"),
        (bone("a", "alice/leftHnad", "x"), 'Did you mean "leftHand"'),
        (bone("a", "alice/qqq", "y"), "only angles"),
        (bone("a", "alice/head", "sped"), 'Did you mean "speed"'),
    ],
)
def test_a_bad_signal_names_the_fault(text, words):
    with pytest.raises(BadInputError, match=words):
        plan_of(HEAD + text)


def test_the_example_profile_moves_smoothly_through_loss_and_jitter():
    stream = Stream("posy", "squat")
    stream.relay.loss, stream.relay.jitter_s = 0.2, 0.05
    strokes = [bench.channels["stroke"] for bench in stream.steps(9)][30:]
    assert None not in strokes
    assert min(strokes) < 0.1 and max(strokes) > 0.95
    assert max(abs(b - a) for a, b in pairwise(strokes)) < 0.05


@pytest.mark.parametrize("tier", ["FULL", "NORMAL", "MINIMAL"])
def test_every_tier_plays_without_gaps_and_stops_within_400_ms(tier):
    stream = Stream("posy", "squat", tier)
    assert None not in [bench.channels["stroke"] for bench in stream.steps(3)][30:]
    stream.relay.loss = 1
    driven_s = [bench.now_s for bench in stream.steps(1) if bench.channels["stroke"] is not None]
    assert 0.25 < driven_s[-1] - stream.loopback.peer.playout.arrived_s < 0.351
