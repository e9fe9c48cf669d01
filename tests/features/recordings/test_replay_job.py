import csv
import itertools
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensa_tray.config.home import Home
from sensa_tray.errors import BadInputError, SensaError
from sensa_tray.features.recordings.replay_job import ReplayJob
from sensa_tray.features.recordings.shelf import Shelf
from sensa_tray.features.recordings.traces import Trace, as_funscript
from tests.rigs.bench import plan_of

pytestmark = pytest.mark.portable

PAT = '[signals.s]\nkind = "parameter"\npath = "Pat"\n[[mappings]]\nsignal = "s"\nchannel = "vibrate"\n'


def finished(tmp_path, lines, profile=PAT):
    path = tmp_path / "take.jsonl"
    path.write_text("\n".join(lines), encoding="utf-8")
    job = ReplayJob(path, plan_of(profile), activate=False, source_timeout_s=2)
    with pytest.raises(SensaError, match="not finished"):
        job.export("vibrate", "csv")
    while not (progress := job.advance()).done:
        assert 0 <= progress.share <= 1
    return job, progress


def pat(t_s, value):
    return json.dumps({"t": t_s, "set": {"Pat": value}})


def rows(job):
    header, *found = csv.reader(job.export("vibrate", "csv").splitlines())
    assert header == ["time_s", "value"]
    return [(float(t_s), float(value) if value else None) for t_s, value in found]


def actions(text):
    return [(action["at"], action["pos"]) for action in json.loads(text)["actions"]]


def test_a_timeout_between_two_lines_is_seen_when_it_happens(tmp_path):
    job, progress = finished(tmp_path, [pat(1.7e9, 0.5), pat(1.7e9 + 9, 1), pat(1.7e9 + 10, 1)])
    assert progress.duration_s == 10
    assert rows(job) == [(0, 0.5), (2, None), (9, 1), (10, 1)]
    expected = [(0, 50), (1980, 50), (2000, 0), (8980, 0), (9000, 100), (10000, 100)]
    assert actions(job.export("vibrate", "funscript")) == expected


def test_another_profiles_ramp_gets_steps_of_its_own(tmp_path):
    job, _ = finished(tmp_path, [pat(0, 1), pat(1.5, 1)], PAT + "attack_ms = 1000\n")
    assert dict(rows(job))[0.5] == pytest.approx(0.5)


def test_a_tap_within_one_step_is_plotted_and_exported(tmp_path):
    job, _ = finished(tmp_path, [pat(0, 0), '{"t": 1, "set": {"Pat": 0.8, "Pat": 0}}', pat(2, 0)])
    assert (1, 0.8) in job.plots(0, 2)["channels"]["vibrate"]
    assert actions(job.export("vibrate", "funscript"))[2:4] == [(1000, 80), (1001, 0)]


@pytest.mark.parametrize(("last", "words"), [("oops", "line 3: it is not JSON"), (pat(1e9, 1), "too long")])
def test_what_precedes_a_fault_is_kept(tmp_path, last, words):
    job, progress = finished(tmp_path, [pat(0, 0.5), pat(1, 0.25), last])
    assert words in progress.problem
    assert rows(job)[:2] == [(0, 0.5), (1, 0.25)]


def test_a_channel_that_never_has_a_value_says_why(tmp_path):
    job, progress = finished(tmp_path, ['{"t": 0, "set": {"Other": 1}}'])
    assert "nothing has been heard" in progress.unused["vibrate"]
    with pytest.raises(BadInputError, match='Did you mean "vibrate"'):
        job.export("vibrat", "csv")


def test_a_plot_of_a_long_trace_is_small_and_loses_no_peak_or_gap():
    trace = Trace()
    for step in range(20_000):
        trace.add(step, {7001: 1.0, 13003: None}.get(step, step % 7 / 20))
    points = trace.outline(0, 20_000, 100)
    assert len(points) <= 402
    assert {(7001, 1.0), (13003, None)} <= set(points)
    assert trace.outline(7001.2, 7001.4, 100) == [(7001, 1.0), (7001.4, 1.0)]


def test_a_position_without_a_value_holds():
    text = as_funscript([(0, None), (1, 0.3), (2, None), (3, 0.9)], is_level=False)
    assert actions(text) == [(1000, 30), (2980, 30), (3000, 90)]


@given(st.lists(st.tuples(st.integers(1, 400), st.integers(-3, 3) | st.integers(-100, 100)), min_size=1))
def test_a_funscript_passes_within_one_percent_of_every_change(moves):
    times_ms = list(itertools.accumulate(gap_ms for gap_ms, _ in moves))
    percents = np.clip(np.cumsum([change for _, change in moves]), 0, 100).tolist()
    points = [(at_ms / 1000, percent / 100) for at_ms, percent in zip(times_ms, percents, strict=True)]
    at, pos = zip(*actions(as_funscript(points, is_level=True)), strict=True)
    assert all(a < b for a, b in itertools.pairwise(at))
    assert np.interp(times_ms, at, pos) == pytest.approx(percents, abs=1 + 1e-9)


@pytest.mark.parametrize("name", ["", "../up", "a\\b", "con", ".hidden", "x" * 81, "TAKE"])
def test_a_name_can_neither_leave_the_folder_nor_replace_a_recording(name):
    shelf = Shelf(Home())
    shelf.save("take", "")
    shelf.save("other", "")
    with pytest.raises(BadInputError, match="recording"):
        shelf.rename(shelf.find("other"), name)
    with pytest.raises(BadInputError, match="no recording"):
        shelf.find(name)
    assert sorted(path.name for path in shelf.folder.iterdir()) == ["other.jsonl", "take.jsonl"]
