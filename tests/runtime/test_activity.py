import pytest

from sensa_tray.runtime.activity import QUIET_AFTER_S, Activity

pytestmark = pytest.mark.portable


def test_only_the_end_of_a_quiet_spell_wakes_the_pollers():
    now_s, woken = [0.0], []
    activity = Activity(lambda: now_s[0])
    activity.when_stirred(lambda: woken.append(now_s[0]))
    for now_s[0] in (1, 2, 3 + QUIET_AFTER_S, 4 + QUIET_AFTER_S):
        activity.stir()
    assert woken == [3 + QUIET_AFTER_S] and not activity.is_quiet
