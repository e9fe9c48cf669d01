"""A contact whose end was missed must not start again at Resume, and one that is live must."""

import pytest

from sensa_tray.motion.events import Halt, Release
from tests.rigs.bench import Bench

TOUCH = "OGB/Touch/Head/Others"
PLAIN = '[signals.s]\nkind = "parameter"\npath = "Pat"\n{}\n[[mappings]]\nsignal = "s"\nchannel = "vibrate"\n'
CONTACTS = [("default", TOUCH), (PLAIN.format(""), "Pat")]


def resumed(bench, before, during=None):
    assert bench.at(0, before).channels["vibrate"]
    bench.at(0.25, {}, Halt()).at(0.5, during or {}).at(0.75, {}, Halt())
    return bench.at(1, {}, Release(True)).channels["vibrate"]


@pytest.mark.parametrize(("profile", "name"), CONTACTS)
@pytest.mark.parametrize(("before", "during"), [(1.0, None), (0.5, None), (0.5, 1.0)])
def test_a_contact_that_may_be_stuck_waits_until_it_is_heard(profile, name, before, during):
    bench = Bench(profile)
    assert not resumed(bench, {name: before}, during and {name: during})
    assert bench.at(1.5, {name: 0.75}).channels["vibrate"] == 0.75


@pytest.mark.parametrize(("profile", "name"), CONTACTS)
def test_a_contact_that_moved_during_the_stop_and_is_now_held_goes_on(profile, name):
    assert resumed(Bench(profile), {name: 0.5}, {name: 0.75}) == 0.75


def test_a_plug_that_is_stuck_at_full_depth_waits_and_keeps_its_length():
    plug = "OGB/Plug/P/"
    sizes = {f"{plug}LengthMult1": 0.25, f"{plug}LengthMult2": 1.0}
    separation = f"{plug}DepthOthers_PointSeparation"
    bench = Bench("default")
    assert not resumed(bench, {**sizes, f"{plug}DepthOthers": 0.99, separation: 0.0})
    assert bench.at(1.5, {separation: 0.125}).channels["vibrate"] == 0.5


def test_a_native_report_waits_too():
    bench, speed = (
        Bench(PLAIN.format('metric = "speed"').replace("parameter", "contact")),
        "Pat_SenderVelocityMagnitude",
    )
    assert not resumed(bench, {"Pat": 0.5, "Pat_SenderType": 2, speed: 0.5})
    assert bench.at(1.5, {speed: 0.75}).channels["vibrate"] == 0.75


def test_a_setting_and_a_gate_are_kept():
    assert resumed(Bench(PLAIN.format("max_hold_s = 0")), {"Pat": 1.0}) == 1
    gated = PLAIN.format('[signals.g]\nkind = "parameter"\npath = "On"') + 'gate = "g"'
    assert resumed(Bench(gated), {"Pat": 0.5, "On": 1.0}, {"Pat": 0.75}) == 0.75
