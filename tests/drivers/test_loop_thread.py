import asyncio

from sensa_drivers.loop_thread import LoopThread
from tests.rigs.loops import break_once
from tests.rigs.waiting import wait_for


def test_an_error_in_the_loop_itself_is_reported_and_work_goes_on():
    crashes = []
    thread = LoopThread("test", crashes.append)
    error = break_once(thread.loop)
    assert wait_for(lambda: crashes) == [error]
    assert thread.call(asyncio.sleep(0, "sent"), 20) == "sent"
    thread.close()
    assert thread.loop.is_closed()
