import math
import socket

import pytest

from sensa_tray.inputs.vrchat import network
from sensa_tray.inputs.vrchat.fallback import ANSWERING_PATIENCE_S, KEEP_S, LONG_PATIENCE_S, Fallback
from sensa_tray.inputs.vrchat.forwarder import loops
from sensa_tray.inputs.vrchat.switches import SwitchTimer

pytestmark = pytest.mark.portable

NO_GAME = {"running": False, "answering": False, "asked": False, "reached": False, "fixed_heard_s": -math.inf}


def first_second(fallback, wanted, start_s=0, **facts):
    for now_s in range(start_s, start_s + 600):
        fallback.update(now_s, **NO_GAME | facts)
        if fallback.wanted == wanted:
            return now_s - start_s
    return None


@pytest.mark.parametrize(
    ("facts", "taken_s"),
    [
        ({}, None),
        ({"announced": False}, None),
        ({"running": True, "answering": True, "reached": True}, None),
        ({"running": True}, LONG_PATIENCE_S),
        ({"answering": True, "asked": True}, LONG_PATIENCE_S),
        ({"answering": True}, ANSWERING_PATIENCE_S),
        ({"running": True, "announced": False}, 0),
    ],
)
def test_the_fixed_port_is_taken_only_for_a_running_game_that_does_not_reach_us(facts, taken_s):
    assert first_second(Fallback(), True, **facts) == taken_s


@pytest.mark.parametrize(
    ("facts", "given_back_s"),
    [
        ({"running": True}, None),
        ({"running": True, "reached": True}, 0),
        ({}, KEEP_S + 1),
        ({"fixed_heard_s": 105}, 100 + KEEP_S + 1),
    ],
)
def test_the_fixed_port_is_given_back_when_it_is_not_needed(facts, given_back_s):
    fallback = Fallback()
    taken_s = first_second(fallback, True, answering=True)
    assert first_second(fallback, False, taken_s, **facts) == given_back_s


@pytest.mark.parametrize("host", [network.LOOPBACK, network.EVERY_ADDRESS])
def test_a_port_is_never_shared_even_with_a_program_that_would(host):
    with socket.socket(type=socket.SOCK_DGRAM) as other:
        other.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        other.bind((network.LOOPBACK, 0))
        with pytest.raises(OSError):
            network.listen(host, other.getsockname()[1])


def test_our_ports_and_the_games_input_are_loops_by_any_local_address():
    looping = [("127.0.0.1", 19001), ("127.0.0.2", 19001), ("127.0.0.1", 9000), ("127.0.0.2", 9000)]
    assert loops([("127.0.0.1", 9002), *looping], [19001], ("127.0.0.1", 9000)) == looping


def test_the_switches_are_due_at_once_every_five_seconds_and_after_a_load():
    timer = SwitchTimer()
    assert [now_s for now_s in range(12) if timer.due(now_s)] == [0, 5, 10]
    timer.hurry()
    assert timer.due(11)
