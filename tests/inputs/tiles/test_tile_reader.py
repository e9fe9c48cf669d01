import random

import pytest

from sensa_tray.inputs.tiles.decoder import TileDecoder
from sensa_tray.inputs.tiles.feed import Changes
from sensa_tray.inputs.tiles.packet import Measurement, NoTarget, names_of, pack, unpack
from sensa_tray.inputs.tiles.picture import picture_of, shot_of
from sensa_tray.inputs.tiles.reader import CYCLE_S, Reader
from sensa_tray.inputs.tiles.regions import Rect
from sensa_tray.inputs.tiles.screen import capture_plan
from sensa_tray.inputs.tiles.seeker import Seeker, search_desktop
from sensa_tray.inputs.tiles.track import Track
from sensa_tray.signals.events import Received
from tests.rigs import tile_damage as damage
from tests.rigs.tile_screen import FakeScreen

pytestmark = pytest.mark.portable


def hidden(image):
    return damage.cover(image, 0, 0, 33, 33, 90)


class Rig:
    """The reader and the seeker take turns on one thread, at a screen whose tiles advance each cycle."""

    def __init__(self, places, *monitors):
        self.screen = FakeScreen(*monitors)
        self.places, self.harm, self.frame, self.advancing = dict(places), {}, 100, True
        self.tracks = {
            producer: Track(producer, Rect(*place, 196, 196)) for producer, place in places.items()
        }
        self.grab_cost_s = 0.0
        self.batches, self.moves, self._changes = [], [], Changes()
        self.reader = Reader(self.screen, self.screen.clock)
        self.seeker = Seeker(
            self.screen,
            lambda *move: self.moves.append(move),
            self.screen.clock,
            self.draw,
            work_clock=lambda: self.grab_cost_s * len(self.screen.grabs),
        )

    def draw(self, elapsed_s=CYCLE_S):
        self.screen.now_s += elapsed_s
        self.frame += self.advancing
        self.screen.clear()
        for producer, place in self.places.items():
            image = damage.tile(Measurement(producer, self.frame))
            self.screen.show(self.harm.get(producer, lambda image: image)(image), *place)

    def cycle(self):
        self.reader.cycle(list(self.tracks.values()), self._collect)

    def run(self, cycles, seek=False, elapsed_s=CYCLE_S):
        for _ in range(cycles):
            self.draw(elapsed_s)
            self.cycle()
            if seek:
                self.seeker.step(list(self.tracks.values()))
        return [track.state for track in self.tracks.values()]

    def _collect(self):
        if events := [
            event for batch in self._changes.batches(self.tracks, self.screen.now_s) for event in batch
        ]:
            self.batches.append(events)


def test_the_second_frame_is_sent_whole_and_aged_by_its_capture():
    rig = Rig({42: (10, 20)})
    rig.screen.capture_s = 0.004
    assert rig.run(1) == ["starting"]
    assert rig.batches == []
    assert rig.run(1) == ["live"]
    values = unpack(pack(Measurement(42, 102))).values()
    age_s = pytest.approx(0.004)
    assert rig.batches == [
        [Received("tiles", *pair, age_s) for pair in zip(names_of(42), values, strict=True)]
    ]


def test_a_freeze_is_sent_once_after_350_ms():
    rig = Rig({42: (0, 0)})
    rig.run(2)
    rig.advancing, rig.batches = False, []
    assert rig.run(34, elapsed_s=0.01) == ["live"]
    assert rig.run(2, elapsed_s=0.01) == rig.run(60) == ["frozen"]
    assert rig.batches == [[Received("tiles", "Sensa/Shader/42/Valid", 0.0)]]


def test_a_tile_whose_capture_hangs_is_reported_as_frozen():
    rig = Rig({42: (0, 0)})
    rig.run(2)
    assert [rig.tracks[42].state_at(rig.screen.now_s + wait_s) for wait_s in (0.3, 0.4)] == ["live", "frozen"]


def test_a_torn_capture_is_retried_at_once_and_only_once():
    rig = Rig({42: (0, 0)})
    rig.run(2)
    rig.screen.show(hidden(damage.tile(Measurement(42, 0))))
    rig.screen.after_grab, rig.screen.grabs = rig.draw, []
    rig.cycle()
    assert (rig.tracks[42].state, len(rig.screen.grabs)) == ("live", 2)
    rig.screen.after_grab, rig.screen.grabs, rig.harm[42] = lambda: None, [], hidden
    assert (rig.run(1), len(rig.screen.grabs)) == (["unreadable"], 2)
    assert rig.batches[-1] == [Received("tiles", "Sensa/Shader/42/Valid", 0.0)]


def test_a_good_tile_is_sent_before_a_bad_one_is_worked_on(monkeypatch):
    rig = Rig({1: (0, 0), 2: (200, 0)})
    rig.run(3)
    rig.harm[1], rig.batches, sent_by_then = hidden, [], []
    monkeypatch.setattr(TileDecoder, "study", lambda *_: sent_by_then.append(len(rig.batches)))
    assert rig.run(1) == ["unreadable", "live"]
    assert sent_by_then == [1, 1]
    assert tuple(write.name for write in rig.batches[0]) == names_of(2)


def test_repair_is_budgeted_and_shared(monkeypatch):
    rig, studied = Rig({n: (200 * n - 200, 0) for n in (1, 2, 3)}), []

    def slow_study(decoder, *_):
        rig.screen.now_s += 0.005
        studied.append(decoder.producer)
        return Measurement(decoder.producer, rig.frame)

    monkeypatch.setattr(TileDecoder, "study", slow_study)
    assert rig.run(6) == ["live"] * 3
    assert studied == [1, 2, 3, 1, 2, 3]


def test_hopeless_tiles_take_a_tenth_of_the_time_and_each_has_its_turn(monkeypatch):
    rig, studied = Rig({n: (200 * n - 200, 0) for n in range(1, 6)}), []
    rig.run(6)
    rig.harm = dict.fromkeys(range(2, 6), hidden)
    assert rig.run(2) == ["live", *["unreadable"] * 4]

    def slow_failure(decoder, *_):
        rig.screen.now_s += 0.01
        studied.append(decoder.producer)

    monkeypatch.setattr(TileDecoder, "study", slow_failure)
    start_s = rig.screen.now_s
    assert rig.run(60)[0] == "live"
    assert 0.01 * len(studied) <= 0.1 * (rig.screen.now_s - start_s)
    assert set(studied) == {2, 3, 4, 5}


@pytest.mark.parametrize(
    ("report", "state"), [(Measurement(43, 103), "unreadable"), (NoTarget(42, 103), "no_target")]
)
def test_another_producer_or_no_target_invalidates(report, state):
    rig = Rig({42: (0, 0)})
    rig.run(2)
    rig.harm[42] = lambda _: damage.tile(report)
    assert rig.run(1) == [state]
    assert rig.batches[-1] == [Received("tiles", "Sensa/Shader/42/Valid", 0.0)]


def test_a_locked_screen_and_its_return():
    rig = Rig({42: (0, 0)})
    rig.run(2)
    rig.screen.locked = True
    assert rig.run(1, seek=True) == ["no_screen"]
    assert rig.reader.capture_error == "The screen is locked."
    rig.screen.locked = False
    assert rig.run(2) == ["live"]
    assert not rig.reader.capture_error


def test_negative_origins_a_margin_off_the_edge_and_a_monitor_that_is_gone():
    rig = Rig({1: (-380, -90), 2: (-420, 120), 3: (5000, 0)}, (-400, -100, 400, 450), (0, 0, 300, 300))
    assert rig.run(3) == ["live", "live", "unreadable"]
    assert [track.off_screen for track in rig.tracks.values()] == [False, False, True]


def test_a_moved_window_is_found_again_on_another_monitor():
    rig = Rig({42: (20, 20)}, (-400, 0, 400, 300), (0, 0, 300, 300))
    rig.run(3)
    rig.places[42] = (-333, 71)
    assert rig.run(30, seek=True) == ["live"]
    assert rig.moves == [(42, Rect(-333, 71, 196, 196))]


@pytest.mark.parametrize(("grab_cost_s", "state"), [(0.01, "live"), (0.5, "unreadable")])
def test_the_rest_after_a_search_follows_its_work_and_not_its_waiting(grab_cost_s, state):
    rig = Rig({42: (0, 0)}, (0, 0, 500, 200))
    rig.run(3)
    rig.grab_cost_s, rig.screen.capture_s, rig.places = grab_cost_s, 0.3, {}
    while Rect(0, 0, 500, 200) not in rig.screen.grabs:
        rig.run(1, seek=True)
    rig.screen.capture_s, rig.places = 0, {42: (300, 0)}
    assert rig.run(16, seek=True, elapsed_s=0.1) == [state]


def test_a_tile_that_starts_with_a_finder_covered_is_found_in_its_region():
    rig = Rig({42: (20, 20)})
    rig.harm[42] = lambda image: damage.cover(image, 26, 0, 7, 7, 0)
    assert rig.run(4, seek=True) == ["live"]
    assert rig.moves == []


def test_a_screenshot_is_never_followed_and_the_search_backs_off():
    rig = Rig({42: (0, 0)}, (0, 0, 500, 200))
    rig.places[42], rig.advancing = (300, 0), False
    assert rig.run(200, seek=True, elapsed_s=0.1) == ["unreadable"]
    assert rig.moves == []
    assert 3 <= rig.screen.grabs.count(Rect(0, 0, 500, 200)) <= 7


@pytest.mark.parametrize("order", [1, -1])
def test_the_live_copy_wins_over_a_screenshot_and_a_delayed_preview(order):
    screen = FakeScreen((0, 0, 700, 200))

    def draw(step):
        for left, frame in zip((0, 250, 500)[::order], (3 + step, 900, 65530 + step), strict=True):
            screen.show(damage.tile(Measurement(42, frame)), left)

    draw(0)
    assert search_desktop(screen, lambda _: draw(4))[42].region.left == (0, 250, 500)[::order][0]


@pytest.mark.parametrize(
    "kind",
    ["grey_cover", "white_cover", "large_cover", "busy_cover", "tinted", "shaded", "inverted", "turned"],
)
def test_steady_damage_soon_costs_only_a_glance(kind):
    rng, decoder, glances = random.Random(kind), TileDecoder(42), []
    for _ in range(40):
        measurement = damage.random_measurement(rng, 42)
        image = damage.tile(measurement)
        # The first frame is clean, as when a cover arrives on a tile that is being read.
        shot = shot_of(picture_of(damage.KINDS[kind](image, random.Random(1)) if glances else image))
        glances.append(decoder.glance(shot))
        assert (glances[-1] or decoder.study(shot, shot.rect)) == measurement
    assert all(glances[-15:])


def test_near_regions_share_a_capture():
    near, beside, far = Rect(0, 0, 200, 200), Rect(210, 0, 200, 200), Rect(3000, 900, 200, 200)
    shared = Rect(0, 0, 410, 200)
    assert capture_plan((near, far, beside), 100_000) == {near: shared, beside: shared, far: far}
