import pytest

from sensa_tray.features.guardian.freeze import LOOK_S, FreezeJudge
from sensa_tray.features.guardian.ledger import EXCUSED, Reading

pytestmark = pytest.mark.portable


def alarm_s(reading_at, gaps_s=(LOOK_S,) * 100):
    judge = FreezeJudge()
    looks = (look for look, gap_s in enumerate(gaps_s) if judge.frozen(reading_at(look + 1), gap_s))
    return next((look * LOOK_S for look in looks), None)


@pytest.mark.parametrize(
    ("reading_at", "expected_s"),
    [
        pytest.param(lambda n: Reading(n, {0: (n, 2)}, False), None, id="alive"),
        pytest.param(lambda n: Reading(1, {}, False), None, id="frozen while idle"),
        pytest.param(lambda n: Reading(1, {0: (1, 5)}, False), 2, id="everything"),
        pytest.param(lambda n: Reading(1, {0: (n, 5)}, False), 6.75, id="the engine alone"),
        pytest.param(lambda n: Reading(n // 16, {0: (1 + n // 6, 2)}, False), None, id="crawling"),
        pytest.param(lambda n: Reading(2 * n, {0: (n, 2), 1: (1, 2)}, False), 2, id="one device"),
        pytest.param(lambda n: Reading(n, {0: (1, 2)}, False), 6.75, id="one device, overloaded"),
        pytest.param(lambda n: Reading(2 * n, {0: (1, 5)}, False), 5, id="a slow link"),
        pytest.param(lambda n: Reading(n, {0: (EXCUSED, 2)}, False), None, id="out of reach"),
        pytest.param(lambda n: Reading(1, {0: (EXCUSED, 2)}, False), 2, id="frozen while out of reach"),
        pytest.param(lambda n: Reading(1, {0: (1, 2)}, True), 15, id="quitting"),
        pytest.param(lambda n: Reading(1, {0: (1, 2)}, n <= 20), 7, id="counted anew after sleep"),
    ],
)
def test_what_is_a_freeze(reading_at, expected_s):
    assert alarm_s(reading_at) == expected_s


def test_time_that_the_guardian_lost_too_does_not_count():
    assert alarm_s(lambda n: Reading(1, {0: (1, 2)}, False), (LOOK_S, 3600, LOOK_S, 30, LOOK_S)) is None
