"""Datagrams, answers and trees together, through the real engine, on a virtual clock."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensa_tray.inputs.vrchat.osc import OscDecoder
from sensa_tray.inputs.vrchat.presence import Presence
from sensa_tray.inputs.vrchat.senders import Senders
from sensa_tray.inputs.vrchat.tree import read_tree
from sensa_tray.motion.events import Halt, Release
from sensa_tray.signals.events import AvatarChange
from tests.rigs.app import datagram
from tests.rigs.bench import Bench
from tests.rigs.vrchat import tree_of

pytestmark = pytest.mark.portable

TOUCH, OTHER = "OGB/Touch/Hip/Others", "OGB/Touch/Head/Others"
OWN_PORT, FIXED_PORT = 19001, 9001
STEP_S = 0.25


class Link:
    def __init__(self):
        self.bench, self.decoder = Bench("default"), OscDecoder()
        self.senders = Senders(self.decoder, 2.0)
        self.presence = Presence(self.senders)
        self.now_s = 0.0

    @property
    def vibration(self):
        return self.bench.channels["vibrate"]

    @property
    def live_sources(self):
        return [source for source in self.bench.engine.store.sources.values() if source.alive]

    def send(self, name, value, sender=1, port=OWN_PORT):
        self.now_s += 0.001
        address, events = ("127.0.0.1", sender), []
        known = self.senders.known.get(port, {}).get(address) or self.senders.meet(address, port, self.now_s)
        self.senders.take(known, [datagram(name, value)], self.now_s, events)
        self.senders.end_batch(self.now_s, events)
        self.presence.follow_sender(self.now_s, events)
        while self.decoder.noticed:
            if isinstance(event := self.decoder.noticed.pop(0), AvatarChange):
                self.presence.avatar_loaded(event, self.now_s)
        self.bench.at(self.now_s, None, *events)

    def wait(self, seconds, answering=""):
        """Returns the times at which the tree was due."""
        due_s = []
        for _ in range(round(seconds / STEP_S)):
            self.now_s, events = self.now_s + STEP_S, []
            if answering:
                self.presence.answered(answering, self.now_s, events)
            self.senders.review(self.now_s, events)
            self.presence.check_silence(self.now_s, events)
            self.bench.idle_until(self.now_s).at(self.now_s, None, *events)
            due_s += [self.now_s] * self.presence.tree_is_due(self.now_s)
        return due_s

    def list(self, values, avatar_id="avtr_1", asked_s=None):
        tree = read_tree({"/": json.dumps(tree_of({"AFK": False, **values}, avatar_id)).encode()}.get)
        events = []
        taken = self.presence.take_tree(tree, self.now_s if asked_s is None else asked_s, self.now_s, events)
        self.bench.at(self.now_s, None, *events)
        return taken


@pytest.fixture
def link():
    return Link()


@pytest.fixture
def touched(link):
    link.wait(1, "first")
    link.list({TOUCH: 0.0})
    link.send(TOUCH, 0.5)
    return link


def test_a_still_contact_lasts_while_the_game_answers_and_ends_one_timeout_after(touched):
    touched.wait(30, "first")
    touched.wait(1.75)
    assert touched.vibration == 0.5
    touched.wait(0.5)
    assert touched.vibration is None


def test_answers_do_not_keep_a_stuck_contact_for_ever(touched):
    touched.wait(61, "first")
    assert not touched.vibration


def test_udp_alone_works_and_silence_ends_it(link):
    link.send(TOUCH, 0.5)
    link.wait(1.75)
    assert link.vibration == 0.5
    link.wait(0.5)
    assert link.vibration is None


def test_neither_answers_nor_the_tree_revive_what_went_stale(touched):
    touched.wait(3)
    assert touched.wait(STEP_S, "first"), "the tree is read again, for the settings"
    touched.list({TOUCH: 0.5})
    touched.send("VelocityX", 1.0)
    assert not touched.vibration
    touched.send(TOUCH, 0.5)
    assert touched.vibration == 0.5


def test_a_restarted_game_does_not_vouch_for_its_predecessor(touched):
    touched.wait(STEP_S, "second")
    assert not touched.vibration
    touched.send(OTHER, 0.25, sender=2)
    touched.wait(10, "second")
    assert (touched.vibration, len(touched.live_sources)) == (0.25, 1)


def test_a_restarted_game_that_is_heard_before_it_answers(touched):
    touched.send("VelocityX", 1.0)
    touched.wait(1)
    touched.send("/avatar/change", "avtr_2", sender=2)
    touched.send(OTHER, 0.25, sender=2)
    touched.wait(10, "second")
    assert (touched.vibration, touched.presence.avatar_id) == (0.25, "avtr_2")


def test_a_contact_heard_before_the_first_answer_is_vouched_for(link):
    link.send(TOUCH, 0.5)
    link.wait(1, "first")
    link.list({TOUCH: 0.0})
    link.wait(10, "first")
    assert (link.vibration, len(link.live_sources)) == (0.5, 1)


def test_another_program_is_not_vouched_for_and_does_not_vouch(touched):
    touched.send("OGB/Touch/Stranger/Others", 0.75, sender=2)
    touched.wait(3, "first")
    assert touched.vibration == 0.5
    for step in range(12):
        touched.send("FT/Jaw", step / 12, sender=2)
        touched.wait(STEP_S)
    assert not touched.vibration


def test_a_start_in_mid_touch_is_listed_and_udp_then_ends_it(link):
    link.wait(1, "first")
    link.list({TOUCH: 0.5})
    assert link.vibration == 0.5
    link.send(TOUCH, 0.0)
    link.list({TOUCH: 0.5})
    assert (link.vibration, len(link.live_sources)) == (0, 1)


def test_without_udp_the_tree_is_read_until_a_listed_contact_ends(link):
    link.wait(11, "first")
    link.list({TOUCH: 0.5})
    assert len(link.wait(10, "first")) >= 4
    link.list({TOUCH: 0.0})
    assert link.vibration == 0


def test_the_tree_is_read_four_times_after_a_load_and_then_left_alone(touched):
    touched.send("/avatar/change", "avtr_1")
    loaded_s = touched.now_s
    after_s = [due_s - loaded_s for due_s in touched.wait(30, "first")]
    assert after_s == pytest.approx([0.25, 1, 4, 10], abs=STEP_S + 0.01)


def test_a_reply_from_before_a_load_or_about_the_former_avatar_is_dropped(touched):
    asked_s = touched.now_s
    touched.send("/avatar/change", "avtr_2")
    assert not touched.list({TOUCH: 0.5}, "avtr_2", asked_s)
    assert not touched.list({TOUCH: 0.5}, "avtr_1")
    assert touched.vibration is None
    assert touched.list({OTHER: 0.25}, "avtr_2") and touched.vibration == 0.25


def test_values_sent_before_the_avatar_change_come_back_through_the_tree(touched):
    touched.send(OTHER, 0.25)
    touched.send("/avatar/change", "avtr_2")
    assert touched.vibration is None
    touched.list({OTHER: 0.25}, "avtr_2")
    assert touched.vibration == 0.25


def test_zeros_in_the_tree_are_not_taken_for_readings(link):
    link.wait(1, "first")
    link.list({"Unchanged": 0.0, "OGB/Plug/P/DepthOthers_PointSeparation": 0.0, TOUCH: 0.0})
    assert [entry.name for entry in link.bench.engine.store.entries()] == [TOUCH]


@pytest.mark.parametrize("second_leads", [False, True])
def test_two_routes_are_one_source_and_a_late_copy_undoes_nothing(touched, second_leads):
    routes = [(1, OWN_PORT), (2, FIXED_PORT)][:: -1 if second_leads else 1]
    for step in range(1, 17):
        for route in routes:
            touched.send(TOUCH, step / 32 + 0.5, *route)
    touched.send("/avatar/change", "avtr_1")
    touched.send(OTHER, 0.25)
    touched.send("/avatar/change", "avtr_1", 2, FIXED_PORT)
    touched.wait(1, "first")
    assert (touched.vibration, len(touched.live_sources)) == (0.25, 1)


def test_closing_the_fixed_port_does_not_interrupt_a_held_contact(link):
    link.wait(1, "first")
    link.send("VelocityX", 1.0, 1, FIXED_PORT)
    link.send(TOUCH, 0.5, 1, FIXED_PORT)
    for route in (1, FIXED_PORT), (2, OWN_PORT):
        link.send("VelocityX", 0.25, *route)
    link.senders.close_port(FIXED_PORT, link.now_s, [])
    link.wait(10, "first")
    assert link.vibration == 0.5
    link.send(TOUCH, 0.0, 2)
    assert link.vibration == 0


HAPPENINGS = st.one_of(
    st.tuples(
        st.just("send"),
        st.sampled_from([TOUCH, OTHER, "VelocityX"]),
        st.sampled_from([0.0, 0.5]),
        st.integers(1, 3),
    ),
    st.tuples(
        st.just("send"), st.just("/avatar/change"), st.sampled_from(["avtr_1", "avtr_2"]), st.integers(1, 3)
    ),
    st.tuples(st.just("wait"), st.sampled_from([0.25, 1, 3]), st.sampled_from(["", "first", "second"])),
    st.tuples(st.just("list"), st.sampled_from([{TOUCH: 0.0}, {TOUCH: 0.5}, {OTHER: 0.0}])),
)


@given(st.lists(HAPPENINGS, max_size=20))
def test_whatever_came_before_silence_stops_everything_and_a_new_launch_works(happenings):
    link = Link()
    for method, *arguments in happenings:
        getattr(link, method)(*arguments)
    link.wait(2.5)
    assert link.vibration is None
    link.wait(1, "last")
    assert not link.vibration
    link.send(TOUCH, 0.25, sender=9)
    link.wait(5, "last")
    assert link.vibration == 0.25


def test_a_program_that_has_gone_is_forgotten_but_not_a_game_that_holds_still(touched):
    touched.send("Face", 0.5, sender=2)
    touched.wait(30, "first")
    assert len(touched.senders.all()) == 2
    touched.wait(40, "first")
    assert touched.senders.all() == [touched.senders.game]


@pytest.mark.parametrize(
    ("name", "steps", "last", "lasts"),
    [
        ("Upright", 12, 0.9, False),
        ("VF12_SyncPointer", 12, 0.9, False),
        ("VelocityX", 12, 0.3, False),
        # A desktop player stops walking, crouches, or walks on evenly; a hand comes to rest.
        ("VelocityX", 12, 0.0, True),
        ("Upright", 3, 0.6, True),
        ("VelocityX", 2, 2.0, True),
        (TOUCH, 12, 0.5, True),
    ],
)
def test_a_silence_ends_a_contact_only_if_it_cuts_into_what_would_have_gone_on(
    touched, name, steps, last, lasts
):
    for step in range(steps):
        touched.send(name, step / 16)
        touched.wait(STEP_S, "first")
    touched.send(name, last)
    touched.wait(1.75, "first")
    assert touched.vibration == 0.5
    touched.wait(0.5, "first")
    assert bool(touched.vibration) is lasts


def test_a_closed_server_ends_a_contact_at_once(touched):
    events = []
    touched.presence.closed(events)
    assert touched.bench.at(touched.now_s, None, *events).channels["vibrate"] is None


def test_resume_does_not_restart_a_bool_until_it_is_heard_again():
    bench = Bench(
        '[signals.s]\nkind = "parameter"\npath = "Pat"\n[[mappings]]\nsignal = "s"\nchannel = "vibrate"'
    )
    assert bench.at(0, {"Pat": True}).channels["vibrate"] == 1
    assert bench.at(0.5, {}, Halt()).at(1, {}, Release(True)).channels["vibrate"] is None
    assert bench.at(1.5, {"Pat": True}).channels["vibrate"] == 1


@pytest.mark.parametrize("answering", ["first", ""])
def test_a_second_client_drives_nothing_even_after_the_first_has_gone(link, answering):
    for step in range(20):
        if step < 6:
            link.send("VelocityX", step / 32)
        link.send("VelocityX", 1.0 + step, sender=2)
        link.send(TOUCH, 0.75, sender=2)
        link.wait(STEP_S, answering if step < 6 else "")
        assert not link.vibration


def test_a_second_client_does_not_take_the_place_of_one_that_holds_still(touched):
    touched.wait(5, "first")
    touched.send("/avatar/change", "avtr_2", sender=2)
    touched.send(TOUCH, 0.75, sender=2)
    touched.wait(5, "first")
    assert (touched.vibration, touched.presence.avatar_id) == (0.5, "avtr_1")


@pytest.mark.parametrize("own_is_heard", [True, False])
def test_the_tree_unmasks_a_second_client_that_spoke_first(link, own_is_heard):
    link.wait(1, "first")
    link.send("VelocityX", 1.0, sender=2)
    link.send(TOUCH, 0.75, sender=2)
    if own_is_heard:
        link.send("VelocityX", 0.5)
    link.wait(1, "first")
    link.list({TOUCH: 0.0, "VelocityX": 0.5})
    link.send(TOUCH, 1.0, sender=2)
    assert not link.vibration
    link.send(TOUCH, 0.25)
    link.wait(5, "first")
    assert link.vibration == 0.25


def test_a_twin_in_the_same_avatar_does_not_displace_a_client_that_the_tree_bears_out(touched):
    touched.send("VelocityX", 0.0)
    touched.wait(1, "first")
    for name, value in ("/avatar/change", "avtr_1"), ("Grounded", True), ("Upright", 1.0), (TOUCH, 1.0):
        touched.send(name, value, sender=2)
    touched.wait(1, "first")
    touched.list({TOUCH: 0.5, "VelocityX": 0.0, "Grounded": True, "Upright": 1.0})
    touched.send(TOUCH, 0.75, sender=2)
    assert touched.vibration == 0.5
