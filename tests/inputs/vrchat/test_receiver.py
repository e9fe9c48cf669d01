"""Reading ahead through dense traffic, on a real socket."""

import select
import socket

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensa_tray.inputs.vrchat.osc import OscDecoder
from sensa_tray.inputs.vrchat.receiver import MAX_READ_AHEAD_DATAGRAMS, Receiver
from sensa_tray.inputs.vrchat.senders import Senders
from sensa_tray.signals.events import Received
from tests.rigs.app import datagram

pytestmark = pytest.mark.portable

FACE, TOUCH, STOP, TILE = "FT/v2/Jaw", "Touch", "Stop", "Sensa/Shader/X"


def is_touch(name):
    return name == TOUCH


class Line:
    def __init__(self, ours, theirs):
        self.ours, self.theirs, decoder = ours, theirs, OscDecoder()
        decoder.single_out({STOP}, ())
        self.senders = Senders(decoder, 2.0)
        self.receiver = Receiver(self.senders, decoder, lambda events, now_s: None)
        self.receiver.add(ours)

    def send(self, name, value=0.5):
        self.theirs.sendto(datagram(name, value), self.ours.getsockname())
        assert select.select([self.ours], (), (), 20)[0]

    def can_wait(self, name, value=0.5, is_read=is_touch):
        self.send(name, value)
        return self.receiver.read_ahead(is_read)

    def drain(self):
        events = []
        self.receiver.drain([self.ours], events, 1.0)
        return [(event.name, event.value) for event in events if type(event) is Received]


@pytest.fixture
def line():
    with socket.socket(type=socket.SOCK_DGRAM) as ours, socket.socket(type=socket.SOCK_DGRAM) as theirs:
        ours.bind(("127.0.0.1", 0))
        ours.setblocking(False)
        line = Line(ours, theirs)
        for name in FACE, TOUCH, STOP, TILE:
            line.send(name)
            line.drain()
        yield line


@pytest.mark.parametrize("name", [TOUCH, STOP, TILE, "Never met", "/avatar/change"])
def test_only_what_can_neither_drive_nor_stop_may_wait_and_nothing_is_lost(line, name):
    assert line.can_wait(FACE, 0.25)
    assert not line.can_wait(name, 1.0)
    assert line.can_wait(FACE, 0.75)
    heard = [] if name.startswith("/") else [(name, 1.0)]
    assert line.drain() == [(FACE, 0.25), *heard, (FACE, 0.75)]


def test_a_name_waits_no_more_once_a_new_profile_reads_it(line):
    assert line.can_wait(FACE)
    assert not line.can_wait(FACE, is_read=lambda name: name == FACE)


def test_nothing_waits_through_a_silence_or_while_another_program_needs_it(line):
    assert not line.receiver.read_ahead(is_touch)
    line.senders.forward = lambda data: None
    assert not line.can_wait(FACE)


def test_only_so_many_wait(line):
    waited = [line.can_wait(FACE) for _ in range(MAX_READ_AHEAD_DATAGRAMS)]
    assert all(waited[:-1]) and not waited[-1]
    assert len(line.drain()) == MAX_READ_AHEAD_DATAGRAMS
    assert line.can_wait(FACE)


MESSAGES = st.tuples(
    st.sampled_from([FACE, TOUCH, TILE, "Voice"]), st.sampled_from([0.0, 0.5, True, False, 3])
)


@given(st.lists(st.tuples(st.integers(1, 3), st.lists(MESSAGES, min_size=1, max_size=4)), max_size=12))
def test_a_run_of_datagrams_says_what_they_say_one_by_one(runs):
    def outcome(split):
        senders, events, passed_on = Senders(OscDecoder(), 2.0), [], []
        senders.forward, senders.listed_names = passed_on.append, {TOUCH}
        for number, (port, messages) in enumerate(runs):
            address, now_s = ("127.0.0.1", port), number * 0.15
            sender = senders.known.get(1, {}).get(address) or senders.meet(address, 1, now_s)
            for part in split([datagram(*message) for message in messages]):
                senders.take(sender, part, now_s, events)
            senders.end_batch(now_s, events)
        return events, passed_on, senders.game and senders.game.address

    assert outcome(lambda run: [run]) == outcome(lambda run: [[each] for each in run])
