"""Whatever is done, in whatever order, the wire stays within what the user last asked for."""

import os
from collections import Counter

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.model.base import ACTIONS, TIMES_PER_RUN
from tests.model.machine import Machine

RUNS = int(os.environ.get("SENSA_MODEL_RUNS", "2"))
SEED = int(os.environ.get("SENSA_MODEL_SEED", "1"))
STEPS_PER_RUN = 1 + len(ACTIONS) * TIMES_PER_RUN


@pytest.mark.timeout(300 * RUNS)
def test_no_order_of_events_undoes_a_stop_or_lifts_a_limit():
    tally = Counter()
    # No shrinking: each try would start the program, and wait out a timeout.
    options = settings(
        max_examples=RUNS,
        stateful_step_count=STEPS_PER_RUN,
        phases=[Phase.generate],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(SEED)(lambda: Machine(tally)), settings=options)
    print(dict(tally))
    assert all(tally[name] for name in ACTIONS)
    assert tally["steps with a motor running"] >= tally["steps"] / 3
