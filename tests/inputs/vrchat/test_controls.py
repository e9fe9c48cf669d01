import pytest

from sensa_tray.inputs.vrchat.controls import AFK_PAUSE, LOAD_PAUSE, Controls, Wishes
from sensa_tray.inputs.vrchat.feedback import REPEAT_S, Feedback, fitted
from sensa_tray.signals.events import Received

pytestmark = pytest.mark.portable

MENU = {"My_Stop": "stop", "Go": "resume", "Power": "intensity"}


class Player:
    def __init__(self, **wishes):
        self.stops, self.notices = [], []
        self.controls = Controls(self.stops.append, self.notices.append)
        self.controls.wishes = Wishes(menu=MENU, **wishes)

    def send(self, now_s, name, value, source="game"):
        self.controls.hear(Received(source, name, value), source == "game", now_s)

    def toggle_mute(self, times_s, first=True):
        for number, now_s in enumerate(times_s):
            # Each arrives twice, as when the game has registered us twice.
            self.send(now_s, "MuteSelf", first != number % 2)
            self.send(now_s, "MuteSelf", first != number % 2)

    def choices(self, now_s):
        return [(choice.control, choice.value) for choice in self.controls.menu.confirmed(now_s)]

    def pauses(self, alive=True):
        return self.controls.pauses(lambda source: alive)


@pytest.mark.parametrize("first", [True, False])
@pytest.mark.parametrize(
    ("times_s", "stops"),
    [
        ([0, 0.5, 1, 1.5, 2, 3], 1),
        ([0, 1, 2, 3, 4, 5], 1),
        ([0, 1, 2, 3, 4, 5.01], 0),
        ([0, 0.1, 0.2, 0.3, 0.4], 0),
        ([0, 5, 5.5, 6, 6.5, 7, 7.5], 1),
        (range(0, 200, 2), 0),
    ],
)
def test_muting_and_unmuting_three_times_within_five_seconds_stops(times_s, stops, first):
    player = Player()
    player.toggle_mute(times_s, first)
    assert len(player.stops) == stops


@pytest.mark.parametrize(
    ("seconds", "levels", "stops", "notices"),
    [(3, [0.4] * 3, 1, 1), (3.01, [0.4] * 3, 0, 0), (5, [0.4, 0.01, 0.4], 1, 1), (3, [0.01] * 3, 1, 0)],
)
def test_push_to_talk_is_a_stop_only_when_it_is_quick_and_is_then_explained(seconds, levels, stops, notices):
    player = Player()
    for spell, level in enumerate(levels):
        player.send(seconds * spell * 2 / 5, "MuteSelf", False)
        player.send(seconds * spell * 2 / 5, "Voice", level)
        player.send(seconds * (spell * 2 + 1) / 5, "MuteSelf", True)
    assert (len(player.stops), len(player.notices)) == (stops, notices)


def test_the_tree_ends_an_afk_whose_end_was_lost_but_not_one_that_a_load_has_hidden():
    player = Player()
    player.send(10, "AFK", True)
    player.controls.take_listed("game", {"AFK": False}, 10.1)
    assert player.pauses()
    player.controls.take_listed("game", {"AFK": False}, 12)
    assert not player.pauses()
    player.send(20, "AFK", True)
    player.controls.avatar_loaded(21)
    player.controls.take_listed("game", {"AFK": False}, 30)
    assert player.pauses()
    player.controls.came_back()
    assert not player.pauses()


def test_the_mute_stop_can_be_turned_off():
    player = Player(stop_on_mute=False)
    player.toggle_mute([0] * 12)
    assert not player.stops


def test_two_sources_that_disagree_about_the_microphone_are_no_signal():
    player = Player()
    for _ in range(6):
        player.send(0, "MuteSelf", True)
        player.send(0, "MuteSelf", False, "router")
    assert not player.stops


def test_a_gesture_stops_once_when_both_hands_have_held_it():
    player = Player(stop_gesture="peace")
    player.send(0, "GestureLeft", 4)
    player.controls.check_hands(5)
    player.send(5, "GestureRight", 4)
    player.send(6, "GestureRight", 1)
    player.send(6.5, "GestureRight", 4)
    player.send(8, "GestureRight", 4)
    player.controls.check_hands(8.4)
    assert not player.stops
    player.controls.check_hands(8.5)
    player.controls.check_hands(20)
    assert player.stops == ["a two-hand gesture"]


@pytest.mark.parametrize("gesture", range(8))
def test_no_gesture_stops_by_default(gesture):
    player = Player()
    player.send(0, "GestureLeft", gesture)
    player.send(0, "GestureRight", gesture)
    player.controls.check_hands(60)
    assert not player.stops


def test_afk_pauses_until_the_game_says_otherwise_or_is_gone():
    player = Player()
    player.send(0, "AFK", True)
    player.send(1, "AFK", False, "another program")
    player.controls.avatar_loaded(2)
    player.controls.resumed()
    assert (player.pauses(), player.pauses(alive=False)) == ({AFK_PAUSE}, set())
    player.send(3, "AFK", False)
    assert not player.pauses()


def test_afk_can_be_ignored():
    player = Player(pause_when_afk=False)
    player.send(0, "AFK", True)
    assert not player.pauses()


def test_the_tree_tells_of_afk_and_a_stop_only_until_they_are_heard():
    player = Player()
    listed = {"AFK": True, "My Stop": True, "Go": True}
    player.controls.take_listed("game", listed, 0)
    assert (player.pauses(), len(player.stops), player.choices(9)) == ({AFK_PAUSE}, 1, [])
    player.send(1, "AFK", False)
    player.controls.resumed()
    player.controls.take_listed("game", listed, 2)
    assert (player.pauses(), len(player.stops)) == (set(), 1)


@pytest.mark.parametrize("wished", [False, True])
def test_each_load_can_pause_until_resume(wished):
    player = Player(pause_after_load=wished)
    for now_s in 0, 100:
        assert not player.pauses()
        player.controls.avatar_loaded(now_s)
        assert player.pauses() == ({LOAD_PAUSE} if wished else set())
        player.controls.resumed()


def test_the_stop_acts_at_once_from_anyone_even_in_a_load_and_going_false_does_nothing():
    player = Player()
    player.controls.avatar_loaded(0)
    player.send(0, "My Stop", True, "another program")
    player.send(5, "My Stop", False)
    assert (player.stops, player.choices(9)) == (["the avatar's menu"], [])


def test_a_choice_is_a_change_by_the_game_that_no_load_follows():
    player = Player()
    player.send(0, "Go", True, "another program")
    player.send(0, "Power", 0.5)
    player.send(0.1, "Power", 0.5)
    assert (player.choices(0.49), player.choices(9)) == ([], [("intensity", 0.5)])


def test_values_replayed_on_either_side_of_a_load_are_no_choices_nor_are_their_repeats():
    player = Player()
    player.send(9.7, "Go", True)
    player.controls.avatar_loaded(10)
    player.send(11.9, "Power", 1.0)
    player.send(15, "Go", True)
    player.send(15, "Power", 1.0)
    assert player.choices(20) == []
    player.send(20, "Power", 0.25)
    assert player.choices(21) == [("intensity", 0.25)]


def test_the_first_values_of_a_new_game_and_echoes_of_our_writes_are_no_choices():
    player = Player()
    player.controls.new_game(0)
    player.send(0, "Go", True)
    player.controls.menu.expect("intensity", 0.5)
    player.send(5, "Power", 0.5)
    assert player.choices(9) == []


def test_a_resume_remembers_when_it_was_chosen():
    player = Player()
    player.send(0, "Go", True)
    player.send(0.1, "My Stop", True)
    assert [choice.heard_s for choice in player.controls.menu.confirmed(1)] == [0]


@pytest.mark.parametrize(
    ("value", "type_name", "sent"),
    [(0.0, None, 0.0), (0.5, "int", 50), (0.5, "bool", True), (True, "float", 1.0), (True, "int", 1)],
)
def test_a_status_is_written_in_the_avatars_own_type(value, type_name, sent):
    assert repr(fitted(value, type_name)) == repr(sent)


def test_a_status_is_written_on_change_after_a_load_and_now_and_then():
    feedback, values = Feedback(), {"Stopped": False, "Level": 0.0}
    assert (feedback.due(values, 0), feedback.due(values, 1)) == (values, {})
    assert feedback.due(values | {"Level": 0.5}, 2) == {"Level": 0.5}
    assert feedback.due(values, REPEAT_S) == values
    feedback.hurry()
    assert feedback.due(values, REPEAT_S) == values


def test_a_gesture_that_was_held_long_enough_stops_even_if_nobody_looked_in_time():
    player = Player(stop_gesture="fist")
    player.send(0, "GestureLeft", 1)
    player.send(1, "GestureRight", 1)
    assert player.controls.hands_due_s == 3
    player.send(3.5, "GestureRight", 0)
    assert player.stops == ["a two-hand gesture"]
