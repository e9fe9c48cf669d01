import asyncio
import contextlib
import math

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensa_drivers.buttplug.session import Session
from sensa_drivers.buttplug.toys import Output, Record, make_toy
from tests.rigs.buttplug_faulty import record

pytestmark = pytest.mark.portable


def toy_of(*arguments, **fields):
    return make_toy(msgspec.convert(record(0, *arguments, **fields), Record), ())


def test_thrusting_follows_nothing_by_default():
    motor, thrust = toy_of("Gravity", ("Vibrate", "Oscillate")).description.features
    assert (motor.default_channel, thrust.default_channel, thrust.thrusts) == ("vibrate", None, True)


def test_a_rotating_motor_that_is_listed_twice_is_one_feature():
    toy = toy_of("Nora", ("Vibrate", "Rotate"), rotate=True)
    assert {name: output.command for name, output in toy.outputs.items()} == {
        "motor1": "scalar",
        "rotate": "rotate",
    }


@pytest.mark.parametrize(("given_ms", "gap_s"), [(None, 0.075), (0, 0.075), (120, 0.12), (1, 0.02)])
def test_writes_are_paced_to_the_timing_gap(given_ms, gap_s):
    assert toy_of("Toy", DeviceMessageTimingGap=given_ms).description.timing.gap_s == gap_s


def test_the_users_label_names_it():
    assert toy_of("Lovense Lush", DeviceDisplayName="Left").identity == "Left"


def test_the_servers_rounding_gives_back_the_step_that_was_meant():
    for steps in range(1, 260):
        output = Output("scalar", 0, "Vibrate", steps)
        assert [math.ceil(output.level(step) * steps) for step in range(steps + 1)] == list(range(steps + 1))
        assert [int(output.position(step) * steps) for step in range(steps + 1)] == list(range(steps + 1))


KEYS = "Id DeviceIndex DeviceName DeviceMessages Devices ScalarCmd LinearCmd StepCount ActuatorType Data"
JSON = st.recursive(
    st.none() | st.integers(-2, 2**33) | st.text(max_size=5) | st.just("Vibrate"),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=5)
    ),
)
NAMES = st.sampled_from(["Ok", "Error", "ServerInfo", "DeviceList", "DeviceAdded", "DeviceRemoved", "Other"])


@given(
    st.lists(st.tuples(NAMES, st.dictionaries(st.sampled_from(KEYS.split()), JSON, max_size=2)), max_size=5)
)
def test_any_message_is_understood_or_refused(messages):
    async def feed():
        session = Session("ws://unused", lambda: None)
        for name, changes in messages:
            with contextlib.suppress(msgspec.MsgspecError):
                await session._hear(
                    name, msgspec.Raw(msgspec.json.encode({"Id": 0, **record(0, "A"), **changes}))
                )
        return session.toys.values()

    for toy in asyncio.run(feed()):
        assert toy.identity.isprintable()
        assert all(feature.steps > 0 for feature in toy.description.features)
