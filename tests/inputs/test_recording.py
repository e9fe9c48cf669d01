import json
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sensa_tray.errors import BadInputError
from sensa_tray.features.recordings.replay import replay
from sensa_tray.inputs.recording import MAX_LINE_CHARACTERS, Recorder
from sensa_tray.motion.events import Halt, Pause, Release
from sensa_tray.signals.events import Alive, AvatarChange, Listed, Lost, Received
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
        '{"t": 4, "avatar": "avtr_a", "source": "Game "}',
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
        ('{"t": 2, "set": {}, "Set": {}}', '"set" is given twice'),
        ('{"t": 1e11}', "up to 10,000,000,000"),
        ('{"t": NaN}', '"t" must be a number'),
        ('{"format": 1, "set": {"Pat": 1}}', '"t" must be a number'),
        ('{"t": 2, "events": [["source_timeout", NaN]]}', "out of range"),
        ('{"t": 2, "events": [["write", "game", "Pat", 1, -Infinity]]}', "out of range"),
        pytest.param("[" * 100_000, "line 2: it is nested too deeply", id="deep"),
        pytest.param('{"t": ' + "9" * 5000 + "}", "thousands of digits", id="digits"),
        pytest.param(" " * MAX_LINE_CHARACTERS + "{}", "over 8,000,000 characters", id="long"),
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
    st.builds(Received, st.sampled_from("xy"), st.just("Pat"), st.floats(0, 1) | st.booleans(), st.just(0.0)),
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


def test_a_recording_is_private_and_ends_at_its_size_limit(tmp_path):
    recorder = Recorder(tmp_path / "take.jsonl", max_bytes=500)
    for step in range(100):
        recorder.record([Received("game", "Pat", 0.5)], step)
    recorder.close()
    assert "size limit" in recorder.problem
    assert 5 < len(list(replay(recorder.path, plan_of(PAT)))) < 15
    assert sys.platform == "win32" or recorder.path.stat().st_mode & 0o077 == 0


TAGS = ["write", "listed", "avatar", "lost", "pause", "intensity", "source_timeout", "reload", "Pat", "x"]
WORDS = st.sampled_from([*TAGS, "", "\ud800", "\x1b[2J", "w" * 2000])
NUMBERS = st.booleans() | st.floats() | st.integers() | st.just(10**400)
JSON = st.recursive(
    st.none() | NUMBERS | WORDS,
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=8,
)
NAMES = st.sampled_from(["Pat", "OGB/Plug/A/DepthOthers", "EyeHeightAsMeters", "Sensa/SPS/A/Sample"]) | WORDS
# Well-formed events with any numbers in them, which get past the reader and into the engine.
WILD_EVENTS = st.one_of(
    st.tuples(st.just("write"), WORDS, NAMES, NUMBERS, NUMBERS),
    st.tuples(st.just("listed"), WORDS, st.dictionaries(NAMES, NUMBERS, max_size=2)),
    st.tuples(st.sampled_from(["intensity", "source_timeout", "reload", "activation"]), NUMBERS),
    st.tuples(WORDS, WORDS),
)
FUZZED = plan_of(
    PAT + 'attack_ms = 100\n[[mappings]]\nsignal = "o"\nchannel = "suck"\nresponse = "speed"\n'
    '[signals.o]\nkind = "ogb"\n[signals.z]\nkind = "track"\npath = "Sensa/SPS/*"\nmetric = "z"\n'
)
GOOD = (
    b'{"format":1}\n{"t":0.0,"events":[["write","game","Pat",0.5,0.0],["listed","game",{"A":1},"a"]]}\n'
    b'{"t": 0.5, "set": {"Pat": 0.25, "B": true}, "source": "other"}\n{"t": 1, "avatar": "b"}\n'
)


def assert_plays_or_is_refused(tmp_path, data):
    """Channels stay in range, or else a short and printable sentence says where the fault is."""
    path = tmp_path / "take.jsonl"
    path.write_bytes(data)
    try:
        for frame in replay(path, FUZZED):
            assert all(value is None or 0 <= value <= 1 for value in frame.channels.values())
    except BadInputError as error:
        words = str(error).removeprefix(str(path))
        assert words.startswith((": line ", " is not UTF-8")), words
        assert words.isprintable() and len(words) < 300 and words.endswith((".", "?")), words


@IN_ONE_FOLDER
@given(st.dictionaries(st.sampled_from(["t", "set", "avatar", "source", "events", "format"]) | WORDS, JSON))
def test_any_line_plays_or_is_refused(tmp_path, fields):
    assert_plays_or_is_refused(tmp_path, json.dumps({"t": 0} | fields).encode())


@IN_ONE_FOLDER
@given(st.lists(st.tuples(st.lists(WILD_EVENTS, max_size=2), st.dictionaries(NAMES, NUMBERS, max_size=2))))
def test_any_events_play_or_are_refused(tmp_path, steps):
    lines = (
        json.dumps({"t": t / 8, "events": events, "set": values}) for t, (events, values) in enumerate(steps)
    )
    assert_plays_or_is_refused(tmp_path, "\n".join(lines).encode())


@IN_ONE_FOLDER
@given(st.lists(st.tuples(st.integers(0, len(GOOD)), st.integers(0, 9), st.binary(max_size=6)), max_size=4))
def test_any_damage_plays_or_is_refused(tmp_path, splices):
    data = GOOD
    for at, removed, inserted in splices:
        data = data[:at] + inserted + data[at + removed :]
    assert_plays_or_is_refused(tmp_path, data)
