"""The guardian's targets on Windows: `bash .ci/wine -rP tests/campaign/guardian_on_tcp.py`.

It is timed and takes most of an hour, so pytest runs it only when it is named.
"""

import statistics

import pytest

from tests.end_to_end.test_guardian import strike_on_tcp

TRIALS = 200


@pytest.mark.timeout(0)
@pytest.mark.parametrize(("fault", "within_s"), [("kill", 1.0), ("freeze", 3.0)])
def test_the_board_is_off_in_time(tmp_path, fault, within_s):
    times_s = [strike_on_tcp(tmp_path / str(trial), fault) for trial in range(TRIALS)]
    late = sum(seconds > within_s for seconds in times_s)
    print(f"{fault}: median {statistics.median(times_s):.3f} s, slowest {max(times_s):.3f} s, {late} late")
    assert not late
