"""An upgrade must not start a device that was paired while its model could not be driven."""

import msgspec
import pytest

from sensa_drivers.ble.families import FAMILIES
from sensa_tray.features.devices import api as c
from tests.features.devices.test_commands import Program
from tests.rigs import ble_families, ble_toys

pytestmark = pytest.mark.usefixtures("short_look")


def paired_by_the_first_release(home, toy, options=""):
    home.mkdir(exist_ok=True)
    (home / "settings.toml").write_text(
        f'format = 1\n[devices.Toy]\nspec = "{toy.spec}"\nalways_connected = true\noptions = {{{options}}}\n'
    )


def renamed_lovense():
    return ble_toys.lovense(name="Mine", advertised_services=[ble_toys.LOVENSE_SERVICES["own"][0]])


@pytest.mark.parametrize(
    ("make", "options", "asked"),
    [
        (lambda: ble_families.of_family("galaku", "GX85"), "", []),
        # A new model of a released family, whose handshake moves it.
        (lambda: ble_toys.keon("Rey"), "", []),
        (renamed_lovense, "", []),
        # The release asked it too, and could not read the answer.
        (lambda: ble_toys.lovense("ToyS", name="LOVE-Dolp"), 'family = "lovense"', [b"DeviceType;"]),
    ],
)
def test_it_is_not_driven_until_one_click_confirms_it(home, bluez, make, options, asked):
    toy = bluez.add(make())
    paired_by_the_first_release(home, toy, options)
    with Program() as program:
        device = program.wait("Toy", "failed")
        assert (toy.sent(), toy.connections) == (asked, len(asked))
        assert f"sensa devices pair {toy.spec}" in device.problem
        snapshot = program.snapshot()
        program.service.conclude(snapshot)
        (check,) = [each for each in snapshot.checks if each.text == device.problem]
        assert (check.state, check.fix) == ("broken", snapshot.devices[0].obstacle.fix)
        program.send(msgspec.convert(check.fix.command, c.PairDevice))
        program.wait("Toy")
    with Program() as program:
        program.wait("Toy")


@pytest.mark.parametrize(
    "make",
    [ble_toys.lovense, lambda: ble_toys.lovense("CB"), lambda: ble_toys.satisfyer(10400), ble_toys.tcode],
)
def test_a_model_that_the_release_drove_needs_no_confirming(home, bluez, make):
    paired_by_the_first_release(home, bluez.add(make()))
    with Program() as program:
        program.wait("Toy")


def test_a_new_model_that_is_paired_now_while_switched_off_needs_none(bluez, monkeypatch):
    monkeypatch.setattr("sensa_tray.devices.pairing.LOOK_UP_S", 0.05)
    toy = bluez.add(ble_families.of_family("galaku", "GX85", is_on=False))
    with Program() as program:
        program.send(c.PairDevice(toy.spec, "Toy"))
    toy.come_back()
    with Program() as program:
        program.send(c.ConnectDevices())
        program.wait("Toy")


def test_no_model_joins_the_first_list():
    assert sum(model.since == 1 for family in FAMILIES.values() for model in family.models.values()) == 270
