import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sensa_tray.errors import BadInputError
from sensa_tray.motion.channels import narrowed_route
from sensa_tray.motion.events import SetActivation
from sensa_tray.signals.events import Lost
from sensa_tray.signals.ogb.reach import Reach
from sensa_tray.signals.partner.mount import lean_of
from sensa_tray.simulation.geometry import sps3_plug
from tests.rigs.bench import Bench
from tests.rigs.trackers import bench_of, parameter, table

pytestmark = pytest.mark.portable

PLUG = "OGB/Plug/A"
PLACE = 0.02, -0.01, 0.09
SIDEWAYS = "sway", "surge", "roll", "pitch"


def plug(place, prefix=PLUG, party="Others"):
    return sps3_plug(prefix, 0.18, place, party)


def with_position(values, position):
    """With None, the position is left out."""
    names = [name for name in values if "Position" in name]
    rest = {name: value for name, value in values.items() if name not in names}
    return rest | dict(zip(names, position or (), strict=False))


def partner(**keys):
    contact = table(kind="ogb", features=["pen_others"])
    return bench_of(d=contact, p=table(kind="partner", contact="d", **keys))


def axes(bench):
    return [bench.signals[f"p.{axis}"] for axis in SIDEWAYS]


def problems(bench):
    return [node.problem for node in bench.engine.graph.nodes if node.problem]


def test_a_plug_and_a_socket_give_the_same_five_numbers():
    leaf = "OGB/Socket/A/DepthOthers"
    socket = {name.replace("Plug", "Socket"): value for name, value in plug(PLACE).items()}
    socket |= {leaf: 1.0, f"{leaf}_SenderLossyScaleZ": 0.18, f"{leaf}_CollisionTag_SPS/Plug/_public": True}
    for values in (plug(PLACE), socket):
        bench = partner().at(0, values)
        assert bench.signals["p.depth"] == pytest.approx(0.4848, abs=1e-4)
        assert axes(bench) == pytest.approx([0.02, -0.01, 12.53, -6.19], abs=0.005)


def test_the_profile_drives_nothing_before_activation():
    bench = Bench("partner").at(0, plug(PLACE))
    assert set(bench.channels.values()) == {None}
    expected = {"stroke": 0.515, "surge": 0.4, "sway": 0.7, "roll": 0.709, "pitch": 0.397, "vibrate": 0.485}
    assert bench.at(0.1, None, SetActivation(True)).channels == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("values", "words"),
    [
        (with_position(plug(PLACE), None), "has not reported"),
        (with_position(plug(PLACE), (0.0, 0.0, 0.0)), "as zero"),
        (with_position(plug(PLACE), (0.02, -0.01, 0.1)), "does not match"),
        ({"OGB/Pen/A/PenOthers": 0.485}, "older than SPS3"),
    ],
)
def test_without_a_usable_position_it_follows_depth_alone_and_says_so(values, words):
    bench = Bench("partner", 1e6).at(0, values, SetActivation(True)).idle_until(0.4)
    assert bench.channels["stroke"] == pytest.approx(0.515, abs=1e-3)
    assert [bench.channels[axis] for axis in SIDEWAYS] == [None] * 4
    assert problems(bench) == []
    [problem] = problems(bench.idle_until(0.6))
    assert problem.startswith("Following depth alone") and words in problem


def test_the_notice_outlasts_a_withdrawal_and_ends_when_positions_have_been_good_for_a_while():
    zero = with_position(plug(PLACE), (0.0, 0.0, 0.0))
    bench = partner().at(0, zero).idle_until(1).at(1, plug((0, 0, 1)))
    assert problems(bench.idle_until(10.9))
    assert not problems(bench.idle_until(11.1))
    bench.at(12, zero).idle_until(13).at(13, plug(PLACE)).idle_until(13.4)
    assert problems(bench) and axes(bench) == [None] * 4
    assert not problems(bench.idle_until(13.6)) and axes(bench)[0] == pytest.approx(0.02)


def test_one_lost_field_costs_one_sample_and_no_notice():
    bench, moved = partner().at(0, plug(PLACE)), plug((0.02, -0.01, 0.11))
    bench.at(0.1, {name: value for name, value in moved.items() if not name.endswith("Z")}).idle_until(0.12)
    assert axes(bench) == [None] * 4
    assert axes(bench.at(0.13, moved))[0] == pytest.approx(0.02)
    assert not problems(bench.idle_until(2))


_PLACES = st.tuples(st.floats(-0.04, 0.04), st.floats(-0.04, 0.04), st.floats(0.05, 0.16))


@given(_PLACES, _PLACES, st.randoms(use_true_random=True))
@settings(max_examples=60)
def test_shuffled_fields_give_only_true_positions(first, second, random):
    bench = partner().at(0, plug(first))
    pairs = [pair for pair in plug(second).items() if pair not in plug(first).items()]
    random.shuffle(pairs)
    old, new = (
        pytest.approx(
            [x, y, math.degrees(math.atan2(x, z)), math.degrees(math.asin(y / math.hypot(x, y, z)))]
        )
        for x, y, z in (first, second)
    )
    for number, pair in enumerate(pairs):
        assert axes(bench.at(0.05 + number * 0.001, [pair])) in (old, new)
    assert axes(bench.idle_until(0.08)) == new


def test_the_position_is_that_of_the_deepest_chosen_contact():
    own = plug((0.03, 0, 0.01), party="Self")
    bench = partner().at(0, own | plug(PLACE) | plug((-0.01, 0, 0.15), "OGB/Plug/B"))
    assert axes(bench)[0] == pytest.approx(0.02)
    breaks = bench.engine.wiring.signals["p"].reading.breaks
    assert axes(bench.at(0.1, plug((-0.01, 0, 0.05), "OGB/Plug/B")))[0] == pytest.approx(-0.01)
    assert bench.engine.wiring.signals["p"].reading.breaks > breaks


def test_a_device_follows_only_the_partner_at_its_own_parts():
    bench, reaches = Bench("partner"), [Reach(parts="plug/B"), Reach(parts="socket/*")]
    bench.engine.reaches = frozenset(reaches)
    bench.at(0, plug(PLACE) | plug((-0.01, 0, 0.15), "OGB/Plug/B"), SetActivation(True))
    values = bench.engine.wiring.channels.values
    found = [values[narrowed_route((None, name), reach)] for reach in reaches for name in ("sway", "stroke")]
    assert found == [pytest.approx(0.4), pytest.approx(0.835, abs=1e-3), None, None]


def test_a_partner_who_is_near_but_not_inside_or_whose_game_is_silent_moves_nothing():
    assert axes(partner().at(0, plug((0.02, 0, 0.2)))) == [None] * 4
    assert set(partner().at(0, plug(PLACE)).at(1, None, Lost()).signals.values()) == {None}


def test_angles_fade_out_at_full_depth_and_do_not_flip_behind_the_root():
    bench = partner()
    rolls = [axes(bench.at(n, plug((0.002, 0, 0.01 - n * 0.002))))[2] for n in range(11)]
    assert all(0 < roll < 5 for roll in rolls)


def test_the_rotation_turns_sway_towards_surge_and_roll_towards_pitch():
    turned = axes(partner(rotation=90).at(0, plug((0.02, 0, 0.09))))
    assert turned == pytest.approx([0, 0.02, 0, 12.53], abs=0.005)


@pytest.mark.parametrize("share", [0.5, 1, 1.5])
def test_the_centre_is_straight_at_every_depth(share):
    bench = partner(centre=lean_of(PLACE), rotation=30).at(0, plug(tuple(share * each for each in PLACE)))
    assert axes(bench) == pytest.approx([0] * 4, abs=1e-9)


@pytest.mark.parametrize(
    ("name", "words"), [("pat", "no body contact"), ("pta", "no signal"), ("p", "itself")]
)
def test_the_contact_must_be_an_ogb_signal(name, words):
    with pytest.raises(BadInputError, match=f"signals.p.contact.*{words}"):
        bench_of(pat=parameter("Pat"), p=table(kind="partner", contact=name))


@pytest.mark.parametrize("party", ["Self", "Others"])
def test_hands_stroke_vibrate_only_while_moving_and_leave_the_stroker_where_they_let_go(party):
    touch, speed = f"{PLUG}/Touch{party}", f"{PLUG}/Touch{party}_SenderVelocityMagnitude"
    bench = Bench("hands").at(0, {touch: 0.75, speed: 0.8})
    assert bench.channels == {"stroke": 0.25, "vibrate": 1}
    assert bench.at(0.1, {speed: 0.0}).idle_until(0.4).channels == {"stroke": 0.25, "vibrate": 0}
    assert bench.at(0.5, {touch: 0.0}).channels["stroke"] is None
