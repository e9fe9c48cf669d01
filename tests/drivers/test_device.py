"""The thread around the planner: the latch, failures and reconnecting."""

import math
import subprocess
import sys
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sensa_drivers import Description, Device, DeviceError, Fault, Latch, State, retry
from sensa_drivers.features import Timing, features_for
from sensa_drivers.link import Link
from tests.rigs.devices import Rack
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.portable


class ScriptedLink(Link):
    opening_may_move = False

    def __init__(self, *, may_move=False, keep_alive_s=math.inf):
        self.opening_may_move = may_move
        self.calls = []
        self.error = None
        self.flowing = threading.Event()
        self.flowing.set()
        self._timing = Timing(gap_s=0.001, keep_alive_s=keep_alive_s)

    def open(self, events):
        self.events = events
        self.calls.append("open")
        return Description("Scripted", features_for([("vibrate", 100), ("stroke", 100)]), self._timing)

    def write(self, write):
        self.calls.append(dict(write.levels) | dict(write.moves))
        self.flowing.wait()
        if self.error:
            raise self.error

    def stop(self):
        self.calls.append("stop")

    def close(self):
        self.calls.append("close")


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(retry, "FIRST_DELAY_S", 0.01)


def test_importing_the_library_loads_no_driver():
    heavy = "{'serial', 'asyncio', 'websockets', 'bleak', 'buttplug'}"
    code = f"import sys, sensa_drivers.specs; sys.exit(bool({heavy} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_latch_keeps_its_first_reason():
    latch = Latch()
    latch.set("the hotkey")
    latch.set("the tray")
    assert (latch.is_set, latch.reason) == (True, "the hotkey")
    latch.clear()
    assert (latch.is_set, latch.reason) == (False, None)


def test_a_stop_is_written_after_opening_and_before_closing():
    link = ScriptedLink()
    with Rack() as rack:
        rack.add_link(link).hold(motor1=1)
        wait_for(lambda: {"motor1": 100} in link.calls)
    assert link.calls[:3] == ["open", "stop", {"motor1": 100}]
    assert link.calls[-2:] == ["stop", "close"]


def test_the_latch_needs_neither_the_engine_nor_the_clock():
    link, latch = ScriptedLink(), Latch()
    device = Device(link, latch, clock=lambda: 0.0)
    device.connect()
    wait_for(lambda: device.status.state is State.CONNECTED)
    device.drive({"motor1": 1})
    wait_for(lambda: {"motor1": 100} in link.calls)
    latch.set("a test")
    wait_for(lambda: link.calls[-1] == "stop")
    device.release()
    assert device.join(20)


def test_a_blocked_write_holds_up_nothing_else_and_builds_no_backlog():
    slow, quick = ScriptedLink(), ScriptedLink()
    with Rack() as rack:
        blocked, free = rack.add_link(slow), rack.add_link(quick)
        slow.flowing.clear()
        blocked.hold(motor1=0.01)
        wait_for(lambda: {"motor1": 1} in slow.calls)
        for percent in range(2, 101):
            blocked.hold(motor1=percent / 100)
            free.hold(motor1=percent / 100)
        wait_for(lambda: {"motor1": 100} in quick.calls)
        blocked.hang_engine()
        rack.latch.set("a test")
        wait_for(lambda: quick.calls[-1] == "stop")
        rack.latch.clear()
        slow.flowing.set()
        wait_for(lambda: slow.calls[-1] == "stop")
        assert slow.calls == ["open", "stop", {"motor1": 1}, "stop"]


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.sampled_from(["drive", "jog", "stop", "restart"]), st.floats(0, 1)), max_size=12)
)
def test_nothing_but_stops_is_written_while_latched(actions):
    link = ScriptedLink(keep_alive_s=0.002)
    with Rack() as rack:
        driven = rack.add_link(link)
        driven.hold(motor1=1, stroke=1)
        wait_for(lambda: any(isinstance(call, dict) and "stroke" in call for call in link.calls))
        rack.latch.set("a test")
        # One write may already have been on its way.
        first_after = len(link.calls) + 1
        for action, value in actions:
            if action == "restart":
                link.events.restarted()
            elif action == "stop":
                driven.device.stop().wait(20)
            else:
                getattr(driven.device, action)({"motor1": value, "stroke": value})
        wait_for(lambda: len(link.calls) > first_after + 2)
        assert set(map(str, link.calls[first_after:])) == {"stop"}


def test_a_device_that_connecting_could_move_waits_for_resume():
    moving, still = ScriptedLink(may_move=True), ScriptedLink()
    with Rack() as rack:
        rack.latch.set("a test")
        held = rack.add_link(moving)
        held.wait_state(State.HELD)
        rack.add_link(still).wait_connected()
        assert (moving.calls, still.calls) == ([], ["open", "stop"])
        rack.latch.clear()
        held.wait_connected()


def test_a_bug_in_a_driver_stops_its_device_and_then_reaches_the_hook(monkeypatch):
    link, seen = ScriptedLink(), []
    monkeypatch.setattr(threading, "excepthook", lambda hook: seen.append((hook.exc_value, link.calls[-2:])))
    with Rack() as rack:
        link.error = bug = KeyError("bug")
        driven = rack.add_link(link)
        driven.hold(motor1=1)
        assert wait_for(lambda: seen) == [(bug, ["stop", "close"])]
        assert driven.fault is Fault.INTERNAL
        link.error = None
        driven.device.connect()
        driven.wait_connected()
        link.events.crashed(bug)
        assert wait_for(lambda: seen[1:]) == [(bug, ["stop", "close"])]


def test_a_board_that_keeps_dropping_out_is_not_restarted_for_ever():
    link = ScriptedLink(may_move=True)
    link.error = DeviceError(Fault.LOST, "Gone.")
    with Rack() as rack:
        driven = rack.add_link(link)
        driven.hold(motor1=1)
        driven.wait_state(State.FAILED)
        assert (link.calls.count("open"), driven.fault) == (3, Fault.UNSTABLE)
        link.error = None
        driven.device.connect()
        driven.wait_connected()


def test_retries_slow_down_but_stay_often_enough_for_a_return_within_five_seconds(monkeypatch):
    monkeypatch.undo()
    backoff = retry.Backoff()
    assert [backoff.after_absence() for _ in range(6)] == [0.25, 0.5, 1, 2, 2, 2]
    assert backoff.after_loss(60, opening_may_move=True) == 0.25


def test_unplugging_a_board_many_times_is_not_taken_for_a_restart_loop():
    backoff = retry.Backoff()
    for _ in range(10):
        assert backoff.after_loss(5, opening_may_move=True) <= 2
        backoff.after_absence()


def test_a_board_whose_port_vanishes_whenever_it_is_opened_is_left_alone():
    backoff = retry.Backoff()
    for _ in range(2):
        assert backoff.after_loss(0, opening_may_move=True) <= 2
        backoff.after_absence()
    assert backoff.after_loss(0, opening_may_move=True) == math.inf
