"""Frames with any content, whole or damaged, through the receiver to the numbers that a profile reads."""

import json
import math
import random
import struct

import pytest

from sensa_tray.inputs.posy import frames
from sensa_tray.inputs.posy.messages import MAX_EXTRAS
from sensa_tray.inputs.posy.watcher import Watcher
from sensa_tray.signals import posy_names as names
from sensa_tray.signals.events import Received
from sensa_tray.signals.posy_names import Want
from tests.rigs.posy import EVERYTHING, frame, prefixed, session

pytestmark = pytest.mark.portable

# What a sender cannot exceed: hips at twice their standing height, with an arm straight up.
BOUNDS = {
    Want("alice", "rightIndexTip", "distance"): (0, 3.3),
    Want("alice", "hips", "y"): (0, 1.86),
    Want("alice", "leftToeTip", "speed"): (0, math.inf),
    Want("alice", "leftEye", "forward_y"): (-1, 1),
    Want("alice", "head", "angle"): (0, 180),
    Want("alice", "tail", "angle_x"): (-180, 180),
    Want("alice", "leftThumbSplay"): (-1, 1),
    Want("alice", "gazeYaw"): (-45, 45),
    **{Want("alice", name): (0, 1) for name in (*names.CURLS[:2], "jawOpen", "aa", "blush", "stageX")},
}


def any_frame(chance, seq):
    def maybe(*lengths):
        return chance.choice([None, *map(chance.randbytes, lengths)])

    bones = {bit: chance.getrandbits(32) for bit in chance.sample(range(64), chance.choice((0, 3, 64)))}
    height = chance.choice([None, chance.getrandbits(16)])
    return frame(seq, 33 * seq, bones, h=height, hands=maybe(24), face=maybe(15, 54), extra=maybe(5))


def damaged(chance, data):
    at = chance.randrange(chance.choice((16, len(data))))
    flipped = data[:at] + bytes([data[at] ^ 1 << chance.randrange(8)]) + data[at + 1 :]
    return chance.choice([flipped, flipped, data[:at], data + chance.randbytes(chance.choice((1, 1200)))])


@pytest.mark.parametrize("fingers", ["fingers", "finger_bones"])
def test_any_stream_gives_numbers_within_their_bounds(fingers):
    chance, watcher = random.Random(fingers), Watcher("me", "", 0)
    sends = [fingers if part == "fingers" else part for part in EVERYTHING]
    listing = {"uid": "alice", "sends": sends, "extra": {"bones": ["tail"], "values": ["blush"]}}
    watcher.want(BOUNDS, "FULL", 0)
    for message in (session(), {"t": "peers", "add": [listing]}):
        watcher.receive(json.dumps(message), 0)
    seen = {want.parameter: [] for want in BOUNDS}
    for seq in range(400):
        data, now_s = any_frame(chance, seq), 0.033 * seq
        watcher.receive(prefixed("alice", damaged(chance, data) if chance.random() < 0.4 else data), now_s)
        for event in watcher.poll(now_s):
            if isinstance(event, Received) and event.name in seen:
                seen[event.name].append(event.value)
    assert watcher.peers["alice"].malformed > 50
    for want, (low, high) in BOUNDS.items():
        values = seen[want.parameter]
        assert len(values) > 50 or (want.name, fingers) == ("leftThumbSplay", "finger_bones"), want
        assert all(math.isfinite(value) and low - 1e-9 <= value <= high + 1e-9 for value in values), want


def test_a_frame_is_read_only_if_its_length_is_what_its_header_announces():
    chance, outcomes = random.Random(1), set()
    for seq in range(5000):
        data = damaged(chance, any_frame(chance, seq))
        version, flags, mask = struct.unpack("<BB6xQ", data[:16].ljust(16))
        blocks = {0x02: 8, 0x04: 24, 0x08: 54 if flags & 1 else 15, 0x20: 5}
        announced = 16 + 4 * mask.bit_count() + sum(size for flag, size in blocks.items() if flags & flag)
        expected = version <= 15 and announced <= len(data) <= (1100 if flags & 0xC0 else announced)
        try:
            accepted = bool(frames.decode(data, lambda _: (1, 1)))
        except frames.FrameError:
            accepted = False
        assert accepted == expected, data.hex()
        outcomes.add(accepted)
    assert outcomes == {True, False}


def test_the_longest_lists_of_extras_cannot_pass_the_limit_on_a_frame():
    fitting = frame(1, 1, extra=bytes(4 * MAX_EXTRAS + 64))
    assert len(fitting) == frames.MAX_FRAME_BYTES
    assert len(frames.decode(fitting, lambda _: (MAX_EXTRAS, 64)).extras.bones) == MAX_EXTRAS
    with pytest.raises(frames.FrameError, match="1100"):
        frames.decode(fitting + b"\0", lambda _: (MAX_EXTRAS, 65))
