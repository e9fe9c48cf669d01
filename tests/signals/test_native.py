"""The game's own contact and raycast reports."""

import pytest

from sensa_tray.signals.events import AvatarChange, Lost
from sensa_tray.simulation import geometry
from tests.rigs.trackers import bench_of, table

pytestmark = pytest.mark.portable

HIT = {"Ray_Distance": 0.1, "Ray_Ratio": 0.25, "Ray_Hit": True}


def touch(z, sender_type=2, name="C"):
    reports = geometry.native_contact(name, (0.0, 0.0, z), (0.0, 0.3, -0.4), receiver_radius_m=0.5)
    return reports | ({f"{name}_SenderType": sender_type} if reports[name] else {})


def reading(metric, path="C", **keys):
    return bench_of(s=table(kind="contact", path=path, metric=metric, **keys))


@pytest.mark.parametrize(
    ("metric", "expected"),
    [
        ("proximity", [0.602]), ("z", [0.2]), ("distance", [0.2]), ("separation", [0.2]), ("speed", [0.5]),
        ("velocity_y", [0.3]), ("proximity_speed", [0.8]), ("sender_type", [2]), ("scale_z", [0.18]),
        ("position", [0, 0, 0.2]), ("velocity", [0, 0.3, -0.4]), ("scale", [1, 1, 0.18]),
    ],
)  # fmt: skip
def test_each_report_has_a_value_only_during_contact(metric, expected):
    bench = reading(metric).at(0, touch(0.2) | {"C_SenderLossyScaleZ": 0.18})
    assert list(bench.signals.values()) == pytest.approx(expected)
    assert set(bench.at(1, touch(2.0)).signals.values()) == {None}


@pytest.mark.parametrize("leaving", [{"C_PointSeparation": -1.0}, {"C_SenderType": 0}])
def test_either_sign_of_no_sender_stops_an_inverted_mapping_at_once(leaving):
    mapping = table(signal="s", channel="vibrate", input=[0.4, 0])
    bench = bench_of(mapping, s=table(kind="contact", path="C", metric="separation"))
    assert bench.at(0, touch(0.2)).channels["vibrate"] == pytest.approx(0.5)
    assert bench.at(1, leaving).channels["vibrate"] is None


def test_only_the_chosen_senders_count():
    bench = reading("z", senders=["others", "items"])
    assert [bench.at(n, touch(0.2, n)).signals["s"] for n in range(6)] == [None, None, 0.2, None, 0.2, None]


def test_a_receiver_that_reports_no_sender_type():
    assert reading("separation").at(0, {"C_PointSeparation": 0.1}).signals["s"] == 0.1
    assert reading("separation", senders=["self"]).at(0, {"C_PointSeparation": 0.1}).signals["s"] is None
    bench = reading("z").at(0, {"C_SenderLocalPositionZ": 0.1})
    assert [bench.at(1, sent).signals["s"] for sent in ({}, {"C": 0.5}, {"C": 0.0})] == [None, 0.1, None]


def test_a_collision_tag():
    bench = reading("z", collision_tag="Hand L").at(0, touch(0.2))
    assert bench.signals["s"] is None
    assert bench.at(1, {"C_CollisionTag_Hand_L": True}).signals["s"] == 0.2


def test_a_stuck_report_is_left_out_until_it_changes():
    bench = reading("separation", max_hold_s=5).at(0, touch(0.0)).at(4, touch(0.0))
    assert bench.idle_until(4.9).signals["s"] == 0
    assert bench.idle_until(5).signals["s"] is None
    assert bench.at(6, touch(0.1)).signals["s"] == 0.1


def test_a_stale_type_may_accompany_a_fresh_report_but_not_the_reverse():
    bench = reading("z").at(0, touch(0.2)).at(1, None, Lost())
    assert bench.at(2, {"C": 0.5, "C_SenderType": 1}).signals["s"] is None
    assert bench.at(3, None, Lost()).at(4, {"C_SenderLocalPositionZ": 0.3}).signals["s"] == 0.3
    assert bench.at(5, None, AvatarChange("game", "a")).signals["s"] is None


def test_a_wildcard_follows_the_one_receiver_that_is_touched():
    bench = reading("z", "Body/*").at(0, touch(0.2, name="Body/A") | touch(2.0, name="Body/B"))
    assert bench.signals["s"] == 0.2
    assert bench.at(1, touch(0.3, name="Body/B")).signals["s"] is None
    assert any("Body/A, Body/B" in node.problem for node in bench.engine.graph.nodes)
    assert bench.at(2, touch(2.0, name="Body/A")).signals["s"] == 0.3


def test_a_ray_has_no_value_on_a_miss_and_needs_no_activation():
    bench = bench_of(
        table(signal="ratio", channel="stroke"),
        metres=table(kind="raycast", path="Ray"),
        ratio=table(kind="raycast", path="Ray", metric="ratio"),
    )
    assert bench.at(0, {"Ray_Distance": 0.0, "Ray_Ratio": 0.0}).signals == {"metres": None, "ratio": None}
    assert bench.at(1, HIT).signals == {"metres": 0.1, "ratio": 0.25}
    assert bench.channels == {"stroke": 0.25}
    assert bench.at(2, {"Ray_Hit": False}).channels == {"stroke": None}
