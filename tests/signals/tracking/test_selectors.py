import pytest

from sensa_tray.signals.events import AvatarChange, Listed, Received
from sensa_tray.signals.tracking.selectors import RESTORE_TRIES, Selectors

pytestmark = pytest.mark.portable

NAME = "Sensa/Select/Body"
LOAD = AvatarChange("game", "mine")


def select(value):
    return Received("game", NAME, value)


@pytest.fixture
def selectors():
    """Target 2 has been chosen."""
    made = Selectors()
    assert not made.hear([LOAD, select(0)], 0)
    assert made.hear([select(2)], 1)
    return made


@pytest.mark.parametrize("events", [[LOAD], [LOAD, select(0)], [select(0), LOAD]])
def test_a_world_change_is_followed_by_one_restoration_that_is_no_choice(selectors, events):
    assert not selectors.hear(events, 100)
    assert selectors.restorations(100.5) == {}
    assert selectors.restorations(101) == {NAME: 2}
    assert not selectors.hear([select(2)], 101.1)
    assert selectors.restorations(103) == {}
    assert selectors.hear([select(1)], 104)


def test_an_unanswered_restoration_is_repeated_then_given_up(selectors):
    selectors.hear([LOAD], 100)
    assert sum(bool(selectors.restorations(100 + n)) for n in range(20)) == RESTORE_TRIES
    assert not selectors.hear([select(2)], 130)


def test_what_the_user_switched_off_stays_off(selectors):
    selectors.hear([select(0)], 50)
    selectors.hear([LOAD], 100)
    assert selectors.restorations(101) == {}


def test_a_choice_made_before_the_restoration_wins(selectors):
    assert selectors.hear([LOAD, select(0), select(3)], 100)
    assert selectors.restorations(101) == {}


@pytest.mark.parametrize("load", [AvatarChange("game", "another"), AvatarChange("restarted", "mine")])
def test_nothing_is_restored_to_another_avatar_or_session(selectors, load):
    selectors.hear([load], 100)
    assert selectors.restorations(101) == {}


def test_repeats_and_values_sent_with_a_load_are_no_choice(selectors):
    assert not selectors.hear([select(2)], 50)
    assert not selectors.hear([LOAD, select(1)], 100)
    assert not Selectors().hear([select(1)], 100)


def test_a_choice_from_before_the_start_is_learned_from_the_listing():
    selectors = Selectors()
    assert not selectors.hear([Listed("game", {NAME: 3}, "mine")], 0)
    selectors.hear([LOAD], 10)
    assert selectors.restorations(11) == {NAME: 3}


@pytest.mark.parametrize("value", [float("nan"), float("inf"), -1, 1000])
def test_other_values_act_as_off(selectors, value):
    assert not selectors.hear([select(value)], 10)
