"""Many patterns and many names. The cost is counted in calls; `benchmarks/names.py` has the times."""

import random

import pytest

from sensa_tray.motion.events import Reload
from sensa_tray.signals.events import AvatarChange
from sensa_tray.signals.name_index import NameIndex
from sensa_tray.signals.node import MAX_MATCHES
from sensa_tray.signals.parameter import ParameterSignal
from sensa_tray.signals.patterns import Pattern
from tests.benchmarks.names import PARTS, PLAIN, plan_with
from tests.rigs.bench import Bench, plan_of

pytestmark = pytest.mark.portable


def test_the_index_agrees_with_each_pattern_alone():
    chance = random.Random(1)

    def path(*words):
        return "/".join(chance.choices(words, k=chance.randint(1, 5)))

    patterns = [Pattern(";".join(path("a", "b c", "*", "**") for _ in range(2))) for _ in range(60)]
    index = NameIndex(pattern.alternatives for pattern in patterns)
    for name in (path("a", "b c", "b_c", "d", "", "*", "**") for _ in range(400)):
        assert index.matching(name) == tuple(n for n, each in enumerate(patterns) if each.matches(name))


@pytest.mark.parametrize("path", ["A/B", "A/*", "A/**", "A/B/**", "*/B", "**", "**/B"])
def test_a_receiver_is_found_with_its_endings_by_any_pattern(path):
    bench = Bench(f'format = 1\n[signals.s]\nkind = "raycast"\npath = "{path}"\nmetric = "distance"')
    assert bench.at(0, {"A/B_Hit": True, "A/B_Distance": 0.5}).signals == {"s": 0.5}


@pytest.mark.parametrize("path", ["**/Group{n}/**", "**", "**;Other{n}"])
def test_a_switch_asks_each_signal_about_few_names(path, monkeypatch):
    asked, watches = [], ParameterSignal.watches
    monkeypatch.setattr(ParameterSignal, "watches", lambda *args: asked.append(1) or watches(*args))
    bench = Bench("format = 1").at(0, dict.fromkeys(PLAIN, 0.5))
    bench.engine.plan = plan_with(f'kind = "parameter"\npath = "{path}"', 250)
    bench.at(0.1, None, Reload())
    assert len(asked) < MAX_MATCHES + 2 * len(PLAIN)
    assert set(bench.signals.values()) == {None if "Other" in path else 0.5}


@pytest.mark.parametrize(
    ("wide", "names"),
    [
        ('kind = "parameter"\npath = "**;Other{n}"', PLAIN[:1000]),
        ('kind = "contact"\npath = "**;Other{n}"', PLAIN[:1000]),
        ('kind = "ogb"\nexclude = "*/Other{n}"', PARTS[::8]),
    ],
)
def test_signals_that_match_too_much_give_no_value_and_say_so_until_the_next_avatar(wide, names):
    text = "".join(f"[signals.s{n}]\n{wide.format(n=n)}\n" for n in range(40))
    bench = Bench("format = 1")
    bench.engine.plan = plan_of(f'format = 1\n{text}[signals.narrow]\nkind = "parameter"\npath = "Mine/*"')
    assert bench.at(0, {names[0]: 0.5}, Reload()).signals["s0"] == 0.5
    bench.at(0.1, {"Mine/a": 0.3, **dict.fromkeys(names, 0.5)})
    assert {name: value for name, value in bench.signals.items() if value is not None} == {"narrow": 0.3}
    assert sum("too many parameters" in node.problem for node in bench.engine.graph.nodes) == 40
    assert bench.at(0.2, {names[0]: 0.7}, AvatarChange("game", "small")).signals["s0"] == 0.7
    assert not any(node.problem for node in bench.engine.graph.nodes)
