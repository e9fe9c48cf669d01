import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensa_drivers import Limits
from sensa_drivers.features import features_for
from sensa_tray.devices import wiring
from sensa_tray.devices.demand import RELEASE_AFTER_S, Demand
from sensa_tray.devices.settings import DeviceSettings, FeatureSettings

pytestmark = pytest.mark.portable

FEATURES = STROKE, MOTOR, _, THRUST = features_for(
    [("stroke", 99), ("vibrate", 20), ("vibrate", 20), ("thrust", 20)]
)


def saved(strength=100, **features):
    tables = {name: FeatureSettings(**table) for name, table in features.items()}
    return DeviceSettings(spec="virtual", strength=strength, features=tables)


def fed(values, **features):
    return wiring.read_sources(wiring.sources_of(["Toy"], FEATURES, saved(**features), values.keys()), values)


def test_every_motor_follows_vibrate_and_thrust_follows_nothing():
    values = {
        (None, "vibrate"): 0.5,
        (None, "stroke"): 0.25,
        (None, "thrust"): 1.0,
        ("Toy/thrust", "thrust"): 1.0,
    }
    assert fed(values) == {"stroke": 0.25, "motor1": 0.5, "motor2": 0.5}


def test_an_assignment_moves_a_feature_to_another_channel():
    values = {(None, "vibrate"): 0.5, (None, "vibrate2"): 0.1, (None, "stroke"): 0.25}
    assigned = {
        "Motor2": {"channel": "vibrate2"},
        "thrust": {"channel": "vibrate"},
        "stroke": {"channel": "none"},
    }
    assert fed(values, **assigned) == {"motor1": 0.5, "motor2": 0.1, "thrust": 0.5}


def test_a_position_never_follows_a_level():
    assert "stroke" not in fed(
        {(None, "vibrate"): 0.0, ("Toy/stroke", "vibrate"): 0.0}, stroke={"channel": "vibrate"}
    )


def test_aimed_mappings_replace_the_general_ones_even_without_a_value():
    general = {(None, "vibrate"): 1.0, (None, "stroke"): 0.25, ("Other", "vibrate"): 0.9}
    assert fed(general | {("toy", "vibrate"): None}) == {"stroke": 0.25}
    aimed = {("toy", "vibrate"): 0.5, ("TOY/motor2", "vibrate"): 0.1, ("Toy/motor2", "vibrate2"): 0.2}
    assert fed(general | aimed) == {"stroke": 0.25, "motor1": 0.5, "motor2": 0.2}


def test_new_devices_start_with_careful_limits():
    assert wiring.limits_of(STROKE, saved()) == Limits(0.2, 0.8, 2.0)
    assert wiring.limits_of(MOTOR, saved()) == Limits(0.0, 1.0)


def test_strength_scales_power_travel_and_speed():
    assert wiring.limits_of(MOTOR, saved(25)).high == 0.25
    half = wiring.limits_of(STROKE, saved(50))
    assert (half.low, half.high, half.speed_per_s) == pytest.approx((0.35, 0.65, 1.0))


@given(st.lists(st.floats(0, 1), min_size=2, max_size=2).map(sorted), st.integers(1, 100))
def test_strength_never_widens_a_range(bounds, strength):
    limits = wiring.limits_of(STROKE, saved(strength, stroke={"range": tuple(bounds)}))
    assert bounds[0] <= limits.low <= limits.high <= bounds[1]


def test_any_feature_that_follows_thrust_rises_slowly():
    assert wiring.limits_of(MOTOR, saved(motor1={"channel": "thrust"})).rise_s == 0.5


def wants(demand, now_s, always=False, paired=True, asked_s=-1e9):
    return demand.wants(now_s, always=always, paired=paired, asked_s=asked_s)


def test_paired_devices_are_wanted_from_the_first_input_until_five_minutes_after_the_last():
    demand = Demand()
    assert not wants(demand, 0)
    assert wants(demand, 0, always=True)
    assert wants(demand, 299, asked_s=0)
    demand.hear_input(1000)
    assert (wants(demand, 1299), wants(demand, 1300), wants(demand, 1001, paired=False)) == (
        True,
        False,
        False,
    )


def test_a_release_holds_while_the_same_session_goes_on():
    demand = Demand()
    demand.hear_input(0)
    demand.release(10)
    for at_s in range(10, 1000, 100):
        demand.hear_input(at_s)
        assert not wants(demand, at_s, always=True, asked_s=5)
    assert wants(demand, 920, asked_s=915)
    demand.hear_input(911 + RELEASE_AFTER_S)
    assert wants(demand, 911 + RELEASE_AFTER_S)
