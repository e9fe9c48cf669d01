import contextlib
import json
import math
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensa_tray.inputs.posy.watcher import MAX_MESSAGES_PER_S, MAX_PEERS, RelayError, Watcher
from sensa_tray.signals.events import Lost
from sensa_tray.signals.posy_names import Want
from tests.rigs.posy import EVERYTHING, frame, peers, prefixed, session, turn

pytestmark = pytest.mark.portable


class Link:
    """A watcher that has joined, on a virtual clock. It wants these "NAME" or "NAME:FIELD" of alice."""

    def __init__(self, *wanted, sends=EVERYTHING, **session_fields):
        self.now_s, self.seq = 100.0, 0
        self.watcher = Watcher("me", "secret", self.now_s)
        self.watcher.want([Want("alice", *name.split(":")) for name in wanted], "FULL", self.now_s)
        self.tell(session(**session_fields))
        self.tell(peers(alice=sends))

    def tell(self, message):
        return self.watcher.receive(
            message if isinstance(message, bytes) else json.dumps(message), self.now_s
        )

    def declare_extras(self, sends=EVERYTHING, **extra):
        self.tell({"t": "peers", "add": [{"uid": "alice", "sends": sends, "extra": extra}]})

    def said(self):
        messages = [json.loads(text) for text in self.watcher.outgoing]
        self.watcher.outgoing.clear()
        return messages

    def play(self, bones=None, uid="alice", count=5, **content):
        """Frames at 25 Hz. Returns the last sample."""
        for _ in range(count):
            self.seq, self.now_s = self.seq + 1, self.now_s + 0.04
            data = frame(self.seq, 40 * self.seq, bones, **content)
            self.tell(prefixed(uid, data) if uid else data)
            events = self.watcher.poll(self.now_s)
        return {
            event.name.removeprefix("Posy/alice/").replace("/", ":"): event.value for event in events[:-1]
        }


def subscribe(uid, tier):
    return {"t": "subscribe", "peer_uid": uid, "tier": tier}


def test_it_joins_as_a_watcher_and_turns_off_the_peers_that_are_not_named():
    link = Link("jawOpen")
    link.tell(peers(bob=["bones"]))
    link.watcher.poll(link.now_s)
    hello = {"t": "hello", "uid": "me", "token": "secret", "protocol": "posy/1", "transport": "websocket"}
    assert link.said() == [
        hello | {"caps": {"sends": [], "max_rate_hz": 30}},
        subscribe("alice", "FULL"),
        subscribe("bob", "OFF"),
        {"t": "ping", "t1": 100_000},
    ]
    assert link.play(uid="bob", jaw=9) == {}
    link.play(jaw=9)
    assert link.watcher.want([Want("bob", "aa")], "MINIMAL", link.now_s) == [Lost("posy:alice")]
    assert link.said() == [subscribe("alice", "OFF"), subscribe("bob", "MINIMAL")]


def test_the_session_clock_comes_from_the_quickest_round_trip():
    link = Link("jawOpen")
    link.tell({"t": "pong", "t1": 99_980, "ts": 20})
    link.tell({"t": "pong", "t1": 99_000, "ts": 9999})
    link.play(jaw=1)
    assert link.watcher.delay_ms(link.watcher.peers["alice"]) == 30


@pytest.mark.parametrize(
    "message",
    [session(transport="sctp"), {"t": "session"}, {"t": "error", "code": "BAD_VERSION", "detail": "\x1b[2J"}],
)
def test_a_useless_relay_ends_the_connection(message):
    with pytest.raises(RelayError) as caught:
        Link().tell(message)
    assert str(caught.value).isprintable()


def test_a_mute_or_flooding_relay_ends_the_connection():
    with pytest.raises(RelayError, match="did not answer"):
        Watcher("me", "", 0).poll(5)
    link = Link()
    with pytest.raises(RelayError, match="messages in a second"):
        for _ in range(MAX_MESSAGES_PER_S):
            link.tell(b"")


def test_unknown_messages_fields_parts_and_errors_are_ignored():
    link = Link("jawOpen", sends=[*EVERYTHING, "wings"], novelty=1)
    for message in ({"t": "rate", "hz": 0}, {"t": "error", "code": "NEW"}, {"t": "peers"}, [], {"t": 5}):
        assert link.tell(message) == []
    assert link.play(jaw=255) == {"jawOpen": 1.0}


def test_a_crowd_is_bounded_but_cannot_keep_out_a_named_peer():
    link = Link("jawOpen")
    link.tell({"t": "peers", "remove": ["alice"]})
    link.tell(peers(**{f"p{n}": [] for n in range(MAX_PEERS + 50)}, alice=EVERYTHING))
    assert len(link.watcher.peers) == MAX_PEERS + 1
    assert link.play(jaw=255) == {"jawOpen": 1.0}


def test_bare_frames_count_only_while_there_is_one_peer():
    link = Link("jawOpen", multiplexed=False)
    assert link.play(uid=None, jaw=51) == {"jawOpen": 0.2}
    link.tell(peers(bob=EVERYTHING))
    assert link.play(uid=None, jaw=255, count=12) == {}
    assert link.watcher.ambiguous
    link.tell(session())
    assert link.play(jaw=102) == {"jawOpen": 0.4}


@pytest.mark.parametrize(
    "ending",
    [
        {"t": "silence", "uid": "alice", "reason": "tracking_error"},
        {"t": "silence", "uid": "alice", "reason": {"new": 1}},
        {"t": "peers", "remove": ["alice"]},
        {"t": "peers", "remove": [7, "alice"], "add": [None, {"uid": []}]},
        None,
    ],
)
def test_silence_removal_and_disconnection_stop_at_once(ending):
    link = Link("jawOpen")
    link.play(jaw=255)
    assert (link.tell(ending) if ending else link.watcher.close()) == [Lost("posy:alice")]
    assert link.watcher.poll(link.now_s + 0.02) == []


def test_the_next_frame_ends_a_silence():
    link = Link("jawOpen")
    link.play(jaw=255)
    link.tell({"t": "silence", "uid": "alice"})
    assert link.play(jaw=51) == {"jawOpen": 0.2}
    assert link.watcher.peers["alice"].silence == ""


def test_positions_are_in_our_axes_from_the_floor():
    link = Link("rightHand:x", "rightHand:y", "leftHand:x", "head:y", "head:distance", "leftToes:z")
    found = link.play({18: turn("z", 0), 19: turn("y", 0)}, h=16384)
    assert found["leftHand:x"] == pytest.approx(-0.70, abs=0.002)
    # The right arm was not sent, so it hangs at rest.
    reach_m = 0.28 + 0.25 * math.cos(math.radians(10))
    assert found["rightHand:x"] == pytest.approx(0.17 + reach_m * math.cos(math.radians(70)))
    assert found["rightHand:y"] == pytest.approx(0.465 + 0.46 - reach_m * math.sin(math.radians(70)))
    assert (found["head:y"], found["head:distance"]) == pytest.approx((1.065, 1.065))
    assert found["leftToes:z"] == pytest.approx(0.12)


def test_directions_and_angles_of_a_head_that_looks_left():
    link = Link(*(f"head:{field}" for field in ("forward_x", "right_z", "angle", "angle_y")))
    expected = {"head:forward_x": -0.5, "head:right_z": 0.5, "head:angle": 30, "head:angle_y": -30}
    assert link.play({5: turn("y", 30)}) == pytest.approx(expected, rel=0.01)
    assert link.play()["head:angle"] == 0


def test_velocity():
    link = Link("hips:velocity_y", "head:speed")
    for step in range(8):
        found = link.play(h=32768 - 1000 * step, count=1)
    speed = 0.93 * 1000 / 32768 / 0.04
    assert found == pytest.approx({"hips:velocity_y": -speed, "head:speed": speed})


def test_hips_height_is_estimated_until_one_is_sent_which_then_stays():
    kneeling = {bit: turn("x", degrees) for bit, degrees in ((10, 90), (11, 80), (14, 90), (15, 80))}
    link = Link("hips:y", "stageX", "stageDepth")
    assert link.play(kneeling) == pytest.approx({"hips:y": 0.5}, abs=0.005)
    link.play(kneeling, h=32768)
    assert link.play(kneeling) == {"hips:y": 0.93, "stageX": 1, "stageDepth": -1.5}
    assert Link("hips:y", sends=["bones"]).play(kneeling, h=100) == {"hips:y": 0.93}


def test_both_finger_forms_give_a_curl():
    hands = bytes([0, 0, 255, 0x80] + [0] * 8) + bytes(12)
    wanted = "leftIndexCurl", "leftIndexSplay", "rightRingCurl"
    assert Link(*wanted).play(hands=hands) == dict(zip(wanted, (1, -1, 0), strict=True))
    assert Link(*wanted).play() == dict(zip(wanted, (50 / 255, 0, 70 / 255), strict=True))
    joints = {28: turn("z", 0), 29: turn("z", -60), 30: turn("z", -75)}
    found = Link(*wanted, sends=["bones", "fingers", "finger_bones"]).play(joints, hands=hands)
    assert found == pytest.approx({"leftIndexCurl": 0.5, "rightRingCurl": 70 / 255}, abs=0.005)


def test_both_face_blocks_and_the_gaze():
    link = Link("aa", "jawOpen", "gazeYaw", "leftEye:forward_x", "leftEye:forward_y")
    found = link.play({6: turn("y", -80)}, face=bytes([0, 0, 255] + [0] * 10 + [127, 127]))
    expected = {"aa": 1, "gazeYaw": 45, "leftEye:forward_x": -0.5, "leftEye:forward_y": math.sqrt(0.5)}
    assert found == pytest.approx(expected)
    assert link.play(jaw=51).keys() & {"aa", "jawOpen"} == {"jawOpen"}
    assert set(link.play().values()) == {0}


@pytest.mark.parametrize(
    ("sends", "given"),
    [
        ([], set()),
        (["bones"], {"head:y"}),
        (["legs", "toes", "finger_bones", "perfect_sync"], set()),
        (["bones", "legs"], {"head:y", "leftFoot:y"}),
        (["bones", "legs", "toes", "root"], {"head:y", "leftFoot:y", "leftToeTip:y", "stageX"}),
        (["fingers", "expressions"], {"leftIndexCurl"}),
        (["bones", "fingers"], {"head:y", "leftIndexCurl", "leftIndexTip:y"}),
        (["expressions", "perfect_sync"], {"jawOpen"}),
    ],
)
def test_what_is_not_declared_gives_nothing_even_if_it_arrives(sends, given):
    joints = "head:y", "leftFoot:y", "leftToeTip:y", "leftIndexTip:y"
    link = Link(*joints, "stageX", "leftIndexCurl", "jawOpen", sends=sends)
    assert set(link.play(dict.fromkeys(range(25), turn("x", 5)), h=1, hands=bytes(24), jaw=9)) == given


def test_a_withdrawn_part_ends_at_once_though_frames_are_buffered():
    link = Link("jawOpen", "head:y")
    link.play(jaw=255)
    link.tell(peers(alice=["bones"]))
    assert set(link.play(jaw=255, count=1)) == {"head:y"}


def test_extras_have_values_and_angles_but_no_positions():
    link = Link("blush", "tail:angle_x", "tail:y", "tongueOut", sends=["extra"])
    assert link.play(extra=b"not declared yet") == {}
    link.declare_extras(["extra"], bones=["tail"], values=["blush", "TongueOut"])
    found = link.play(extra=struct.pack("<IBB", turn("x", 30), 255, 51))
    assert found == pytest.approx({"blush": 1, "tail:angle_x": 30, "tongueOut": 0.2}, rel=0.01)
    assert link.play() == {"blush": 0, "tail:angle_x": 0, "tongueOut": 0}


def test_new_extra_lists_apply_from_their_timestamp():
    link = Link("a", "b")
    link.declare_extras(values=["a"])
    link.declare_extras(values=["b", "a"], since=240)
    assert link.play(extra=b"\xff") == {"a": 1}
    assert link.play(extra=b"\xff\x33") == {"a": 0.2, "b": 1}
    assert link.watcher.peers["alice"].malformed == 0


def test_an_extra_cannot_pose_as_one_of_the_bodys_bones():
    link = Link("head:angle", "leftHand:y")
    before = link.play()
    link.declare_extras(bones=["head", "spine"])
    assert link.play(extra=struct.pack("<II", turn("x", 60), turn("x", 60))) == before


KEYS = [
    "uid",
    "add",
    "remove",
    "sends",
    "extra",
    "bones",
    "values",
    "since",
    "t1",
    "ts",
    "code",
    "detail",
    "reason",
    "multiplexed",
    "transport",
]
leaves = (
    st.sampled_from(["alice", "websocket", *EVERYTHING]) | st.text(max_size=4) | st.floats() | st.integers()
)
values = st.recursive(
    leaves | st.none() | st.booleans(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
    max_leaves=12,
)
kinds = st.sampled_from(["session", "peers", "pong", "silence", "error"])
texts = st.builds(lambda t, rest: rest | {"t": t}, kinds, st.dictionaries(st.sampled_from(KEYS), values))


@given(
    st.lists(texts | st.binary(max_size=60) | st.binary(max_size=60).map(b"\5alice\5".__add__), max_size=6)
)
def test_nothing_that_a_relay_sends_can_crash_it(messages):
    link = Link("jawOpen", "head:speed", "tail:angle")
    with contextlib.suppress(RelayError):
        for message in messages:
            link.tell(message)
            events = link.watcher.poll(link.now_s + 0.2)
            assert all(isinstance(event, Lost) or math.isfinite(event.value) for event in events)


def test_deep_nesting_and_broken_text_are_ignored():
    watcher = Link().watcher
    for text in ('{"t":"peers","add":' + "[" * 100_000, '{"t":"silence","uid":"\\ud800"}', "", "\ud800"):
        assert watcher.receive(text, 100) == []
