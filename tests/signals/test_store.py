import math

import pytest

from sensa_tray.motion.events import Reload
from sensa_tray.signals import store
from sensa_tray.signals.events import Alive, AvatarChange, Listed, Lost
from tests.rigs.bench import Bench, plan_of

pytestmark = pytest.mark.portable


def reading(path="Pat", extra=""):
    return f'[signals.s]\nkind = "parameter"\npath = "{path}"\n{extra}'


def entry(bench, name="Pat"):
    return bench.engine.store.sources["game"].entries[name]


def test_a_repeat_moves_the_receive_time_and_order_but_not_the_change_time():
    pat = entry(Bench(reading()).at(0, {"Pat": 0.5, "Other": 1}).at(1, {"Pat": 0.5}))
    assert (pat.received_s, pat.changed_s, pat.order) == (1, 0, 3)


def test_another_type_is_a_change():
    assert entry(Bench(reading()).at(0, {"Pat": 1}).at(1, {"Pat": True})).changed_s == 1


@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf, 10**400])
def test_a_number_that_is_not_finite_leaves_the_old_entry(bad):
    bench = Bench(reading()).at(0, {"Pat": 0.5}).at(1, {"Pat": bad})
    assert (bench.signals["s"], entry(bench).order) == (0.5, 1)


def test_blank_and_overlong_names_are_refused():
    assert len(Bench(reading()).at(0, {"": 1, " ": 1, "x" * 513: 1, "x" * 512: 1}).engine.store) == 1


def test_a_flood_of_names_is_bounded_and_crowds_out_nothing_that_is_used():
    bench = Bench(reading("Pat;Late;Wild/*")).at(0, {"Pat": 0.5, "Wild/held": 0.4})
    bench.at(0.1, {f"Noise{n}": 1.0 for n in range(20_000)} | {f"Wild/{n}": 0.0 for n in range(20_000)})
    assert len(bench.engine.store) <= store.MAX_WATCHED_ENTRIES + store.MAX_SPARE_ENTRIES
    assert bench.signals["s"] == 0.5
    assert bench.at(0.2, {"Pat": 0.0}).signals["s"] == 0.4
    bench.at(0.3, {"Late": 0.7}).at(0.4, {f"More{n}": 1.0 for n in range(20_000)})
    assert bench.signals["s"] == 0.7
    assert bench.at(0.5, {"Wild/new": 0.9}).signals["s"] == 0.9


def test_a_flood_of_senders_does_not_evict_the_one_in_use():
    bench = Bench(reading()).at(0, {"Pat": 0.5})
    for number in range(200):
        bench.at(0.1, {"Noise": 1}, source=f"sender {number}")
    assert (bench.signals["s"], len(bench.engine.store.sources)) == (0.5, store.MAX_SOURCES)


def test_values_go_stale_exactly_at_the_source_timeout():
    bench = Bench(reading()).at(0, {"Pat": 0.5}).at(1, {"Other": 1})
    assert bench.idle_until(2.999).signals["s"] == 0.5
    assert bench.idle_until(3).signals["s"] is None


def test_an_answer_keeps_a_still_contact():
    bench = Bench(reading()).at(0, {"Pat": 0.5})
    for second in range(1, 10):
        bench.at(second, None, Alive("game"))
    assert bench.signals["s"] == 0.5


def test_another_source_vouches_for_nothing():
    bench = Bench(reading()).at(0, {"Pat": 0.5}).at(1.5, {"Other": 1}, source="tracker")
    assert bench.idle_until(2).signals["s"] is None


def test_only_the_parameter_itself_revives_a_stale_value():
    bench = Bench(reading()).at(0, {"Pat": 0.5})
    assert bench.at(5, {"Other": 1}, Alive("game"), Listed("game", {"Pat": 0.6})).signals["s"] is None
    assert bench.at(5.1, {"Pat": 0.5}).signals["s"] == 0.5


def test_a_listed_value_fills_a_gap_once_but_is_not_revived_by_another_list():
    bench = Bench(reading()).at(0, None, Listed("game", {"Pat": 0.6}))
    assert bench.signals["s"] == 0.6
    assert bench.at(1, None, Lost()).at(1.1, None, Listed("game", {"Pat": 0.7})).signals["s"] is None


def test_an_avatar_change_drops_only_its_own_source():
    bench = Bench(reading()).at(0, {"Pat": 0.9}).at(0, {"Pat": 0.2}, source="other")
    assert bench.at(0.1, None, AvatarChange("game", "avtr_a")).signals["s"] == 0.2


def test_a_stuck_parameter_is_left_out_despite_repeats_and_profile_changes():
    bench = Bench(reading("Pat;Soft", "max_hold_s = 1")).at(0, {"Pat": 0.9})
    bench.at(0.9, {"Pat": 0.9, "Soft": 0.1})
    assert bench.idle_until(1).signals["s"] == 0.1
    assert bench.at(1.1, None, Reload()).signals["s"] == 0.1
    assert bench.at(1.2, {"Pat": 0.8}).signals["s"] == 0.8


def test_a_hold_of_zero_is_off():
    bench = Bench(reading(extra="max_hold_s = 0"), source_timeout_s=1000).at(0, {"Pat": 0.9})
    assert bench.idle_until(999).signals["s"] == 0.9


def test_a_new_profile_reads_what_was_heard_before_it():
    bench = Bench(reading()).at(0, {"Other": 0.3})
    bench.engine.plan = plan_of(reading("Other"))
    assert bench.at(0.1, None, Reload()).signals["s"] == 0.3
