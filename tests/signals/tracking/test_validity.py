"""What makes a sample of each family valid, and for how long."""

import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensa_tray.errors import BadInputError
from sensa_tray.signals.events import AvatarChange, Listed, Lost, Received
from sensa_tray.signals.tracking.four_anchor import solve
from sensa_tray.signals.tracking.target import FAMILIES
from tests.rigs import needs
from tests.rigs.trackers import CONTACT, TILE, TIP, anchors, bench_of, contact, parameter, table, tile, track

pytestmark = pytest.mark.portable

EACH_FAMILY = pytest.mark.parametrize(("path", "sample"), [(TIP, anchors), (CONTACT, contact), (TILE, tile)])


def test_four_anchor_vectors():
    vectors = json.loads(needs.vectors("four-anchor.json").read_text())
    for case in vectors["cases"]:
        bench = bench_of(p=track(metric="position"))
        bench.at(0, {f"{TIP}/P{n}": p for n, p in enumerate(case["p"])} | {f"{TIP}/Sample": 0.5})
        expected = pytest.approx(case["position"], abs=1e-5) if case["valid"] else [None] * 3
        assert list(bench.signals.values()) == expected, case["id"]
        if case["residual"] is not None:
            assert solve(case["p"])[1] == pytest.approx(case["residual"], abs=1e-5), case["id"]
    for case in vectors["sample_cases"]:
        bench = bench_of(z=track(timeout_ms=case["input_timeout_ms"]))
        sample = anchors(0.1) | {f"{TIP}/Sample": case["sample"]}
        bench.at(10, None, *(Received("game", *pair, case["age_ms"] / 1000) for pair in sample.items()))
        assert (bench.signals["z"] is not None) == case["live"], case


@pytest.mark.parametrize(
    ("path", "sample", "life_s"), [(TIP, anchors, 1.0), (CONTACT, contact, 1.0), (TILE, tile, 0.5)]
)
def test_a_sample_ends_at_its_lifetime_with_no_traffic(path, sample, life_s):
    bench = bench_of(z=track(path)).at(0, sample(0.1))
    assert bench.idle_until(life_s).signals["z"] == pytest.approx(0.1)
    assert bench.idle_until(life_s + 0.001).signals["z"] is None
    assert bench.at(2, sample(0.2, 1)).signals["z"] == pytest.approx(0.2)


@EACH_FAMILY
def test_a_repeated_clock_renews_nothing(path, sample):
    bench = bench_of(z=track(path))
    for n in range(22):
        bench.idle_until(n / 20).at(n / 20, sample(n / 100))
    assert bench.signals["z"] is None


def test_a_frozen_tile_ends_after_350_ms():
    bench = bench_of(z=track(TILE)).at(0, tile(0.1)).at(0.1, tile(0.1))
    assert bench.idle_until(0.35).signals["z"] == 0.1
    assert bench.idle_until(0.351).signals["z"] is None
    assert bench.at(0.4, tile(0.1)).signals["z"] is None


@pytest.mark.parametrize(
    "change",
    [
        {"P0": 0.0}, {"P1": 1.0}, {"P2": 0.3}, {"P4": 0.5}, {"Sample": 0.0}, {"Sample": 0.1}, {"Sample": 2.0},
    ],
)  # fmt: skip
def test_invalid_four_anchor_samples(change):
    bench = bench_of(z=track()).at(0, anchors(0.1))
    bench.at(0.05, anchors(0.1, 1) | {f"{TIP}/{name}": value for name, value in change.items()})
    assert bench.signals["z"] is None


@pytest.mark.parametrize(
    "change",
    [
        {"Proximity": 0.0}, {"Proximity": 1.1}, {"Proximity_SenderType": 0}, {"Proximity_SenderType": 2},
        {"Radius": 0.0}, {"Radius": 3.1}, {"Radius": 0.9}, {"Proximity_SenderVelocityMagnitude": -0.1},
        {"Sample": 0.0},
    ],
)  # fmt: skip
def test_invalid_contact_samples(change):
    bench = bench_of(z=track(CONTACT)).at(0, contact(0.1))
    bench.at(0.05, contact(0.1, 1) | {f"{CONTACT}/{name}": value for name, value in change.items()})
    assert bench.signals["z"] is None


@pytest.mark.parametrize(
    "change",
    [
        {"Frame": 1.5}, {"Frame": 65536}, {"X": 2.1}, {"Y": -1.1}, {"RightX": 8.5}, {"RightX": 0},
        {"ForwardX": 2, "ForwardZ": 1e-5}, {"AvatarScale": 0}, {"AvatarScale": 8.5}, {"Valid": 0.5},
    ],
)  # fmt: skip
def test_invalid_shader_samples(change):
    bench = bench_of(z=track(TILE)).at(0, tile(0.1))
    assert bench.at(0.02, tile(0.1, 1, **change)).signals["z"] is None


def test_shader_fields_must_come_together_and_in_order():
    bench = bench_of(z=track(TILE))
    pairs = list(tile(0.1).items())
    assert bench.at(0, [*pairs[:5], ("Other", 1.0), *pairs[5:]]).signals["z"] is None
    assert bench.at(0.1, [pairs[0], pairs[2], pairs[1], *pairs[3:]]).signals["z"] is None
    bench.at(0.2, pairs[:5]).at(0.201, {"Other": 1.0}, source="other").at(0.202, pairs[5:])
    assert bench.signals["z"] == 0.1
    assert bench.at(0.21, {f"{TILE}/Valid": 0.0}).signals["z"] is None
    assert bench.at(0.22, {f"{TILE}/Valid": 1.0}).idle_until(0.3).signals["z"] is None


@pytest.mark.parametrize("producer", ["0", "01", "65536", "+1", "x"])
def test_shader_ids_that_are_never_valid(producer):
    bench = bench_of(z=track("Sensa/Shader/*"))
    assert bench.at(0, tile(0.1, prefix=f"Sensa/Shader/{producer}")).signals["z"] is None


def test_the_diagnostic_pattern_cannot_be_mapped():
    path = "Sensa/Diagnostics/Shader/0"
    with pytest.raises(BadInputError, match="test pattern"):
        bench_of(z=track(path))
    bench = bench_of(a=parameter(f"{path}/Z"), b=parameter("**"), c=table(kind="contact", path=f"{path}/Z"))
    assert bench.at(0, tile(0.5, prefix=path)).signals == {"a": None, "b": None, "c": None}


def test_contact_metrics():
    names = ("distance", "speed", "velocity", "proximity_speed")
    bench = bench_of(**{name: track(CONTACT, name) for name in names}).at(0, contact(0.2))
    distance = math.hypot(0.1, 0.9, 0.2)
    assert bench.signals == pytest.approx(
        {"distance": distance, "speed": 0.5, "velocity.x": 0.3, "velocity.y": 0, "velocity.z": 0.4}
        | {"proximity_speed": -0.11 / distance / 2}
    )


def test_a_contact_field_that_never_left_zero_is_zero():
    sent = {name: value for name, value in contact(0.0).items() if value}
    bench = bench_of(z=track(CONTACT), y=track(CONTACT, "y")).at(0, sent).idle_until(0.01)
    assert bench.signals == {"z": 0.0, "y": 0.9}
    del sent[f"{CONTACT}/Radius"]
    assert bench_of(z=track(CONTACT)).at(0, sent).idle_until(0.1).signals["z"] is None


def test_a_wildcard_follows_the_one_valid_target():
    bench = bench_of(z=track("Sensa/SPS/*/**"))
    other = "Sensa/SPS/Hand"
    bench.at(0, anchors(0.1) | anchors(0.2, prefix=other) | {f"{other}/Sample": 0.0})
    assert bench.signals["z"] == pytest.approx(0.1)
    assert bench.at(0.05, anchors(0.2, 1, other)).signals["z"] is None
    (problem,) = (node.problem for node in bench.engine.graph.nodes if node.problem)
    assert TIP in problem
    assert other in problem
    assert bench.at(0.1, {f"{TIP}/Sample": 0.0}).signals["z"] == pytest.approx(0.2)
    assert not any(node.problem for node in bench.engine.graph.nodes)


def test_fields_are_not_pooled_across_senders():
    pairs = list(anchors(0.1).items())
    bench = bench_of(z=track()).at(0, pairs[:2]).at(0, pairs[2:], source="other")
    assert bench.idle_until(0.1).signals["z"] is None


def test_stale_fields_accompany_a_fresh_clock_but_are_no_reading():
    bench = bench_of(z=track()).at(0, anchors(0.1))
    assert bench.at(0.1, None, Lost("game")).signals["z"] is None
    assert bench.at(0.2, {"Other": 1.0, f"{TIP}/P0": anchors(0.1)[f"{TIP}/P0"]}).signals["z"] is None
    assert bench.idle_until(0.3).signals["z"] is None
    assert bench.at(0.3, {f"{TIP}/Sample": 0.5}).idle_until(0.31).signals["z"] == pytest.approx(0.1)


def test_listed_values_fill_gaps_but_date_no_sample():
    bench = bench_of(z=track(CONTACT)).at(0, None, Listed("game", contact(0.1)))
    assert bench.idle_until(0.1).signals["z"] is None
    assert bench.at(0.1, {f"{CONTACT}/Sample": 0.5}).idle_until(0.11).signals["z"] == 0.1


def test_an_avatar_change_drops_every_field():
    bench = bench_of(z=track()).at(0, anchors(0.1))
    assert bench.at(0.05, {f"{TIP}/Sample": 0.5}, AvatarChange("game", "a")).signals["z"] is None
    assert bench.idle_until(0.1).signals["z"] is None
    assert bench.at(0.1, anchors(0.2, 3)).signals["z"] == pytest.approx(0.2)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (track("Sensa/sps/Tip"), 'Did you mean "Sensa/SPS"'),
        (track("Sensa/SPS"), "names no target"),
        (track(f"{TIP}/Nose"), f"Use {TIP}"),
        (track([TIP, CONTACT]), "mixes kinds"),
        (track(TIP, "speed"), 'four-anchor tracker has no "speed"'),
        (track(TILE, "velocity"), 'shader tracker has no "velocity"'),
        (track("Sensa/SPS/*", "pose"), "needs their name"),
    ],
)
def test_mistakes_are_named_when_the_profile_loads(keys, message):
    with pytest.raises(BadInputError, match=message):
        bench_of(z=keys)


_CLOCKED = {root: family for root, family in FAMILIES.items() if family.clock}
_NAMES = [f"{root}/{n}/{field}" for root, family in _CLOCKED.items() for n in "12" for field in family.fields]
_EVENTS = st.one_of(
    st.builds(
        lambda *write: [Received("game", *write)], st.sampled_from(_NAMES), st.floats() | st.booleans()
    ),
    st.builds(
        lambda sample, count: [Received("game", *pair) for pair in sample[0](0.1, count, sample[1]).items()],
        st.sampled_from([(anchors, "Sensa/SPS/1"), (contact, "Sensa/Contact/1"), (tile, TILE)]),
        st.integers(0, 3),
    ),
    st.sampled_from([[Lost()], [AvatarChange("game", "a")], [Listed("game", dict.fromkeys(_NAMES, 0.5))]]),
)


@given(st.lists(st.tuples(st.sampled_from([0, 0.001, 0.02, 0.6]), _EVENTS), max_size=30))
def test_any_traffic_gives_finite_values_that_end_by_themselves(steps):
    bench = bench_of(**{family.segment: track(f"{root}/*") for root, family in _CLOCKED.items()})
    for gap_s, events in steps:
        bench.at(bench.now_s + gap_s, None, *events)
        assert all(value is None or abs(value) <= 3.003 for value in bench.signals.values())
    assert set(bench.idle_until(bench.now_s + 1.01).signals.values()) == {None}


@given(
    st.text(max_size=40)
    | st.from_regex(r"Sensa/(SPS|Shader|Point/v1|Pose/v1|\*)(/[a*;/]{0,3}){0,3}", fullmatch=True)
)
def test_any_path_loads_or_is_refused(path):
    try:
        bench = bench_of(z=track(path))
    except BadInputError as error:
        assert "test.toml" in str(error)
    else:
        assert bench.at(0).signals == {"z": None}
