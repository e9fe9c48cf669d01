"""A tracker drives nothing without activation, and each rule that ends it does."""

import pytest

from sensa_tray.motion.events import Halt, Release, Reload, SetActivation
from sensa_tray.signals.events import AvatarChange, Listed
from tests.rigs.bench import Bench
from tests.rigs.trackers import (
    CONTACT,
    TILE,
    TIP,
    anchors,
    computed,
    contact,
    parameter,
    profile,
    table,
    tile,
    track,
)

pytestmark = pytest.mark.portable

STROKE = profile(table(signal="z", channel="stroke"), z=track())


@pytest.fixture
def bench():
    active = Bench(STROKE).at(0, anchors(0.1), AvatarChange("game", "mine"), SetActivation(True))
    assert active.channels["stroke"] == pytest.approx(0.1)
    return active


@pytest.mark.parametrize(("path", "sample"), [(TIP, anchors), (CONTACT, contact), (TILE, tile)])
def test_whatever_is_built_on_a_tracker_is_seen_but_waits(path, sample):
    text = profile(
        table(signal="z", channel="stroke"),
        table(signal="p.y", channel="surge"),
        table(signal="mixed", channel="sway"),
        table(signal="p.z", channel="vibrate", response="speed"),
        table(signal="pat", channel="vibrate2", gate="p.y"),
        table(signal="pat", channel="vibrate3"),
        z=track(path),
        p=track(path, "position"),
        pat=parameter("Pat"),
        calm=computed("smooth", "p.z"),
        mixed=computed("sum", "pat", "calm"),
    )
    bench = Bench(text).at(0, sample(0.1) | {"Pat": 0.5})
    assert None not in bench.signals.values()
    assert [name for name, value in bench.channels.items() if value is not None] == ["vibrate3"]
    assert None not in bench.at(0.01, None, SetActivation(True)).channels.values()


@pytest.mark.parametrize("keys", [{"metric": "z"}, {"metric": "position"}])
def test_a_contact_signal_on_a_trackers_receiver_waits_too(keys):
    signal = table(kind="contact", path=f"{CONTACT}/Proximity", **keys)
    mapping = table(signal="s" if keys["metric"] == "z" else "s.z", channel="stroke")
    bench = Bench(profile(mapping, s=signal)).at(0, contact(0.1))
    assert bench.channels["stroke"] is None
    assert bench.at(0.01, None, SetActivation(True)).channels["stroke"] == pytest.approx(0.1)


def test_a_wide_contact_pattern_passes_over_trackers():
    text = profile(table(signal="s", channel="vibrate"), s=table(kind="contact", path="**"))
    bench = Bench(text).at(0, contact(0.1) | {"Mine": 0.5, "Mine_SenderType": 2})
    assert bench.channels["vibrate"] == 0.5


def test_the_profile_must_allow_it_too():
    bench = Bench(STROKE.replace("allow_spatial = true", "")).at(0, anchors(0.1), SetActivation(True))
    assert (bench.signals["z"], bench.channels["stroke"]) == (pytest.approx(0.1), None)


@pytest.mark.parametrize(
    "events",
    [
        [SetActivation(False)],
        [Halt(), Release()],
        [Halt(), SetActivation(True), Release()],
        [Reload()],
        [AvatarChange("game", "another")],
        [Listed("restarted game", {}, "another")],
    ],
)
def test_what_ends_it(bench, events):
    assert bench.at(0.05, None, *events).channels["stroke"] is None
    assert bench.at(0.1, anchors(0.2, 1)).channels["stroke"] is None
    assert bench.at(0.15, None, SetActivation(True)).channels["stroke"] == pytest.approx(0.2)


@pytest.mark.parametrize("event", [AvatarChange("game", "mine"), Reload(keep_activation=True)])
def test_a_world_change_or_an_own_edit_keeps_it(bench, event):
    bench.at(0.05, None, event).idle_until(20)
    assert bench.at(20, anchors(0.2, 1)).channels["stroke"] == pytest.approx(0.2)


def test_a_minute_without_input_ends_it(bench):
    assert bench.idle_until(59).at(59, anchors(0.2, 1)).channels["stroke"] == pytest.approx(0.2)
    assert bench.idle_until(119).at(119, anchors(0.3, 2)).channels["stroke"] is None


def test_a_parameter_signal_cannot_read_a_tracker_without_it():
    text = profile(
        table(signal="named", channel="stroke"),
        table(signal="wide", channel="vibrate"),
        named=parameter(f"{TILE}/Z"),
        wide=parameter("**"),
    )
    bench = Bench(text).at(0, tile(0.1) | anchors(0.1) | {"Pat": 0.25})
    assert bench.channels == {"stroke": None, "vibrate": 0.25}
    assert bench.at(0.01, None, SetActivation(True)).channels == {"stroke": 0.1, "vibrate": 0.25}
