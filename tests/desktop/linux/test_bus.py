import asyncio
import threading

import pytest

from tests.rigs.loops import break_once
from tests.rigs.waiting import wait_for

bus = pytest.importorskip("sensa_tray.desktop.linux.bus", reason="D-Bus is part of Linux")


def test_an_error_in_the_loop_itself_is_reported_and_the_tray_goes_on(monkeypatch):
    crashes = []
    monkeypatch.setattr(threading, "excepthook", crashes.append)
    thread = bus.BusThread()
    error = break_once(thread.loop)
    assert wait_for(lambda: crashes)[0].exc_value is error
    assert thread.start(asyncio.sleep(0, "answered")).result(20) == "answered"
    thread.close()
