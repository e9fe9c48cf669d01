"""A recording that starts in mid-run replays as the live engine ran."""

import time
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sensa_tray.features.recordings.initial_state import initial_state
from sensa_tray.features.recordings.replay import replay
from sensa_tray.inputs.recording import Recorder
from sensa_tray.motion import events as told
from sensa_tray.motion.engine import Engine
from sensa_tray.runtime.engine_access import EngineView
from sensa_tray.runtime.preview_engine import PreviewEngine
from sensa_tray.signals.events import Alive, AvatarChange, Listed, Lost, Received, Traffic
from sensa_tray.simulation import geometry
from tests.rigs.bench import plan_of

pytestmark = pytest.mark.portable

PLAN = plan_of("""
allow_spatial = true
signals.pat = { kind = "parameter", path = "Pat", max_hold_s = 3 }
signals.gate = { kind = "parameter", path = "Gate" }
signals.zone = { kind = "ogb" }
signals.tip = { kind = "track", path = "Sensa/SPS/Tip", metric = "z" }
mappings = [
    { signal = "pat", channel = "vibrate", gate = "gate" },
    { signal = "zone", channel = "vibrate2" },
    { signal = "tip", channel = "stroke" },
]
""")
SOURCES = st.sampled_from(["game", "other"])
NAMES = st.sampled_from(["Pat", "Gate", "OGB/Touch/A/Others"])
VALUES = st.sampled_from([0.0, 0.5, 1.0, True])


def sample(count):
    values = geometry.four_anchor("Sensa/SPS/Tip", (0, 1, count / 32), count / 32)
    return [Received("game", name, value) for name, value in values.items()]


EVENT = st.one_of(
    st.builds(Received, SOURCES, NAMES, VALUES, st.just(0.0)),
    st.builds(Listed, SOURCES, st.dictionaries(NAMES, VALUES), st.just("")),
    st.sampled_from([Alive("game"), Traffic("other"), Lost("game"), told.SetActivation(True)]),
    st.sampled_from(
        [AvatarChange("game", "a"), told.Halt(), told.Release(), told.Pause("p"), told.SetIntensity(0.5)]
    ),
)
STEPS = st.lists(
    st.tuples(
        st.sampled_from([1 / 16, 0.25, 0.875, 1.75]),
        st.lists(EVENT, max_size=3) | st.integers(1, 32).map(sample),
    ),
    max_size=14,
)


def assert_exact(path, before, after):
    engine, now_s, live = Engine(PLAN), 1000.0, []
    for gap_s, events in before:
        engine.step(events, now_s := now_s + gap_s)
    recorder = Recorder(path)
    recorder.begin(initial_state(EngineView(SimpleNamespace(engine=engine, stepped_s=now_s))), now_s)
    for gap_s, events in after:
        engine.step(events, now_s := now_s + gap_s)
        recorder.record(events, now_s)
        live.append((engine.signal_values(), engine.channel_values()))
    recorder.close()
    assert [(frame.signals, frame.channels) for frame in replay(path, PLAN) if frame.t > 0] == live
    return [channels for _, channels in live]


@settings(max_examples=200, suppress_health_check=list(HealthCheck))
@given(STEPS, STEPS)
def test_wherever_it_starts_the_replay_is_exact(tmp_path, before, after):
    assert_exact(tmp_path / "take.jsonl", before, [(1 / 16, []), *after])


def test_a_stale_gate_a_stuck_contact_and_activation_keep_their_ages(tmp_path):
    waiting = [(1, [Alive("game")])]
    before = [
        (0, [Received("game", "Gate", True), told.SetActivation(True)]),
        (5, [Received("game", "Pat", 0.5)]),
    ]
    before += [*waiting, (0.5, [Received("game", "Pat", 0.5)])]
    after = [*waiting * 2, (0.5, sample(8)), *waiting * 61, (0.5, sample(9))]
    channels = assert_exact(tmp_path / "take.jsonl", before, after)
    assert [each["vibrate"] for each in channels[:2]] == [0.5, None]
    assert (channels[2]["stroke"], channels[-1]["stroke"]) == (pytest.approx(0.25), None)


def test_a_full_store_of_the_longest_names_fits_the_readers_lines(tmp_path):
    flood = [Received("game", f"{number:\x01>512}", 1.0) for number in range(3000)]
    before = [(0, [*flood, Received("game", "OGB/Touch/A/Others", 0.5)])]
    assert assert_exact(tmp_path / "take.jsonl", before, [(1, [])])[0]["vibrate2"] == 0.5


def older_plug(outside_m):
    """A plug of 0.2 m whose root is this far from an SPS2 socket, and from an SPS3 one."""
    tip = min(1.2 - outside_m, 1.0)
    return {
        "OGB/Orf/A/PenOthers": {"NewRoot": 1 - outside_m, "NewTip": tip},
        "OGB/Socket/A/DepthOthers": {"": tip, "_PointSeparation": outside_m},
    }


@pytest.mark.parametrize("receiver", older_plug(0))
def test_one_begun_with_a_plug_inside_keeps_its_learned_length(tmp_path, receiver):
    def steps(*places_m):
        leaves = (older_plug(place_m)[receiver] for place_m in places_m)
        return [(1 / 16, [Received("game", receiver + k, v) for k, v in each.items()]) for each in leaves]

    path = tmp_path / "take.jsonl"
    live = assert_exact(path, steps(0.5, 0.45, 0.38, 0.3, 0.24, 0.1), steps(0.05, 0.1, 0.15))
    assert [each["vibrate2"] for each in live] == pytest.approx([0.75, 0.5, 0.25])
    assert {round(f.channels["vibrate2"], 6) for f in replay(path, PLAN) if f.t == 0} == {0.5}


@pytest.mark.parametrize("receiver", older_plug(0))
def test_a_preview_opened_with_a_plug_inside_knows_its_length_too(receiver):
    engine = Engine(PLAN)
    for place_m in (0.5, 0.45, 0.38, 0.3, 0.24, 0.1):
        leaves = older_plug(place_m)[receiver]
        engine.step([Received("game", receiver + k, v) for k, v in leaves.items()], time.perf_counter())
    view, port = EngineView(SimpleNamespace(engine=engine)), SimpleNamespace(add_listener=lambda _: None)
    preview = PreviewEngine(SimpleNamespace(engine=port, view=view), PLAN)
    assert preview.engine.signal_values()["zone"] == pytest.approx(0.5)
