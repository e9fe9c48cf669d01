"""The list of models, and the safety rules that it must keep. No Bluetooth."""

import json

import pytest

from sensa_drivers import Description, Limits
from sensa_drivers.ble.families import FAMILIES
from sensa_drivers.ble.family import Setup, uuid16
from sensa_drivers.ble.listing import listed_models
from sensa_drivers.planner import Planner
from sensa_tray.devices.narrowest import narrowest_device
from sensa_tray.devices.settings import DeviceSettings, FeatureSettings
from tests.rigs import needs

pytestmark = pytest.mark.portable

KINDS = {"rotor": "rotate", "thrust": "oscillate", "pump": "constrict", "stroke": "position"}


def encoder_of(family, key, **setup):
    return FAMILIES[family].encoder(Setup(FAMILIES[family].model(key), {}, **setup))


def test_553_of_buttplugs_models_are_driven_with_its_features():
    names = set()
    for row in json.loads(needs.vectors("ble-models.json").read_text(encoding="utf-8"))["models"]:
        if row["protocol"] in ("hismith", "hismith-mini", "ossm", "motorbunny"):
            assert row["protocol"] not in FAMILIES
            continue
        theirs = sorted(
            (kind, top) for kind, _, top, _ in row["features"] if kind not in ("heat", "light", "spray")
        )
        for key in row.get("id") or row["names"]:
            model = FAMILIES[row["protocol"]].models[key.replace("EI-FW3", "EI3")]
            assert sorted((KINDS.get(role, role), steps) for role, steps in model.roles) == theirs, key
            assert model.generic == row.get("generic", False), key
        if not row.keys() & {"newer", "uncounted"}:
            names |= {row["model"], row.get("also", row["model"])}
    assert len(names) == 553


def test_only_the_released_pump_follows_anything_and_the_velvo_gains_no_motion():
    for model in listed_models():
        for feature in encoder_of(model.family, model.keys[0]).features:
            if (
                feature.default_channel not in (None, "vibrate", "rotate", "stroke")
                and model.family != "tcode"
            ):
                assert model.name == "Lovense Max"
    assert [f.default_channel for f in encoder_of("lovense", "CB").features] == ["vibrate", None]


@pytest.mark.parametrize("name", ["pump", "rotor"])
def test_removing_such_an_assignment_counts_as_narrowing(name):
    assigned = DeviceSettings(spec="virtual", features={name: FeatureSettings(channel="vibrate")})
    assert narrowest_device(assigned, DeviceSettings(spec="virtual")).features[name].channel is None


@pytest.mark.parametrize(
    ("family", "key"), [("svakom-v4", "ERICA"), ("svakom-v5", "Chika"), ("svakom-v6", "Iker Neo")]
)
@pytest.mark.parametrize("from_the_start", [True, False])
def test_motors_that_share_a_speed_share_the_lower_limit(family, key, from_the_start):
    encoder, limits = encoder_of(family, key), {"motor1": Limits(0, 0.3), "motor2": Limits(0.5, 1)}
    planner = Planner(Description(key, encoder.features), limits if from_the_start else {})
    planner.take(0.0)
    if not from_the_start:
        planner.set_limits(limits)
    planner.drive({"motor1": 1.0, "motor2": 1.0, "motor3": 1.0}, 1.0)
    shared, *own = encoder.write(planner.take(1.0))
    assert shared.data[5] == 3
    assert [packet.data[5] for packet in own] == ([5] if key == "Iker Neo" else [])


def test_libo_suction_is_written_again_after_the_motors_zero_has_ended_it():
    packets = encoder_of("libo-vibes", "BaiHu").levels([0, 2], [0])
    assert [(p.to, p.data) for p in packets] == [("tx", b"\0"), ("command", b"\0"), ("command", b"\2")]


def test_an_early_f1s_v3_takes_the_packet_of_the_v2():
    encoder = encoder_of("lelo-f1sv3", "F1SV3", characteristics=[uuid16("0a10")])
    assert [packet.data for packet in encoder.stop()] == [b"\1\0\0"]
