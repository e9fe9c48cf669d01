"""Each fault once. It checks that things stop; `tests/deadlines/` and the long run check how soon."""

import sys

import pytest

from tests.campaign.catalogue import FAULTS
from tests.campaign.guardian import GuardedWorld, strike
from tests.campaign.run import inject
from tests.campaign.world import World

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs ptys, D-Bus and mount namespaces")

SHARES = 4
NO_HURRY_S = 20


@pytest.mark.timeout(400)
@pytest.mark.parametrize("share", range(SHARES))
def test_no_fault_leaves_a_motor_running_passes_a_limit_or_loses_a_file(tmp_path, share):
    with World(tmp_path, NO_HURRY_S) as world:
        for seed, name in enumerate(list(FAULTS)[share::SHARES]):
            print(name)
            inject(world, name, seed)


def test_the_guardian_stops_a_device_on_every_link_after_a_freeze(tmp_path):
    with GuardedWorld(tmp_path) as world:
        assert strike(world, "freeze", 0.3)
        assert "a freeze of Sensa Tray. Started again: False. Not reached: none." in world.log()
