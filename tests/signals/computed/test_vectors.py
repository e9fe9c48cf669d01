"""The conformance cases, through a profile and the engine."""

import json
import re

import pytest

from sensa_tray.errors import FieldError
from sensa_tray.motion.engine import Engine
from sensa_tray.motion.plan import Plan
from sensa_tray.signals.computed.operations import OPERATIONS
from sensa_tray.signals.computed.signal import ComputedSpec
from sensa_tray.signals.events import Lost
from sensa_tray.signals.node import Reading, Signal
from sensa_tray.signals.spec import SignalSpec
from tests.rigs import needs
from tests.rigs.trackers import bench_of, computed, parameter

pytestmark = pytest.mark.portable


def cases(group):
    return json.loads(needs.vectors("computed.json").read_text())[group]


def snake_case(name):
    return re.sub("(?<!^)(?=[A-Z])", "_", name).lower()


@pytest.mark.parametrize("repeats", [True, False], ids=["every input sent", "only changes sent"])
def test_operations(repeats):
    assert {snake_case(case["op"]) for case in cases("operations")} == set(OPERATIONS) - {"pose"}
    for case in cases("operations"):
        names = [f"in{n}" for n in range(len(case["steps"][0]["inputs"]))]
        inputs = {name: parameter(name) for name in names}
        bench = bench_of(out=computed(snake_case(case["op"]), *names, **case["params"]), **inputs)
        before = {}
        for step in case["steps"]:
            values = dict(zip(names, step["inputs"], strict=True))
            sent = {n: v for n, v in values.items() if v is not None and (repeats or v != before.get(n))}
            bench.at(step["t"] / 1000, sent, *([Lost()] if None in step["inputs"] else []))
            assert bench.signals["out"] == pytest.approx(step["expect"], abs=1e-6), (case["note"], step)
            before = values


class Given(Signal):
    def __init__(self, reading):
        self.reading, self.tag = reading, reading.tag

    def update(self, now_s):
        return True


class GivenSpec(SignalSpec, tag="given", frozen=True):
    reading: Reading

    def build(self, builder, view):
        return Given(self.reading)


def outcome(case):
    specs, inputs = {}, []
    for n, given in enumerate(case["inputs"]):
        inputs.append(given["value"] if given.get("constant") else f"in{n}")
        if not given.get("constant"):
            reading = Reading(given["value"], given["time"] / 1000, given["source"], given["tag"] or "")
            specs[f"in{n}"] = GivenSpec(reading)
    specs["out"] = ComputedSpec(op=snake_case(case["op"]), inputs=inputs, max_age_ms=case["max_age_ms"])
    try:
        engine = Engine(Plan(specs, ()))
    except FieldError as error:
        # A clash of units is found sooner than the case asks: when the profile loads.
        assert error.key == "signals.out.inputs"
        return None
    engine.step([], case["now"] / 1000)
    result = engine.wiring.signals["out"].reading
    return result and {"value": result.value, "tag": result.tag or None, "time": result.time_s * 1000}


def test_rules():
    for case in cases("rules"):
        assert outcome(case) == pytest.approx(case["expect"], abs=1e-6), case["note"]
