"""Seeded fuzzing of what a board says, against the limits that docs/devices.md states."""

import json
import queue
import re
import tracemalloc

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from sensa_drivers import Kind, Latch, Limits
from sensa_drivers.link import LinkEvents
from sensa_drivers.planner import Planner, Stop
from sensa_drivers.tcode import link, protocol
from sensa_drivers.tcode.transport import Transport
from sensa_drivers.tcode.websocket import MAX_FRAME_BYTES, unwrap
from tests.rigs.needs import REPOSITORY
from tests.rigs.tcode_firmware import COMMAND

pytestmark = pytest.mark.portable

MAX_AXES = 40
REAL_LINES = st.sampled_from(
    [
        b"TCode v0.2",
        b"TCode v0.3",
        b"TCode v0.4",
        b"L0 1000 9000 Up",
        b"V0 0 9999 Vibe 1",
        b"Ready!",
        b"STOP",
        b"#edge:1",
        b"#edge:0",
        b"[INFO] Wi-Fi up",
        b"D2 not implemented yet",
        b"\xff\xfeets Jul 29 2019",
    ]
)
AXIS_LINES = st.builds(
    lambda *parts: b"%c%d %d %d Name" % parts,
    st.sampled_from(b"LRVAX"),
    st.integers(0, 10),
    st.integers(-1, 10_000),
    st.integers(-1, 10_000),
)


@st.composite
def damaged(draw, lines):
    """Part of a line is lost, or replaced by noise."""
    line = draw(lines)
    start = draw(st.integers(0, len(line)))
    return line[:start] + draw(st.binary(max_size=3)) + line[start + draw(st.integers(0, 8)) :]


LINES = st.one_of(
    REAL_LINES,
    AXIS_LINES,
    damaged(REAL_LINES | AXIS_LINES),
    st.binary(max_size=40),
    (REAL_LINES | st.just(b"9")).map(lambda line: line * 600),
)
CHATTER = st.lists(st.tuples(LINES, st.sampled_from([b"\r\n", b"\n", b""])).map(b"".join), max_size=20).map(
    b"".join
)
JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=12) | st.just("tcode"),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["command", "message"]), inner)
    ),
    max_leaves=4,
)


class Chatterer(Transport):
    """Answers the first query with its version and all its chatter, in one piece, and then only D1."""

    def __init__(self, chatter):
        self.sent = []
        self._replies = queue.SimpleQueue()
        self._first_reply = b"TCode v0.3\n" + chatter + b"\n"

    def open(self):
        return {}

    def send(self, line):
        self._replies.put(
            b"TCode v0.3\n" * (line == protocol.ASK_VERSION) if self.sent else self._first_reply
        )
        self.sent.append(line)

    def receive(self):
        return self._replies.get()

    def interrupt(self):
        self._replies.put(b"")

    def close(self):
        self.sent.append(b"")


@settings(max_examples=150)
@given(CHATTER, st.lists(st.integers(0, 700), max_size=8))
def test_lines_are_the_same_however_the_bytes_arrive(chatter, sizes):
    splitter, lines, rest = protocol.LineSplitter(), [], chatter
    for size in [*sizes, len(chatter)]:
        lines += splitter.feed(rest[:size])
        rest = rest[size:]
    assert lines == protocol.LineSplitter().feed(chatter)
    assert all(0 < len(line) <= protocol.MAX_REPLY_BYTES for line in lines)
    assert protocol.parse_version(splitter.feed(b"\nTCode v0.3\r\n")[-1]) == (0, 3)


def test_an_endless_line_takes_no_more_memory():
    splitter, chunk = protocol.LineSplitter(), b"9" * 4096
    tracemalloc.start()
    try:
        for _ in range(2500):
            splitter.feed(chunk)
        kept = tracemalloc.take_snapshot().filter_traces([tracemalloc.Filter(True, protocol.__file__)])
    finally:
        tracemalloc.stop()
    assert 0 < sum(trace.size for trace in kept.traces) < len(chunk)


@settings(max_examples=150)
@given(CHATTER)
@example(b"L0 1000 9\nV0 9000 9999 Vibe\n")
@example(b"".join(b"%c%d 0 9999\n" % (kind, digit) for kind in b"LRVA" for digit in range(10)))
def test_no_reply_leads_to_a_bad_command_or_past_the_users_limits(chatter):
    board, events = Chatterer(chatter), LinkEvents(Latch())
    talker = link.TCodeLink(board, {}, clock=lambda: 0.0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(link, "AXES_QUIET_S", 0.002)
        description = talker.open(events)
    limits = {
        f.name: Limits(0.3, 0.6) if f.kind is Kind.POSITION else Limits(0, 0.6) for f in description.features
    }
    planner = Planner(description, limits)
    for tick in range(16):
        planner.drive(dict.fromkeys(limits, tick % 2), tick / 4)
        if (order := planner.take(tick / 4)) is not None:
            talker.stop() if order is Stop.STOP else talker.write(order)
    talker.stop()
    talker.close()

    assert events.error is None and not events.latch.is_set
    assert 0 < len(description.features) <= MAX_AXES and description.model.isprintable()
    assert all(len(line) < 255 for line in board.sent)
    last = {}
    for word in b"".join(board.sent).decode("ascii").split():
        if word not in ("D1", "D2", "DSTOP"):
            axis, step, _ = COMMAND.fullmatch(word).groups()
            last[axis] = int(step)
            assert limits[axis].low * protocol.STEPS - 1 <= int(step) <= 0.6 * protocol.STEPS
    assert not any(last.get(f.name) for f in description.features if f.kind is Kind.LEVEL)


@given(LINES | JSON.map(json.dumps) | damaged(JSON.map(lambda value: json.dumps(value).encode())))
@example('{"message":' * 5000)
@example('{"command":"tcode","message":' + "9" * 5000 + "}")
@example('{"command":"tcode","message":"\\ud800"}')
def test_any_websocket_frame_is_ascii_text_or_nothing(frame):
    assert re.fullmatch(rb"([\0-\x7f]+\n)?", unwrap(frame))


def test_the_manual_states_these_limits():
    page = (REPOSITORY / "docs" / "devices.md").read_text(encoding="utf-8")
    stated = (f"{protocol.MAX_REPLY_BYTES} bytes", f"{MAX_AXES} axes", f"{MAX_FRAME_BYTES // 1024} KiB")
    assert [limit for limit in stated if limit not in page] == []
