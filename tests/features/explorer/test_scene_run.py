"""The explorer's scenes, through the real decoders. Expected values are worked out from the geometry."""

import itertools
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sensa_tray.config.home import Home
from sensa_tray.config.library import ProfileLibrary
from sensa_tray.errors import BadInputError
from sensa_tray.features.explorer.api import Arrangement, SurveyScene
from sensa_tray.features.explorer.scene_run import SceneRun, perform, survey
from sensa_tray.features.recordings.replay import replay
from sensa_tray.features.recordings.shelf import Shelf
from sensa_tray.inputs.recording import plain_text
from sensa_tray.simulation.actor import SOURCE
from sensa_tray.simulation.exhibits import EXHIBITS
from sensa_tray.workbench import texts

pytestmark = pytest.mark.portable

TRACKERS = ["contact_direct", "four_anchor", "shader"]
OLD = {"before_sps3": 1}


class Visit:
    def __init__(self, scene):
        self.scene, self.now_s, self.scene_run = scene, 0.0, None

    def to(self, place, **dials):
        """The view after the target has come to rest there."""
        arrangement = Arrangement(self.scene, place, dials)
        self.scene_run = self.scene_run or SceneRun(arrangement, 0.0)
        self.scene_run.arrange(arrangement)
        for _ in range(24):
            self.scene_run.catch_up(self.now_s)
            self.now_s += 0.05
        return self.scene_run.view()


@pytest.mark.parametrize(
    ("scene", "place", "dials", "level"),
    [
        ("sps3_depth", (0, 0, -0.05), {"plug_length": 0.2}, 0.25),
        ("sps3_depth", (0, 0, -0.05), {"plug_length": 0.2, "older_plug": 1, "own": 1}, 0.25),
        ("sps3_depth", (0, 0, 0.02), {}, 0),
        ("sps3_depth", (0, 0, 1.2), {}, 0),
        # The root's sender has a radius of 1 cm.
        ("sps2_depth", (0, 0, -0.05), {"plug_length": 0.21}, 0.25),
        ("sps2_depth", (0, 0, 0.02), {}, 0),
        ("sps1_depth", (0, 0, -0.02), {"zone_depth": 0.08}, 0.25),
        ("sps1_depth", (0, 0, -0.12), {"zone_depth": 0.08}, 1),
        ("socket_touch", (0, 0, 0.036), {}, 0.5),
        ("socket_touch", (0, 0, -0.028), OLD, 0.5),
        ("socket_touch", (0, 0.06, -0.08), OLD, 0),
        ("socket_frot", (0, 0, 0.101), {}, 0.5),
        ("plug_depth", (0, 0, 0.05), {"plug_length": 0.2}, 0.75),
        ("plug_depth", (0, 0, 0.25), {"plug_length": 0.2}, 0),
        ("plug_depth", (0, 0, 0.051), {"plug_length": 0.2} | OLD, 0.75),
        ("plug_touch", (0, 0.03, 0.102), {}, 0.5),
        ("plug_touch", (0, 0.06, 0.102), {}, 0),
        ("plug_touch", (0, 0, 0.112), OLD, 0.5),
        ("plug_touch", (0, 0.06, 0.05), OLD, 0),
        ("plug_frot", (0.11, 0, 0.11), {}, 0.5),
        ("plug_frot", (0.13, 0, 0.11), {}, 0),
        ("plug_frot", (0, 0.05, 0.11), OLD, 0.5),
        ("touch_zone", (0.062, 0, 0), {}, 0.5),
        ("touch_zone", (0, 0, 0.062), {"zone_radius": 0.2, "own": 1} | OLD, 0.75),
    ],
)
def test_a_contact_reads_as_its_geometry_says(scene, place, dials, level):
    assert Visit(scene).to(place, **dials).value == [pytest.approx(level, abs=1e-4)]


def test_a_plug_beside_a_socket_reads_as_depth_though_none_is_inside():
    view = Visit("sps3_depth").to((0.09, 0, -0.18))
    assert (view.value, view.truth) == ([pytest.approx(0.5)], (0,))


@pytest.mark.parametrize(
    ("scene", "z", "length_m", "share"),
    [
        ("sps3_depth", -0.181, 0.18, 1),
        ("sps3_depth", -0.1, 0.08, 1),
        ("sps3_depth", -0.35, 0.08, 0),
        ("plug_depth", -0.001, 0.18, 1),
        ("plug_depth", -0.3, 0.18, 0),
    ],
)
def test_a_plug_past_fully_in_is_inside_until_it_leaves_by_the_far_end(scene, z, length_m, share):
    assert Visit(scene).to((0, 0, z), plug_length=length_m).truth == (share,)


@pytest.mark.parametrize(
    ("scene", "dials"), [("sps3_depth", {"older_plug": 1}), ("sps2_depth", {"plug_length": 0.21})]
)
def test_a_length_that_is_not_learned_has_a_hint_that_works(scene, dials):
    visit, inside = Visit(scene), (0, 0, -0.05)
    assert not visit.to(inside).hint
    assert "Draw the plug out" in visit.to(inside, **dials).hint
    assert not visit.to((0, 0, 0.5), **dials).hint
    view = visit.to(inside, **dials)
    assert (view.hint, view.value[0] > 0.2) == ("", True)


def test_the_hint_names_the_largest_avatar_that_is_read():
    visit, near = Visit("contact_direct"), (0.3, 1.1, -0.4)
    view = visit.to(near, avatar_scale=1.55)
    assert view.value is None and "1.5 or less" in view.hint
    view = visit.to(near, avatar_scale=1.5)
    assert view.value and not view.hint


def test_a_length_that_changes_inside_is_learned_only_outside():
    visit, inside = Visit("sps2_depth"), (0, 0, -0.05)
    visit.to(inside)
    assert visit.to(inside, plug_length=0.21).value[0] < 0.15
    visit.to((0, 0, 0.5), plug_length=0.21)
    assert visit.to(inside, plug_length=0.21).value[0] == pytest.approx(0.25, abs=1e-4)


@pytest.mark.parametrize("scene", TRACKERS)
def test_a_tracker_is_valid_only_in_range_and_while_its_clock_runs(scene):
    visit, near = Visit(scene), (0.3, 1.1, -0.4)
    assert visit.to(near).value == pytest.approx(near, abs=1e-4)
    frozen = visit.to(near, frozen=1)
    assert (frozen.value, frozen.reason) == (None, "its samples have stopped coming")
    assert visit.to((2.5, 1, 0)).value is None
    assert visit.to(near).error < 1e-4


def test_the_partner_scene_falls_back_to_depth():
    visit, place = Visit("partner"), (0.02, -0.01, 0.09)
    assert visit.to(place).value == pytest.approx([0.4848, 0.02, -0.01, 12.53, -6.19], abs=0.005)
    view = visit.to(place, no_position=1)
    assert view.value == [pytest.approx(0.4848, abs=1e-4)] and "as zero" in view.reason


def test_point_handle_and_pose_read_as_their_geometry_says():
    place = (0.01, -0.02, 0.09)
    assert Visit("point").to(place).error < 1e-4 and Visit("handle").to(place).error < 1e-4
    assert Visit("handle").to(place, let_go=1).reason == "the handle is not held"
    view = Visit("paired_pose").to(place, twist=40, pitch=0, marker_radius=0.01)
    assert view.value == pytest.approx([0.5, 0.01, -0.02, 40, 0, 0], abs=2e-3)


def test_the_tile_is_read_from_its_pixels_and_repaired():
    visit, place = Visit("shader"), (0.3, 1.1, -0.4)
    view = visit.to(place, covered=10)
    assert view.value == pytest.approx(place, abs=1e-4)
    assert "".join(view.tile).count("-") == 100
    assert visit.to(place, covered=60).reason == "its tile cannot be read"


@pytest.mark.parametrize("scene", ["sps2_depth", "sps3_depth", "touch_zone", *TRACKERS])
def test_coverage_agrees_with_visiting_each_place(scene):
    size = 2.3 if scene in TRACKERS else 0.09
    corner, across, down = (0, 0.5 * size, -size), (0, 0, size), (0, -0.45 * size, 0)
    rows = survey(SurveyScene(Arrangement(scene, corner), corner, across, down, 3, 2))
    for row, column in itertools.product(range(2), range(3)):
        value = Visit(scene).to((0, size * (0.5 - 0.45 * row), size * (column - 1))).value
        expected = value and (1 if scene in TRACKERS else pytest.approx(value[0], abs=1e-3))
        assert rows[row][column] == expected
    assert len({value for row in rows for value in row}) > 1


@pytest.mark.parametrize("scene", EXHIBITS)
def test_an_exported_stroke_moves_the_scenes_own_profile(scene):
    kind, shelf = EXHIBITS[scene], Shelf(Home())
    shelf.save(
        "take",
        plain_text(perform(Arrangement(scene, kind.place, {}, "stroke", kind.travel, 1.0), 1.5), SOURCE),
    )
    frames = list(replay(shelf.find("take"), ProfileLibrary(Home()).load(kind.profile).plan, activate=True))
    values = [
        frame.channels["stroke" if kind.group == "tracker" else "vibrate"] or 0 for frame in frames[30:]
    ]
    assert max(values) - min(values) > 0.4
    [summary] = shelf.summaries(None)
    assert (summary.duration_s, summary.simulated) == (1.5, True)


def test_a_drawn_path_is_followed_and_closed_without_a_jump():
    drawn = ((0, 0, 1, 0), (1, 1, 1, 0), (1, 1, 1, 0), (2, 1, 1, 1))
    scene_run = SceneRun(Arrangement("contact_direct", (0, 1, 0), path="drawn", drawn=drawn), 0.0)
    places = []
    for frame in range(300):
        scene_run.advance(frame / 100)
        places.append(scene_run.view().position)
    assert places[150] == pytest.approx((1, 1, 0.5), abs=0.04)
    assert max(itertools.starmap(math.dist, itertools.pairwise(places))) < 0.03


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"scene": "sps4_depth"}, "Did you mean"),
        ({"settings": {"plug_lenght": 1}}, 'Did you mean "plug_length"'),
        ({"path": "drawn"}, "Draw it again"),
        ({"path": "drawn", "drawn": ((2, 0, 0, 0), (1, 0, 0, 0))}, "in order"),
    ],
)
def test_a_bad_arrangement_is_refused(fields, words):
    with pytest.raises(BadInputError, match=words):
        SceneRun(Arrangement(**{"scene": "sps3_depth", "place": (0, 0, 0)} | fields), 0.0)


@settings(max_examples=60)
@given(
    st.sampled_from([name for name in EXHIBITS if name != "shader"]),
    st.tuples(*[st.floats(-1000, 1000)] * 3),
    st.sampled_from(["still", "stroke", "tap", "pass", "circle"]),
    st.floats(0, 10),
    st.floats(allow_nan=False),
)
def test_no_arrangement_takes_the_target_or_the_value_out_of_range(scene, place, path, travel, setting):
    kind = EXHIBITS[scene]
    scene_run = SceneRun(Arrangement(scene, place, {d.name: setting for d in kind.dials}, path, travel), 0.0)
    for now_s in (0, 0, 0.3, 1, 900):
        scene_run.catch_up(now_s)
        view = scene_run.view()
        assert all(
            low - 1e-9 <= at <= high + 1e-9 for at, low, high in zip(view.position, *kind.limits, strict=True)
        )
        assert kind.group == "tracker" or 0 <= view.value[0] <= 1


def test_every_scene_and_dial_has_words():
    wanted = {f"scene.{name}.{part}" for name in EXHIBITS for part in ("title", "name", "about", "target")}
    wanted |= {f"dial.{dial.name}" for kind in EXHIBITS.values() for dial in kind.dials}
    wanted |= {f"figure.{name}" for kind in EXHIBITS.values() for name in kind.figures}
    assert {f"explorer.{key}" for key in wanted} <= set(texts.catalogue())
