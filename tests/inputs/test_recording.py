import contextlib
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sensa_tray.errors import BadInputError
from sensa_tray.inputs.recording import Recorder
from sensa_tray.motion.events import Halt, Pause, Release
from sensa_tray.runtime.replay import replay
from sensa_tray.signals.events import Alive, AvatarChange, Listed, Lost, Write
from tests.rigs.bench import Bench, plan_of

pytestmark = pytest.mark.portable

PAT = '[signals.s]\nkind = "parameter"\npath = "Pat"\n[[mappings]]\nsignal = "s"\nchannel = "vibrate"\n'
IN_ONE_FOLDER = settings(suppress_health_check=list(HealthCheck))


def levels(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "take.jsonl"
    path.write_bytes(text.encode(encoding))
    return [frame.channels["vibrate"] for frame in replay(path, plan_of(PAT))]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_recording_written_by_hand(tmp_path, encoding):
    lines = [
        '{"t": 0, "set": {"/avatar/parameters/Pat": 0.5}}',
        "",
        '{"t": 1.5, "set": {}}',
        '{"t": 3, "set": {"Pat": NaN}, "source": "other"}',
        '{"t": 3.5}',
        '{"t": 4, "set": {"Pat": 0.2, "Pat": true}, "avatar": "avtr_a"}',
        '{"t": 4, "avatar": "avtr_a"}',
    ]
    assert levels(tmp_path, "\r\n".join(lines), encoding) == [0.5, 0.5, 0.5, None, 1, None]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("nonsense", "line 2: it is not JSON"),
        ("[]", "must be an object"),
        ('{"set": {}}', '"t" must be a number'),
        ('{"t": 0}', "goes back"),
        ('{"t": 2, "sett": {}}', 'Did you mean "set"'),
        ('{"t": 2, "set": {"Pat": "0.5"}}', "must be a number"),
        ('{"t": 2, "events": [["explode"]]}', "explode"),
        ('{"format": 2}', "Update Sensa Tray"),
        pytest.param("[" * 100_000, "line 2", id="deep"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, words):
    with pytest.raises(BadInputError, match=words):
        levels(tmp_path, f'{{"t": 1}}\n{line}\n')


@pytest.mark.parametrize("length", [1, 4, 9, 20, 30])
def test_a_recording_cut_off_by_a_crash_plays_up_to_the_cut(tmp_path, length):
    line = '{"t":1.0,"events":[["write","game","Pat",0.5,0.0]]}\n'
    assert levels(tmp_path, '{"format":1}\n' + line + line[:length]) == [0.5]


EVENTS = st.one_of(
    st.builds(Write, st.sampled_from("xy"), st.just("Pat"), st.floats(0, 1) | st.booleans(), st.just(0.0)),
    st.sampled_from(
        [Alive("x"), AvatarChange("x", "a"), Listed("x", {"Pat": 0.3}), Lost(), Halt(), Release(), Pause("p")]
    ),
)


@IN_ONE_FOLDER
@given(st.lists(st.tuples(st.floats(0, 1.5), st.lists(EVENTS, max_size=4)), max_size=12))
def test_a_replay_is_exact(tmp_path, steps):
    profile = PAT + "attack_ms = 300\nrelease_ms = 700\n"
    recorder, bench, live = Recorder(tmp_path / "take.jsonl"), Bench(profile), []
    now_s = 0.0
    for gap_s, events in steps:
        recorder.record(events, now_s)
        live.append((bench.at(now_s, None, *events).signals, bench.channels))
        now_s += gap_s
    recorder.close()
    assert [(f.signals, f.channels) for f in replay(recorder.path, plan_of(profile))] == live


TAGS = ["write", "listed", "avatar", "lost", "pause", "intensity", "source_timeout", "reload", "Pat", "x"]
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from(TAGS),
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(st.sampled_from(TAGS), inner, max_size=2),
)


@IN_ONE_FOLDER
@given(st.dictionaries(st.sampled_from(["t", "set", "avatar", "source", "events", "format"]), JSON))
def test_any_line_plays_or_is_refused(tmp_path, fields):
    with contextlib.suppress(BadInputError):
        assert all(
            level is None or 0 <= level <= 1 for level in levels(tmp_path, json.dumps({"t": 0} | fields))
        )
