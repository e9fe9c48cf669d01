import pytest

from sensa_tray.runtime.dense_traffic import DenseTraffic

pytestmark = pytest.mark.portable


def naps(waits_s, changed=False):
    traffic, now_s, found = DenseTraffic(), 1.0, []
    for waited_s in [1.0, *waits_s]:
        now_s += waited_s
        found.append(traffic.calls_for_nap(waited_s, now_s, heard=True, changed=changed))
    return found


def test_even_traffic_is_read_in_batches_until_it_thins():
    assert naps([0.0002] * 100 + [0.002])[-2:] == [True, False]


def test_neither_a_frames_burst_nor_a_moving_contact_is_delayed():
    assert not any(naps(([0.00005] * 20 + [0.01]) * 10))
    assert not any(naps([0.0002] * 100, changed=True))
