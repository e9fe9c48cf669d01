"""The order of stops and starts, on an injected clock."""

import math
import shutil
from types import SimpleNamespace

import pytest

from sensa_tray.config.home import Home
from sensa_tray.config.saved_stop import SavedStop
from sensa_tray.control.commands import Activate, Resume
from sensa_tray.errors import SensaError
from sensa_tray.motion.engine import Engine
from sensa_tray.motion.plan import Plan
from sensa_tray.runtime import safety as rules
from sensa_tray.runtime.activity import Activity
from sensa_tray.runtime.engine_loop import EngineLoop
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.portable


@pytest.fixture
def clock():
    return SimpleNamespace(now_s=100.0)


@pytest.fixture
def loop():
    loop = EngineLoop(Engine(Plan({}, [])), lambda why: None, pytest.fail)
    loop.start()
    yield loop
    loop.close()


@pytest.fixture
def safety(loop, clock, monkeypatch):
    monkeypatch.setattr(rules.Safety, "_start_watching", lambda self: None)
    safety = rules.Safety(Home(), loop, lambda *notice: None, Activity(), lambda: clock.now_s)
    safety.start(activate=False)
    yield safety
    safety.close()


@pytest.mark.parametrize("seen", [99.9, 0.0, math.nan])
def test_a_resume_that_was_asked_for_before_a_stop_is_refused(safety, seen):
    safety.stop("a key")
    with pytest.raises(SensaError, match="stop holds"):
        safety.resume(Resume(seen=seen))
    assert safety.latch.is_set and SavedStop(Home()).reason() == "a key"
    safety.resume(Resume(seen=100.0))
    assert not safety.latch.is_set and SavedStop(Home()).reason() is None


def test_a_second_stop_outranks_the_resume_of_the_first(safety, clock):
    safety.stop("a key")
    clock.now_s += 0.1
    safety.latch.set("a device's button")
    with pytest.raises(SensaError):
        safety.resume(Resume(seen=100.05))


@pytest.mark.parametrize("end", [rules.Safety.deactivate, lambda safety: (safety.sleep(), safety.wake())])
def test_an_activation_is_outranked_by_whatever_would_have_ended_it(safety, loop, end):
    end(safety)
    with pytest.raises(SensaError):
        safety.activate(Activate(seen=99.0))
    loop.settle()
    assert not loop.engine.permit.active


def test_a_button_stop_ends_activation_however_soon_it_is_resumed(safety, loop):
    safety.activate(Activate())
    safety.latch.set("a device's button")
    safety.resume(Resume())
    loop.settle()
    assert not loop.engine.permit.active and not loop.engine.permit.halted


@pytest.mark.parametrize("watch_came_first", [False, True])
def test_what_arrives_after_a_freeze_counts_from_its_beginning(safety, clock, watch_came_first):
    clock.now_s += 5
    if watch_came_first:
        safety.watch()
    safety.stop("a key")
    with pytest.raises(SensaError):
        safety.resume(Resume().asked_at(safety.moment_s()))
    safety.watch()
    clock.now_s += rules.AFTER_STALL_S
    safety.resume(Resume().asked_at(safety.moment_s()))
    assert not safety.latch.is_set


def test_a_resume_does_not_remove_a_stop_that_another_process_has_just_saved(safety, clock):
    safety.stop("a key")
    clock.now_s += 10
    SavedStop(Home()).save("a stop command")
    with pytest.raises(SensaError):
        safety.resume(Resume(seen=105.0))
    assert safety.latch.is_set and SavedStop(Home()).reason()


def test_a_deleted_stop_is_saved_again(safety):
    safety.stop("a key")
    shutil.rmtree(Home().run, ignore_errors=True)
    wait_for(lambda: SavedStop(Home()).reason() == "a key")


def test_resume_ends_the_hold_of_a_sleep_but_not_of_quitting(safety):
    safety.sleep()
    safety.hold(rules.ENDING)
    safety.resume(Resume())
    assert safety.latch.holds == [rules.ENDING]
