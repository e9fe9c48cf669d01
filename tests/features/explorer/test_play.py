"""A scene played into the real runtime. The lease runs on a clock that the test holds."""

import threading
from types import SimpleNamespace

import pytest

from sensa_tray.config.home import Home
from sensa_tray.control import commands
from sensa_tray.errors import SensaError
from sensa_tray.features.explorer.api import Arrangement, EndScene, PlayScene, ViewScene
from sensa_tray.features.explorer.service import PLAY_TIMEOUT_S, ExplorerService
from sensa_tray.features.parameters.api import ListParameters
from sensa_tray.features.parameters.service import ParameterService
from sensa_tray.features.profiles.service import ProfileService
from sensa_tray.runtime.app import Runtime
from sensa_tray.runtime.options import Options
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.portable

TOUCH = Arrangement("touch_zone", (0, 0.062, 0))


@pytest.fixture
def clock():
    return SimpleNamespace(now_s=0.0)


@pytest.fixture
def runtime(clock):
    class Explorer(ExplorerService):
        def __init__(self, context):
            super().__init__(context, lambda: clock.now_s)

    running = Runtime(Home(), Options(), (ProfileService, ParameterService, Explorer))
    running.start()
    yield running
    running.close()
    wait_for(
        lambda: all(thread.name != "explorer" for thread in threading.enumerate()), "the play's thread to end"
    )


def play(runtime, clock, arrangement=TOUCH, until=lambda status: status.channels["vibrate"]):
    def watch():
        clock.now_s += 0.02
        assert runtime.send(ViewScene("page", arrangement)).playing
        return until(runtime.snapshot())

    runtime.send(PlayScene("page", arrangement))
    wait_for(watch, "the scene to arrive")


def assert_ended(runtime, cause):
    wait_for(lambda: "simulation" not in runtime.snapshot().faults, "the play to end")
    assert runtime.context.engine.settle(20)
    status, view = runtime.snapshot(), runtime.send(ViewScene("page", TOUCH))
    assert (set(status.channels.values()), status.hearing) == ({None}, False)
    assert (view.playing, view.ended_by) == (False, cause)


def test_looking_at_a_scene_reaches_no_engine(runtime, clock):
    runtime.send(ViewScene("page", TOUCH))
    clock.now_s = 1
    assert runtime.send(ViewScene("page", TOUCH)).value == [pytest.approx(0.5)]
    assert runtime.send(ListParameters()) == []


def test_a_play_is_marked_and_ends_when_only_another_page_still_asks(runtime, clock):
    play(runtime, clock)
    assert runtime.snapshot().summary.startswith("Simulated input is playing")
    assert {each.source for each in runtime.send(ListParameters())} == {"simulation:explorer"}
    clock.now_s += 0.9 * PLAY_TIMEOUT_S
    assert not runtime.send(ViewScene("other", TOUCH)).playing
    assert "simulation" in runtime.snapshot().faults
    clock.now_s += 0.2 * PLAY_TIMEOUT_S
    assert_ended(runtime, "silence")


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ([EndScene()], ""),
        ([EndScene("page")], ""),
        ([commands.Stop()], "stop"),
        ([commands.Stop(), commands.Resume()], "stop"),
        ([commands.UseProfile("gentle")], "interruption"),
        ([commands.Suspend(), commands.Wake()], "interruption"),
        ([ViewScene("page", Arrangement("plug_touch", (0, 0, 0)))], "scene"),
        ([ViewScene("page", Arrangement("touch_zone", (0, 0, 0), {"own": 1}))], "scene"),
    ],
)
def test_what_ends_a_play(runtime, clock, sent, cause):
    play(runtime, clock)
    for command in sent:
        runtime.send(command)
    assert_ended(runtime, cause)


def test_a_page_that_leaves_does_not_end_the_play_of_another(runtime, clock):
    play(runtime, clock)
    runtime.send(EndScene("other"))
    assert runtime.send(ViewScene("page", TOUCH)).playing


def test_nothing_plays_during_a_stop_and_a_later_play_starts_afresh(runtime, clock):
    play(runtime, clock)
    runtime.send(commands.Stop())
    with pytest.raises(SensaError, match="Resume first"):
        runtime.send(PlayScene("page", TOUCH))
    runtime.send(commands.Resume())
    play(runtime, clock, until=lambda status: status.channels["vibrate"] == pytest.approx(0.5))


def test_a_tracker_scene_needs_activation(runtime, clock):
    scene = Arrangement("four_anchor", (0, 1, 0.05))
    runtime.send(commands.UseProfile("four-anchor"))
    play(runtime, clock, scene, until=lambda status: status.signals["forward"])
    assert runtime.snapshot().reasons == {"stroke": "spatial input is not activated"}
    runtime.send(commands.Activate())
    play(
        runtime, clock, scene, until=lambda status: status.channels["stroke"] == pytest.approx(0.25, abs=1e-4)
    )
