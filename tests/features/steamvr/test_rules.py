"""The pure parts, on an injected clock."""

import pytest

from sensa_tray.control.snapshot import MappingStatus, Notice
from sensa_tray.features.devices.api import DeviceStatus, FeatureStatus
from sensa_tray.features.registry import Snapshot
from sensa_tray.features.steamvr.gestures import Gestures
from sensa_tray.features.steamvr.notices import Notices
from sensa_tray.features.steamvr.pauses import CLOSED, HEADSET_OFF, Pauses
from sensa_tray.features.steamvr.settings import SteamVrSettings
from sensa_tray.messages import say

pytestmark = pytest.mark.portable


def stops(script, **settings):
    """One character for each 0.125 s: L, R, Both, the bound Stop, nothing, or no input at all (x)."""
    gestures, wanted, found = Gestures(), SteamVrSettings(**settings), {}
    for step, held in enumerate(script):
        keys = {"left": "LB", "right": "RB", "stop": "S"}
        buttons = {name: None if held == "x" else held in marks for name, marks in keys.items()}
        if gesture := gestures.step(buttons, wanted, step / 8):
            found[step / 8] = gesture
    return found


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("B" * 20, {0.5: "hold"}),
        ("LLLLBBBBB", {1.0: "hold"}),
        ("BBBB.BBBB", {}),
        ("BBBxBBB", {}),
        ("L" * 40, {}),
        ("R." * 9, {1.0: "clicks"}),
        ("L...." * 5, {2.5: "clicks"}),
        ("L....." * 12, {}),
        ("L.R." * 4, {}),
        ("L.L.L.xL.L.", {}),
        ("SSS.S", {0: "bound", 0.5: "bound"}),
    ],
)
def test_what_is_a_stop(script, expected):
    assert stops(script) == expected


def test_each_stop_on_the_sticks_can_be_switched_off():
    script = "BBBBB.x" + "L." * 5 + "S"
    assert list(stops(script, stop_on_hold=False).values()) == ["clicks", "bound"]
    assert list(stops(script, stop_on_clicks=False).values()) == ["hold", "bound"]


def test_only_the_sensor_or_resume_ends_the_headsets_pause():
    pauses = Pauses()
    pauses.sense(False)
    pauses.sense(None)
    assert pauses.reasons == {HEADSET_OFF}
    pauses.resumed()
    pauses.sense(False)
    assert not pauses.reasons
    pauses.sense(True)
    pauses.sense(False)
    assert pauses.reasons == {HEADSET_OFF}


def test_the_pause_after_steamvr_lasts_until_the_game_has_gone_too():
    pauses = Pauses()
    pauses.closed(0)
    pauses.sense(True)
    pauses.follow_input(True, 100)
    pauses.follow_input(False, 109)
    assert pauses.reasons == {CLOSED}
    pauses.follow_input(False, 110)
    assert not pauses.reasons


def test_a_stop_comes_ahead_of_other_notices_and_a_flapping_device_is_named_once():
    notices, snapshot, seen = Notices(), Snapshot(version="0"), []
    script = {0: ["device_lost", "battery_low", "info"], 1: ["stopped"], 8: ["device_lost"]}
    for now_s in range(10):
        for kind in script.get(now_s, ()):
            snapshot.notices.append(Notice(len(snapshot.notices) + 1, kind, kind))
            snapshot.stopped |= kind == "stopped"
        notices.update(snapshot, now_s)
        seen.append(notices.text)
    assert seen == ["device_lost", *["stopped"] * 3, *["battery_low"] * 3, "", "", ""]


def test_a_timed_out_contact_names_only_the_devices_that_follow_it():
    def device(name, channel):
        feature = FeatureStatus(name=channel, label="", kind="level", channel=channel)
        return DeviceStatus(name=name, spec="virtual", connected=True, features=[feature])

    reason = say("motion.no_signal", name="contact", reason=say("signals.stuck", seconds=30))
    snapshot = Snapshot(
        version="0",
        devices=[device("A pump", "pump"), device("Toy", "vibrate")],
        mappings=[MappingStatus("contact", "vibrate", None, None, None, reason)],
    )
    notices = Notices()
    notices.update(snapshot, 0)
    assert notices.text == say("steamvr.timed_out", name="Toy")
    notices.update(snapshot, 60)
    assert notices.text == ""
