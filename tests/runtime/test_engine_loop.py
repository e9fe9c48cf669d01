import contextlib
import socket

import pytest

from sensa_tray.inputs import right_of_way
from sensa_tray.inputs.base import PolledInput
from sensa_tray.motion.engine import Engine
from sensa_tray.motion.events import Halt, Pause, SetIntensity
from sensa_tray.motion.plan import Plan
from sensa_tray.runtime import engine_loop
from sensa_tray.runtime.engine_loop import EngineLoop
from sensa_tray.signals.events import Received
from tests.rigs.waiting import wait_for

BATCHES = [[Received("tiles", f"{tile}/{field}", 0.5) for field in range(12)] for tile in range(16)]
POSTED = [event for batch in BATCHES for event in batch]


class Flood(PolledInput):
    """Its socket is never read, so it always has more."""

    def __init__(self):
        self.pair = socket.socketpair()
        self.pair[1].send(b"\0")

    def sockets(self):
        return self.pair[:1]

    def drain(self, readable, events, now_s):
        events.append(Received("game", "Face", 0.5))


@pytest.fixture
def steps():
    return []


@pytest.fixture
def loop(steps):
    loop = EngineLoop(Engine(Plan({}, [])), lambda why: None, lambda: steps.append("error"))
    loop.add_listener(lambda events, now_s: events and steps.append(list(events)))
    yield loop
    loop.close()


def posted_in(steps):
    return [event for step in list(steps) for event in step if event.source == "tiles"]


def test_many_batches_take_several_steps_and_none_is_split(loop, steps):
    loop.post(*BATCHES)
    loop.start()
    wait_for(lambda: posted_in(steps) == POSTED)
    assert len(steps) > 1 and all(len(step) % 12 == 0 for step in steps)


def test_a_command_follows_every_batch_posted_before_it(loop, steps):
    loop.post(*BATCHES)
    loop.post(Halt())
    loop.start()
    assert wait_for(lambda: steps) == [[*POSTED, Halt()]]


def test_a_datagram_goes_first_but_a_flood_starves_no_batch(loop, steps, monkeypatch):
    monkeypatch.setattr(right_of_way, "waive", lambda: None)
    loop.add_input(flood := Flood())
    loop.post(*BATCHES)
    loop.start()
    with flood.pair[0], flood.pair[1]:
        wait_for(lambda: posted_in(steps) == POSTED)
        loop.close()
    assert steps[0] == [Received("game", "Face", 0.5)]


def test_a_step_that_raises_loses_no_pause_or_intensity(loop, steps):
    loop.post(Received("game", "Broken", 0.5, age_s="not a number"), Pause("you are AFK"), SetIntensity(0.2))
    loop.start()
    wait_for(lambda: "error" in steps and loop.engine.permit.intensity == 0.2)
    assert list(loop.engine.permit.pauses) == ["you are AFK"]


class Background(Flood):
    """Says that its traffic can wait, for as long as the test likes."""

    def __init__(self):
        super().__init__()
        self.can_wait, self.calls = True, []

    def read_ahead(self, is_read):
        self.calls.append("ahead")
        return self.can_wait

    def drain(self, readable, events, now_s):
        self.calls.append("drain")
        super().drain(readable, events, now_s)


def test_dense_traffic_is_read_ahead_until_a_contact_a_command_or_a_listener_comes(monkeypatch):
    monkeypatch.setattr(engine_loop, "LONGEST_READ_AHEAD_S", 3600)
    monkeypatch.setattr(engine_loop, "_LONGEST_WAIT_S", 3600)
    loop, traffic, beats = EngineLoop(Engine(Plan({}, []), 3600), print, print), Background(), []
    loop.add_input(traffic)
    loop.add_pulse(lambda: beats.append(None))

    def wait_napping():
        traffic.calls.clear()
        wait_for(lambda: traffic.calls[-3:] == ["ahead"] * 3)
        beats.clear()

    with traffic.pair[0], traffic.pair[1], contextlib.closing(loop):
        loop.start()
        wait_napping()
        loop.post(Halt())
        wait_for(lambda: loop.engine.permit.halted and beats)
        wait_napping()
        traffic.can_wait = False
        wait_for(lambda: beats)
        traffic.can_wait = True
        wait_napping()
        loop.add_listener(lambda events, now_s: None)
        wait_for(lambda: len(beats) > 1)
        traffic.calls.clear()
        wait_for(lambda: len(traffic.calls) > 5)
        assert "ahead" not in traffic.calls
