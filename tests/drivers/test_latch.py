import pytest

from sensa_drivers import Latch

pytestmark = pytest.mark.portable


def test_a_clear_answers_only_the_stop_that_was_seen():
    latch = Latch()
    latch.set("the first")
    seen = latch.newest
    latch.set("the second")
    latch.clear(seen)
    assert latch.reason == "the first"
    latch.clear(latch.newest)
    assert not latch.is_closed
    latch.clear(seen)
    assert not latch.is_closed


def test_holds_and_the_stop_end_apart():
    latch, told = Latch(), []
    latch.subscribe(told.append)
    latch.hold("sleep")
    latch.hold("quitting")
    latch.set("a key")
    latch.clear()
    latch.end_hold("sleep")
    assert (latch.is_set, latch.is_closed, latch.holds) == (False, True, ["quitting"])
    latch.end_hold("quitting")
    latch.end_hold("quitting")
    assert not latch.is_closed
    assert told == [True, True, True, False, False, False]
