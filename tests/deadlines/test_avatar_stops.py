"""Each deadline of docs/safety.md that follows from input, from the engine to the wire, on a virtual clock.

The figures are written out here, so that changing a constant in the program fails a test.
"""

import math
from types import SimpleNamespace

import pytest

from sensa_drivers import Description
from sensa_drivers.features import Timing, features_for
from sensa_drivers.planner import Planner, Stop
from sensa_tray.inputs.tiles.feed import Changes
from sensa_tray.inputs.tiles.freshness import Freshness
from sensa_tray.inputs.tiles.packet import Measurement
from sensa_tray.motion.events import Pause, Reload, SetActivation
from sensa_tray.runtime.engine_loop import LEASE_RENEWAL_S
from sensa_tray.signals.events import AvatarChange
from sensa_tray.simulation.posy import PARTS
from sensa_tray.simulation.posy_loopback import Loopback
from tests.rigs.bench import Bench, plan_of
from tests.rigs.trackers import CONTACT, TILE, TIP, anchors, contact, parameter, profile, table, tile, track

pytestmark = pytest.mark.portable

TICK_S = 0.001
LINKS = {"serial": Timing(gap_s=0.01, early_s=0.01, stop_freezes=True), "radio": Timing(gap_s=0.075)}
TOUCH = "OGB/Touch/Head/Others"


def following(signal, **keys):
    """A slow release, which no stop may wait for."""
    level = table(signal="it", channel="vibrate", release_ms=5000, **keys)
    return profile(level, table(signal="it", channel="stroke", **keys), it=signal, open=parameter("Open"))


class Chain:
    """The engine and one device's planner. Each is run only when it has asked to be, as in the program."""

    def __init__(self, timing, text, **bench_options):
        self.bench = Bench(text, **bench_options).at(0, None, SetActivation(True))
        features = features_for([("vibrate", 100), ("stroke", 1000)])
        self.planner = Planner(Description("Test", features, timing), {})
        self.engine_hangs = False
        self.now_s = self.level = 0
        self._ticks = 0
        self._driven_s = self._active_s = -math.inf

    def hear(self, values=None, *events):
        self.bench.at(self.now_s, values, *events)
        if self.bench.output:
            self._drive()
        self._write()

    def run(self, seconds, sample=None, every_s=0.05):
        """`sample(count)` gives what is heard, as the arguments of `hear`. It ends on a sample."""
        period = round(every_s / TICK_S)
        for tick in range(1, round(seconds / TICK_S) + 1):
            self._ticks += 1
            self.now_s = self._ticks * TICK_S
            if sample and not tick % period:
                self.hear(*sample(self._ticks // period))
            if not self.engine_hangs:
                if self.now_s >= self.bench.engine.next_deadline_s():
                    self.hear()
                if self.now_s >= self._driven_s + LEASE_RENEWAL_S:
                    self._drive()
            self._write()
        return self

    def assert_stops(self, within_s, sample=None, *, early_s=0.01, every_s=0.05):
        """It is still by the deadline and stays so, and nothing else stopped it sooner."""
        began_s = self.now_s
        if within_s:
            self.run(within_s + 2, sample, every_s)
        else:
            assert not self.level
            self.run(2, sample, every_s)
        assert not self.level
        assert within_s - early_s <= self._active_s - began_s <= within_s + 1.5 * TICK_S

    def _drive(self):
        channels = self.bench.channels
        self.planner.drive({"motor1": channels["vibrate"], "stroke": channels["stroke"]}, self.now_s)
        self._driven_s = self.now_s

    def _write(self):
        if self.level:
            self._active_s = self.now_s
        while self.now_s >= self.planner.due_s() and (order := self.planner.take(self.now_s)):
            self.level = 0 if order is Stop.STOP else order.levels.get("motor1", self.level)
            if order is not Stop.STOP and order.moves:
                self._active_s = self.now_s


@pytest.fixture(params=LINKS)
def running(request):
    def start(text, sample, every_s=0.05, **bench_options):
        chain = Chain(LINKS[request.param], text, **bench_options).run(3, sample, every_s)
        assert chain.level
        return chain

    return start


def wave(count):
    return 0.5 + 0.1 * (count % 5)


def touched(count):
    return [{TOUCH: wave(count), "Pat": wave(count), "Open": True}]


def other_traffic(count):
    return [{"VelocityX": wave(count)}]


@pytest.mark.parametrize(("options", "deadline_s"), [({}, 2), ({"source_timeout_s": 0.3}, 0.3)])
def test_a_silent_source(running, options, deadline_s):
    running(following(table(kind="ogb")), touched, **options).assert_stops(deadline_s)


@pytest.mark.parametrize("signal", [table(kind="ogb"), parameter("Pat")], ids=["ogb", "parameter"])
def test_a_contact_that_does_not_change(running, signal):
    running(following(signal), touched).assert_stops(60, other_traffic)


def test_a_gate_that_shuts(running):
    chain = running(following(parameter("Pat"), gate="open"), touched)
    chain.hear({"Open": False})
    chain.assert_stops(0, lambda count: [{"Pat": wave(count)}])


def test_a_tracked_sample_that_is_invalid(running):
    chain = running(following(track(TILE)), lambda count: [tile(wave(count), count)])
    chain.hear(tile(0.5, 1000, Valid=0))
    chain.assert_stops(0, other_traffic)


@pytest.mark.parametrize(
    ("path", "sample", "deadline_s"), [(TIP, anchors, 1), (CONTACT, contact, 1), (TILE, tile, 0.5)]
)
def test_a_tracker_that_stops_updating(running, path, sample, deadline_s):
    chain = running(following(track(path)), lambda count: [sample(wave(count), count)])
    chain.assert_stops(deadline_s, other_traffic)


def test_a_screen_tile_whose_picture_freezes(running):
    freshness, changes, frames = Freshness(), Changes(), iter(range(1, 301))
    tracks = {1: SimpleNamespace(freshness=freshness, valid_sample=freshness.valid_sample)}

    def look(count):
        freshness.observe(Measurement(1, next(frames, 300), z=0.5), now_s := count * 0.01)
        return [None, *(event for batch in changes.batches(tracks, now_s) for event in batch)]

    # The reader notices at its next look.
    running(following(track(TILE)), look, 0.01).assert_stops(0.35 + 0.01, look, every_s=0.01, early_s=0.02)


def test_a_posy_peer_that_falls_silent(running):
    text = following(table(kind="posy", path="demo/hips", metric="y"))
    loopback = Loopback()
    loopback.choose(PARTS, "FULL", set(plan_of(text).signals["it"].wants()))

    def poll(count):
        return [None, *loopback.run(0.01)]

    chain = running(text, poll, 0.01)
    loopback.relay.arrivals = lambda now_s: []
    chain.assert_stops(0.4, poll, every_s=0.01, early_s=0.1)


def test_an_avatar_that_loads(running):
    chain = running(following(table(kind="ogb")), touched)
    chain.hear(None, AvatarChange("game", "another"))
    chain.assert_stops(0, other_traffic)


def test_being_away(running):
    chain = running(following(table(kind="ogb")), touched)
    chain.hear(None, Pause("you are AFK"))
    chain.assert_stops(0, touched)


def test_a_change_of_profile(running):
    chain = running(following(table(kind="ogb")), touched)
    chain.bench.engine.plan = plan_of(following(parameter("Unheard")))
    chain.hear(None, Reload())
    chain.assert_stops(0, touched)


def test_an_engine_that_hangs(running):
    chain = running(following(table(kind="ogb")), touched)
    chain.engine_hangs = True
    chain.assert_stops(0.5)
