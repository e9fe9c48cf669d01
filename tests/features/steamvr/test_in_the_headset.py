"""The whole program and its real child, against the stand-in SteamVR."""

import itertools
import json
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import ImageColor

from sensa_tray.config.home import Home
from sensa_tray.control.commands import ChangeSettings, Resume, Stop, UseProfile
from sensa_tray.features.registry import SERVICES
from sensa_tray.features.steamvr import drawing, launcher, manifests, supervisor, system
from sensa_tray.messages import code_of, say
from sensa_tray.runtime.app import Runtime
from sensa_tray.runtime.options import Options
from tests.rigs.app import App, Game
from tests.rigs.steamvr import BINDING_FAILED, BOUND, LEFT, NOTICE, PANEL, QUIT, RIGHT, SYSTEM
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.portable

STOP, RESUME, PAUSE, FEEL, LESS = (90, 590), (215, 150), (470, 150), (715, 150), (230, 240)
PROFILE, ACTIVATE = (470, 240), (715, 545)
BRIEF_HOLD = """format = 1
[signals.contact]
kind = "ogb"
path = "*"
features = ["touch_others"]
max_hold_s = 1
[[mappings]]
signal = "contact"
channel = "vibrate"
"""
TOUCH = "OGB/Orf/Test/TouchOthers"


class Room:
    def __init__(self, vr, runtime, game):
        self.vr, self.runtime, self.game = vr, runtime, game
        self.running = True
        self._levels = itertools.cycle((0.7, 0.8))

    def until(self, condition):
        def holds():
            time.sleep(0.03)
            return condition(snapshot := self.runtime.snapshot()) and snapshot

        return wait_for(holds, lambda: f"other than {self.runtime.snapshot().checks}", 90)

    def connect(self):
        self.until(lambda now: now.steamvr.link == "connected")

    def set(self, **values):
        self.runtime.send(ChangeSettings([(["steamvr", key], value) for key, value in values.items()]))

    def wait_lit(self, point, colour):
        wait_for(lambda: self.vr.picture(PANEL).getpixel(point)[:3] == ImageColor.getrgb(colour), colour)

    def until_driven(self, driven):
        # A contact that stayed the same through a slow test would time out.
        self.game.send(TOUCH, next(self._levels))
        self.until(lambda now: any(f.output for f in now.devices[0].features if f.kind == "level") == driven)


@pytest.fixture
def room(vr, monkeypatch):
    """SteamVR's process is not looked for, since tests that run at the same time would find each other's."""
    game = Game()
    options = Options(devices=("virtual",), osc_port=0, game_port=game.port, discovery=False)
    room = Room(vr, Runtime(Home(), options, SERVICES), game)
    monkeypatch.setattr(system, "is_running", lambda: room.running)
    for name, value in {"LOOK_S": 0.1, "AFTER_FOUND_S": 0, "AFTER_QUIT_S": 0, "RETRIES_S": (0.1,)}.items():
        monkeypatch.setattr(supervisor, name, value)
    try:
        room.runtime.start()
        game.osc_port = room.runtime.snapshot().osc_port
        with game.alive():
            game.set({TOUCH: 0.8, f"{TOUCH}Close": True})
            yield room
    finally:
        room.runtime.close()
        game.close()


def pauses(snapshot):
    return [code_of(reason) for reason in snapshot.paused]


def test_each_controller_stop_latches_buzzes_and_is_ready_only_once_it_was_seen(room, vr):
    room.connect()
    room.until_driven(True)
    assert room.runtime.snapshot().steamvr.controller_stop == "untested"
    presses = {"hold": [LEFT | RIGHT], "clicks": [RIGHT, 0] * 5, "bound": [BOUND]}
    for count, (gesture, states) in enumerate(presses.items(), 1):
        vr.buttons(0, *states)
        assert code_of(room.until(lambda now: now.stopped).stop_reason) == f"steamvr.by.{gesture}"
        room.until_driven(False)
        wait_for(lambda count=count: len(vr.calls("buzz")) == count, "a buzz")
        room.until(lambda now: now.steamvr.controller_stop == "ready")
        wait_for(lambda count=count: len(vr.calls("show")) >= count, "a notice")
        room.runtime.send(Resume())
    assert vr.picture(NOTICE).size == drawing.NOTICE_SIZE_PX
    vr.post(SYSTEM, BINDING_FAILED)
    room.until(lambda now: "steamvr.stop.binding_failed" in map(code_of, now.problems))
    actions = json.loads(Path(vr.calls("actions")[0]).read_bytes())
    assert set(vr.calls("action")) == {action["name"] for action in actions["actions"]}
    assert vr.calls("init") == ["3"]


def test_the_panel_stops_resumes_pauses_and_steps(room, vr):
    room.connect()
    vr.set("dashboard")
    vr.click(*STOP)
    room.until(lambda now: now.stopped)
    room.wait_lit(RESUME, drawing._GREEN)
    # Out of view it is not redrawn, so its Resume has not shown this stop.
    vr.set("other-tab")
    room.runtime.send(Stop("a later stop"))
    vr.click(*RESUME)
    vr.click(*LESS)
    assert room.until(lambda now: now.intensity == 0.9).stopped
    before = len(vr.calls("picture"))
    vr.set("other-tab", False)
    wait_for(lambda: len(vr.calls("picture")) > before)
    room.until(lambda now: vr.click(*RESUME) or not now.stopped)
    room.until_driven(True)
    vr.click(*PAUSE)
    room.until_driven(False)


def test_the_panel_activates_again_after_a_stop_that_it_has_shown(room, vr):
    room.runtime.send(UseProfile("partner"))
    room.connect()
    vr.set("dashboard")
    room.wait_lit(ACTIVATE, drawing._GREEN)
    vr.set("other-tab")
    room.runtime.send(Stop("a stop that it has not shown"))
    room.runtime.send(Resume())
    vr.click(*ACTIVATE)
    vr.click(*LESS)
    assert not room.until(lambda now: now.intensity == 0.9).spatial_active
    vr.set("other-tab", False)
    room.until(lambda now: vr.click(*ACTIVATE) or now.spatial_active)
    room.wait_lit(ACTIVATE, drawing._BACK)


def test_a_choice_is_made_from_a_list_and_a_notice_names_the_device_whose_contact_timed_out(room, vr, home):
    (home / "profiles").mkdir(parents=True, exist_ok=True)
    (home / "profiles" / "a-brief.toml").write_text(BRIEF_HOLD)
    room.connect()
    room.until(lambda now: now.profiles[0] == "a-brief" and now.devices[0].connected)
    vr.set("dashboard")
    vr.click(*PROFILE)
    vr.click(*PROFILE)
    room.wait_lit((400, 150), drawing._BACK)
    assert room.runtime.snapshot().profile == "default"
    name = room.until(lambda now: vr.click(*LESS) or now.profile == "a-brief").devices[0].name
    assert vr.picture(NOTICE) == drawing.notice(say("steamvr.timed_out", name=name), "en")


def test_feel_while_adjusting_ends_with_the_view_a_stop_and_a_hung_child(room, vr):
    def feel():
        room.until(lambda now: pauses(now) == ["vrchat.pause.afk"])
        room.wait_lit(FEEL, drawing._KEY)
        vr.click(*FEEL)
        room.until_driven(True)
        room.wait_lit(FEEL, drawing._BLUE)

    room.connect()
    vr.set("dashboard")
    room.game.send("AFK", True)
    feel()
    vr.set("other-tab")
    room.until_driven(False)
    vr.set("other-tab", False)
    feel()
    room.runtime.send(Stop())
    room.wait_lit(FEEL, drawing._OFF)
    room.runtime.send(Resume())
    feel()
    vr.set("hang")
    room.until_driven(False)
    failed = room.until(lambda now: now.steamvr.link == "failed")
    assert code_of(failed.steamvr.failure) == "steamvr.cause.silent" and failed.state == "problem"
    vr.set("hang", False)
    room.connect()
    assert pauses(room.runtime.snapshot()) == ["vrchat.pause.afk"]


def test_a_crashed_child_is_replaced_and_must_be_tested_again(room, vr):
    room.connect()
    vr.buttons(BOUND)
    room.until(lambda now: now.steamvr.controller_stop == "ready")
    vr.set("crash")
    room.until(lambda now: now.steamvr.link == "failed")
    vr.set("crash", False)
    assert room.until(lambda now: now.steamvr.link == "connected").steamvr.controller_stop == "untested"
    vr.set("refuse-pictures")
    room.runtime.send(Stop())
    assert "RequestFailed" in room.until(lambda now: now.steamvr.link == "failed").steamvr.failure
    # With no word from it, as when it crashes.
    room.running = False
    room.until(lambda now: pauses(now) == ["steamvr.pause.closed"] and now.steamvr.link == "absent")


def test_the_headset_coming_off_and_steamvr_closing_rest_the_devices(room, vr):
    room.connect()
    room.until_driven(True)
    vr.set("off")
    room.until(lambda now: pauses(now) == ["steamvr.pause.headset_off"])
    room.until_driven(False)
    vr.set("off", False)
    room.until_driven(True)
    vr.post(SYSTEM, QUIT)
    room.until(lambda now: pauses(now) == ["steamvr.pause.closed"])
    room.until_driven(False)
    wait_for(lambda: vr.calls("acknowledge"))
    room.runtime.send(Resume())
    room.until_driven(True)


def test_refusals_leave_what_still_works_and_are_named(vr, request):
    for flag in ("refuse-background-panel", "refuse-actions", "too-old"):
        vr.set(flag)
    room = request.getfixturevalue("room")
    failure = room.until(lambda now: now.steamvr.link == "failed").steamvr.failure
    assert code_of(failure) == "steamvr.cause.too_old"
    vr.set("too-old", False)
    room.connect()
    # An overlay would start SteamVR, so a background connection shows first that it runs.
    assert vr.calls("init")[-2:] == ["3", "2"]
    assert "steamvr.stop.manifest_failed" in map(code_of, room.runtime.snapshot().problems)
    vr.click(*STOP)
    room.until(lambda now: now.stopped)


def test_a_slow_steamvr_and_a_headset_with_no_sensor_are_no_problem_and_dead_buttons_are_told(vr, request):
    for flag in ("no-server", "no-sensor", "off", "unbound"):
        vr.set(flag)
    room = request.getfixturevalue("room")
    wait_for(lambda: vr.calls("init"), timeout_s=60)
    vr.set("no-server", False)
    snapshot = room.until(lambda now: now.steamvr.controller_stop == "inactive")
    assert not snapshot.paused and "steamvr.lost" not in [code_of(each.text) for each in snapshot.notices]


def test_the_launcher_starts_the_program_in_the_home_that_it_is_given(tmp_path, monkeypatch):
    script = "import os; os.mkdir(os.environ['SENSA_HOME'])"
    monkeypatch.setattr(launcher, "launch_command", lambda: [sys.executable, "-c", script])
    launcher.main([str(tmp_path / "given home")])
    wait_for((tmp_path / "given home").exists, timeout_s=60)


def test_start_with_steamvr_is_retried_starts_no_second_copy_and_is_removed(vr, home):
    vr.set("unknown-application")
    with vr.monitor(), App(home) as app:
        app.send("change_settings", changes=[[["steamvr", "start_with_steamvr"], True]])
        wait_for(lambda: vr.calls("unknown-application"), timeout_s=60)
        vr.set("unknown-application", False)
        wait_for(lambda: vr.has("auto-launch"))
        manifest = manifests.application_file(Home(home))
        (entry,) = json.loads(manifest.read_bytes())["applications"]
        program = entry.get("binary_path_windows") or entry["binary_path_linux"]
        subprocess.run(
            f'"{program}" {entry["arguments"]}', shell=sys.platform != "win32", check=True, timeout=60
        )
        assert [notice for notice in app.status()["notices"] if notice["kind"] == "show"] == []
        shutdowns = len(vr.calls("shutdown"))
        app.process.kill()
        wait_for(lambda: len(vr.calls("shutdown")) > shutdowns, "the child to end with the program")
    subprocess.run(
        [sys.executable, "-m", "sensa_tray.features.steamvr.removal"], check=True, capture_output=True
    )
    assert not vr.has("auto-launch") and vr.calls("remove") == [str(manifest)] and not manifest.exists()
