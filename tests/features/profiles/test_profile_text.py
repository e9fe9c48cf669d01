"""Writing a draft back into its file."""

import re
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sensa_tray.config.drafts import Draft, MappingDraft, SignalDraft, draft_of, profile_of
from sensa_tray.config.library import BUILT_IN
from sensa_tray.config.profile import parse_profile
from sensa_tray.features.profiles.profile_text import rewritten

pytestmark = pytest.mark.portable

TABLES = '''\
# About the file.
format = 1
description = """Not a table:
[signals.fake]"""

# About a.
[signals.a]  # beside a
kind = "parameter"
path = [
    "A",  # inside a list
    "B",
]

# About the first.
[[mappings]]
signal = "a"
Channel = "Vibrate"
attack_ms = 5  # beside the attack

# About b.
[signals."b.[c]"]
kind = "ogb"

# About the second.
[[mappings]]
signal = "a"
channel = "stroke"
# The end.
'''
INLINE = """\
# About the file.
signals.a = { kind = "parameter", path = "A" }  # beside a
mappings = [
    { signal = "a", channel = "vibrate" },  # beside the first
    { signal = "a", channel = "stroke" },
]
"""
BUILT_INS = {path.stem: path.read_text(encoding="utf-8") for path in BUILT_IN.glob("*.toml")}


def opened(text):
    """As a page gets it."""
    draft = draft_of(parse_profile(text, Path("test.toml")).profile)
    return msgspec.json.decode(msgspec.json.encode(draft), type=Draft)


def comments(text):
    return sorted(re.findall(r"#.*", text))


@pytest.mark.parametrize("name", sorted(BUILT_INS))
def test_one_change_to_a_built_in_profile_is_one_line(name):
    text = BUILT_INS[name]
    draft = opened(text)
    assert rewritten(text, draft) == text
    draft.mappings[0].values["attack_ms"] = 7
    before, after = text.splitlines(), rewritten(text, draft).splitlines()
    [changed] = [line for line in after if line not in before]
    assert "attack_ms = 7" in changed
    assert len(after) - len(before) in (0, 1)
    assert comments("\n".join(after)) == comments(text)


def test_comments_move_with_their_table_and_leave_with_it():
    draft = opened(TABLES)
    draft.mappings.reverse()
    del draft.signals[1]
    text = rewritten(TABLES, draft)
    assert '# About the second.\n[[mappings]]\nsignal = "a"\nchannel = "stroke"' in text
    assert text.index("About the second") < text.index("About the first")
    assert set(comments(TABLES)) - set(comments(text)) == {"# About b."}


def test_a_renamed_signal_and_a_value_back_at_its_default_keep_their_comments():
    draft = opened(TABLES)
    draft.signals[0].name = 'the "top"'
    for mapping in draft.mappings:
        mapping.values["signal"] = 'the "top"'
    del draft.mappings[0].values["attack_ms"]
    text = rewritten(TABLES, draft)
    assert comments(text) == comments(TABLES)
    assert parse_profile(text, Path("test.toml")).profile == profile_of(draft)


MAPPING_EDITS = st.fixed_dictionaries(
    {},
    optional={
        "channel": st.sampled_from(["twist", "suck"]),
        "idle_s": st.floats(0, 9),
        "input": st.just([2, -1]),
        "curve": st.sampled_from(["ease_in", [[0, 0], [0.5, 0.2], [1, 1]]]),
        "device": st.text('a"\\\n[头', min_size=1, max_size=4),
    },
)


@settings(max_examples=60)
@given(st.sampled_from([TABLES, INLINE]), MAPPING_EDITS, st.text("a .'\"]头", max_size=4), st.data())
def test_any_edit_reads_back_and_loses_no_comment(base, edits, name, data):
    draft = opened(base)
    draft.values["description"] = name
    draft.mappings[data.draw(st.integers(0, 1))].values |= edits
    if data.draw(st.booleans()):
        draft.signals[0].values = {"kind": "raycast", "path": "Ray"}
    if data.draw(st.booleans()):
        draft.signals.append(SignalDraft(f"new{name}", {"kind": "computed", "op": "sum", "inputs": ["a", 1]}))
        draft.mappings.append(MappingDraft({"signal": "a", "channel": "roll"}))
    draft.mappings = data.draw(st.permutations(draft.mappings))
    text = rewritten(base, draft)
    assert parse_profile(text, Path("test.toml")).profile == profile_of(draft)
    if base is TABLES:
        headings = {0: "# About the first.\n", 1: "# About the second.\n", None: ""}
        found = re.findall(r"\n\n(#.*\n)?\[\[mappings]]\n", text)
        assert found == [headings[mapping.was] for mapping in draft.mappings]
    # Only what stood inside a replaced value may go.
    assert set(comments(base)) - set(comments(text)) <= {"# inside a list"}
