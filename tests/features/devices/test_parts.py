"""Body parts belong to the device: the service, with a real engine on a virtual clock."""

import pytest

from sensa_tray.devices import wiring
from sensa_tray.devices.narrowest import narrowest_device, same_device
from sensa_tray.devices.settings import DeviceSettings, FeatureSettings
from sensa_tray.features.devices import api as c
from sensa_tray.signals.ogb.reach import Reach
from tests.features.devices.test_commands import Program
from tests.rigs.bench import Bench
from tests.rigs.buttplug_faulty import FaultyButtplug, record

pytestmark = pytest.mark.portable

HEAD, BACK, OWN_HEAD = (f"VFH/Zone/Touch/{leaf}" for leaf in ("Head/Others", "Back/Others", "Head/Self"))
COPIES = {
    ("signals", "reacts_toy"): {"kind": "ogb", "path": ["zone/Back"]},
    ("mappings", 2): {"signal": "reacts_toy", "channel": "vibrate", "device": "Toy"},
}


@pytest.fixture
def program():
    with Program() as program:
        program.send(c.PairDevice("virtual", "Toy"))
        program.send(c.ConnectDevice("Toy"))
        yield program


def choose(program, *parts, feature="", name="Toy", **whose):
    program.send(c.SetReactions(name, feature, c.Reactions(parts=list(parts), **whose)))


def level(program, contact, feature="motor1", name="Toy"):
    """What a full touch gives that feature."""
    program.snapshot()
    bench = Bench(program.profile.current.text).at(0, {contact: 1.0})
    bench.engine.reaches = program.reaches
    values = bench.at(0).idle_until(1.5).engine.wiring.channels.values
    member = program.service._roster.find(name)
    sources = wiring.sources_of([name], member.features, member.entry.settings, values)
    return wiring.read_sources(sources, values).get(feature, 0)


def test_the_parts_hold_under_every_profile_with_its_own_ceiling(program):
    choose(program, "zone/Head")
    assert (level(program, HEAD), level(program, BACK)) == (1, 0)
    assert not list(program.home.profiles.glob("*.toml"))
    program.profile.switch("gentle")
    assert 0 < level(program, HEAD) < 1
    assert level(program, BACK) == 0
    program.send(c.SetReactions("Toy"))
    assert level(program, BACK) > 0


def test_unticking_other_people_keeps_the_parts_and_stays_unticked(program):
    choose(program, "zone/Head", own=False, others=False)
    assert program.devices()["Toy"].reacts_to == c.Reactions(parts=["zone/Head"], own=False, others=False)
    assert (level(program, HEAD), level(program, OWN_HEAD)) == (0, 0)
    choose(program, "zone/Head", own=True, others=False)
    assert (level(program, HEAD), level(program, OWN_HEAD)) == (0, 1)


@pytest.mark.parametrize("whose", [{}, {"own": True, "others": True}])
def test_under_self_only_no_choice_lets_other_people_in(program, whose):
    program.profile.switch("self-only")
    choose(program, "zone/Head", **whose)
    assert (level(program, HEAD), level(program, OWN_HEAD)) == (0, 1)


def test_a_motor_given_its_channel_later_and_a_new_mapping_keep_to_the_parts(program):
    program.send(c.AssignFeature("Toy", "motor1", "none"))
    choose(program, "zone/Head")
    program.send(c.AssignFeature("Toy", "motor1", "suck"))
    program.profile.edit(
        {
            ("signals", "half"): {"kind": "computed", "op": "product", "inputs": ["contact", 0.5]},
            ("mappings", 2): {"signal": "half", "channel": "suck"},
        }
    )
    assert (level(program, HEAD), level(program, BACK)) == (0.5, 0)


def test_a_feature_has_parts_of_its_own_which_a_rename_keeps(program):
    choose(program, "zone/Head")
    choose(program, "zone/Back", feature="motor2")
    program.send(c.RenameDevice("Toy", "New"))
    levels = [level(program, part, motor, "New") for motor in ("motor1", "motor2") for part in (HEAD, BACK)]
    assert levels == [1, 0, 0, 1]


def test_copied_mappings_play_and_show_until_the_parts_are_chosen_again(program):
    program.profile.edit(COPIES)
    assert program.devices()["Toy"].reacts_to == c.Reactions(parts=["zone/Back"], own=False)
    assert (level(program, HEAD), level(program, BACK)) == (0, 1)
    choose(program, "zone/Head")
    assert (level(program, HEAD), level(program, BACK)) == (1, 0)


def test_a_new_device_does_not_take_over_a_forgotten_ones_parts(program):
    choose(program, "zone/Head", feature="motor2")
    program.profile.edit(COPIES)
    program.send(c.ForgetDevice("Toy"))
    program.send(c.PairDevice("virtual:other", "Toy"))
    program.send(c.ConnectDevice("Toy"))
    device = program.devices()["Toy"]
    assert {device.reacts_to, *(feature.reacts_to for feature in device.features)} == {None}


def test_a_twin_gets_only_the_parts_of_the_toy_that_it_may_be():
    with FaultyButtplug(record(0, "Hush"), record(1, "Hush")) as server, Program(server.spec) as program:
        program.wait("Hush (2)")
        choose(program, "zone/Head", name="Hush")
        assert [level(program, part, name="Hush (2)") for part in (HEAD, BACK)] == [1, 0]


def device(parts=None, motor=None, **whose):
    features = {"motor1": FeatureSettings(reacts_to=Reach(parts=motor))} if motor else {}
    return DeviceSettings(spec="virtual", reacts_to=parts and Reach(parts=parts, **whose), features=features)


@pytest.mark.parametrize(
    ("before", "edited", "at_once"),
    [
        (device("zone/Head"), device(), device("zone/Head")),
        (device(), device("zone/Head"), device("Zone / Head")),
        (device("zone/*"), device(("*/Head", "plug")), device("zone/Head")),
        (device("zone"), device("zone", own=True), device("zone")),
        (device("zone", others=False), device("zone"), device("zone", others=False)),
        (device("zone/Head"), device("zone/Head", motor="*"), device("zone/Head")),
        (device("zone", motor="zone/Head"), device("zone"), device("zone", motor="zone/Head")),
    ],
)
def test_of_an_outside_edit_only_what_narrows_applies_at_once(before, edited, at_once):
    assert same_device(narrowest_device(before, edited), at_once)
    assert same_device(before, edited) is False


def test_choosing_parts_leaves_the_other_channels_as_they_were():
    bench = Bench("gentle").at(0, {HEAD: 1.0}).idle_until(1.5)
    before = bench.channels
    bench.engine.reaches = frozenset({Reach(parts="zone/Back")})
    assert not bench.at(1.5).output.reloaded
    assert bench.channels == before and before["vibrate"] > 0
